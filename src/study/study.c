#include "study/study.h"

#include "locinet/memory.h"
#include "study/carriers.h"
#include "study/fixed_effects.h"
#include "study/kinship_variants.h"
#include "study/regions.h"
#include "study/tested_genes.h"
#include "study/traits.h"
#include "study/variant_filters.h"

void lc_study_inputs_clear(LcStudyInputs *inputs)
{
    lc_genotypes_free(inputs->genotypes);
    lc_sample_table_free(inputs->phenotypes);
    lc_genes_free(inputs->genes);
    lc_variant_genes_free(inputs->variant_genes);
    lc_network_free(inputs->network);
    lc_aliases_free(inputs->aliases);
    lc_sample_table_free(inputs->covariates);
    lc_sample_table_free(inputs->keep);
    lc_sample_table_free(inputs->remove);
    lc_variant_list_free(inputs->extract);
    *inputs = (LcStudyInputs){0};
}

void lc_study_options_clear(LcStudyOptions *options)
{
    g_strfreev(options->traits);
    g_strfreev(options->value_codes);
    g_strfreev(options->covariate_columns);
    g_strfreev(options->categorical);
    g_strfreev(options->condition_on);
    g_strfreev(options->exclude_regions);
    *options = (LcStudyOptions){0};
}

static void free_group(void *data)
{
    LcSampleGroup *group = data;
    g_free((void *)group->samples.indexes);
    g_array_unref(group->traits);
    g_free(group->is_usable);
    g_free(group->is_rare);
    g_free(group->is_rare_gene);
    g_free(group->kinship_variants);
    g_free(group);
}

void lc_study_free(LcStudy *study)
{
    if (!study)
        return;
    g_ptr_array_unref(study->groups);
    g_ptr_array_unref(study->covariates);
    g_array_unref(study->conditions);
    g_free(study->traits);
    g_free(study->phenotype_rows);
    g_free(study->covariate_rows);
    lc_graph_free(study->network);
    lc_gene_map_free(study->map);
    lc_study_options_clear(&study->options);
    lc_study_inputs_clear(&study->inputs);
    g_free(study);
}

static bool map_genes(LcStudy *study, GError **error)
{
    const LcStudyInputs *inputs = &study->inputs;
    study->map =
        lc_gene_map_new((LcGeneMapInputs){inputs->genotypes, inputs->genes, inputs->variant_genes,
                                          inputs->aliases, study->options.window},
                        study->report, error);
    if (!study->map || !inputs->network)
        return study->map != NULL;
    study->network = lc_network_graph(inputs->network, study->map->index, study->options.min_score,
                                      lc_input_report(study->report, "network"), error);
    return study->network != NULL;
}

/* Reports the variants, and in a study of neighborhoods also the genes and edges, that are used. */
static bool count_used(const LcStudy *study, LcSampleGroup *group, LcReport *report, GError **error)
{
    if (!study->options.is_of_single_genes) {
        group->is_rare_gene = lc_find_rare_genes(study, group, error);
        g_autoptr(LcTestedGenes) tested =
            group->is_rare_gene ? lc_tested_genes_new(study, group, report, error) : NULL;
        return tested != NULL;
    }
    const LcGeneMap *map = study->map;
    size_t n_used = group->n_usable;
    for (size_t i = 0; i < lc_sets_size(map->segments, 0); i++)
        n_used -= group->is_usable[map->sorted_variants[lc_sets_members(map->segments, 0)[i]]];
    lc_report_count(lc_report_section(report, "variants"), "used", n_used);
    return true;
}

/* Settles the group's fixed effects and variants, and reports them for each of its traits. */
static bool prepare_group(const LcStudy *study, LcSampleGroup *group, const char *const *excluded,
                          GError **error)
{
    const LcStudyOptions *options = &study->options;
    g_autofree float *frequencies =
        options->has_kinship ? LC_NEW(float, study->inputs.genotypes->n_variants, error) : NULL;
    if (!options->is_of_single_genes)
        group->is_rare = LC_NEW(bool, study->inputs.genotypes->n_variants, error);
    g_autoptr(LcBlockReader) reader =
        lc_block_reader_new(group->samples, study->conditions->len, error);
    const LcCalls *conditions =
        reader ? lc_block_reader_read_unscored(reader,
                                               (const uint32_t *)(void *)study->conditions->data,
                                               study->conditions->len, study->stop, error)
               : NULL;
    if (!conditions)
        return false;
    LcVariantFilters filters = {
        .excluded = excluded,
        .min_maf = options->min_maf,
        .max_missing = options->max_missing,
        .min_info = options->min_info,
        .prune_r2 = options->prune_r2,
        .also_outside_genes = options->pcs > 0 || options->has_kinship,
        .uses_dosages = options->is_of_single_genes,
        .frequencies = frequencies,
        .min_carriers = options->min_carriers,
        .conditions = conditions,
        .is_rare = group->is_rare,
    };
    if (study->inputs.genotypes->read_dosages && !filters.uses_dosages)
        lc_report_flag(lc_input_report(study->report, "genotypes"), "rounded_to_nearest_call",
                       true);
    g_autoptr(LcReport) report = lc_report_new();
    if (lc_check_fixed_effects(study, group, lc_report_section(report, "fixed_effects"), error))
        group->is_usable =
            lc_filter_variants(study->map, group->samples, filters,
                               lc_report_section(report, "variants"), study->stop, error);
    for (uint32_t v = 0; group->is_usable && v < study->inputs.genotypes->n_variants; v++)
        group->n_usable += group->is_usable[v];
    if (!group->is_usable || !count_used(study, group, report, error) ||
        (options->has_kinship && !lc_choose_kinship_variants(study, group, filters, error)))
        return false;
    for (size_t t = 0; t < group->traits->len; t++)
        lc_report_include(lc_group_trait(study, group, t)->report, report);
    return true;
}

LcStudy *lc_study_new(LcStudyInputs *inputs, LcStudyOptions *options, LcReport *report,
                      const LcStop *stop, GError **error)
{
    g_autoptr(LcStudy) study = g_new(LcStudy, 1);
    *study = (LcStudy){
        .inputs = *inputs,
        .options = *options,
        .report = report,
        .stop = stop,
        .groups = g_ptr_array_new_with_free_func(free_group),
        .covariates = g_ptr_array_new(),
        .conditions = g_array_new(false, false, sizeof(uint32_t)),
    };
    *inputs = (LcStudyInputs){0};
    *options = (LcStudyOptions){0};
    lc_rejoin_positions(study->options.condition_on, study->inputs.genotypes->chromosomes);
    lc_rejoin_positions(study->options.exclude_regions, study->inputs.genotypes->chromosomes);
    if (!lc_settle_tables(study, error) || !lc_choose_fixed_effects(study, error) ||
        !lc_choose_traits(study, error) || !map_genes(study, error))
        return NULL;
    if (study->options.min_info > 0 && !study->inputs.genotypes->read_dosages)
        lc_report_warn(report, "unused_parameter",
                       "'min_info' has no effect, since the genotypes have no dosages");
    g_autofree const char **excluded =
        lc_find_excluded_variants(study->inputs.genotypes, study->inputs.extract,
                                  study->options.exclude_regions, report, stop, error);
    if (!excluded)
        return NULL;
    for (guint g = 0; g < study->groups->len; g++) {
        if (!prepare_group(study, study->groups->pdata[g], excluded, error))
            return NULL;
    }
    return g_steal_pointer(&study);
}
