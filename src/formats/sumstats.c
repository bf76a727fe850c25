#include "formats/sumstats.h"

#include "formats/sumstats_vcf.h"
#include "formats/variant_columns.h"

#include <math.h>

enum {
    ENOUGH_ROWS = 30,       /* that some have p above 0.5, unless the file was cut */
    ROWS_FOR_ONE_WEAK = 50, /* the most polygenic traits have p above 0.5 in one row of five */
    ROWS_FOR_ONE_INVALID = 10,
    ROWS_FOR_ONE_ABOVE_ONE = 100, /* -log10 p is above 1 in a tenth, or fewer if it is deflated */
    ROWS_FOR_ONE_DISAGREEING = 5,
};

static const float NOTABLE_CHI_SQUARE = 6.635F; /* of p = 0.01 */

static const char ADDITIVE_TESTS[] = "add|additive|addcondtl|addintsnp|trend|allelic";

/* Takes the additive test or, where the first rows have none, the test of the first row. */
static void choose_test(LcSumstats *study)
{
    LcRows *rows = study->rows;
    size_t column = study->columns.of[LC_ROLE_TEST];
    const char *best = lc_rows_preview(rows, 0, column), *test = NULL;
    for (size_t row = 1; (test = lc_rows_preview(rows, row, column)); row++)
        if ((unsigned)lc_name_rank(test, ADDITIVE_TESTS) <
            (unsigned)lc_name_rank(best, ADDITIVE_TESTS))
            best = test;
    study->test = g_strdup(best);
    lc_report_text(rows->report, "test", best);
    if (!lc_is_named(best, ADDITIVE_TESTS))
        lc_report_warn(rows->report, "test_is_not_additive",
                       "the first rows of %s have no additive test, so those of the test '%.40s' "
                       "were used; the gene test assumes additive ones",
                       rows->lines->name, best);
}

/* Some versions of SAIGE name more columns after the p-values than they fill. */
static void allow_saige_rows(LcRows *rows)
{
    size_t last_needed = lc_rows_column(rows, "pvaluena");
    if (last_needed != LC_NO_COLUMN)
        rows->layout.n_required = CLAMP(g_strv_length(rows->layout.preview->pdata[0]),
                                        last_needed + 1, rows->layout.n_required);
}

static void set_up_vcf(LcSumstats *study, const LcColumnChoices *choices)
{
    LcRows *rows = study->rows;
    study->study_column = lc_gwas_vcf_study(rows, choices->of[LC_ROLE_P]);
    study->columns = lc_sumstats_columns_find(rows, &(LcColumnChoices){0});
    for (LcColumnRole role = LC_ROLE_FREQUENCY; role < LC_N_ROLES; role++)
        study->columns.of[role] = LC_NO_COLUMN;
    study->columns.of[LC_ROLE_LOG_P] = study->study_column;
    study->fields.decimal_mark = '.';
}

static void set_up_table(LcSumstats *study, const LcColumnChoices *choices)
{
    LcRows *rows = study->rows;
    lc_rows_guess_header(rows);
    allow_saige_rows(rows);
    study->columns = lc_sumstats_columns_find(rows, choices);
    study->build = study->columns.build;
    study->fields.decimal_mark = rows->layout.decimal_mark;
    study->fields.is_log_p_negative = study->columns.is_log_p_negative;
    if (study->columns.of[LC_ROLE_TEST] != LC_NO_COLUMN)
        choose_test(study);
}

/* The columns may remain unknown. */
static LcSumstats *open_file(const LcFile *file, const LcColumnChoices *choices, LcReport *report,
                             GError **error)
{
    g_autoptr(LcLines) lines = lc_lines_open(file, error);
    if (!lines)
        return NULL;
    g_autoptr(LcSumstats) study = g_new0(LcSumstats, 1);
    study->chromosomes = lc_names_new();
    study->known_names = lc_sumstats_known_names();
    study->id_copy = g_string_new(NULL);
    study->least_chi_square = INFINITY;
    study->study_column = LC_NO_COLUMN;
    study->last_chromosome = LC_NONE;
    bool is_vcf = lc_is_gwas_vcf(lc_lines_peek(lines));
    study->build = is_vcf ? lc_gwas_vcf_build(lc_lines_peek(lines)) : NULL;
    LcRowsFormat format = {study->known_names, .separator = is_vcf ? '\t' : 0};
    lc_report_text(report, "format", "GWAS-VCF");
    if (!(study->rows = lc_rows_new(g_steal_pointer(&lines), &format, report, error)))
        return NULL;
    if (is_vcf) {
        set_up_vcf(study, choices);
    } else {
        set_up_table(study, choices);
        lc_report_text(report, "format", lc_sumstats_format(study->rows));
    }
    lc_sumstats_columns_report(&study->columns, study->rows);
    return lc_lines_finish(study->rows->lines, error) ? g_steal_pointer(&study) : NULL;
}

