#include "analyses/scan/hits_in_ld.h"

#include "locinet/loci.h"
#include "locinet/memory.h"

#include <cblas.h>
#include <math.h>

/* Sets `strengths` where they are still negative, for the variants of one set. A process that only
 * merges holds no calls, so they are read here. */
static bool measure(const LcRounds *rounds, const LcNeighborhood *set, const double *response,
                    LcBlockReader *reader, double *values, float *strengths, GError **error)
{
    size_t stride = lc_padded_samples(rounds->group->samples.count);
    for (const uint32_t *v = set->variants; v < set->variants + set->n_variants; v++) {
        if (strengths[*v] >= 0)
            continue;
        const LcCalls *calls = lc_block_reader_read(reader, &rounds->tested->variants[*v], 1,
                                                    rounds->study->stop, error);
        if (!calls)
            return false;
        lc_calls_standardize(calls, 0, 0, stride, values);
        strengths[*v] = (float)fabs(cblas_ddot((int)stride, values, 1, response, 1));
    }
    return true;
}

uint32_t *lc_find_hits_in_ld(const LcRounds *rounds, const double *response,
                             const uint32_t *centers, uint32_t count, GError **error)
{
    const LcTestedGenes *tested = rounds->tested;
    LcSampleSubset samples = rounds->group->samples;
    g_autoptr(LcNeighborhood) set = lc_neighborhood_new(tested, error);
    g_autoptr(LcBlockReader) reader = lc_block_reader_new(samples, 1, error);
    g_autofree double *values = LC_NEW(double, lc_padded_samples(samples.count), error);
    g_autofree float *strengths = LC_NEW(float, tested->n_variants, error);
    g_autofree uint32_t *tops = LC_NEW(uint32_t, count, error);
    if (!tops)
        return NULL;
    for (uint32_t v = 0; v < tested->n_variants; v++)
        strengths[v] = -1;
    for (uint32_t hit = 0; hit < count; hit++) {
        lc_neighborhood_gather(set, tested->graph, centers[hit]);
        if (!measure(rounds, set, response, reader, values, strengths, error))
            return NULL;
        uint32_t top = set->variants[0];
        for (uint32_t at = 1; at < set->n_variants; at++)
            top = strengths[set->variants[at]] > strengths[top] ? set->variants[at] : top;
        tops[hit] = tested->variants[top];
    }
    return lc_find_locus_leaders(samples, tops, count, rounds->study->stop, error);
}
