/* A study: which samples, variants, genes and fixed effects each trait is analysed with. A scan and
 * the explanation of its hits both start from one. docs/methods.md gives the rules. */
#pragma once

#include "locinet/calls.h"
#include "locinet/design.h"
#include "locinet/network.h"
#include "locinet/phase.h"
#include "locinet/sets.h"
#include "locinet/variants.h"

/* The first two are required, and `genes` or `variant_genes`. */
typedef struct {
    LcGenotypes *genotypes;
    LcSampleTable *phenotypes;
    LcGenes *genes;
    LcVariantGenes *variant_genes;
    LcNetwork *network;
    LcAliases *aliases;
    LcSampleTable *covariates;
    LcSampleTable *keep;
    LcSampleTable *remove;
    LcVariantList *extract;
} LcStudyInputs;

void lc_study_inputs_clear(LcStudyInputs *inputs);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LcStudyInputs, lc_study_inputs_clear)

/* What a trait with exactly the values 0, 1 and 2 means. */
typedef enum {
    LC_CODING_NUMERIC,
    LC_CODING_PLINK,
    LC_CODING_UNSTATED, /* last, as a choice that is null */
} LcTraitCoding;

/* The parameters of these names. A list ends with NULL, and is NULL where it was not given. */
typedef struct {
    char **traits;
    LcTraitCoding trait_coding;
    bool complete_cases;

    char **covariate_columns;
    char **categorical;
    char **condition_on;
    size_t pcs;

    char **exclude_regions;
    double min_maf;
    double max_missing;
    double prune_r2; /* NAN: off */

    int64_t window;
    double min_score; /* NAN: the network's usual one */
    unsigned hops;
    bool lone_genes;
    uint64_t seed;
} LcStudyOptions;

void lc_study_options_clear(LcStudyOptions *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LcStudyOptions, lc_study_options_clear)

typedef struct {
    const LcSampleColumn *column;
    bool zero_is_missing;
    bool first_label_is_one; /* in a column of two labels */
    LcReport *report;        /* its section of the summary */
} LcTrait;

/* Traits that have the same samples, and so the same variants, genes and kernels. */
typedef struct {
    uint32_t *samples; /* increasing indexes into the genotyped samples */
    size_t n_samples;
    GArray *traits;         /* of uint32_t: indexes into the study's */
    bool *is_usable;        /* for each genotyped variant: whether it passes every filter */
    size_t n_usable;        /* those outside genes are looked at only for principal components */
    size_t n_fixed_effects; /* at most, since principal components may yet prove redundant */
} LcSampleGroup;

/* Which variants belong to which genes, whatever the samples. */
typedef struct {
    const LcGenes *genes;
    LcGeneIndex *index;
    LcGraph *graph;        /* on `genes`; NULL without a network */
    uint32_t *by_position; /* the genotyped variants, by chromosome and position */
    LcSets *gene_places;   /* each gene's variants, as increasing indexes into `by_position` */
    LcSets *segments;      /* the places that lie in just the same genes; first, those in none */
    LcGenes *own_genes;    /* `genes`, where no annotation was given */
} LcGeneMap;

typedef struct {
    LcStudyInputs inputs;
    LcStudyOptions options;
    LcReport *report;
    const LcStop *stop;
    LcGeneMap map;

    LcTrait *traits;
    size_t n_traits;
    GPtrArray *groups; /* of LcSampleGroup */

    uint32_t *phenotype_rows; /* of each genotyped sample, or LC_NONE */
    uint32_t *covariate_rows;
    GPtrArray *covariates; /* of LcSampleColumn */
    GArray *conditions;    /* of uint32_t: the variants of `condition_on` */
} LcStudy;

/* Takes over what `inputs` and `options` hold, also on failure. Passes over the calls once for each
 * group, finds every fault that the inputs have together, and fills each trait's report. */
LcStudy *lc_study_new(LcStudyInputs *inputs, LcStudyOptions *options, LcReport *report,
                      const LcStop *stop, GError **error);
void lc_study_free(LcStudy *study);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcStudy, lc_study_free)

/* Roughly the memory that the study and its inputs hold. */
size_t lc_study_bytes(const LcStudy *study);

static inline const LcTrait *lc_group_trait(const LcStudy *study, const LcSampleGroup *group,
                                            size_t index)
{
    return &study->traits[g_array_index(group->traits, uint32_t, index)];
}

/* Finds the column of `table` that a parameter names: exactly, or else in another letter case. */
const LcSampleColumn *lc_find_column(const LcSampleTable *table, const char *parameter,
                                     const char *name, GError **error);

/* What to call a genotyped variant: its id or, where it has none, its position, written to `name`
 * where that is needed. */
const char *lc_variant_name(const LcGenotypes *genotypes, uint32_t variant, GString *name);

/* NAN where the genotyped sample does not have the trait. */
double lc_trait_value(const LcStudy *study, const LcTrait *trait, uint32_t sample);

/* The group's calls and scores for `variants`. */
LcCalls *lc_study_calls(const LcStudy *study, const LcSampleGroup *group, const uint32_t *variants,
                        uint32_t n_variants, GError **error);

/* Writes lc_design_residualize() of the trait's values. Fails where nothing is left of them. */
bool lc_study_residual(const LcStudy *study, const LcSampleGroup *group, const LcTrait *trait,
                       const LcDesign *design, double *residual, GError **error) LC_MUST_CHECK;

/* The making of a group's fixed effects, which takes phases where there are principal components.
 */
typedef struct LcAdjustment LcAdjustment;

LcAdjustment *lc_adjustment_new(const LcStudy *study, const LcSampleGroup *group);
void lc_adjustment_free(LcAdjustment *adjustment);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcAdjustment, lc_adjustment_free)

/* Fills `phase`, whose share is of the adjustment's own work, or leaves it without a name once the
 * design is ready. */
bool lc_adjustment_next_phase(LcAdjustment *adjustment, LcPhase *phase,
                              GError **error) LC_MUST_CHECK;

/* NULL until it is ready. It stays the adjustment's. */
const LcDesign *lc_adjustment_design(const LcAdjustment *adjustment);

LcEstimate lc_adjustment_estimate(const LcStudy *study, const LcSampleGroup *group);
