/* The inputs and parameters that make a study, for the job types that start from one. */
#pragma once

#include "formats/readers.h"
#include "formats/sample_table.h"
#include "request/job_type.h"
#include "study/study.h"

#include <math.h>

/* Entries for a job type's tables of inputs and parameters. */
/* clang-format off */
#define LC_COHORT_INPUTS(is_required) \
    {"genotypes", LC_KIND_GENOTYPES, .required = (is_required), \
     .help = "PLINK 1 or 2, BGEN, VCF or BCF; or one for each chromosome"}, \
    {"phenotypes", LC_KIND_TABLE, .required = (is_required), .help = "sample ids, and a column for each trait", \
     .read_file = (LcReadFile)lc_read_sample_cells}, \
    {"covariates", LC_KIND_TABLE, .help = "sample ids, and a column for each fixed effect", \
     .read_file = (LcReadFile)lc_read_sample_cells}, \
    {"keep", LC_KIND_TABLE, .help = "use only these samples", \
     .read_file = (LcReadFile)lc_read_sample_list}, \
    {"remove", LC_KIND_TABLE, .help = "leave out these samples", \
     .read_file = (LcReadFile)lc_read_sample_list}

#define LC_STUDY_INPUTS \
    LC_COHORT_INPUTS(true), \
    {"genes", LC_KIND_GENES, .help = "an annotation; required unless variant_genes is given"}, \
    {"variant_genes", LC_KIND_VARIANT_GENES, .help = "each variant's genes, in place of positions"}, \
    {"network", LC_KIND_NETWORK, .help = "a gene network; without one, each gene stands alone"}, \
    {"aliases", LC_KIND_ALIASES, .help = "further names of genes, such as STRING's proteins"}, \
    {"extract", LC_KIND_VARIANTS, .help = "use only these variants, by id or position"}

#define LC_COHORT_PARAMETERS \
    {"traits", LC_PARAMETER_LIST, .help = "The columns of the phenotypes to analyse; by default all"}, \
    {"trait_coding", LC_PARAMETER_CHOICE, \
     LC_CHOICES([LC_CODING_NUMERIC] = "numeric", [LC_CODING_PLINK] = "plink"), \
     .help = "Whether 0 is a value or missing, in a trait that has exactly 0, 1 and 2"}, \
    {"value_codes", LC_PARAMETER_LIST, .placeholder = "[COLUMN:]CODE=missing|real", \
     .help = "What codes in the traits and covariates mean, as in 999=missing or height:0=real"}, \
    {"complete_cases", LC_PARAMETER_FLAG, "false", \
     .help = "Use only the samples that have every trait, so that traits share all kernels"}, \
    {"covariate_columns", LC_PARAMETER_LIST, \
     .help = "The columns of the covariates to adjust for; by default all"}, \
    {"categorical", LC_PARAMETER_LIST, .help = "Covariates whose numbers stand for categories"}, \
    {"condition_on", LC_PARAMETER_LIST, .help = "Variants to adjust for, by id or as 6:32604372"}, \
    {"kinship", LC_PARAMETER_CHOICE, LC_CHOICES("genome", "none"), \
     .help = "Whether a mixed model allows for relatives and ancestry; by default it does, unless a scan's null is competitive"}, \
    {"pcs", LC_PARAMETER_INTEGER, NULL, 0, 100, \
     .help = "Principal components to adjust for; by default 0, or 10 where kinship is set to none"}, \
    {"prune_r2", LC_PARAMETER_NUMBER, NULL, 0, 1, \
     .help = "Thin each gene's variants until none has a higher r2 with another; by default off"}, \
    {"min_carriers", LC_PARAMETER_INTEGER, "3", 1, 1000, \
     .help = "Give no statistic that rests on fewer samples, since it would disclose their traits"}, \
    {"seed", LC_PARAMETER_INTEGER, "1", 0, INFINITY, .help = "Decides every random choice"}

#define LC_FILTER_PARAMETERS \
    {"exclude_regions", LC_PARAMETER_LIST, \
     .help = "Leave out the variants of regions such as 6:25000000-34000000"}, \
    {"min_maf", LC_PARAMETER_NUMBER, "0", 0, 0.5, \
     .help = "Leave out variants with a lower minor allele frequency"}, \
    {"max_missing", LC_PARAMETER_NUMBER, "1", 0, 1, \
     .help = "Leave out variants with a larger share of missing calls"}, \
    {"min_info", LC_PARAMETER_NUMBER, "0", 0, 1, \
     .help = "Leave out variants whose dosages have a lower imputation quality, as MaCH's r2"}

#define LC_STUDY_PARAMETERS \
    LC_COHORT_PARAMETERS, \
    LC_FILTER_PARAMETERS, \
    {"window", LC_PARAMETER_INTEGER, "0", 0, 1e8, \
     .help = "A gene also holds the variants within this many bases of it"}, \
    {"min_score", LC_PARAMETER_NUMBER, NULL, -INFINITY, INFINITY, \
     .help = "Keep edges with at least this score; by default 700 for STRING, and else all"}, \
    {"hops", LC_PARAMETER_INTEGER, "1", 0, 10, \
     .help = "A neighborhood holds the genes within this many edges of its center"}, \
    {"lone_genes", LC_PARAMETER_FLAG, "false", .help = "Keep genes with no edge, as sets of one"}
/* clang-format on */

/* A job type's `check`, of the cohort's inputs and parameters alone, or of all of a study's. */
bool lc_cohort_check_request(const LcRequest *request, GError **error) LC_MUST_CHECK;
bool lc_study_check_request(const LcRequest *request, GError **error) LC_MUST_CHECK;

/* What guards a job's p-values against relatives and ancestry, where the request does not say. */
typedef struct {
    bool has_kinship;
    bool has_pcs; /* if the request turns the kinship off */
} LcUsualModel;

/* Reads the inputs, and makes a study of neighborhoods. */
LcStudy *lc_study_from_request(LcRequest *request, LcUsualModel usual, LcReport *report,
                               const LcStop *stop, GError **error);

/* The two steps of a study of single genes, which needs none of the parameters after
 * LC_FILTER_PARAMETERS. The first reads all inputs but the network, and the second takes them over.
 */
bool lc_read_cohort(LcRequest *request, LcReport *report, LcStudyInputs *inputs,
                    GError **error) LC_MUST_CHECK;
LcStudy *lc_study_of_genes(LcRequest *request, LcStudyInputs *inputs, LcWindow window,
                           LcReport *report, const LcStop *stop, GError **error);
