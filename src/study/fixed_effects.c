#include "study/fixed_effects.h"

#include "locinet/memory.h"
#include "study/regions.h"
#include "study/traits.h"

/* More levels than this are sample ids or measurements, not batches or sites. */
enum {
    MAX_LEVELS = 500,
    MIN_DEGREES_OF_FREEDOM = 2
};

static bool is_categorical(const LcStudy *study, const LcSampleColumn *column)
{
    bool is_named = false;
    for (char **name = study->options.categorical; name && *name; name++)
        is_named |= lc_find_column(study->inputs.covariates, "categorical", *name, NULL) == column;
    return is_named || column->levels || column->role == LC_COLUMN_FACTOR ||
           column->role == LC_COLUMN_ID;
}

/* One file of TASSEL's may hold both the traits and the covariates. */
static bool has_stated_covariates(const LcSampleTable *table)
{
    for (size_t c = 0; c < table->n_columns; c++)
        if (table->columns[c].role == LC_COLUMN_COVARIATE ||
            table->columns[c].role == LC_COLUMN_FACTOR)
            return true;
    return false;
}

static bool choose_covariates(LcStudy *study, GError **error)
{
    const LcSampleTable *table = study->inputs.covariates;
    char **names = study->options.covariate_columns;
    size_t count = names ? g_strv_length(names) : table->n_columns;
    if (table->n_columns == 0)
        return lc_fail(error, LC_ERROR_INPUT, "%s has sample ids but no column of covariates",
                       table->samples.source);
    bool skips_traits = !names && has_stated_covariates(table);
    for (size_t c = 0; c < count; c++) {
        const LcSampleColumn *column =
            names ? lc_find_column(table, "covariate_columns", names[c], error)
                  : &table->columns[c];
        if (!column)
            return false;
        if (skips_traits && column->role == LC_COLUMN_TRAIT) {
            lc_report_drop(lc_input_report(study->report, "covariates"), "trait_columns", "%.60s",
                           column->name);
            continue;
        }
        /* Among categories, a code is one more. */
        if (column->fault && !column->levels &&
            !(column->has_doubtful_code && is_categorical(study, column)))
            return lc_fail(error, LC_ERROR_INPUT, "'%s' cannot be a covariate: %s", column->name,
                           column->fault);
        if (!g_ptr_array_find(study->covariates, column, NULL))
            g_ptr_array_add(study->covariates, (void *)column);
    }
    for (char **name = study->options.categorical; name && *name; name++) {
        const LcSampleColumn *column = lc_find_column(table, "categorical", *name, error);
        if (!column)
            return false;
        if (!g_ptr_array_find(study->covariates, column, NULL))
            return lc_fail(error, LC_ERROR_USAGE,
                           "categorical: '%s' is not among 'covariate_columns'; name it there too, "
                           "to adjust for it",
                           column->name);
    }
    study->covariate_rows =
        lc_samples_join(&study->inputs.genotypes->samples, &table->samples, false,
                        lc_input_report(study->report, "covariates"), error);
    return study->covariate_rows != NULL;
}

/* A variant is named by its id or, failing that, by its position. */
static bool add_condition(LcStudy *study, const char *name, GError **error)
{
    const LcGenotypes *genotypes = study->inputs.genotypes;
    GArray *conditions = study->conditions;
    guint before = conditions->len;
    for (uint32_t v = 0; v < genotypes->n_variants; v++) {
        if (g_str_equal(genotypes->variants[v].id, name))
            g_array_append_val(conditions, v);
    }
    LcRegion site = {0};
    if (conditions->len == before &&
        lc_region_parse(name, genotypes->chromosomes, "genotyped", &site, NULL) &&
        site.start == site.end) {
        for (uint32_t v = 0; v < genotypes->n_variants; v++) {
            if (lc_region_holds(site, &genotypes->variants[v]))
                g_array_append_val(conditions, v);
        }
        if (conditions->len > before)
            return true;
    }
    if (conditions->len == before + 1)
        return true;
    return lc_fail(error, LC_ERROR_USAGE,
                   "condition_on: '%.100s' names %u genotyped variants; expected the id of one, or "
                   "a position such as 6:32604372",
                   name, conditions->len - before);
}

