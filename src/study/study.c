#include "study/steps.h"

#include "locinet/spelling.h"
#include "locinet/tested_genes.h"
#include "study/regions.h"

#include <inttypes.h>

enum {
    BASE_BYTES = 10 << 20, /* buffers, and the parts of the libraries that get used */
    BYTES_PER_NAME = 64,   /* with the record and the indexes that it has */
};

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
    g_strfreev(options->covariate_columns);
    g_strfreev(options->categorical);
    g_strfreev(options->condition_on);
    g_strfreev(options->exclude_regions);
    *options = (LcStudyOptions){0};
}

static void free_group(void *data)
{
    LcSampleGroup *group = data;
    g_free(group->samples);
    g_array_unref(group->traits);
    g_free(group->is_usable);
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
    lc_gene_map_clear(&study->map);
    lc_study_options_clear(&study->options);
    lc_study_inputs_clear(&study->inputs);
    g_free(study);
}

static bool prepare_group(const LcStudy *study, LcSampleGroup *group, const char *const *excluded,
                          GError **error)
{
    g_autoptr(LcReport) report = lc_report_new();
    g_autoptr(LcTestedGenes) layout = NULL;
    if (lc_check_fixed_effects(study, group, lc_report_section(report, "fixed_effects"), error) &&
        lc_filter_variants(study, group, excluded, lc_report_section(report, "variants"), error))
        layout = lc_tested_genes_new(study, group, report, error);
    for (size_t t = 0; t < group->traits->len; t++)
        lc_report_include(lc_group_trait(study, group, t)->report, report);
    return layout != NULL;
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
    lc_rejoin_positions(study->options.condition_on, study->inputs.genotypes);
    lc_rejoin_positions(study->options.exclude_regions, study->inputs.genotypes);
    if (!lc_choose_fixed_effects(study, error) || !lc_choose_traits(study, error) ||
        !lc_map_genes(study, error))
        return NULL;
    g_autofree const char **excluded = lc_find_excluded_variants(study, error);
    if (!excluded)
        return NULL;
    for (guint g = 0; g < study->groups->len; g++) {
        if (!prepare_group(study, study->groups->pdata[g], excluded, error))
            return NULL;
    }
    return g_steal_pointer(&study);
}

static size_t table_bytes(const LcSampleTable *table)
{
    return table ? table->samples.count * (BYTES_PER_NAME + table->n_columns * sizeof(double)) : 0;
}

size_t lc_study_bytes(const LcStudy *study)
{
    const LcStudyInputs *inputs = &study->inputs;
    size_t n_variants = inputs->genotypes->n_variants;
    size_t n_samples = inputs->genotypes->samples.count;
    size_t n_edges = inputs->network ? inputs->network->n_edges : 0;
    size_t n_names = n_variants + n_samples + 4 * (size_t)study->map.genes->count +
                     (inputs->aliases ? inputs->aliases->count : 0);
    return BASE_BYTES + n_names * BYTES_PER_NAME + n_edges * (sizeof(LcEdge) + sizeof(float)) +
           table_bytes(inputs->phenotypes) + table_bytes(inputs->covariates) +
           study->groups->len * (n_variants + n_samples * sizeof(uint32_t));
}

LcCalls *lc_study_calls(const LcStudy *study, const LcSampleGroup *group, const uint32_t *variants,
                        uint32_t n_variants, GError **error)
{
    enum {
        VARIANTS_BETWEEN_CHECKS = 1024
    };
    g_autoptr(LcCalls) calls = lc_calls_new(group->n_samples, n_variants, error);
    g_autoptr(LcCallReader) reader =
        lc_call_reader_new(study->inputs.genotypes, group->samples, group->n_samples, error);
    if (!reader)
        return NULL;
    for (uint32_t first = 0; first < n_variants; first += VARIANTS_BETWEEN_CHECKS) {
        uint32_t count = MIN(VARIANTS_BETWEEN_CHECKS, n_variants - first);
        if (!lc_may_continue(study->stop, error) ||
            !lc_call_reader_read(reader, variants + first, count, lc_calls_row(calls, first),
                                 error))
            return NULL;
        for (uint32_t j = first; j < first + count; j++)
            calls->scores[j] =
                lc_call_scores(lc_count_calls(lc_calls_row(calls, j), group->n_samples));
    }
    return g_steal_pointer(&calls);
}

const LcSampleColumn *lc_find_column(const LcSampleTable *table, const char *parameter,
                                     const char *name, GError **error)
{
    const LcSampleColumn *similar = NULL;
    size_t n_similar = 0;
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (const LcSampleColumn *column = table->columns; column < table->columns + table->n_columns;
         column++) {
        if (g_str_equal(column->name, name))
            return column;
        if (g_ascii_strcasecmp(column->name, name) == 0) {
            similar = column;
            n_similar++;
        }
        g_ptr_array_add(known, (char *)column->name);
    }
    if (n_similar == 1)
        return similar;
    lc_fail_unknown(error, "column", name, known);
    g_prefix_error(error, "%s, in %s: ", parameter, table->samples.source);
    return NULL;
}

const char *lc_variant_name(const LcGenotypes *genotypes, uint32_t variant, GString *name)
{
    const LcVariant *known = &genotypes->variants[variant];
    if (!g_str_equal(known->id, ".") || known->chromosome == LC_NONE)
        return known->id;
    g_string_printf(name, "%s:%" PRId64, lc_names_get(genotypes->chromosomes, known->chromosome),
                    known->position);
    return name->str;
}

char *lc_list_some(const LcNames *names)
{
    enum {
        SHOWN = 5
    };
    GString *list = g_string_new(lc_names_count(names) ? NULL : "none");
    for (uint32_t i = 0; i < MIN(lc_names_count(names), SHOWN); i++)
        g_string_append_printf(list, "%s%.60s", i ? ", " : "", lc_names_get(names, i));
    if (lc_names_count(names) > SHOWN)
        g_string_append_printf(list, " and %u more", lc_names_count(names) - SHOWN);
    return g_string_free(list, false);
}
