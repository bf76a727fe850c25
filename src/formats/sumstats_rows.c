/* What each row of summary statistics says: its variant and its z^2. */
#include "formats/sumstats.h"
#include "formats/sumstats_vcf.h"
#include "formats/variant_columns.h"
#include "locinet/variants.h"

#include <math.h>

/* Reading a second statistic takes time, so after the first rows only a sample is compared. */
enum {
    FIRST_COMPARED_ROWS = 20000,
    ROWS_FOR_ONE_COMPARED = 64,
};

static const float WEAK_CHI_SQUARE = 0.4549F; /* of p = 0.5 */

/* Small values of z^2 are not compared, since rounding distorts them. Larger ones may differ by
 * genomic control, or as a likelihood ratio test does from Wald's. */
static const double LEAST_COMPARED_CHI_SQUARE = 4, LEAST_AGREEING_RATIO = 0.6;

static void take_fields(LcSumstats *study)
{
    for (LcColumnRole role = 0; role < LC_N_ROLES; role++) {
        size_t column = study->columns.of[role];
        study->fields.of[role] = column == LC_NO_COLUMN ? NULL : lc_rows_field(study->rows, column);
    }
    if (study->study_column != LC_NO_COLUMN)
        lc_gwas_vcf_split(study->rows, study->study_column, &study->fields);
}

static const char *text_of(const LcSumstats *study, LcColumnRole role)
{
    const char *text = study->fields.of[role];
    return text && !lc_is_missing(text) ? text : NULL;
}

static bool is_last_chromosome(const LcSumstats *study, const char *name)
{
    return study->last_chromosome != LC_NONE &&
           g_str_equal(name, lc_names_get(study->chromosomes, study->last_chromosome));
}

/* PLINK writes 0 for no chromosome, and GEMMA -9. */
static void set_chromosome(LcSumstats *study, const char *name)
{
    if (!is_last_chromosome(study, name)) {
        if (lc_is_missing(name) || g_str_equal(name, "0") || g_str_equal(name, "-9"))
            return;
        study->last_chromosome = lc_lines_add_name(study->rows->lines, study->chromosomes, name);
    }
    study->variant.chromosome = study->last_chromosome;
}

static void place_by_columns(LcSumstats *study)
{
    const size_t *columns = study->columns.of;
    if (columns[LC_ROLE_CHROMOSOME] == LC_NO_COLUMN)
        return;
    if (is_last_chromosome(study, study->fields.of[LC_ROLE_CHROMOSOME]))
        study->variant.chromosome = study->last_chromosome;
    else
        set_chromosome(study, lc_rows_label(study->rows, columns[LC_ROLE_CHROMOSOME]));
    int64_t position = 0;
    if (study->variant.chromosome != LC_NONE && text_of(study, LC_ROLE_POSITION) &&
        lc_rows_integer(study->rows, columns[LC_ROLE_POSITION], &position) && position > 0 &&
        position <= LC_MAX_POSITION)
        study->variant.position = position;
}

/* An id such as snp_12 spells no position. */
static void place_by_id(LcSumstats *study, const char *id)
{
    LcCoordinate coordinate;
    if (!id || lc_is_rsid(id) || !lc_parse_coordinate(id, &coordinate) ||
        !(strchr(id, ':') || lc_is_surely_coordinate(id)))
        return;
    set_chromosome(study, coordinate.chromosome);
    study->variant.position = study->variant.chromosome == LC_NONE ? 0 : coordinate.position;
    study->build = study->build ? study->build : coordinate.build;
}

/* The two words of bases that follow a number, as in 1:12345:A:G and 1:12345_A/G_rs1. */
static void take_alleles_of_id(LcSumstats *study, const char *id)
{
    static const char BASES[] = "ACGTacgt", MARKS[] = ":_/-";
    for (const char *mark = id; mark && (mark = strpbrk(mark, MARKS)); mark++) {
        size_t n_first = strspn(mark + 1, BASES);
        const char *between = mark + 1 + n_first;
        if (mark == id || !g_ascii_isdigit(mark[-1]) || !n_first || !*between ||
            !strchr(MARKS, *between))
            continue;
        size_t n_second = strspn(between + 1, BASES);
        if (!n_second || !strchr(MARKS, between[1 + n_second]))
            return;
        char *copy = g_string_assign(study->id_copy, mark + 1)->str;
        copy[n_first] = copy[n_first + 1 + n_second] = '\0';
        study->variant.alleles[0] = copy;
        study->variant.alleles[1] = copy + n_first + 1;
        return;
    }
}

