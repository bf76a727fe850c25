/* Numbers such as 999 that stand for a missing value. */
#pragma once

#include "locinet/error.h"

#include <stdint.h>

enum {
    LC_MAX_MISSING_CODES = 13
};

/* Finds the values that are usual codes and lie apart from the rest, as 999 or 0 among heights and
 * 9 among 1 and 2 do. Returns how many it has put into `codes`. NAN is passed over. */
size_t lc_find_missing_codes(const double *values, uint32_t count,
                             double codes[LC_MAX_MISSING_CODES]);

/* What a user says of a code, as in `height:999=missing` or `0=real`. */
typedef struct {
    char *column; /* NULL for every column */
    char *code;
    bool is_missing;
} LcValueCode;

/* An array of LcValueCode, for a list that ends with NULL or is NULL. Fails with LC_ERROR_USAGE. */
GArray *lc_value_codes_parse(char *const *texts, GError **error);