static bool check_columns(const LcSumstats *study, GError **error)
{
    const LcRows *rows = study->rows;
    bool has_variants = lc_sumstats_columns_name_variants(&study->columns);
    if (has_variants && lc_sumstats_columns_give_statistic(&study->columns))
        return true;
    g_autofree char *names =
        g_strjoinv(", ", rows->header ? rows->header : rows->layout.preview->pdata[0]);
    return lc_fail(error, LC_ERROR_INPUT, "which column of %s %s; %s %.400s", rows->lines->name,
                   has_variants ? "holds the p-values cannot be told: name it with the setting "
                                  "p_column, or give z_column, or effect_column and se_column"
                                : "names the variants cannot be told: name it with the setting "
                                  "id_column, or give chrom_column and pos_column",
                   rows->header ? "its columns are"
                                : "it has no header, so give a number from 1; its first row is",
                   names);
}

LcSumstats *lc_sumstats_open(const LcFile *file, const LcColumnChoices *choices, LcReport *report,
                             GError **error)
{
    g_autoptr(LcSumstats) study = open_file(file, choices, report, error);
    return study && check_columns(study, error) ? g_steal_pointer(&study) : NULL;
}

void lc_sumstats_free(LcSumstats *study)
{
    if (!study)
        return;
    lc_rows_free(study->rows);
    lc_names_free(study->chromosomes);
    g_free(study->known_names);
    g_free(study->test);
    g_string_free(study->id_copy, true);
    g_free(study);
}

/* That of the column which gives z^2. There must be one. */
static LcColumnRole statistic_role(const LcSumstats *study)
{
    LcColumnRole role = LC_ROLE_P;
    while (study->columns.of[role] == LC_NO_COLUMN)
        role++;
    return role;
}

static const char *statistic_name(const LcSumstats *study)
{
    char **header = study->rows->header;
    return header ? header[study->columns.of[statistic_role(study)]] : "that was chosen";
}

static bool are_many(uint64_t count, uint64_t n_rows, uint64_t rows_for_one)
{
    return count >= ENOUGH_ROWS && count >= n_rows / rows_for_one;
}

/* A few such rows are faults of their own; many show that the column holds something else. */
static bool check_values(const LcSumstats *study, GError **error)
{
    const LcRows *rows = study->rows;
    uint64_t n_invalid = lc_report_dropped(rows->report, "invalid_p_values");
    if (study->count > 0 && !are_many(n_invalid, study->count, ROWS_FOR_ONE_INVALID) &&
        !are_many(study->n_above_one, study->count, ROWS_FOR_ONE_ABOVE_ONE))
        return true;
    if (n_invalid == 0)
        return lc_fail(error, LC_ERROR_INPUT,
                       "no row of %s has both a variant and a value in the column %.60s",
                       rows->lines->name, statistic_name(study));
    return lc_fail(error, LC_ERROR_INPUT,
                   "%ju of the %zu rows of %s have an impossible value in the column %.60s; name "
                   "the right one with the setting p_column or, for -log10 p, neg_log10_p_column",
                   (uintmax_t)n_invalid, rows->count, rows->lines->name, statistic_name(study));
}

static void warn_of_disagreement(const LcSumstats *study)
{
    if (!are_many(study->n_disagreeing, study->n_compared, ROWS_FOR_ONE_DISAGREEING))
        return;
    lc_report_warn(
        study->rows->report, "p_values_disagree",
        "in %s, the column %.60s disagrees with the z-score or effect beside it in %.0f%% of the "
        "stronger rows, as one-sided or adjusted p-values do. It was used all the same; to use "
        "another, give the setting p_column, z_column, or effect_column and se_column",
        study->rows->lines->name, statistic_name(study),
        100.0 * (double)study->n_disagreeing / (double)study->n_compared);
}

static bool report_rows(LcSumstats *study, GError **error)
{
    LcReport *report = study->rows->report;
    if (!lc_rows_finish(study->rows, error))
        return false;
    lc_report_count(report, "variants", study->count);
    if (lc_names_count(study->chromosomes) > 0)
        lc_report_count(report, "chromosomes", lc_names_count(study->chromosomes));
    lc_report_number(report, "lambda", round(1e3 * lc_inflation_lambda(&study->inflation)) / 1e3);
    if (study->n_recovered + study->n_zero > 0)
        lc_report_count(report, "underflowed_p_values", study->n_recovered + study->n_zero);
    if (study->n_zero > 0)
        lc_report_warn(report, "p_values_of_zero",
                       "%s has a p of 0 in %ju rows that have no z-score or standard error; they "
                       "count as its smallest other p, which may understate their genes",
                       study->rows->lines->name, (uintmax_t)study->n_zero);
    warn_of_disagreement(study);
    return true;
}

bool lc_sumstats_finish(LcSumstats *study, GError **error)
{
    return report_rows(study, error) && check_values(study, error);
}

/* What else leaves a file without large p-values. */
static const char *other_cause(const LcSumstats *study, double largest_p)
{
    if (statistic_role(study) == LC_ROLE_EFFECT)
        return ". If the column holds odds ratios, rename it to OR";
    return fabs(largest_p - 0.5) < 0.01 ? ". If the p-values are one-sided, double them" : "";
}

