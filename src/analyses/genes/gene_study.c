#include "analyses/genes/gene_study.h"

#include "locinet/memory.h"

#include <math.h>
#include <string.h>

/* With more, the LD matrix of many samples outgrows LAPACK's 32-bit indexes. */
enum {
    MAX_GENE_VARIANTS = 1000000,
    MAX_MATRIX_SIZE = 46000
};

static void free_trait(void *data)
{
    LcGeneTrait *trait = data;
    g_free(trait->name);
    g_free(trait->chi_squares);
    g_free(trait);
}

GPtrArray *lc_gene_traits_new(void)
{
    return g_ptr_array_new_with_free_func(free_trait);
}

LcGeneTrait *lc_gene_traits_add(GPtrArray *traits, const char *name, LcSampleSubset samples,
                                LcReport *report, GError **error)
{
    uint32_t n_variants = samples.genotypes->n_variants;
    LcGeneTrait *trait = g_new(LcGeneTrait, 1);
    *trait =
        (LcGeneTrait){g_strdup(name), lc_report_section(lc_report_section(report, "traits"), name),
                      LC_NEW(float, n_variants, error), samples};
    g_ptr_array_add(traits, trait);
    for (uint32_t v = 0; trait->chi_squares && v < n_variants; v++)
        trait->chi_squares[v] = NAN;
    return trait->chi_squares ? trait : NULL;
}

void lc_gene_study_free(LcGeneStudy *study)
{
    if (!study)
        return;
    for (guint t = 0; t < study->traits->len; t++)
        g_free(study->scored[t].scores);
    g_free(study->scored);
    g_array_unref(study->genes);
    g_ptr_array_unref(study->traits);
    g_free(study);
}

uint32_t lc_gene_variants_of_trait(const LcGeneStudy *study, size_t trait, uint32_t gene,
                                   uint32_t *variants)
{
    const float *chi_squares = lc_gene_trait(study, trait)->chi_squares;
    uint32_t count = 0;
    for (size_t i = 0; i < lc_gene_n_variants(study->map, gene); i++) {
        uint32_t variant = lc_gene_variant(study->map, gene, i);
        if (variants)
            variants[count] = variant;
        count += isnan(chi_squares[variant]) ? 0 : 1;
    }
    return count;
}

/* By the first variant, and then by id, so that the order of the annotation's file changes nothing.
 */
static int compare_genes(const void *left, const void *right, void *data)
{
    const LcGeneMap *map = data;
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    uint32_t first_a = *lc_sets_members(map->gene_ordinals, a),
             first_b = *lc_sets_members(map->gene_ordinals, b);
    if (first_a != first_b)
        return first_a < first_b ? -1 : 1;
    return strcmp(map->genes->genes[a].id, map->genes->genes[b].id);
}

static bool list_scores(LcGeneStudy *study, size_t t, GError **error)
{
    const LcGenes *genes = study->map->genes;
    LcScoredTrait *trait = &study->scored[t];
    *trait = (LcScoredTrait){lc_gene_trait(study, t)->name,
                             LC_NEW(LcGeneScore, study->genes->len, error)};
    g_autofree bool *is_tested = LC_NEW(bool, genes->count, error);
    if (!is_tested)
        return false;
    for (guint i = 0; i < study->genes->len; i++) {
        uint32_t gene = g_array_index(study->genes, uint32_t, i);
        uint32_t n_variants = lc_gene_variants_of_trait(study, t, gene, NULL);
        is_tested[gene] = n_variants > 0;
        if (is_tested[gene])
            trait->scores[trait->count++] = (LcGeneScore){gene, NAN, n_variants, NAN};
        if (n_variants > MAX_GENE_VARIANTS ||
            MIN(n_variants, lc_gene_trait(study, t)->samples.count) > MAX_MATRIX_SIZE)
            return lc_fail(error, LC_ERROR_LIMIT,
                           "the gene %s has %u variants, but the limit is %d, or %d with "
                           "more samples than that; use a smaller 'window', or 'min_maf'",
                           genes->genes[gene].id, n_variants, MAX_GENE_VARIANTS, MAX_MATRIX_SIZE);
        study->max_variants = MAX(study->max_variants, n_variants);
    }
    LcReport *report = lc_report_section(lc_gene_trait(study, t)->report, "genes");
    lc_report_count(report, "tested", trait->count);
    for (uint32_t gene = 0; gene < genes->count; gene++) {
        if (!is_tested[gene])
            lc_report_drop(report, "no_variant", "%s", genes->genes[gene].id);
    }
    return trait->count > 0 ||
           lc_fail(error, LC_ERROR_INPUT,
                   "no gene is left to test for the trait '%s': none of its variants lies in a "
                   "gene of %s, varies among the samples and passes the filters",
                   trait->name, genes->source);
}

LcGeneStudy *lc_gene_study_new(const LcGeneMap *map, GPtrArray *traits, const LcStop *stop,
                               GError **error)
{
    g_autoptr(LcGeneStudy) study = g_new(LcGeneStudy, 1);
    *study =
        (LcGeneStudy){map, g_ptr_array_ref(traits), g_array_new(false, false, sizeof(uint32_t)),
                      g_new0(LcScoredTrait, traits->len)};
    for (uint32_t gene = 0; gene < map->genes->count; gene++) {
        study->max_mapped = MAX(study->max_mapped, lc_gene_n_variants(map, gene));
        if (lc_gene_n_variants(map, gene) > 0)
            g_array_append_val(study->genes, gene);
    }
    g_array_sort_with_data(study->genes, compare_genes, (void *)map);
    for (guint t = 0; t < traits->len; t++) {
        if (!lc_may_continue(stop, error) || !list_scores(study, t, error))
            return NULL;
    }
    return g_steal_pointer(&study);
}
