#include "analyses/explain/tables.h"

#include "locinet/memory.h"
#include "study/carriers.h"

#include <math.h>

enum {
    MAX_PAIR_ROWS = 1000 /* for a trait */
};

/* clang-format off */
#define EFFECT_COLUMNS \
    {"trait", LC_CELL_TEXT, true}, {"rank", LC_CELL_INTEGER},     {"variant", LC_CELL_TEXT, true}, \
    {"chrom", LC_CELL_TEXT},       {"position", LC_CELL_INTEGER}, {"gene", LC_CELL_TEXT}, \
    {"symbol", LC_CELL_TEXT},      {"maf", LC_CELL_NUMBER},       {"beta", LC_CELL_NUMBER}
#define ALLELE_COLUMNS(suffix) \
    {"effect_allele" suffix, LC_CELL_TEXT}, {"other_allele" suffix, LC_CELL_TEXT}
/* clang-format on */

static const LcColumn VARIANT_COLUMNS[] = {
    EFFECT_COLUMNS,        {"se", LC_CELL_NUMBER}, {"t", LC_CELL_NUMBER},
    {"p", LC_CELL_NUMBER}, {"q", LC_CELL_NUMBER},  ALLELE_COLUMNS(""),
};
static const LcColumn LASSO_COLUMNS[] = {EFFECT_COLUMNS, ALLELE_COLUMNS("")};

static const LcColumn GENE_COLUMNS[] = {
    {"trait", LC_CELL_TEXT, true}, {"rank", LC_CELL_INTEGER},     {"gene", LC_CELL_TEXT, true},
    {"symbol", LC_CELL_TEXT},      {"center", LC_CELL_FLAG},      {"n_variants", LC_CELL_INTEGER},
    {"n_kept", LC_CELL_INTEGER},   {"top_variant", LC_CELL_TEXT}, {"top_p", LC_CELL_NUMBER},
};

static const LcColumn PATH_COLUMNS[] = {
    {"trait", LC_CELL_TEXT, true}, {"penalty", LC_CELL_NUMBER}, {"n_kept", LC_CELL_INTEGER},
    {"cv_r2", LC_CELL_NUMBER},     {"chosen", LC_CELL_FLAG},
};

static const LcColumn PAIR_COLUMNS[] = {
    {"trait", LC_CELL_TEXT, true}, {"rank", LC_CELL_INTEGER}, {"variant1", LC_CELL_TEXT},
    {"gene1", LC_CELL_TEXT},       {"symbol1", LC_CELL_TEXT}, {"variant2", LC_CELL_TEXT},
    {"gene2", LC_CELL_TEXT},       {"symbol2", LC_CELL_TEXT}, {"r2", LC_CELL_NUMBER},
    {"beta", LC_CELL_NUMBER},      {"se", LC_CELL_NUMBER},    {"t", LC_CELL_NUMBER},
    {"p", LC_CELL_NUMBER},         {"q", LC_CELL_NUMBER},     ALLELE_COLUMNS("1"),
    ALLELE_COLUMNS("2"),
};

LcTable *lc_ensure_table(GPtrArray *tables, const char *name, const LcColumn *columns,
                         size_t n_columns)
{
    for (guint i = 0; i < tables->len; i++) {
        if (g_str_equal(((LcTable *)tables->pdata[i])->name, name))
            return tables->pdata[i];
    }
    LcTable *table = lc_table_new(name, columns, n_columns);
    g_ptr_array_add(tables, table);
    return table;
}

/* What a table says of one of the focus's variants. */
typedef struct {
    char *name, *genes, *symbols;
    char *effect_allele, *other_allele; /* NULL where the file names none */
} Label;

/* PLINK's 0 and VCF's dot stand for an allele that is not known. */
static char *named_allele(const char *text)
{
    return text && *text && !g_str_equal(text, "0") && !g_str_equal(text, ".") ? g_strdup(text)
                                                                               : NULL;
}