bool lc_sumstats_check_is_whole(const LcSumstats *study, GError **error)
{
    if (study->n_weak * ROWS_FOR_ONE_WEAK >= study->count ||
        (study->count < ENOUGH_ROWS && study->least_chi_square < NOTABLE_CHI_SQUARE))
        return true;
    double largest_p = erfc(sqrt(study->least_chi_square / 2.0));
    return lc_fail(
        error, LC_ERROR_INPUT,
        "%s seems to be a list of top hits, cut by p-value: by the column %.60s, %ju of "
        "its %ju variants have p above 0.5, and the largest p is %.2g. A gene test needs "
        "all variants of the study; a list of hits belongs in `rank`%s",
        study->rows->lines->name, statistic_name(study), (uintmax_t)study->n_weak,
        (uintmax_t)study->count, largest_p, other_cause(study, largest_p));
}

static bool is_bases(const char *text)
{
    return !text[strspn(text, "ACGTacgt")];
}

/* A table of samples may have the columns ID and Z, and one that maps variants to genes a P. */
static bool is_about_variants(const LcSumstats *study)
{
    const LcRows *rows = study->rows;
    const size_t *columns = study->columns.of;
    if (lc_rows_column(rows, "iid") != LC_NO_COLUMN)
        return false;
    if (lc_rows_mostly(rows, columns[LC_ROLE_ALLELE], is_bases))
        return true;
    if (lc_rows_column(rows, LC_GENE_ID_NAMES "|symbol|genesymbol|genename") != LC_NO_COLUMN)
        return false;
    return columns[LC_ROLE_POSITION] != LC_NO_COLUMN ||
           lc_rows_column(rows, "snp|snpid|rsid|markername|variant|variantid") != LC_NO_COLUMN ||
           lc_rows_mostly(rows, columns[LC_ROLE_ID], lc_is_rsid) ||
           lc_rows_mostly(rows, columns[LC_ROLE_ID], lc_is_surely_coordinate);
}

bool lc_is_sumstats(const LcFile *file)
{
    g_autoptr(LcReport) unused = lc_report_new();
    g_autoptr(LcSumstats) study = lc_sumstats_open(file, &(LcColumnChoices){0}, unused, NULL);
    if (!study || !is_about_variants(study))
        return false;
    while (lc_sumstats_next(study))
        if (study->n_weak >= ENOUGH_ROWS && lc_sumstats_check_is_whole(study, NULL))
            return true;
    return study->count > 0 && lc_sumstats_check_is_whole(study, NULL);
}

static bool has_numbers(const LcRows *rows)
{
    for (size_t column = 0; column < MIN(rows->layout.n_required, 1000); column++)
        if (lc_rows_mostly(rows, column, lc_is_number))
            return true;
    return false;
}

static bool describe_unknown(LcSumstats *study, const GError *doubt, GError **error)
{
    LcRows *rows = study->rows;
    if (rows->layout.n_required < 2 || !has_numbers(rows))
        return lc_fail(error, LC_ERROR_INPUT,
                       "%s holds no summary statistics; expected a column of variants and one of "
                       "numbers, such as p-values",
                       rows->lines->name);
    while (lc_rows_next(rows))
        continue;
    lc_report_warn(rows->report, "columns_unknown", "%s", doubt->message);
    return lc_rows_finish(rows, error);
}

static bool describe(LcSumstats *study, GError **error)
{
    g_autoptr(GError) doubt = NULL;
    if (!check_columns(study, &doubt))
        return describe_unknown(study, doubt, error);
    while (lc_sumstats_next(study))
        continue;
    if (!report_rows(study, error))
        return false;
    if (!check_values(study, &doubt))
        lc_report_warn(study->rows->report, "columns_unknown", "%s", doubt->message);
    else if (!lc_sumstats_check_is_whole(study, &doubt))
        lc_report_warn(study->rows->report, "top_hits_only", "%s", doubt->message);
    return true;
}

LcReport *lc_sumstats_section(LcReport *report, const LcFile *files, size_t n_files, size_t index)
{
    if (n_files == 1)
        return report;
    g_autofree char *format = g_strdup_printf("%zu files", n_files);
    lc_report_text(report, "format", format);
    const char *name = files[index].name;
    bool is_taken = false; /* by a file of that name in another folder */
    for (size_t earlier = 0; earlier < index; earlier++)
        is_taken |= g_str_equal(name, files[earlier].name);
    g_autofree char *key = is_taken ? g_strdup_printf("%s (%zu)", name, index + 1) : g_strdup(name);
    return lc_report_section(lc_report_section(report, "files"), key);
}

LcSumstatsFacts *lc_read_sumstats(const LcFile *files, size_t n_files, LcReport *report,
                                  GError **error)
{
    LcSumstatsFacts facts = {0};
    for (size_t i = 0; i < n_files; i++) {
        g_autoptr(LcSumstats) study =
            open_file(&files[i], &(LcColumnChoices){0},
                      lc_sumstats_section(report, files, n_files, i), error);
        if (!study || !describe(study, error))
            return NULL;
        facts.build = facts.build ? facts.build : study->build;
    }
    return g_memdup2(&facts, sizeof facts);
}
