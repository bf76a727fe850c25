#include "study/traits.h"

#include "formats/sample_table.h"
#include "locinet/identical.h"
#include "locinet/memory.h"
#include "locinet/missing_codes.h"

#include <math.h>
#include <string.h>

/* The mean and the two variance components each take a degree of freedom. */
enum {
    MIN_SAMPLES = 3
};

static bool has_column(const LcSampleTable *table, const char *name)
{
    for (size_t c = 0; table && c < table->n_columns; c++)
        if (g_ascii_strcasecmp(table->columns[c].name, name) == 0)
            return true;
    return false;
}

bool lc_settle_tables(LcStudy *study, GError **error)
{
    const LcStudyInputs *inputs = &study->inputs;
    g_autoptr(GArray) codes = lc_value_codes_parse(study->options.value_codes, error);
    if (!codes)
        return false;
    lc_sample_table_settle(inputs->phenotypes, &inputs->genotypes->samples, codes,
                           lc_input_report(study->report, "phenotypes"));
    if (inputs->covariates)
        lc_sample_table_settle(inputs->covariates, &inputs->genotypes->samples, codes,
                               lc_input_report(study->report, "covariates"));
    for (guint i = 0; i < codes->len; i++) {
        const char *name = g_array_index(codes, LcValueCode, i).column;
        if (name && !has_column(inputs->phenotypes, name) && !has_column(inputs->covariates, name))
            return lc_fail(error, LC_ERROR_USAGE,
                           "value_codes: neither the phenotypes nor the covariates have a column "
                           "'%.60s'",
                           name);
    }
    return true;
}

static bool is_zero_one_two(const LcSampleColumn *column, uint32_t n_rows)
{
    unsigned seen = 0;
    for (uint32_t row = 0; row < n_rows; row++) {
        double value = column->values[row];
        if (value == 0 || value == 1 || value == 2)
            seen |= 1U << (unsigned)value;
        else if (!isnan(value))
            return false;
    }
    return seen == 7;
}

static bool has_two_labels(const LcSampleColumn *column)
{
    return column->levels && lc_names_count(column->levels) == 2;
}

static bool names_controls(const char *label)
{
    return g_regex_match_simple("^(control|ctrl|unaffected|healthy|normal|absent|no$|no[nt])",
                                label, G_REGEX_CASELESS, 0);
}

/* The sign of an effect must not depend on which label the file happens to have first. */
static void code_labels(LcTrait *trait)
{
    const char *first = lc_names_get(trait->column->levels, 0);
    const char *second = lc_names_get(trait->column->levels, 1);
    int order = names_controls(second) - names_controls(first);
    order = order != 0 ? order : g_ascii_strcasecmp(first, second);
    trait->first_label_is_one = (order != 0 ? order : strcmp(first, second)) > 0;
    lc_report_text(trait->report, "label_coded_1", trait->first_label_is_one ? first : second);
}

static bool check_column(const LcStudy *study, const LcSampleColumn *column, GError **error)
{
    if (!column->fault || has_two_labels(column))
        return true;
    return lc_fail(error, LC_ERROR_INPUT, "'%s' cannot be a trait: %s%s", column->name,
                   column->fault,
                   study->options.traits || column->has_doubtful_code
                       ? ""
                       : "; name the columns to analyse with 'traits'");
}

static bool add_trait(LcStudy *study, const LcSampleColumn *column, GError **error)
{
    const LcSamples *rows = &study->inputs.phenotypes->samples;
    for (size_t t = 0; t < study->n_traits; t++) {
        if (study->traits[t].column == column)
            return true;
    }
    if (!check_column(study, column, error))
        return false;
    bool is_ambiguous = is_zero_one_two(column, rows->count);
    if (is_ambiguous && study->options.trait_coding == LC_CODING_UNSTATED)
        return lc_fail(error, LC_ERROR_INPUT,
                       "the trait '%s' of %s has exactly the values 0, 1 and 2: set trait_coding "
                       "to 'numeric' if 0 is a value, or to 'plink' if it means missing",
                       column->name, rows->source);
    LcTrait *trait = &study->traits[study->n_traits++];
    *trait = (LcTrait){
        .column = column,
        .zero_is_missing = is_ambiguous && study->options.trait_coding == LC_CODING_PLINK,
        .report = lc_report_section(lc_report_section(study->report, "traits"), column->name),
    };
    if (has_two_labels(column))
        code_labels(trait);
    return true;
}

