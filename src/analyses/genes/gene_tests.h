/* The test of each gene, from summary statistics and an LD panel, or from genotypes and phenotypes.
 * It is all of the job `genes`, and the first part of `enrich`. docs/genes.md gives the method. */
#pragma once

#include "analyses/genes/panel_match.h"
#include "study/from_request.h"

/* Entries for a job type's tables. A type that uses them also has the inputs `genes` and `aliases`,
 * and the parameters `fdr` and `trait_fdr`. */
/* clang-format off */
#define LC_PANEL_INPUTS \
    {"sumstats", LC_KIND_SUMSTATS, .several = true, \
     .help = "GWAS summary statistics: a file for each trait, or for each chromosome of one"}, \
    {"panel", LC_KIND_GENOTYPES, \
     .help = "with sumstats: genotypes of the study's ancestry, for LD; or a set for each chromosome"}

#define LC_GENE_TEST_INPUTS \
    LC_PANEL_INPUTS, \
    LC_COHORT_INPUTS(false), \
    {"variant_genes", LC_KIND_VARIANT_GENES, .help = "each variant's genes, in place of positions"}, \
    {"extract", LC_KIND_VARIANTS, .help = "use only these variants, by id or position"}

#define LC_GENE_TEST_PARAMETERS \
    {"window", LC_PARAMETER_TEXT, .placeholder = "BASES|UP,DOWN", .takes_integer = true, \
     .help = "A gene also holds the variants this near, as in 10000 or 35kb,10kb; by default 10kb, or less in a dense genome"}, \
    LC_FILTER_PARAMETERS, \
    LC_COHORT_PARAMETERS, \
    LC_SUMSTATS_PARAMETERS
/* clang-format on */

typedef struct LcGeneTests LcGeneTests;

/* A job type's `check`. */
bool lc_gene_tests_check(const LcRequest *request, GError **error) LC_MUST_CHECK;

/* The first of the inputs and parameters above that the request gives, or NULL. It passes over
 * `exclude_regions`, which can also apply to gene scores. */
const char *lc_gene_test_setting(const LcRequest *request);

/* A job type's `plan`: reads the inputs above, `genes` and `aliases`. */
LcGeneTests *lc_gene_tests_new(LcRequest *request, LcReport *report, const LcStop *stop,
                               LcEstimate *estimate, GError **error);
void lc_gene_tests_free(LcGeneTests *tests);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcGeneTests, lc_gene_tests_free)

/* The annotation that the scores refer to, with the aliases. It stays the tests'. */
const LcGeneIndex *lc_gene_tests_index(const LcGeneTests *tests);

/* Which genes each trait tests is known from the plan on, and `log_p` and `effective_size` after
 * the last phase. The array stays the tests'. */
const LcScoredTrait *lc_gene_tests_scores(const LcGeneTests *tests, size_t *n_traits);

/* Fills the zeroed `phase` with the next, if there is one. Its share is of the tests' own time. */
bool lc_gene_tests_next_phase(LcGeneTests *tests, LcPhase *phase, GError **error) LC_MUST_CHECK;

/* After the last phase: completes each trait's section `genes` of the summary, and adds to `tables`
 * the ranked genes under the name `table_name`, and then "variants". */
bool lc_gene_tests_finish(LcGeneTests *tests, const char *table_name, GPtrArray *tables,
                          GError **error) LC_MUST_CHECK;
