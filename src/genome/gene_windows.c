#include "locinet/gene_windows.h"

#include "locinet/chromosomes.h"
#include "locinet/memory.h"

#include <stdlib.h>
#include <string.h>

LcInterval lc_gene_window(const LcGene *gene, LcWindow window)
{
    if (gene->strand == '-')
        return (LcInterval){(window.is_around_start ? gene->end : gene->start) - window.downstream,
                            gene->end + window.upstream};
    return (LcInterval){gene->start - window.upstream,
                        (window.is_around_start ? gene->start : gene->end) + window.downstream};
}

/* The order of variants. */
typedef struct {
    const LcVariant *variants;
    uint32_t *ranks; /* of the chromosomes, in the natural order of their names */
} Order;

static int compare_names(const void *left, const void *right, void *names)
{
    return strverscmp(lc_names_get(names, *(const uint32_t *)left),
                      lc_names_get(names, *(const uint32_t *)right));
}

static uint32_t *rank_chromosomes(LcNames *names, GError **error)
{
    uint32_t count = lc_names_count(names);
    g_autofree uint32_t *sorted = LC_NEW(uint32_t, count, error);
    uint32_t *ranks = sorted ? LC_NEW(uint32_t, count, error) : NULL;
    if (!ranks)
        return NULL;
    for (uint32_t i = 0; i < count; i++)
        sorted[i] = i;
    qsort_r(sorted, count, sizeof *sorted, compare_names, names);
    for (uint32_t rank = 0; rank < count; rank++)
        ranks[sorted[rank]] = rank;
    return ranks;
}

static int compare_sites(const Order *order, const LcVariant *a, const LcVariant *b)
{
    if (a->chromosome == b->chromosome)
        return (a->position > b->position) - (a->position < b->position);
    if (a->chromosome == LC_NONE || b->chromosome == LC_NONE)
        return a->chromosome == LC_NONE ? 1 : -1;
    return order->ranks[a->chromosome] > order->ranks[b->chromosome] ? 1 : -1;
}

static int compare_variants(const void *left, const void *right, void *data)
{
    const Order *order = data;
    uint32_t a = *(const uint32_t *)left;
    uint32_t b = *(const uint32_t *)right;
    int sign = compare_sites(order, &order->variants[a], &order->variants[b]);
    return sign != 0 ? sign : (a > b) - (a < b);
}

uint32_t *lc_sort_variants(const LcGenotypes *genotypes, GError **error)
{
    g_autofree uint32_t *ranks = rank_chromosomes(genotypes->chromosomes, error);
    uint32_t *sorted = ranks ? LC_NEW(uint32_t, genotypes->n_variants, error) : NULL;
    if (!sorted)
        return NULL;
    Order order = {genotypes->variants, ranks};
    bool is_sorted = true;
    for (uint32_t v = 0; v < genotypes->n_variants; v++) {
        sorted[v] = v;
        is_sorted &=
            v == 0 || compare_sites(&order, &order.variants[v - 1], &order.variants[v]) <= 0;
    }
    if (!is_sorted)
        qsort_r(sorted, genotypes->n_variants, sizeof *sorted, compare_variants, &order);
    return sorted;
}

/* How many of the `count` sorted variants come before the position. */
static uint32_t count_before(const Order *order, const uint32_t *sorted_variants, uint32_t count,
                             uint32_t chromosome, int64_t position)
{
    LcVariant site = {.chromosome = chromosome, .position = position};
    uint32_t low = 0;
    uint32_t high = count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (compare_sites(order, &order->variants[sorted_variants[middle]], &site) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

LcVariantRange *lc_variants_in_windows(const LcGenotypes *genotypes,
                                       const uint32_t *sorted_variants, const LcGenes *genes,
                                       LcWindow window, GError **error)
{
    g_autofree uint32_t *ranks = rank_chromosomes(genotypes->chromosomes, error);
    LcVariantRange *ranges = ranks ? LC_NEW(LcVariantRange, genes->count, error) : NULL;
    Order order = {genotypes->variants, ranks};
    uint32_t count = genotypes->n_variants;
    g_autofree uint32_t *genotyped =
        lc_chromosomes_match(genes->chromosomes, genotypes->chromosomes);
    for (uint32_t g = 0; ranges && g < genes->count; g++) {
        const LcGene *gene = &genes->genes[g];
        uint32_t chromosome = gene->chromosome == LC_NONE ? LC_NONE : genotyped[gene->chromosome];
        ranges[g].chromosome = chromosome;
        if (chromosome == LC_NONE)
            continue;
        LcInterval interval = lc_gene_window(gene, window);
        ranges[g].first = count_before(&order, sorted_variants, count, chromosome, interval.first);
        ranges[g].end = count_before(&order, sorted_variants, count, chromosome, interval.last + 1);
    }
    return ranges;
}