/* A column of text, such as remarks, need not be taken out of a file that also has traits. */
static bool skip_text_column(const LcStudy *study, const LcSampleColumn *column)
{
    const LcSampleTable *table = study->inputs.phenotypes;
    bool has_traits = false;
    for (size_t c = 0; c < table->n_columns && !has_traits; c++)
        has_traits = !table->columns[c].levels || has_two_labels(&table->columns[c]);
    if (!has_traits || !column->levels || has_two_labels(column))
        return false;
    lc_report_drop(lc_input_report(study->report, "phenotypes"), "text_columns", "%s",
                   column->name);
    lc_report_warn(study->report, "text_column_skipped", "'%s' is not analysed as a trait: %s",
                   column->name, column->fault);
    return true;
}

/* A column of ids, or one that TASSEL's types call a covariate, is a trait only if it is named. */
static bool skip_by_role(const LcStudy *study, const LcSampleColumn *column)
{
    if (column->role == LC_COLUMN_ANY || column->role == LC_COLUMN_TRAIT)
        return false;
    lc_report_drop(lc_input_report(study->report, "phenotypes"), "columns_that_are_no_trait",
                   "%.60s", column->name);
    return true;
}

/* Numbered replicates or plots may come first, and meet numbered samples by chance. */
static bool check_id_columns(const LcStudy *study, uint32_t n_shared, GError **error)
{
    const LcSampleTable *table = study->inputs.phenotypes;
    const LcSamples *genotyped = &study->inputs.genotypes->samples;
    for (const LcSampleColumn *column = table->columns; column < table->columns + table->n_columns;
         column++) {
        if (column->role != LC_COLUMN_ID || table->has_iid_column)
            continue;
        g_autoptr(LcNames) ids = lc_names_new();
        char id[G_ASCII_DTOSTR_BUF_SIZE];
        for (uint32_t row = 0; row < table->samples.count; row++)
            lc_names_add(ids, g_ascii_formatd(id, sizeof id, "%.15g", column->values[row]));
        uint32_t n_met = 0;
        for (uint32_t i = 0; i < genotyped->count; i++)
            n_met += lc_names_find(ids, genotyped->ids[i].individual) != LC_NONE;
        if (n_met > n_shared)
            return lc_fail(error, LC_ERROR_INPUT,
                           "the ids of %s meet %u genotyped samples, but its column '%.60s' meets "
                           "%u; name the right one IID",
                           table->samples.source, n_shared, column->name, n_met);
    }
    return true;
}

static bool choose_columns(LcStudy *study, GError **error)
{
    const LcSampleTable *table = study->inputs.phenotypes;
    char **names = study->options.traits;
    size_t count = names ? g_strv_length(names) : table->n_columns;
    if (count == 0 && names)
        return lc_fail(error, LC_ERROR_USAGE, "'traits' is empty; leave it out to analyse all");
    study->traits = g_new0(LcTrait, count);
    for (size_t t = 0; t < count; t++) {
        if (!names && (skip_by_role(study, &table->columns[t]) ||
                       skip_text_column(study, &table->columns[t])))
            continue;
        const LcSampleColumn *column =
            names ? lc_find_column(table, "traits", names[t], error) : &table->columns[t];
        if (!column || !add_trait(study, column, error))
            return false;
    }
    return study->n_traits > 0 ||
           lc_fail(error, LC_ERROR_INPUT, "%s has sample ids but no column of trait values",
                   table->samples.source);
}

double lc_trait_value(const LcStudy *study, const LcTrait *trait, uint32_t sample)
{
    uint32_t row = study->phenotype_rows[sample];
    if (row == LC_NONE || (trait->zero_is_missing && trait->column->values[row] == 0))
        return NAN;
    return trait->first_label_is_one ? 1 - trait->column->values[row] : trait->column->values[row];
}

/* Why each genotyped sample is left out of every trait, or NULL. */
typedef const char **Reasons;

static bool apply_list(const LcStudy *study, const LcSampleTable *list, bool is_keep,
                       Reasons reasons, GError **error)
{
    if (!list)
        return true;
    const LcSamples *genotyped = &study->inputs.genotypes->samples;
    LcReport *report = lc_input_report(study->report, is_keep ? "keep" : "remove");
    g_autofree uint32_t *rows = lc_samples_join(genotyped, &list->samples, !is_keep, report, error);
    if (!rows)
        return false;
    uint32_t n_listed = 0;
    for (uint32_t i = 0; i < genotyped->count; i++) {
        n_listed += rows[i] != LC_NONE;
        if (!reasons[i] && (rows[i] != LC_NONE) != is_keep)
            reasons[i] = is_keep ? "not_kept" : "removed";
    }
    if (n_listed == 0)
        lc_report_warn(study->report, "nothing_removed",
                       "none of the %u samples of %s is genotyped, so none was removed",
                       list->samples.count, list->samples.source);
    return true;
}

