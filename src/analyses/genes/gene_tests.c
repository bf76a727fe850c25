#include "analyses/genes/gene_tests.h"

#include "analyses/genes/cohort_tests.h"
#include "analyses/genes/panel_study.h"
#include "analyses/genes/panel_tests.h"
#include "analyses/genes/tables.h"
#include "analyses/genes/window.h"

struct LcGeneTests {
    const LcStop *stop;
    double fdr, trait_fdr;
    LcGeneStudy *study;

    /* One of the two pairs is NULL. */
    LcPanelStudy *panel;
    LcPanelTests *panel_tests;
    LcStudy *cohort;
    LcCohortTests *cohort_tests;
};

static const char *first_given(const LcRequest *request, const LcInput *inputs,
                               const LcParameter *parameters)
{
    for (const LcInput *input = inputs; input->name; input++)
        if (lc_request_dataset(request, input->name, 0))
            return input->name;
    for (const LcParameter *parameter = parameters; parameter->name; parameter++)
        if (!g_str_equal(parameter->name, "exclude_regions") &&
            !lc_parameter_is_default(request->type->parameters, request->parameters,
                                     parameter->name))
            return parameter->name;
    return NULL;
}

const char *lc_gene_test_setting(const LcRequest *request)
{
    return first_given(request, (const LcInput[]){LC_GENE_TEST_INPUTS, {0}},
                       (const LcParameter[]){LC_GENE_TEST_PARAMETERS, {0}});
}

static bool check_panel(const LcRequest *request, GError **error)
{
    const char *unused = first_given(request, (const LcInput[]){LC_COHORT_INPUTS(false), {0}},
                                     (const LcParameter[]){LC_COHORT_PARAMETERS, {0}});
    if (!lc_request_dataset(request, "panel", 0))
        return lc_fail(
            error, LC_ERROR_USAGE,
            "'sumstats' needs the input 'panel': genotypes of the study's ancestry, for LD, "
            "as a human reference has them");
    return !unused || lc_fail(error, LC_ERROR_USAGE,
                              "'%s' is for a study of genotypes and phenotypes, and does not go "
                              "with 'sumstats'",
                              unused);
}

static bool check_cohort(const LcRequest *request, GError **error)
{
    const char *unused = first_given(request, (const LcInput[]){LC_PANEL_INPUTS, {0}},
                                     (const LcParameter[]){LC_SUMSTATS_PARAMETERS, {0}});
    if (!lc_request_dataset(request, "genotypes", 0))
        return lc_fail(error, LC_ERROR_USAGE,
                       "the input 'sumstats' is missing, or else 'genotypes' and 'phenotypes'");
    if (!lc_request_dataset(request, "phenotypes", 0))
        return lc_fail(error, LC_ERROR_USAGE, "'genotypes' needs the input 'phenotypes'");
    if (unused)
        return lc_fail(error, LC_ERROR_USAGE,
                       "'%s' is for summary statistics, and does not go with 'genotypes'", unused);
    return lc_cohort_check_request(request, error);
}

bool lc_gene_tests_check(const LcRequest *request, GError **error)
{
    bool has_variant_genes = lc_request_dataset(request, "variant_genes", 0) != NULL;
    const char *window = lc_text_at(request->parameters, "window");
    if (!(lc_request_dataset(request, "sumstats", 0) ? check_panel : check_cohort)(request, error))
        return false;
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
    lc_panel_tests_free(tests->panel_tests);
    lc_cohort_tests_free(tests->cohort_tests);
    lc_gene_study_free(tests->study);
    lc_panel_study_free(tests->panel);
    lc_study_free(tests->cohort);
    g_free(tests);
}

static bool plan_panel(LcGeneTests *tests, LcRequest *request, LcReport *report,
                       LcEstimate *estimate, GError **error)
{
    tests->panel = lc_panel_study_new(request, report, tests->stop, error);
    if (tests->panel)
        tests->study =
            lc_gene_study_new(tests->panel->map, tests->panel->traits, tests->stop, error);
    if (!tests->study)
        return false;
    tests->panel_tests = lc_panel_tests_new(tests->study, estimate);
    return true;
}

static bool plan_cohort(LcGeneTests *tests, LcRequest *request, LcReport *report,
                        LcEstimate *estimate, GError **error)
{
    g_auto(LcStudyInputs) inputs = {0};
    LcWindow window = {0};
    if (!lc_read_cohort(request, report, &inputs, error) ||
        (!inputs.variant_genes && !lc_place_genes(request, "genotypes", inputs.genotypes,
                                                  inputs.genes, report, &window, error)))
        return false;
    LcStudy *cohort = tests->cohort =
        lc_study_of_genes(request, &inputs, window, report, tests->stop, error);
    g_autoptr(GPtrArray) traits = cohort ? lc_cohort_traits(cohort, error) : NULL;
    tests->study = traits ? lc_gene_study_new(cohort->map, traits, tests->stop, error) : NULL;
    if (!tests->study)
        return false;
    tests->cohort_tests = lc_cohort_tests_new(cohort, tests->study, estimate);
    return true;
}

LcGeneTests *lc_gene_tests_new(LcRequest *request, LcReport *report, const LcStop *stop,
                               LcEstimate *estimate, GError **error)
{
    g_autoptr(LcGeneTests) tests = g_new(LcGeneTests, 1);
    *tests = (LcGeneTests){stop, lc_parameter_number(request->parameters, "fdr"),
                           lc_parameter_number(request->parameters, "trait_fdr")};
    bool has_panel = lc_request_dataset(request, "sumstats", 0) != NULL;
    if (!(has_panel ? plan_panel : plan_cohort)(tests, request, report, estimate, error))
        return NULL;
    estimate->shared_bytes += LC_BASE_BYTES;
    for (guint t = 0; t < tests->study->traits->len; t++)
        estimate->shared_bytes += tests->study->scored[t].count * LC_TABLE_BYTES_PER_GENE;
    return g_steal_pointer(&tests);
}

const LcGeneIndex *lc_gene_tests_index(const LcGeneTests *tests)
{
    return tests->study->map->index;
}

const LcScoredTrait *lc_gene_tests_scores(const LcGeneTests *tests, size_t *n_traits)
{
    *n_traits = tests->study->traits->len;
    return tests->study->scored;
}

bool lc_gene_tests_next_phase(LcGeneTests *tests, LcPhase *phase, GError **error)
{
    if (tests->cohort_tests)
        return lc_cohort_tests_next_phase(tests->cohort_tests, phase, error);
    lc_panel_tests_next_phase(tests->panel_tests, phase);
    return true;
}

bool lc_gene_tests_finish(LcGeneTests *tests, const char *table_name, GPtrArray *tables,
                          GError **error)
{
    LcGeneTableOptions options = {table_name, tests->fdr, tests->trait_fdr, tests->stop};
    return lc_add_gene_tables(tests->study, options, tables, error);
}