static Label label_variant(const LcFocus *focus, uint32_t variant)
{
    g_autoptr(GString) buffer = g_string_new(NULL);
    const LcGenotypes *genotypes = focus->study->map->genotypes;
    const char *name = lc_variant_name(genotypes, focus->variants[variant], buffer);
    uint32_t pair = genotypes->variants[focus->variants[variant]].alleles;
    g_auto(GStrv) alleles = g_strsplit(lc_names_get(genotypes->alleles, pair), "\t", 2);
    GString *genes = g_string_new(NULL);
    GString *symbols = g_string_new(NULL);
    for (size_t i = 0; i < lc_sets_size(focus->variant_genes, variant); i++) {
        uint32_t member = lc_sets_members(focus->variant_genes, variant)[i];
        lc_list_gene(genes, lc_focus_gene(focus, focus->members[member]), false);
        lc_list_gene(symbols, lc_focus_gene(focus, focus->members[member]), true);
    }
    return (Label){g_strdup(name), g_string_free(genes, false), g_string_free(symbols, false),
                   named_allele(alleles[0]), named_allele(alleles[1])};
}

static void clear_label(Label *label)
{
    g_free(label->name);
    g_free(label->genes);
    g_free(label->symbols);
    g_free(label->effect_allele);
    g_free(label->other_allele);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Label, clear_label)

static bool add_variant_row(const LcTraitAnalyses *analyses, LcTable *table, size_t rank,
                            uint32_t variant, LcTermTest test, double q, GError **error)
{
    const LcGenotypes *genotypes = analyses->focus->study->map->genotypes;
    const LcVariant *site = &genotypes->variants[analyses->focus->variants[variant]];
    const LcCalls *calls = analyses->regression.calls;
    LcCallCounts counts = lc_count_calls(lc_calls_row(calls, variant), calls->n_samples);
    bool is_placed = site->chromosome != LC_NONE;
    g_auto(Label) label = label_variant(analyses->focus, variant);
    LcCell row[G_N_ELEMENTS(VARIANT_COLUMNS)] = {
        {.text = analyses->trait->column->name},
        {.integer = (int64_t)rank + 1},
        {.text = label.name},
        {.text = lc_variant_chromosome(analyses->focus->study->map, site)},
        {.integer = is_placed ? site->position : LC_MISSING_INTEGER},
        {.text = label.genes},
        {.text = label.symbols},
        {.number = lc_minor_allele_frequency(counts)},
        {.number = test.beta},
        {.number = test.se},
        {.number = test.t},
        {.number = test.p},
        {.number = q},
    };
    /* The alleles come last in both tables, and the Lasso's has no test before them. */
    row[table->n_columns - 2].text = label.effect_allele;
    row[table->n_columns - 1].text = label.other_allele;
    return lc_table_add(table, row, error);
}

bool lc_tabulate_variants(const LcTraitAnalyses *analyses, GPtrArray *tables, GError **error)
{
    LcTable *table =
        lc_ensure_table(tables, "results", VARIANT_COLUMNS, G_N_ELEMENTS(VARIANT_COLUMNS));
    const LcTermTest *tests = analyses->association->tests;
    size_t count = analyses->focus->n_variants;
    g_autofree uint32_t *order = lc_order_tests(tests, count, error);
    g_autofree double *q = lc_adjust_tests(tests, order, count, error);
    if (!q)
        return false;
    LcReport *report = lc_report_section(analyses->trait->report, "single_variants");
    size_t n_tested = 0, n_rare = 0;
    for (size_t rank = 0; rank < count; rank++) {
        uint32_t variant = order[rank];
        if (!lc_may_continue(analyses->focus->study->stop, error) ||
            !add_variant_row(analyses, table, rank, variant, tests[variant], q[rank], error))
            return false;
        n_tested += isnan(q[rank]) ? 0 : 1;
        n_rare += lc_allele_step(analyses->regression.calls, variant) == 0;
    }
    lc_report_count(report, "tested", n_tested);
    lc_report_count(report, "explained_by_fixed_effects", count - n_tested - n_rare);
    lc_report_count(report, LC_TOO_FEW_CARRIERS, n_rare);
    return true;
}

/* What the Lasso chose; NULL if it did not run, or had no variant to choose from. */
static const LcLassoStep *chosen_step(const LcTraitAnalyses *analyses)
{
    return analyses->lasso ? lc_lasso_best(analyses->lasso) : NULL;
}