/* Why the sample is left out of every trait for a missing value; NULL if it is not. */
static const char *reason_to_drop(const LcStudy *study, uint32_t sample)
{
    if (study->phenotype_rows[sample] == LC_NONE)
        return "not_in_phenotypes";
    if (study->covariates->len > 0 && study->covariate_rows[sample] == LC_NONE)
        return "not_in_covariates";
    for (guint c = 0; c < study->covariates->len; c++) {
        const LcSampleColumn *column = study->covariates->pdata[c];
        if (isnan(column->values[study->covariate_rows[sample]]))
            return "missing_covariate";
    }
    for (size_t t = 0; study->options.complete_cases && t < study->n_traits; t++) {
        if (isnan(lc_trait_value(study, &study->traits[t], sample)))
            return "incomplete_case";
    }
    return NULL;
}

/* Takes over `samples`. */
static void join_group(LcStudy *study, uint32_t trait, uint32_t *samples, size_t n_samples)
{
    for (guint g = 0; g < study->groups->len; g++) {
        LcSampleGroup *group = study->groups->pdata[g];
        if (group->samples.count == n_samples &&
            memcmp(group->samples.indexes, samples, n_samples * sizeof *samples) == 0) {
            g_array_append_val(group->traits, trait);
            g_free(samples);
            return;
        }
    }
    LcSampleGroup *group = g_new0(LcSampleGroup, 1);
    group->samples = (LcSampleSubset){study->inputs.genotypes, samples, n_samples};
    group->traits = g_array_new(false, false, sizeof trait);
    g_array_append_val(group->traits, trait);
    g_ptr_array_add(study->groups, group);
}

/* How many distinct values the trait has, counted no further than 3. */
static size_t count_values(const LcStudy *study, const LcTrait *trait, const uint32_t *samples,
                           size_t n_samples)
{
    double seen[3] = {NAN, NAN, NAN};
    size_t count = 0;
    for (size_t i = 0; i < n_samples && count < 3; i++) {
        double value = lc_trait_value(study, trait, samples[i]);
        if (value != seen[0] && value != seen[1])
            seen[count++] = value;
    }
    return count;
}

/* The value that most samples have, if there is one: Boyer and Moore's vote. */
static double majority_value(const LcStudy *study, const LcTrait *trait, const uint32_t *samples,
                             size_t n_samples)
{
    double leader = NAN;
    for (size_t i = 0, lead = 0; i < n_samples; i++) {
        double value = lc_trait_value(study, trait, samples[i]);
        leader = lead == 0 ? value : leader;
        lead = value == leader ? lead + 1 : lead - 1;
    }
    return leader;
}

/* With one case, each variant's effect would be that person's call. */
static bool check_cases(const LcStudy *study, const LcTrait *trait, const uint32_t *samples,
                        size_t n_samples, GError **error)
{
    double usual = majority_value(study, trait, samples, n_samples);
    size_t n_rarer = 0;
    for (size_t i = 0; i < n_samples; i++)
        n_rarer += lc_trait_value(study, trait, samples[i]) != usual;
    return n_rarer >= study->options.min_carriers || 2 * n_rarer > n_samples ||
           lc_fail(
               error, LC_ERROR_INPUT,
               "the trait '%s' sets apart only %zu of its %zu samples, whose genotypes a result "
               "would disclose; leave it out of 'traits', or lower 'min_carriers'",
               trait->column->name, n_rarer, n_samples);
}

/* Identical samples that nearly all have one value too, as when each plant is given its line's
 * mean, are one observation. A mixed model would take them for a trait without noise, and find
 * false genes. This keeps the first of each. `identical` is from lc_find_identical_samples(). */