bool lc_choose_fixed_effects(LcStudy *study, GError **error)
{
    const LcStudyOptions *options = &study->options;
    if (study->inputs.covariates && !choose_covariates(study, error))
        return false;
    if (options->condition_on && g_strv_length(options->condition_on) > MAX_LEVELS)
        return lc_fail(error, LC_ERROR_LIMIT, "condition_on names more than %d variants",
                       MAX_LEVELS);
    for (char **name = options->condition_on; name && *name; name++) {
        if (!add_condition(study, *name, error))
            return false;
    }
    return true;
}

typedef struct {
    const LcStudy *study;
    const LcSampleGroup *group;
    LcReport *report; /* NULL where the columns have been reported before */
    LcDesign *design;
    double *values; /* a padded row */
} Builder;

static void add_column(Builder *builder, const char *name, const double *values)
{
    bool is_added = lc_design_add(builder->design, values);
    if (!builder->report)
        return;
    if (is_added) {
        lc_report_append(builder->report, "used", name);
        return;
    }
    lc_report_drop(builder->report, "redundant", "%s", name);
    lc_report_warn(
        builder->study->report, "redundant_fixed_effect",
        "a fixed effect that is constant or follows from those before it was dropped: '%s'", name);
}

static double covariate_at(const Builder *builder, const LcSampleColumn *column, size_t sample)
{
    return column->values[builder->study->covariate_rows[builder->group->samples.indexes[sample]]];
}

/* The values that the column takes in the group, as they first appear among the genotyped. */
static GArray *find_levels(const Builder *builder, const LcSampleColumn *column, GError **error)
{
    g_autoptr(GArray) levels = g_array_new(false, false, sizeof(double));
    for (size_t i = 0; i < builder->group->samples.count && levels->len <= MAX_LEVELS; i++) {
        double value = covariate_at(builder, column, i);
        guint known = 0;
        while (known < levels->len && g_array_index(levels, double, known) != value)
            known++;
        if (known == levels->len)
            g_array_append_val(levels, value);
    }
    if (levels->len <= MAX_LEVELS && levels->len < builder->group->samples.count)
        return g_steal_pointer(&levels);
    lc_fail(error, LC_ERROR_INPUT,
            "the covariate '%s' has %s, too many to be categories; choose the columns to use with "
            "'covariate_columns'",
            column->name,
            levels->len > MAX_LEVELS ? "more than 500 values" : "another value for each sample");
    return NULL;
}

static bool add_indicators(Builder *builder, const LcSampleColumn *column, const GArray *levels,
                           GError **error)
{
    for (guint l = 0; l < levels->len; l++) {
        if (!lc_may_continue(builder->study->stop, error))
            return false;
        double level = g_array_index(levels, double, l);
        g_autofree char *name = column->levels
                                    ? g_strdup_printf("%s=%s", column->name,
                                                      lc_names_get(column->levels, (uint32_t)level))
                                    : g_strdup_printf("%s=%.15g", column->name, level);
        for (size_t i = 0; i < builder->group->samples.count; i++)
            builder->values[i] = covariate_at(builder, column, i) == level;
        if (l > 0 || levels->len == 1)
            add_column(builder, name, builder->values);
        else if (builder->report)
            lc_report_append(builder->report, "reference_levels", name);
    }
    return true;
}

static bool add_covariate(Builder *builder, const LcSampleColumn *column, GError **error)
{
    bool has_levels = is_categorical(builder->study, column);
    g_autoptr(GArray) levels = has_levels ? find_levels(builder, column, error) : NULL;
    if ((has_levels && !levels) || !lc_may_continue(builder->study->stop, error))
        return false;
    if (has_levels)
        return add_indicators(builder, column, levels, error);
    for (size_t i = 0; i < builder->group->samples.count; i++)
        builder->values[i] = covariate_at(builder, column, i);
    add_column(builder, column->name, builder->values);
    return true;
}

