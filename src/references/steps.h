/* What a manifest can ask to be made of a fetched file. Each step writes to `out`, whose errors the
 * caller checks, and fails with LC_ERROR_INPUT where the file is not what the step needs. */
#pragma once

#include "formats/file.h"

#include <stdio.h>

/* The member of a zip archive that has this name, in any of its folders. */
bool lc_unzip(const LcFile *archive, const char *member, FILE *out, GError **error) LC_MUST_CHECK;

/* The header of a table with tabs, and its rows that have one of `values` in `column`. */
bool lc_keep_rows(const LcFile *table, const char *column, const char *const *values, FILE *out,
                  GError **error) LC_MUST_CHECK;

/* A .bim with the positions that `chain`, a liftOver chain file, gives. A variant that has no one
 * place on its own chromosome becomes unplaced. The rows keep their order, and so fit the same
 * .bed. They also keep their alleles where the strand turns. */
bool lc_lift_bim(const LcFile *bim, const LcFile *chain, FILE *out, GError **error) LC_MUST_CHECK;