/* A dash is an allele: the lack of an insertion. */
static const char *allele_of(const LcSumstats *study, LcColumnRole role)
{
    const char *text = study->fields.of[role];
    return text && (g_str_equal(text, "-") || !lc_is_missing(text)) ? text : NULL;
}

static void take_alleles(LcSumstats *study)
{
    const char **alleles = study->variant.alleles;
    alleles[0] = allele_of(study, LC_ROLE_ALLELE);
    alleles[1] = allele_of(study, LC_ROLE_OTHER_ALLELE);
    if (alleles[0] && !alleles[1]) {
        const char *ref = allele_of(study, LC_ROLE_REF);
        alleles[1] = ref && !g_str_equal(ref, alleles[0]) ? ref : allele_of(study, LC_ROLE_ALT);
    }
    if (!alleles[0] || !alleles[1])
        take_alleles_of_id(study, text_of(study, LC_ROLE_SECOND_ID));
    if (!alleles[0] || !alleles[1])
        take_alleles_of_id(study, study->variant.id);
}

static bool take_variant(LcSumstats *study)
{
    LcSoughtVariant *variant = &study->variant;
    const char *id = text_of(study, LC_ROLE_ID), *second_id = text_of(study, LC_ROLE_SECOND_ID);
    *variant = (LcSoughtVariant){id ? id : second_id, .chromosome = LC_NONE};
    place_by_columns(study);
    /* After lifting over, ids keep their old positions, so they never fill gaps in a column. */
    if (study->columns.of[LC_ROLE_POSITION] == LC_NO_COLUMN) {
        place_by_id(study, id);
        place_by_id(study, variant->position ? NULL : second_id);
    }
    take_alleles(study);
    return variant->id || variant->position;
}

/* One-sided and adjusted p-values look like any others, except beside the test's own statistic. */
static void compare_with_statistic(LcSumstats *study)
{
    if (study->count >= FIRST_COMPARED_ROWS && study->count % ROWS_FOR_ONE_COMPARED != 0)
        return;
    double other = lc_sumstats_test_statistic(&study->fields);
    double larger = fmax(study->chi_square, other);
    if (isnan(other) || larger < LEAST_COMPARED_CHI_SQUARE)
        return;
    study->n_compared++;
    study->n_disagreeing += fmin(study->chi_square, other) < LEAST_AGREEING_RATIO * larger;
}

/* NULL if the row is used. */
static const char *take_row(LcSumstats *study)
{
    take_fields(study);
    if (study->test && g_ascii_strcasecmp(study->fields.of[LC_ROLE_TEST], study->test) != 0)
        return "rows_of_other_tests";
    /* SAIGE's tests of genes add a row for each gene's ultra-rare variants together. */
    if (g_strcmp0(study->fields.of[LC_ROLE_POSITION], "UR") == 0 || !take_variant(study))
        return "rows_without_variant";
    double chi_square = 0;
    LcStatisticKind kind = lc_sumstats_chi_square(&study->fields, &chi_square);
    if (kind == LC_STATISTIC_MISSING)
        return "missing_p_values";
    if (kind == LC_STATISTIC_INVALID) {
        study->n_above_one += lc_sumstats_number(&study->fields, LC_ROLE_P) > 1;
        return "invalid_p_values";
    }
    study->chi_square = (float)chi_square;
    compare_with_statistic(study);
    study->n_recovered += kind == LC_STATISTIC_RECOVERED;
    study->n_zero += kind == LC_STATISTIC_TOO_LARGE;
    return NULL;
}

bool lc_sumstats_next(LcSumstats *study)
{
    while (lc_rows_next(study->rows)) {
        const char *reason = take_row(study);
        if (reason) {
            lc_rows_drop(study->rows, reason);
            continue;
        }
        float chi_square = study->chi_square;
        study->count++;
        study->n_weak += chi_square < WEAK_CHI_SQUARE;
        study->least_chi_square = MIN(study->least_chi_square, chi_square);
        if (chi_square > study->largest_chi_square && isfinite(chi_square))
            study->largest_chi_square = chi_square;
        lc_inflation_add(&study->inflation, chi_square);
        return !study->rows->lines->failure;
    }
    return false;
}

double lc_sumstats_frequency(const LcSumstats *study)
{
    double frequency = lc_sumstats_number(&study->fields, LC_ROLE_FREQUENCY);
    return frequency >= 0 && frequency <= 1 ? frequency : NAN;
}
