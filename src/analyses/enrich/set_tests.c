#include "analyses/enrich/set_tests.h"

#include "analyses/enrich/loci.h"
#include "locinet/memory.h"
#include "locinet/pvalues.h"
#include "locinet/sorting.h"

#include <math.h>

static void find_top_genes(const double *scores, const uint32_t *members, uint32_t count,
                           uint32_t *top)
{
    size_t n_top = 0;
    double bar = 0;
    for (const uint32_t *member = members; member < members + count; member++) {
        if (scores[*member] <= bar)
            continue;
        size_t place = n_top < LC_N_TOP_GENES ? n_top++ : n_top - 1;
        for (; place > 0 && scores[top[place - 1]] < scores[*member]; place--)
            top[place] = top[place - 1];
        top[place] = *member;
        bar = n_top < LC_N_TOP_GENES ? 0 : scores[top[n_top - 1]];
    }
    while (n_top < LC_N_TOP_GENES)
        top[n_top++] = LC_NONE;
}

/* The tail of a single draw needs no approximation. */
static double share_reaching(const double *scores, uint32_t count, double score)
{
    static const double ROUNDING = 1e-9;
    uint32_t n_reaching = 0;
    for (uint32_t g = 0; g < count; g++)
        n_reaching += scores[g] >= score - ROUNDING;
    return (double)n_reaching / count;
}

void lc_test_gene_set(const LcFamily *family, const LcAdjustedScores *scores,
                      const uint32_t *members, uint32_t count, LcTestedSet *tested)
{
    LcGeneSpan locus = family->genes[members[0]].span;
    double total = 0, in_locus = scores->values[members[0]];
    uint32_t n_loci = 1, first = 0;
    for (uint32_t m = 1; m < count; m++) {
        if (!lc_locus_extend(&locus, family->genes[members[m]].span, scores->locus_gap)) {
            total += in_locus / (m - first);
            in_locus = 0;
            first = m;
            n_loci++;
        }
        in_locus += scores->values[members[m]];
    }
    total += in_locus / (count - first);
    tested->n_genes = count;
    tested->n_loci = n_loci;
    tested->z = total / sqrt(n_loci);
    tested->p = n_loci == 1 ? share_reaching(scores->values, family->n_genes, total)
                            : lc_saddlepoint_tail(&scores->null, n_loci, total);
    find_top_genes(scores->values, members, count, tested->top_genes);
}

static bool find_redundant(const LcFamily *family, LcNeighborSearch *search, LcSetRanking *ranking,
                           const LcStop *stop, GError **error)
{
    g_autoptr(LcSets) best = lc_sets_new(family->n_genes);
    g_autofree uint32_t *order = LC_NEW(uint32_t, family->n_sets, error);
    if (!order)
        return false;
    while (best->count < family->n_sets && best->offsets[best->count] < LC_MAX_COMPARED_MEMBERS) {
        uint32_t count = 0, rank = order[best->count] = best->count;
        const uint32_t *members =
            lc_family_members(family, ranking->rows[rank].set, search, &count);
        if (!lc_may_continue(stop, error) || !lc_sets_add(best, members, count, error))
            return false;
    }
    g_autofree uint32_t *above = lc_sets_find_redundant(best, NULL, order, stop, error);
    if (!above)
        return false;
    ranking->n_compared = best->count;
    for (uint32_t rank = 0; rank < best->count; rank++)
        if (above[rank] != LC_NONE)
            ranking->rows[rank].redundant_with = ranking->rows[above[rank]].set;
    return true;
}

GBytes *lc_rank_sets(const LcFamily *family, const LcTestedSet *tested, LcNeighborSearch *search,
                     const LcStop *stop, GError **error)
{
    uint32_t count = family->n_sets;
    size_t size = sizeof(LcSetRanking) + count * sizeof(LcRankedSet);
    g_autofree LcSetRanking *ranking = lc_allocate(1, size, error);
    g_autofree double *p = LC_NEW(double, count, error);
    g_autofree double *q = LC_NEW(double, count, error);
    if (!q)
        return NULL;
    for (uint32_t set = 0; set < count; set++)
        p[set] = tested[set].p;
    g_autofree uint32_t *order = lc_ascending_order(p, count, error);
    if (!order)
        return NULL;
    for (uint32_t rank = 0; rank < count; rank++)
        p[rank] = tested[order[rank]].p;
    lc_benjamini_hochberg(p, count, q);
    for (uint32_t rank = 0; rank < count; rank++)
        ranking->rows[rank] = (LcRankedSet){order[rank], LC_NONE, q[rank]};
    if (!find_redundant(family, search, ranking, stop, error))
        return NULL;
    return g_bytes_new_take(g_steal_pointer(&ranking), size);
}