static bool add_conditions(Builder *builder, GError **error)
{
    const GArray *conditions = builder->study->conditions;
    const uint32_t *variants = (const uint32_t *)(void *)conditions->data;
    g_autoptr(LcBlockReader) reader =
        lc_block_reader_new(builder->group->samples, conditions->len, error);
    g_autofree float *dosages = LC_NEW(float, builder->design->stride, error);
    if (!dosages)
        return false;
    /* A variant is adjusted for in the form in which it would be tested. */
    const LcCalls *calls = (builder->study->options.is_of_single_genes
                                ? lc_block_reader_read_dosages
                                : lc_block_reader_read)(reader, variants, conditions->len,
                                                        builder->study->stop, error);
    if (!calls)
        return false;
    g_autoptr(GString) name = g_string_new(NULL);
    for (uint32_t c = 0; c < conditions->len; c++) {
        if (!lc_may_continue(builder->study->stop, error))
            return false;
        lc_calls_standardize(calls, c, 0, builder->design->stride, builder->values);
        if (lc_has_fractions(calls, c)) {
            lc_calls_standardize_dosages(calls, c, 0, builder->design->stride, dosages);
            for (size_t i = 0; i < calls->n_samples; i++)
                builder->values[i] = dosages[i];
        }
        add_column(builder, lc_variant_name(builder->study->inputs.genotypes, variants[c], name),
                   builder->values);
    }
    return true;
}

/* The intercept, with room for all columns that follow it. */
static LcDesign *start_design(const LcStudy *study, const LcSampleGroup *group, size_t n_more,
                              GError **error)
{
    size_t n_columns = study->conditions->len + n_more;
    for (guint c = 0; c < study->covariates->len; c++) {
        const LcSampleColumn *column = study->covariates->pdata[c];
        bool has_levels = is_categorical(study, column);
        g_autoptr(GArray) levels =
            has_levels ? find_levels(&(Builder){study, group}, column, error) : NULL;
        if ((has_levels && !levels) || !lc_may_continue(study->stop, error))
            return NULL;
        n_columns += has_levels ? levels->len : 1;
    }
    /* No more columns than samples can be independent. */
    return lc_design_new(group->samples.count, MIN(n_columns, group->samples.count + n_more),
                         error);
}

/* Has room for `n_more` columns. Names its own in `report`, unless that is NULL. */
static LcDesign *build_design(const LcStudy *study, const LcSampleGroup *group, size_t n_more,
                              LcReport *report, GError **error)
{
    g_autoptr(LcDesign) design = start_design(study, group, n_more, error);
    g_autofree double *values = LC_NEW(double, lc_padded_samples(group->samples.count), error);
    if (!values)
        return NULL;
    Builder builder = {study, group, report, design, values};
    if (report)
        lc_report_append(report, "used", "intercept");
    for (guint c = 0; c < study->covariates->len; c++) {
        if (!add_covariate(&builder, study->covariates->pdata[c], error))
            return NULL;
    }
    return add_conditions(&builder, error) ? g_steal_pointer(&design) : NULL;
}

LcDesign *lc_design_without_pcs(const LcStudy *study, const LcSampleGroup *group, GError **error)
{
    return build_design(study, group, study->options.pcs, NULL, error);
}

bool lc_trait_residual(const LcStudy *study, const LcSampleGroup *group, const LcTrait *trait,
                       const LcDesign *design, double *residual, GError **error)
{
    for (size_t i = 0; i < group->samples.count; i++)
        residual[i] = lc_trait_value(study, trait, group->samples.indexes[i]);
    if (lc_design_residualize(design, residual))
        return true;
    return lc_fail(
        error, LC_ERROR_INPUT,
        "the fixed effects explain the trait '%s' wholly; if it is one of the covariates, "
        "choose among them with 'covariate_columns' and 'traits'",
        trait->column->name);
}

bool lc_check_fixed_effects(const LcStudy *study, LcSampleGroup *group, LcReport *report,
                            GError **error)
{
    g_autoptr(LcDesign) design = build_design(study, group, 0, report, error);
    g_autofree double *residual = LC_NEW(double, group->samples.count, error);
    if (!residual)
        return false;
    lc_report_count(report, "principal_components", study->options.pcs);
    group->n_fixed_effects = design->rank + study->options.pcs;
    if (group->samples.count < group->n_fixed_effects + MIN_DEGREES_OF_FREEDOM)
        return lc_fail(
            error, LC_ERROR_INPUT,
            "the trait '%s' has %zu samples, too few for %zu fixed effects, of which %zu "
            "are principal components ('pcs')",
            lc_group_trait(study, group, 0)->column->name, group->samples.count,
            group->n_fixed_effects, study->options.pcs);
    for (size_t t = 0; t < group->traits->len; t++) {
        if (!lc_may_continue(study->stop, error) ||
            !lc_trait_residual(study, group, lc_group_trait(study, group, t), design, residual,
                               error))
            return false;
    }
    return true;
}