static int64_t count_kept(const LcTraitAnalyses *analyses, uint32_t member)
{
    const LcSets *variant_genes = analyses->focus->variant_genes;
    const LcLassoStep *chosen = chosen_step(analyses);
    int64_t count = 0;
    for (size_t i = 0; chosen && i < chosen->model.count; i++) {
        for (size_t g = 0; g < lc_sets_size(variant_genes, chosen->model.variants[i]); g++)
            count += lc_sets_members(variant_genes, chosen->model.variants[i])[g] == member;
    }
    return analyses->lasso ? count : LC_MISSING_INTEGER;
}

static bool add_gene_row(const LcTraitAnalyses *analyses, LcTable *table, size_t rank,
                         uint32_t member, uint32_t top_variant, GError **error)
{
    const LcFocus *focus = analyses->focus;
    const LcGene *gene = lc_focus_gene(focus, focus->members[member]);
    int64_t n_kept = count_kept(analyses, member);
    if (n_kept > 0)
        lc_report_append(lc_report_section(analyses->trait->report, "lasso"), "genes", gene->id);
    g_auto(Label) label = label_variant(focus, top_variant);
    LcCell row[] = {
        {.text = analyses->trait->column->name},
        {.integer = (int64_t)rank + 1},
        {.text = gene->id},
        {.text = gene->symbol},
        {.integer = focus->is_center[focus->members[member]]},
        {.integer = (int64_t)lc_sets_size(focus->gene_variants, member)},
        {.integer = n_kept},
        {.text = label.name},
        {.number = analyses->association->tests[top_variant].p},
    };
    return lc_table_add(table, row, error);
}

bool lc_tabulate_genes(const LcTraitAnalyses *analyses, GPtrArray *tables, GError **error)
{
    LcTable *table = lc_ensure_table(tables, "genes", GENE_COLUMNS, G_N_ELEMENTS(GENE_COLUMNS));
    const LcFocus *focus = analyses->focus;
    g_autofree uint32_t *order =
        lc_order_tests(analyses->association->tests, focus->n_variants, error);
    g_autofree bool *is_listed = LC_NEW(bool, focus->n_members, error);
    if (!is_listed)
        return false;
    size_t rank = 0;
    for (const uint32_t *variant = order; variant < order + focus->n_variants; variant++) {
        for (size_t i = 0; i < lc_sets_size(focus->variant_genes, *variant); i++) {
            uint32_t member = lc_sets_members(focus->variant_genes, *variant)[i];
            if (!is_listed[member] &&
                !add_gene_row(analyses, table, rank++, member, *variant, error))
                return false;
            is_listed[member] = true;
        }
    }
    return true;
}

static bool tabulate_path(const LcTraitAnalyses *analyses, GPtrArray *tables, GError **error)
{
    LcTable *table =
        lc_ensure_table(tables, "lasso_path", PATH_COLUMNS, G_N_ELEMENTS(PATH_COLUMNS));
    const LcLasso *lasso = analyses->lasso;
    const LcLassoStep *chosen = chosen_step(analyses);
    for (const LcLassoStep *step = lasso->steps; step < lasso->steps + lasso->n_steps; step++) {
        LcCell row[] = {
            {.text = analyses->trait->column->name},
            {.number = step->penalty * analyses->regression.scale},
            {.integer = (int64_t)step->model.count},
            {.number = 1 - step->error},
            {.integer = step == chosen},
        };
        if (!lc_table_add(table, row, error))
            return false;
    }
    return true;
}

static void report_lasso(const LcTraitAnalyses *analyses, const LcLassoStep *chosen)
{
    const LcLasso *lasso = analyses->lasso;
    LcReport *report = lc_report_section(analyses->trait->report, "lasso");
    lc_report_count(report, "variants", chosen->model.count);
    lc_report_number(report, "penalty", chosen->penalty * analyses->regression.scale);
    lc_report_number(report, "cv_r2", 1 - chosen->error);
    if (lasso->n_steps < LC_LASSO_PENALTIES && chosen == &lasso->steps[lasso->n_steps - 1])
        lc_report_warn(analyses->focus->study->report, "lasso_cut_short",
                       "for the trait '%s' the Lasso still improved when it reached its limit of "
                       "%d variants; the signal is spread over more than it shows",
                       analyses->trait->column->name, LC_LASSO_MAX_KEPT);
}

