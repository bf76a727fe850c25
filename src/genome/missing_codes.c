#include "locinet/missing_codes.h"

#include <math.h>
#include <string.h>

enum {
    MAX_CODES_AT_AN_END = (LC_MAX_MISSING_CODES - 1) / 2,
    FEWEST_BESIDE_A_DIGIT = 8, /* among fewer values, one digit may lie apart by chance */
};

/* Nines (999, -99, 99.9), their neighbors (998, 97), sevens, eights, 555, zero, and -1 to -9. */
static bool is_usual_code(double value)
{
    if (value == floor(value) && fabs(value) <= 9)
        return value <= 0 || value >= 7;
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    size_t length = strlen(g_ascii_formatd(text, sizeof text, "%.15g", fabs(value)));
    if (strchr(text, '.'))
        return strspn(text, "9.") == length;
    bool is_one_digit = strspn(text, (char[]){*text, '\0'}) == length;
    return (strspn(text, "9") >= length - 1 && text[length - 1] >= '6') ||
           (is_one_digit && (*text >= '7' || length > 2));
}

/* The values with their signs turned so that the end in question is the high one. */
typedef struct {
    const double *values;
    uint32_t count;
    double sign;
} End;

static double highest_below(End end, double limit)
{
    double highest = -INFINITY;
    for (uint32_t i = 0; i < end.count; i++)
        if (end.sign * end.values[i] < limit && end.sign * end.values[i] > highest)
            highest = end.sign * end.values[i];
    return highest;
}

/* The share of the values up to `edge` that lie within `reach` of it. */
static double share_within(End end, double edge, double reach)
{
    size_t n_all = 0, n_near = 0;
    for (uint32_t i = 0; i < end.count; i++) {
        double value = end.sign * end.values[i];
        n_all += value <= edge;
        n_near += value <= edge && value > edge - reach;
    }
    return (double)n_near / (double)n_all;
}

/* Whether the gap from `edge` to `code` is wider than the tail before it: a quarter of the values,
 * not all alike, lie within that distance of the edge. */
static bool lies_apart(End end, double code, double edge)
{
    size_t n_others = 0;
    bool has_fractions = false;
    for (uint32_t i = 0; i < end.count; i++) {
        n_others += end.sign * end.values[i] <= edge;
        has_fractions |= end.values[i] > floor(end.values[i]);
    }
    double gap = code - edge;
    if (fabs(code) <= 9 && n_others < FEWEST_BESIDE_A_DIGIT)
        return false;
    /* -999 needs no wide gap: beside incomes it has none. */
    if (end.sign < 0 && code > 9 && edge < code / 2)
        return true;
    /* Counts and amounts have real zeros and small values, unlike a measure such as height. */
    if (code <= 0 && (share_within(end, edge, 2 * gap) < 0.9 || (!has_fractions && gap <= 9)))
        return false;
    if (code != 0 && gap < 1)
        return false;
    /* A count may be 9 or 99 by chance, so it must lie twice as far. */
    double reach = has_fractions || end.sign * code < 0 ? gap : gap / 2;
    return share_within(end, edge, reach) >= 0.25 && highest_below(end, edge) > edge - reach;
}

/* There may be several codes, such as 998 and 999, so the gap may come after any of them. */
static size_t find_at_end(End end, double *codes)
{
    size_t n_found = 0;
    double code = highest_below(end, INFINITY);
    for (size_t i = 0; i < MAX_CODES_AT_AN_END && isfinite(code); i++) {
        codes[i] = end.sign * code + 0.0;
        if (!is_usual_code(codes[i]))
            break;
        double edge = highest_below(end, code);
        if (isfinite(edge) && lies_apart(end, code, edge))
            n_found = i + 1;
        code = edge;
    }
    return n_found;
}

/* Counts, amounts, and cases and controls start at 0, so -1 or -3 leaves no gap. Returns such a
 * code, or 0. With -2 or other negative values, the column may well run on below 0. */
static double find_stray_negative(const double *values, uint32_t count, double highest)
{
    size_t n_all = 0, n_zeros = 0, n_ones = 0, n_coded = 0;
    double code = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (values[i] < 0 && (values[i] == -2 || !is_usual_code(values[i])))
            return 0;
        n_all += isnan(values[i]) ? 0 : 1;
        n_zeros += values[i] == 0;
        n_ones += values[i] == 1;
        n_coded += values[i] < 0;
        code = fmin(code, values[i]);
    }
    bool are_amounts = highest >= 5 && highest != -code && 2 * n_coded < n_all;
    bool are_cases = n_ones > 0 && n_zeros + n_ones + n_coded == n_all && 6 * n_coded < n_all &&
                     n_zeros > n_coded;
    return are_amounts || are_cases ? code : 0;
}

size_t lc_find_missing_codes(const double *values, uint32_t count,
                             double codes[LC_MAX_MISSING_CODES])
{
    End high = {values, count, 1}, low = {values, count, -1};
    double highest = highest_below(high, INFINITY);
    size_t n_found = 0;
    /* A scale such as -2, -1, 1, 2 has a gap by design. */
    if (highest >= 9 || highest != highest_below(low, INFINITY)) {
        n_found = find_at_end(high, codes);
        n_found += find_at_end(low, codes + n_found);
    }
    codes[n_found] = find_stray_negative(values, count, highest);
    return n_found + (codes[n_found] < 0);
}

static void clear_code(void *data)
{
    LcValueCode *code = data;
    g_free(code->column);
    g_free(code->code);
}

GArray *lc_value_codes_parse(char *const *texts, GError **error)
{
    g_autoptr(GArray) codes = g_array_new(false, false, sizeof(LcValueCode));
    g_array_set_clear_func(codes, clear_code);
    for (; texts && *texts; texts++) {
        g_auto(GStrv) parts = g_regex_split_simple("^(?:(.+):)? *([^:]+?) *= *(missing|real)$",
                                                   *texts, G_REGEX_RAW | G_REGEX_CASELESS, 0);
        if (g_strv_length(parts) < 4) {
            lc_fail(error, LC_ERROR_USAGE,
                    "value_codes: expected items such as 999=missing or height:0=real, but got "
                    "'%.100s'",
                    *texts);
            return NULL;
        }
        LcValueCode code = {*parts[1] ? g_strdup(parts[1]) : NULL, g_strdup(parts[2]),
                            g_ascii_strcasecmp(parts[3], "missing") == 0};
        g_array_append_val(codes, code);
    }
    return g_steal_pointer(&codes);
}
