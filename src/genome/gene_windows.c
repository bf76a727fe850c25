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

static int compare_sites(const LcGenotypes *genotypes, const LcVariant *a, const LcVariant *b)
{
    if (a->chromosome == b->chromosome)
        return (a->position > b->position) - (a->position < b->position);
    if (a->chromosome == LC_NONE || b->chromosome == LC_NONE)
        return a->chromosome == LC_NONE ? 1 : -1;
    return strverscmp(lc_names_get(genotypes->chromosomes, a->chromosome),
                      lc_names_get(genotypes->chromosomes, b->chromosome));
}

static int compare_variants(const void *left, const void *right, void *data)
{
    const LcGenotypes *genotypes = data;
    uint32_t a = *(const uint32_t *)left;
    uint32_t b = *(const uint32_t *)right;
    int order = compare_sites(genotypes, &genotypes->variants[a], &genotypes->variants[b]);
    return order != 0 ? order : (a > b) - (a < b);
}

uint32_t *lc_sort_variants(const LcGenotypes *genotypes, GError **error)
{
    uint32_t *sorted = LC_NEW(uint32_t, genotypes->n_variants, error);
    if (!sorted)
        return NULL;
    for (uint32_t v = 0; v < genotypes->n_variants; v++)
        sorted[v] = v;
    qsort_r(sorted, genotypes->n_variants, sizeof *sorted, compare_variants, (void *)genotypes);
    return sorted;
}

/* How many variants come before the position. */
static uint32_t count_before(const LcGenotypes *genotypes, const uint32_t *sorted_variants,
                             uint32_t chromosome, int64_t position)
{
    LcVariant site = {.chromosome = chromosome, .position = position};
    uint32_t low = 0;
    uint32_t high = genotypes->n_variants;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (compare_sites(genotypes, &genotypes->variants[sorted_variants[middle]], &site) < 0)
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
    LcVariantRange *ranges = LC_NEW(LcVariantRange, genes->count, error);
    g_autofree uint32_t *genotyped =
        lc_chromosomes_match(genes->chromosomes, genotypes->chromosomes);
    for (uint32_t g = 0; ranges && g < genes->count; g++) {
        const LcGene *gene = &genes->genes[g];
        uint32_t chromosome = gene->chromosome == LC_NONE ? LC_NONE : genotyped[gene->chromosome];
        ranges[g].chromosome = chromosome;
        if (chromosome == LC_NONE)
            continue;
        LcInterval interval = lc_gene_window(gene, window);
        ranges[g].first = count_before(genotypes, sorted_variants, chromosome, interval.first);
        ranges[g].end = count_before(genotypes, sorted_variants, chromosome, interval.last + 1);
    }
    return ranges;
}