bool lc_tabulate_lasso(const LcTraitAnalyses *analyses, GPtrArray *tables, GError **error)
{
    LcTable *table = lc_ensure_table(tables, "lasso", LASSO_COLUMNS, G_N_ELEMENTS(LASSO_COLUMNS));
    const LcLassoStep *chosen = chosen_step(analyses);
    if (!tabulate_path(analyses, tables, error))
        return false;
    if (!chosen)
        return true;
    report_lasso(analyses, chosen);
    const LcLassoModel *model = &chosen->model;
    LcTermTest effects[LC_LASSO_MAX_KEPT];
    for (size_t i = 0; i < model->count; i++) {
        double step = lc_allele_step(analyses->regression.calls, model->variants[i]);
        effects[i] = (LcTermTest){.beta = model->weights[i] * step * analyses->regression.scale,
                                  .t = model->weights[i]};
    }
    g_autofree uint32_t *order = lc_order_tests(effects, model->count, error);
    for (size_t rank = 0; order && rank < model->count; rank++) {
        if (!add_variant_row(analyses, table, rank, model->variants[order[rank]],
                             effects[order[rank]], NAN, error))
            return false;
    }
    return order != NULL;
}

static bool add_pair_row(const LcTraitAnalyses *analyses, LcTable *table, size_t rank, size_t index,
                         double q, GError **error)
{
    LcVariantPair pair = analyses->epistasis->pairs[index];
    LcTermTest test = analyses->epistasis->tests[index];
    g_auto(Label) a = label_variant(analyses->focus, pair.a);
    g_auto(Label) b = label_variant(analyses->focus, pair.b);
    LcCell row[] = {
        {.text = analyses->trait->column->name},
        {.integer = (int64_t)rank + 1},
        {.text = a.name},
        {.text = a.genes},
        {.text = a.symbols},
        {.text = b.name},
        {.text = b.genes},
        {.text = b.symbols},
        {.number = pair.r2},
        {.number = test.beta},
        {.number = test.se},
        {.number = test.t},
        {.number = test.p},
        {.number = q},
        {.text = a.effect_allele},
        {.text = a.other_allele},
        {.text = b.effect_allele},
        {.text = b.other_allele},
    };
    return lc_table_add(table, row, error);
}

bool lc_tabulate_pairs(const LcTraitAnalyses *analyses, GPtrArray *tables, GError **error)
{
    LcTable *table = lc_ensure_table(tables, "epistasis", PAIR_COLUMNS, G_N_ELEMENTS(PAIR_COLUMNS));
    const LcEpistasis *epistasis = analyses->epistasis;
    g_autofree uint32_t *order = lc_order_tests(epistasis->tests, epistasis->n_pairs, error);
    if (!order || !lc_may_continue(analyses->focus->study->stop, error))
        return false;
    g_autofree double *q = lc_adjust_tests(epistasis->tests, order, epistasis->n_pairs, error);
    if (!q)
        return false;
    size_t n_tested = 0;
    for (; n_tested < epistasis->n_pairs && !isnan(q[n_tested]); n_tested++) {
        uint32_t index = order[n_tested];
        if (n_tested < MAX_PAIR_ROWS &&
            !add_pair_row(analyses, table, n_tested, index, q[n_tested], error))
            return false;
    }
    LcReport *report = lc_report_section(analyses->trait->report, "epistasis");
    lc_report_count(report, "variants", epistasis->n_variants);
    lc_report_count(report, "pairs_tested", n_tested);
    lc_report_count(report, "pairs_untestable", epistasis->n_pairs - n_tested);
    lc_report_count(report, "pairs_listed", MIN(n_tested, MAX_PAIR_ROWS));
    if (epistasis->n_unpaired > 0)
        lc_report_warn(analyses->focus->study->report, "pairs_limited",
                       "for the trait '%s' only the %zu variants with the smallest p were paired, "
                       "and %zu were not; 'max_pairs' sets the limit",
                       analyses->trait->column->name, epistasis->n_variants, epistasis->n_unpaired);
    return true;
}
