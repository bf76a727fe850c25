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

/* Redacts such a record, which may be NULL, and returns it. If it is not open to its reader, who is
 * then an administrator, it loses its parameters, summary, warnings, provenance and error. */
json_t *lc_redact(json_t *record);

/* The same for the records of `{total, KEY: records}`. */
json_t *lc_redact_page(json_t *page, const char *key);