static bool drop_copies(const LcStudy *study, const LcTrait *trait, const uint32_t *identical,
                        uint32_t *samples, size_t *n_samples, GError **error)
{
    const LcSamples *genotyped = &study->inputs.genotypes->samples;
    g_autofree uint32_t *first_used = LC_NEW(uint32_t, genotyped->count, error);
    g_autofree bool *is_copy = LC_NEW(bool, *n_samples, error);
    if (!is_copy)
        return false;
    for (size_t i = *n_samples; i-- > 0;)
        first_used[identical[samples[i]]] = samples[i];
    size_t n_repeats = 0, n_copies = 0, n_kept = 0;
    for (size_t i = 0; i < *n_samples; i++) {
        uint32_t first = first_used[identical[samples[i]]];
        is_copy[i] = first != samples[i] && lc_trait_value(study, trait, first) ==
                                                lc_trait_value(study, trait, samples[i]);
        n_repeats += first != samples[i];
        n_copies += is_copy[i];
    }
    if (10 * n_copies < 9 * n_repeats)
        return true;
    for (size_t i = 0; i < *n_samples; i++) {
        if (is_copy[i])
            lc_report_drop(lc_report_section(trait->report, "samples"), "same_genome_and_trait",
                           "%s", genotyped->ids[samples[i]].individual);
        else
            samples[n_kept++] = samples[i];
    }
    *n_samples = n_kept;
    return true;
}

static bool choose_samples(LcStudy *study, uint32_t index, Reasons reasons,
                           const uint32_t *identical, GError **error)
{
    const LcSamples *genotyped = &study->inputs.genotypes->samples;
    const LcTrait *trait = &study->traits[index];
    g_autofree uint32_t *samples = LC_NEW(uint32_t, genotyped->count, error);
    if (!samples)
        return false;
    LcReport *report = lc_report_section(trait->report, "samples");
    size_t n_samples = 0;
    lc_report_count(report, "used", 0);
    for (uint32_t i = 0; i < genotyped->count; i++) {
        if (reasons[i] || isnan(lc_trait_value(study, trait, i)))
            lc_report_drop(report, reasons[i] ? reasons[i] : "missing_trait", "%s",
                           genotyped->ids[i].individual);
        else
            samples[n_samples++] = i;
    }
    if (identical && !drop_copies(study, trait, identical, samples, &n_samples, error))
        return false;
    lc_report_count(report, "used", n_samples);
    if (n_samples < MIN_SAMPLES)
        return lc_fail(error, LC_ERROR_INPUT,
                       "only %zu of the %u genotyped samples are left for the trait '%s': the "
                       "others lack it or a covariate, or are not kept",
                       n_samples, genotyped->count, trait->column->name);
    size_t n_values = count_values(study, trait, samples, n_samples);
    if (n_values == 1)
        return lc_fail(error, LC_ERROR_INPUT,
                       "the trait '%s' is constant: all its %zu samples have the same value",
                       trait->column->name, n_samples);
    if (!check_cases(study, trait, samples, n_samples, error))
        return false;
    study->traits[index].is_binary = n_values == 2;
    lc_report_text(trait->report, "type", trait->is_binary ? "binary" : "quantitative");
    join_group(study, index, g_steal_pointer(&samples), n_samples);
    return true;
}

static bool check_shared(const LcStudy *study, GError **error)
{
    const LcSamples *genotyped = &study->inputs.genotypes->samples;
    const LcSamples *rows = &study->inputs.phenotypes->samples;
    uint32_t n_shared = 0;
    for (uint32_t i = 0; i < genotyped->count; i++)
        n_shared += study->phenotype_rows[i] != LC_NONE;
    if (n_shared < MIN(genotyped->count, rows->count) / 2)
        lc_report_warn(study->report, "few_shared_samples",
                       "only %u ids are shared by the %u samples of %s and the %u of %s", n_shared,
                       genotyped->count, genotyped->source, rows->count, rows->source);
    return check_id_columns(study, n_shared, error);
}

bool lc_choose_traits(LcStudy *study, GError **error)
{
    const LcSamples *genotyped = &study->inputs.genotypes->samples;
    study->phenotype_rows = lc_samples_join(genotyped, &study->inputs.phenotypes->samples, false,
                                            lc_input_report(study->report, "phenotypes"), error);
    g_autofree Reasons reasons = LC_NEW(const char *, genotyped->count, error);
    if (!reasons || !choose_columns(study, error) ||
        !apply_list(study, study->inputs.keep, true, reasons, error) ||
        !apply_list(study, study->inputs.remove, false, reasons, error) ||
        !check_shared(study, error))
        return false;
    for (uint32_t i = 0; i < genotyped->count; i++)
        reasons[i] = reasons[i] ? reasons[i] : reason_to_drop(study, i);
    g_autofree uint32_t *identical = NULL;
    if (study->options.has_kinship &&
        !(identical = lc_find_identical_samples(study->inputs.genotypes, study->stop, error)))
        return false;
    for (uint32_t t = 0; t < study->n_traits; t++) {
        if (!lc_may_continue(study->stop, error) ||
            !choose_samples(study, t, reasons, identical, error))
            return false;
    }
    return true;
}
