/* A study: which samples, variants, genes and fixed effects each trait is analysed with. Every
 * analysis of genotypes and phenotypes starts from one. docs/methods.md gives the rules. */
#pragma once

#include "locinet/calls.h"
#include "locinet/network.h"
#include "locinet/variants.h"
#include "study/gene_map.h"

/* Needs `genotypes`, `phenotypes`, and `genes` or `variant_genes`. The others may be NULL. */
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

/* Fewer variants say little of who is related, and a kinship or components made of them would
 * absorb most of their own signal. */
enum {
    LC_FEWEST_FOR_ANCESTRY = 200
};

/* What a trait with exactly the values 0, 1 and 2 means. */
typedef enum {
    LC_CODING_NUMERIC,
    LC_CODING_PLINK,
    LC_CODING_UNSTATED, /* last, since lc_parameter_choice() gives that for null */
} LcTraitCoding;

/* Each field is the job parameter of its name. A list ends with NULL, and is NULL where it was not
 * given. */
typedef struct {
    char **traits;
    LcTraitCoding trait_coding;
    char **value_codes;
    bool complete_cases;

    char **covariate_columns;
    char **categorical;
    char **condition_on;
    bool has_kinship;
    size_t pcs;

    char **exclude_regions;
    double min_maf;
    double max_missing;
    double min_info;
    size_t min_carriers;
    double prune_r2; /* NAN: off */

    LcWindow window;
    double min_score; /* NAN: the network's usual one */
    unsigned hops;
    bool lone_genes;
    uint64_t seed;

    /* For the gene test, which uses dosages as they are, and chooses and reports its own genes. */
    bool is_of_single_genes;
} LcStudyOptions;

void lc_study_options_clear(LcStudyOptions *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LcStudyOptions, lc_study_options_clear)

typedef struct {
    const LcSampleColumn *column;
    bool zero_is_missing;
    bool first_label_is_one; /* in a column of two labels */
    bool is_binary;          /* it has two values among its samples */
    LcReport *report;        /* its section of the summary */
} LcTrait;

/* Traits that have the same samples, and so the same variants, genes and kernels. */
typedef struct {
    LcSampleSubset samples;
    GArray *traits;     /* of uint32_t: indexes into the study's */
    bool *is_usable;    /* for each genotyped variant: whether it passes every filter */
    size_t n_usable;    /* includes variants outside genes only if kinship or PCs need them */
    bool *is_rare;      /* for each variant: too few carriers; NULL in a study of single genes */
    bool *is_rare_gene; /* from lc_find_rare_genes(); likewise */
    size_t n_fixed_effects; /* an upper bound, since a principal component may prove redundant */
    uint32_t *kinship_variants; /* in genome order; NULL where the study has no kinship */
    size_t n_kinship_variants;
} LcSampleGroup;

typedef struct {
    LcStudyInputs inputs;
    LcStudyOptions options;
    LcReport *report;
    const LcStop *stop;
    LcGeneMap *map;
    LcGraph *network; /* on the map's genes; NULL where none was given */

    LcTrait *traits;
    size_t n_traits;
    GPtrArray *groups; /* of LcSampleGroup */

    uint32_t *phenotype_rows; /* of each genotyped sample, or LC_NONE */
    uint32_t *covariate_rows;
    GPtrArray *covariates; /* of LcSampleColumn */
    GArray *conditions;    /* of uint32_t: the variants of `condition_on` */
} LcStudy;

/* Takes over what `inputs` and `options` hold, also on failure. Reads the calls once for each
 * group, fails where the inputs do not fit together, and fills each trait's report. */
LcStudy *lc_study_new(LcStudyInputs *inputs, LcStudyOptions *options, LcReport *report,
                      const LcStop *stop, GError **error);
void lc_study_free(LcStudy *study);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcStudy, lc_study_free)

static inline const LcTrait *lc_group_trait(const LcStudy *study, const LcSampleGroup *group,
                                            size_t index)
{
    return &study->traits[g_array_index(group->traits, uint32_t, index)];
}
