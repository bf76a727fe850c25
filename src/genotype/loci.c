#include "locinet/loci.h"

#include "locinet/ld.h"
#include "locinet/memory.h"

/* Variants are in LD from this r^2 on, as in FUMA's loci. */
static const double MIN_R2 = 0.1;

/* Independent variants have n r^2 ~ chi-square(1). In a small panel the threshold rises, so that it
 * is passed by chance only once in 100,000 pairs. */
static const double MIN_CHI_SQUARE = 20;

uint32_t *lc_find_locus_leaders(LcSampleSubset samples, const uint32_t *top_variants,
                                uint32_t count, const LcStop *stop, GError **error)
{
    const LcVariant *variants = samples.genotypes->variants;
    double min_r2 = CLAMP(MIN_CHI_SQUARE / (double)samples.count, MIN_R2, 0.9);
    g_autofree uint32_t *leaders = LC_NEW(uint32_t, count, error);
    g_autofree uint32_t *genes = LC_NEW(uint32_t, count, error); /* of one chromosome */
    g_autofree uint32_t *tops = LC_NEW(uint32_t, count, error);
    g_autofree bool *is_done = LC_NEW(bool, count, error);
    if (!is_done)
        return NULL;
    for (uint32_t first = 0; first < count; first++) {
        if (is_done[first])
            continue;
        uint32_t n_genes = 0;
        for (uint32_t g = first; g < count; g++) {
            if (variants[top_variants[g]].chromosome != variants[top_variants[first]].chromosome)
                continue;
            is_done[g] = true;
            genes[n_genes] = g;
            tops[n_genes++] = top_variants[g];
        }
        g_autoptr(LcCalls) calls = lc_read_block(samples, tops, n_genes, stop, error);
        g_autofree uint32_t *clumps = calls ? lc_ld_clump(calls, min_r2, stop, error) : NULL;
        if (!clumps)
            return NULL;
        for (uint32_t i = 0; i < n_genes; i++)
            leaders[genes[i]] = genes[clumps[i]];
    }
    return g_steal_pointer(&leaders);
}
