/* The job type `genes`: a p-value for each gene, from summary statistics or genotypes. */
#include "analyses/genes/detail.h"
#include "analyses/genes/gene_tests.h"
#include "analyses/genes/plots.h"

static const LcInput INPUTS[] = {
    LC_GENE_TEST_INPUTS,
    {"genes", LC_KIND_GENES,
     .help = "an annotation on the variants' genome build; required unless variant_genes is given"},
    {"aliases", LC_KIND_ALIASES, .help = "further names of the genes in variant_genes"},
    {0},
};

static const LcParameter PARAMETERS[] = {
    LC_GENE_TEST_PARAMETERS,
    {"fdr", LC_PARAMETER_NUMBER, "0.05", 0, 1, .help = "The false discovery rate among genes"},
    {"trait_fdr", LC_PARAMETER_NUMBER, "0.05", 0, 1,
     .help = "The false discovery rate among traits, where there are several"},
    {0},
};

static const LcPlot *const PLOTS[] = {&lc_genes_manhattan_plot, &lc_genes_qq_plot, NULL};

static const LcHighlight HIGHLIGHTS[] = {
    {"samples", "samples", "used"}, {"variants", "variants", "used"},
    {"h2", "kinship", "h2"},        {"lambda", NULL, "lambda"},
    {"genes", "genes", "tested"},   {"significant", "genes", "significant"},
    {"loci", "genes", "loci"},      {0},
};

static void *plan(LcRequest *request, LcReport *report, const LcStop *stop, LcEstimate *estimate,
                  GError **error)
{
    return lc_gene_tests_new(request, report, stop, estimate, error);
}

static bool next_phase(void *tests, LcPhase *phase, GError **error)
{
    return lc_gene_tests_next_phase(tests, phase, error);
}

static bool finish(void *tests, GPtrArray *tables, GError **error)
{
    return lc_gene_tests_finish(tests, LC_MAIN_TABLE, tables, error);
}

const LcJobType lc_genes_job = {
    .name = "genes",
    .help = "Test each gene for association, from GWAS summary statistics or from genotypes",
    .inputs = INPUTS,
    .parameters = PARAMETERS,
    .check = lc_gene_tests_check,
    .plan = plan,
    .next_phase = next_phase,
    .finish = finish,
    .free_state = (GDestroyNotify)lc_gene_tests_free,
    .detail = lc_gene_detail,
    .plots = PLOTS,
    .highlights = HIGHLIGHTS,
};
