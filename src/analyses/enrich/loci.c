#include "analyses/enrich/loci.h"

#include "locinet/memory.h"

#include <math.h>

enum {
    FIRST_GAP = 1000,
    MIN_PAIRS = 200,
};

static const double MAX_CORRELATION = 0.1;

/* Over the genes before an index. They make the cost of a gap independent of its number of pairs.
 */
typedef struct {
    double sum, sum_of_squares;
} RunningSums;

/* The first gene from `from` on that starts more than `distance` after the end of `gene`, or on
 * another chromosome. It is mostly near, so the search widens before it narrows. */
static uint32_t first_beyond(const LcPlacedGene *genes, uint32_t count, uint32_t from,
                             LcGeneSpan gene, int64_t distance)
{
    bool is_widening = true;
    for (uint32_t step = 1; step > 0; step = is_widening ? 2 * step : step / 2) {
        const LcGeneSpan *last = step <= count - from ? &genes[from + step - 1].span : NULL;
        if (last && last->chromosome == gene.chromosome && last->start - gene.end <= distance)
            from += step;
        else
            is_widening = false;
    }
    return from;
}

/* `beyond` has first_beyond() of each gene for `gap`, and gets it for twice that. NAN where the
 * pairs are too few. */
static double correlate(const LcPlacedGene *genes, const double *scores, const RunningSums *sums,
                        uint32_t count, int64_t gap, uint32_t *beyond)
{
    double n = 0, x = 0, xx = 0, y = 0, yy = 0, xy = 0;
    for (uint32_t g = 0; g < count; g++) {
        uint32_t first = beyond[g];
        uint32_t end = beyond[g] = first_beyond(genes, count, first, genes[g].span, 2 * gap);
        double n_partners = end - first, partners = sums[end].sum - sums[first].sum;
        n += n_partners;
        x += n_partners * scores[g];
        xx += n_partners * scores[g] * scores[g];
        y += partners;
        yy += sums[end].sum_of_squares - sums[first].sum_of_squares;
        xy += scores[g] * partners;
    }
    return n < MIN_PAIRS ? NAN : (n * xy - x * y) / sqrt((n * xx - x * x) * (n * yy - y * y));
}

int64_t lc_find_locus_gap(const LcPlacedGene *genes, const double *scores, uint32_t count,
                          bool *is_found, GError **error)
{
    g_autofree RunningSums *sums = LC_NEW(RunningSums, (size_t)count + 1, error);
    g_autofree uint32_t *beyond = LC_NEW(uint32_t, count, error);
    if (!beyond)
        return -1;
    int64_t last_end = 0;
    for (uint32_t g = 0; g < count; g++) {
        sums[g + 1] =
            (RunningSums){sums[g].sum + scores[g], sums[g].sum_of_squares + scores[g] * scores[g]};
        beyond[g] = first_beyond(genes, count, g, genes[g].span, FIRST_GAP);
        last_end = MAX(last_end, genes[g].span.end);
    }
    int64_t gap = FIRST_GAP;
    for (*is_found = false; gap < MIN(last_end, INT64_MAX / 4); gap *= 2) {
        *is_found = correlate(genes, scores, sums, count, gap, beyond) < MAX_CORRELATION;
        if (*is_found)
            break;
    }
    return gap;
}
