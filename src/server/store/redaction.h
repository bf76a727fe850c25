/* Taking out of a record what its reader must not see. */
#pragma once

#include "base/json.h"

/* Whether a dataset's record is that of genotypes or a sample table. */
bool lc_holds_samples(const json_t *dataset);

/* Takes the ids and values of samples out of the `summary`, `warnings` and `error` of `record`,
 * which only the owner of the samples may see. Counts and the names of columns stay. */
void lc_redact_samples(json_t *record);

/* Selects what lc_redact() needs to know of a record, from two SQL conditions. */
#define LC_SQL_REDACTION(is_open, hides_samples)                                                   \
    "(" is_open ") AS is_open, (" hides_samples ") AS hides_samples"

/* Readies such a record, or NULL, to be shown, and returns it. One that is not open to its reader,
 * an administrator, loses all that was read from files or asked of them. */
json_t *lc_redact(json_t *record);

/* The same for the records of `{total, KEY: records}`. */
json_t *lc_redact_page(json_t *page, const char *key);
