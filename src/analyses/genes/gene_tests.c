/* One phase tests the genes in genome order. A gene's LD spectrum is nearly all of the work, and
 * traits that have the same variants in the gene share it. */
#include "analyses/genes/gene_tests.h"

#include "analyses/genes/tables.h"
#include "analyses/genes/window.h"
#include "locinet/ld_spectrum.h"
#include "locinet/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double UNIT_SECONDS = 0.05;
static const double TAIL_SECONDS = 1e-5;

/* With more, the LD matrix of a large panel outgrows LAPACK's 32-bit indexes. */
enum {
    MAX_GENE_VARIANTS = 1000000,
    MAX_MATRIX_SIZE = 46000
};

struct LcGeneTests {
    LcPanelStudy *study;
    const LcStop *stop;
    double fdr, trait_fdr;
    GArray *genes;         /* of uint32_t: those that any trait tests, in genome order */
    GArray *unit_ends;     /* of uint32_t: the end of each unit's run of `genes` */
    uint32_t max_variants; /* that a trait has in a gene */
    size_t max_mapped;     /* variants that the panel has in a tested gene */
    LcScoredTrait *traits; /* each with its genes in genome order */
    uint32_t *n_merged;    /* for each trait, how many of its scores are complete */
    bool has_started;
};

/* A unit's output has one for each of its genes and each trait. */
typedef struct {
    double log_p, effective_size; /* both 0 where the trait does not test the gene */
} Outcome;

bool lc_gene_tests_check(const LcRequest *request, GError **error)
{
    bool has_variant_genes = lc_request_dataset(request, "variant_genes", 0) != NULL;
    const char *window = lc_text_at(request->parameters, "window");
    if (!lc_request_dataset(request, "panel", 0))
        return lc_fail(
            error, LC_ERROR_USAGE,
            "'sumstats' needs the input 'panel': genotypes of the study's ancestry, for LD");
    if (!has_variant_genes && !lc_request_dataset(request, "genes", 0))
        return lc_fail(error, LC_ERROR_USAGE,
                       "the input 'genes' is missing, or else 'variant_genes'");
    if (has_variant_genes && window)
        return lc_fail(error, LC_ERROR_USAGE,
                       "'window' does not apply where 'variant_genes' gives each gene's variants");
    return !window || lc_window_parse(window, &(LcWindow){0}, error);
}

