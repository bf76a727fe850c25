#include "formats/sumstats_values.h"

#include "locinet/normal.h"

#include <math.h>

enum {
    MAX_EXACT_POWER = 22,
    MAX_EXPONENT = 100000000,
};

static const double POWERS_OF_TEN[MAX_EXACT_POWER + 1] = {
    1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
    1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

/* No study comes near it, and sums of such values still fit a float. */
static const double MAX_CHI_SQUARE = 1e12;

/* The z^2 of p = 2.2e-308 and of p = 4.9e-324, rounded outward. */
static const double OF_SMALLEST_NORMAL_P = 1408, OF_SMALLEST_P = 1483;

/* significand * 10^exponent, which holds 1e-400 too. */
typedef struct {
    double significand;
    int exponent;
} Decimal;

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

static bool parse_exponent(const char *text, int *exponent)
{
    int sign = *text == '-' ? -1 : 1, value = 0;
    text += *text == '-' || *text == '+';
    const char *start = text;
    for (; is_digit(*text) && value < MAX_EXPONENT; text++)
        value = 10 * value + (*text - '0');
    *exponent += sign * value;
    return text > start && !*text;
}

/* Reads the spellings that programs write, such as -0.0123 and 1.5E-400. */
static bool parse_plain(const char *text, char decimal_mark, Decimal *number)
{
    bool is_negative = *text == '-';
    const char *start = text += is_negative;
    uint64_t digits = 0;
    int exponent = 0;
    for (; is_digit(*text) && digits < UINT64_MAX / 100; text++)
        digits = 10 * digits + (uint64_t)(*text - '0');
    if ((*text == '.' && decimal_mark != ',') || (*text == ',' && decimal_mark != '.')) {
        start++;
        for (text++; is_digit(*text); text++) {
            bool fits = digits < UINT64_MAX / 100;
            digits = fits ? 10 * digits + (uint64_t)(*text - '0') : digits;
            exponent -= fits;
        }
    }
    *number = (Decimal){is_negative ? -(double)digits : (double)digits, exponent};
    return text > start &&
           (!*text || ((*text | ' ') == 'e' && parse_exponent(text + 1, &number->exponent)));
}

static bool parse(const char *text, char decimal_mark, Decimal *number)
{
    if (!text || parse_plain(text, decimal_mark, number))
        return text != NULL;
    number->exponent = 0;
    return lc_parse_number(text, decimal_mark, &number->significand) == LC_NUMBER;
}

static double value_of(Decimal number)
{
    if (number.exponent <= 0 && number.exponent >= -MAX_EXACT_POWER)
        return number.significand / POWERS_OF_TEN[-number.exponent];
    return number.significand * pow(10, number.exponent);
}

static double log_of(Decimal number)
{
    return log(number.significand) + number.exponent * G_LN10;
}

double lc_log_of_text(const char *text, char decimal_mark)
{
    Decimal number;
    return parse(text, decimal_mark, &number) ? log_of(number) : NAN;
}

double lc_sumstats_number(const LcSumstatsFields *fields, LcColumnRole role)
{
    Decimal number;
    return parse(fields->of[role], fields->decimal_mark, &number) ? value_of(number) : NAN;
}

/* With either sign. A p of 0 gives such a logarithm or z-score. */
static bool is_infinite(const char *text)
{
    return text && lc_is_named(text, "inf|infinity");
}

/* Each of these gives NAN for a value that is missing or invalid, and INFINITY for a p of 0. */

static double from_p(const LcSumstatsFields *fields)
{
    Decimal p;
    const char *text = fields->of[LC_ROLE_P];
    if (!parse(*text == '<' ? text + strspn(text, "< ") : text, fields->decimal_mark, &p) ||
        p.significand < 0)
        return NAN;
    if (p.significand == 0)
        return INFINITY;
    if (p.exponent < -MAX_EXACT_POWER)
        return lc_chi_square_of_log_p(fmin(log_of(p), 0));
    double value = value_of(p);
    return value <= 1 ? lc_chi_square_of_p(value) : NAN;
}

static double from_log_p(const LcSumstatsFields *fields)
{
    double log_p = lc_sumstats_number(fields, LC_ROLE_LOG_P) * G_LN10;
    log_p = fields->is_log_p_negative ? log_p : -log_p;
    if (isnan(log_p) && is_infinite(fields->of[LC_ROLE_LOG_P]))
        return INFINITY;
    return log_p <= 0 ? lc_chi_square_of_log_p(log_p) : NAN;
}

static double from_effect(const LcSumstatsFields *fields)
{
    double effect = lc_sumstats_number(fields, LC_ROLE_EFFECT);
    if (isnan(effect))
        effect = log(lc_sumstats_number(fields, LC_ROLE_ODDS_RATIO));
    double standard_error = lc_sumstats_number(fields, LC_ROLE_STANDARD_ERROR);
    return standard_error > 0 ? pow(effect / standard_error, 2) : NAN;
}

double lc_sumstats_test_statistic(const LcSumstatsFields *fields)
{
    double chi_square = pow(lc_sumstats_number(fields, LC_ROLE_Z), 2);
    if (!isfinite(chi_square))
        chi_square = from_effect(fields);
    if (!isfinite(chi_square))
        chi_square = lc_sumstats_number(fields, LC_ROLE_CHI_SQUARE);
    return chi_square >= 0 && chi_square <= MAX_CHI_SQUARE ? chi_square : NAN;
}

static double from_statistic(const LcSumstatsFields *fields)
{
    double chi_square = lc_sumstats_test_statistic(fields);
    return isnan(chi_square) && is_infinite(fields->of[LC_ROLE_Z]) ? INFINITY : chi_square;
}

static LcStatisticKind why_unread(const LcSumstatsFields *fields)
{
    LcStatisticKind kind = LC_STATISTIC_MISSING;
    for (LcColumnRole role = LC_ROLE_P; role < LC_N_ROLES; role++) {
        if (!fields->of[role])
            continue;
        kind = lc_is_missing(fields->of[role]) ? LC_STATISTIC_MISSING : LC_STATISTIC_INVALID;
        if (kind == LC_STATISTIC_MISSING || role <= LC_ROLE_Z)
            break;
    }
    return kind;
}

/* Whether the true p may be smaller than the one written: one like R's <2e-16, or one of the
 * smallest doubles, which some programs write in place of 0. */
static bool is_only_a_bound(const LcSumstatsFields *fields, double chi_square)
{
    return (chi_square > OF_SMALLEST_NORMAL_P && chi_square < OF_SMALLEST_P) ||
           (fields->of[LC_ROLE_P] && *fields->of[LC_ROLE_P] == '<');
}

LcStatisticKind lc_sumstats_chi_square(const LcSumstatsFields *fields, double *chi_square)
{
    *chi_square = fields->of[LC_ROLE_P]       ? from_p(fields)
                  : fields->of[LC_ROLE_LOG_P] ? from_log_p(fields)
                                              : from_statistic(fields);
    if (isnan(*chi_square) || (isfinite(*chi_square) && *chi_square > MAX_CHI_SQUARE))
        return why_unread(fields);
    bool is_zero = isinf(*chi_square);
    if (!is_zero && !is_only_a_bound(fields, *chi_square))
        return LC_STATISTIC_READ;
    double other = from_log_p(fields);
    if (!fields->of[LC_ROLE_P] || !(other <= MAX_CHI_SQUARE))
        other = lc_sumstats_test_statistic(fields);
    if (is_zero ? isnan(other) : !(other > *chi_square))
        return is_zero ? LC_STATISTIC_TOO_LARGE : LC_STATISTIC_READ;
    *chi_square = other;
    return LC_STATISTIC_RECOVERED;
}
