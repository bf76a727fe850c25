/* Rows as TSV, CSV and JSON: written here alone, so that every interface gives the same bytes. */
#pragma once

#include "base/json.h"
#include "locinet/table.h"

/* `number` as TSV and JSON show it. */
double lc_shown_number(double number);

typedef enum {
    LC_TSV, /* for programs */
    LC_CSV, /* for spreadsheets: a byte order mark, CRLF, and nothing for a missing value */
} LcTextFormat;

/* Each appends one line. In text, a control character becomes a space, and what a spreadsheet would
 * run as a formula gets an apostrophe in front. */
void lc_append_header(GString *out, LcTextFormat format, const LcColumn *columns, size_t n_columns);
void lc_append_row(GString *out, LcTextFormat format, const LcColumn *columns, size_t n_columns,
                   const LcCell *row);

/* An object with null for each missing cell. */
json_t *lc_row_to_json(const LcColumn *columns, size_t n_columns, const LcCell *row);

/* `value` as users get it, with a closing newline. Free it with g_free(). */
char *lc_json_text(const json_t *value);

/* Appends `value` on one line, without a newline. */
void lc_json_append(GString *out, const json_t *value);