void lc_gene_tests_free(LcGeneTests *tests)
{
    if (!tests)
        return;
    for (guint t = 0; tests->traits && t < tests->study->traits->len; t++)
        g_free(tests->traits[t].scores);
    g_free(tests->traits);
    g_free(tests->n_merged);
    g_array_unref(tests->genes);
    g_array_unref(tests->unit_ends);
    lc_panel_study_free(tests->study);
    g_free(tests);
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

/* Gives the trait a score, still without p, for each of the tests' genes in which it has a variant.
 */
static bool list_scores(LcGeneTests *tests, size_t t, GError **error)
{
    const LcPanelStudy *study = tests->study;
    const LcGenes *genes = study->map->genes;
    LcScoredTrait *trait = &tests->traits[t];
    *trait = (LcScoredTrait){lc_panel_trait(study, t)->name,
                             LC_NEW(LcGeneScore, tests->genes->len, error)};
    g_autofree bool *is_tested = LC_NEW(bool, genes->count, error);
    if (!is_tested)
        return false;
    for (guint i = 0; i < tests->genes->len; i++) {
        uint32_t gene = g_array_index(tests->genes, uint32_t, i);
        uint32_t n_variants = lc_gene_variants_of_trait(study, t, gene, NULL);
        is_tested[gene] = n_variants > 0;
        if (is_tested[gene])
            trait->scores[trait->count++] = (LcGeneScore){gene, NAN, n_variants, NAN};
        if (n_variants > MAX_GENE_VARIANTS ||
            MIN(n_variants, study->samples.count) > MAX_MATRIX_SIZE)
            return lc_fail(error, LC_ERROR_LIMIT,
                           "the gene %s has %u variants, but the limit is %d, or %d with a panel "
                           "of more samples than that; use a smaller 'window', or 'min_maf'",
                           genes->genes[gene].id, n_variants, MAX_GENE_VARIANTS, MAX_MATRIX_SIZE);
        tests->max_variants = MAX(tests->max_variants, n_variants);
    }
    LcReport *report = lc_report_section(lc_panel_trait(study, t)->report, "genes");
    lc_report_count(report, "tested", trait->count);
    for (uint32_t gene = 0; gene < genes->count; gene++) {
        if (!is_tested[gene])
            lc_report_drop(report, "no_variant", "%s", genes->genes[gene].id);
    }
    return trait->count > 0 ||
           lc_fail(error, LC_ERROR_INPUT,
                   "no gene is left to test for the trait '%s': none of its variants lies in a "
                   "gene of %s, varies in the panel and passes the filters",
                   trait->name, genes->source);
}

/* Cuts the genes into units, and returns the seconds that all take. Traits with as many variants in
 * a gene as the trait before them are taken to share its spectrum. */
static double cut_units(LcGeneTests *tests)
{
    const LcPanelStudy *study = tests->study;
    g_autofree uint32_t *next = g_new0(uint32_t, study->traits->len);
    double total = 0, in_unit = 0;
    for (uint32_t end = 1; end <= tests->genes->len; end++) {
        uint32_t gene = g_array_index(tests->genes, uint32_t, end - 1);
        size_t n_before = 0;
        for (guint t = 0; t < study->traits->len; t++) {
            if (next[t] == tests->traits[t].count || tests->traits[t].scores[next[t]].gene != gene)
                continue;
            size_t n_variants = (size_t)tests->traits[t].scores[next[t]++].n_variants;
            in_unit +=
                TAIL_SECONDS + (n_variants == n_before
                                    ? 0
                                    : lc_ld_spectrum_seconds(study->samples.count, n_variants));
            n_before = n_variants;
        }
        tests->max_mapped = MAX(tests->max_mapped, lc_gene_n_variants(study->map, gene));
        if (in_unit >= UNIT_SECONDS || end == tests->genes->len) {
            g_array_append_val(tests->unit_ends, end);
            total += in_unit;
            in_unit = 0;
        }
    }
    return total;
}

LcGeneTests *lc_gene_tests_new(LcRequest *request, LcReport *report, const LcStop *stop,
                               LcEstimate *estimate, GError **error)
{
    g_autoptr(LcGeneTests) tests = g_new(LcGeneTests, 1);
    *tests = (LcGeneTests){
        .study = lc_panel_study_new(request, report, stop, error),
        .stop = stop,
        .fdr = lc_parameter_number(request->parameters, "fdr"),
        .trait_fdr = lc_parameter_number(request->parameters, "trait_fdr"),
        .genes = g_array_new(false, false, sizeof(uint32_t)),
        .unit_ends = g_array_new(false, false, sizeof(uint32_t)),
    };
    const LcPanelStudy *study = tests->study;
    if (!study)
        return NULL;
    for (uint32_t gene = 0; gene < study->map->genes->count; gene++) {
        if (lc_gene_n_variants(study->map, gene) > 0)
            g_array_append_val(tests->genes, gene);
    }
    g_array_sort_with_data(tests->genes, compare_genes, study->map);
    tests->traits = g_new0(LcScoredTrait, study->traits->len);
    tests->n_merged = g_new0(uint32_t, study->traits->len);
    size_t n_scores = 0;
    for (guint t = 0; t < study->traits->len; t++) {
        if (!lc_may_continue(stop, error) || !list_scores(tests, t, error))
            return NULL;
        n_scores += tests->traits[t].count;
    }
    size_t n_samples = study->samples.count;
    *estimate = (LcEstimate){
        .seconds = cut_units(tests),
        .shared_bytes = lc_panel_study_bytes(study) +
                        n_scores * (sizeof(LcGeneScore) + LC_TABLE_BYTES_PER_GENE),
        .thread_bytes = lc_ld_spectrum_bytes(n_samples, tests->max_variants) +
                        tests->max_variants * (lc_calls_stride(n_samples) + sizeof(LcCallScores)),
        .advice = "use fewer traits in one job, a smaller 'window', or 'min_maf'",
    };
    return g_steal_pointer(&tests);
}

const LcGeneIndex *lc_gene_tests_index(const LcGeneTests *tests)
{
    return tests->study->map->index;
}

const LcScoredTrait *lc_gene_tests_scores(const LcGeneTests *tests, size_t *n_traits)
{
    *n_traits = tests->study->traits->len;
    return tests->traits;
}

typedef struct {
    LcBlockReader *reader;
    LcLdSpectrum *spectrum;
    uint32_t *variants, *others; /* two traits' variants in one gene */
} Scratch;

static void free_scratch(void *data)
{
    Scratch *scratch = data;
    lc_block_reader_free(scratch->reader);
    lc_ld_spectrum_free(scratch->spectrum);
    g_free(scratch->variants);
    g_free(scratch->others);
    g_free(scratch);
}

static void *new_scratch(const void *context, GError **error)
{
    const LcGeneTests *tests = context;
    Scratch *scratch = g_new(Scratch, 1);
    scratch->spectrum = lc_ld_spectrum_new();
    scratch->reader = lc_block_reader_new(tests->study->samples, tests->max_variants, error);
    scratch->variants = LC_NEW(uint32_t, tests->max_mapped, error);
    scratch->others = LC_NEW(uint32_t, tests->max_mapped, error);
    if (!scratch->others)
        g_clear_pointer(&scratch, free_scratch);
    return scratch;
}

/* Fills the zeroed `outcomes`, one for each trait. */
static bool test_gene(const LcPanelStudy *study, Scratch *scratch, uint32_t gene,
                      const LcStop *stop, Outcome *outcomes, GError **error)
{
    for (guint t = 0; t < study->traits->len; t++) {
        uint32_t count = outcomes[t].effective_size > 0
                             ? 0
                             : lc_gene_variants_of_trait(study, t, gene, scratch->variants);
        if (count == 0)
            continue;
        const LcCalls *calls =
            lc_block_reader_read(scratch->reader, scratch->variants, count, stop, error);
        if (!calls || !lc_ld_spectrum_load(scratch->spectrum, calls, stop, error))
            return false;
        for (guint other = t; other < study->traits->len; other++) {
            if (other > t &&
                (outcomes[other].effective_size > 0 ||
                 lc_gene_variants_of_trait(study, other, gene, scratch->others) != count ||
                 memcmp(scratch->others, scratch->variants, count * sizeof(uint32_t)) != 0))
                continue;
            double statistic =
                lc_sum_chi_squares(lc_panel_trait(study, other), scratch->variants, count);
            outcomes[other].effective_size = lc_ld_spectrum_effective_size(scratch->spectrum);
            if (!lc_ld_spectrum_tail(scratch->spectrum, statistic, stop, &outcomes[other].log_p,
                                     error))
                return false;
        }
    }
    return true;
}

static uint32_t unit_start(const LcGeneTests *tests, size_t unit)
{
    return unit > 0 ? g_array_index(tests->unit_ends, uint32_t, unit - 1) : 0;
}

static GBytes *run_unit(const void *context, void *scratch, size_t unit, const LcStop *stop,
                        GError **error)
{
    const LcGeneTests *tests = context;
    size_t n_traits = tests->study->traits->len;
    size_t first = unit_start(tests, unit), n_genes = unit_start(tests, unit + 1) - first;
    g_autofree Outcome *outcomes = LC_NEW(Outcome, (n_genes * n_traits), error);
    if (!outcomes)
        return NULL;
    for (size_t i = 0; i < n_genes; i++) {
        if (!test_gene(tests->study, scratch, g_array_index(tests->genes, uint32_t, first + i),
                       stop, outcomes + i * n_traits, error))
            return NULL;
    }
    return g_bytes_new_take(g_steal_pointer(&outcomes), n_genes * n_traits * sizeof(Outcome));
}

static void merge(void *context, G_GNUC_UNUSED size_t unit, GBytes *output)
{
    LcGeneTests *tests = context;
    const Outcome *outcomes = g_bytes_get_data(output, NULL);
    for (size_t i = 0; i < g_bytes_get_size(output) / sizeof *outcomes; i++) {
        size_t t = i % tests->study->traits->len;
        if (outcomes[i].effective_size == 0)
            continue;
        LcGeneScore *score = &tests->traits[t].scores[tests->n_merged[t]++];
        score->log_p = outcomes[i].log_p;
        score->effective_size = outcomes[i].effective_size;
    }
}

bool lc_gene_tests_next_phase(LcGeneTests *tests, LcPhase *phase, G_GNUC_UNUSED GError **error)
{
    if (!tests->has_started)
        *phase = (LcPhase){
            .name = "testing genes",
            .n_units = tests->unit_ends->len,
            .share = 1,
            .context = tests,
            .new_scratch = new_scratch,
            .free_scratch = free_scratch,
            .run_unit = run_unit,
            .merge = merge,
        };
    tests->has_started = true;
    return true;
}

bool lc_gene_tests_finish(LcGeneTests *tests, const char *table_name, GPtrArray *tables,
                          GError **error)
{
    LcGeneTableOptions options = {table_name, tests->fdr, tests->trait_fdr, tests->stop};
    return lc_add_gene_tables(tests->study, tests->traits, options, tables, error);
}
