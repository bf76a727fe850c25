/* A variant's z^2 from the text of its row. */
#pragma once

#include "formats/sumstats_columns.h"

typedef enum {
    LC_STATISTIC_READ,
    LC_STATISTIC_RECOVERED, /* p has underflowed, and another column gave z^2 */
    LC_STATISTIC_TOO_LARGE, /* p is 0, and nothing says how small it really is */
    LC_STATISTIC_MISSING,
    LC_STATISTIC_INVALID,
} LcStatisticKind;

/* The fields of one row. */
typedef struct {
    const char *of[LC_N_ROLES]; /* NULL where the file has no such column */
    char decimal_mark;
    bool is_log_p_negative;
} LcSumstatsFields;

/* From the first of p, -log10 p, z, effect over standard error and chi-square that the file has.
 * The later ones stand in only where p has underflowed. */
LcStatisticKind lc_sumstats_chi_square(const LcSumstatsFields *fields, double *chi_square);

/* From the first of z, effect over standard error and chi-square that the row has, whatever its p;
 * NAN if it has none. */
double lc_sumstats_test_statistic(const LcSumstatsFields *fields);

/* The natural logarithm of a number, even of one such as 3e-400, which no double holds. -INFINITY
 * for 0, and NAN for a negative number or other text. */
double lc_log_of_text(const char *text, char decimal_mark);

/* The number in a field; NAN if there is none. */
double lc_sumstats_number(const LcSumstatsFields *fields, LcColumnRole role);
