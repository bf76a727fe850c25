/* Splitting a line into fields, and what a field's text can mean. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    char **at;
    size_t count; /* stops at LC_MAX_FIELDS + 1 */
    size_t capacity;
} LcFields;

void lc_fields_clear(LcFields *fields);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LcFields, lc_fields_clear)

/* Splits the `length` bytes of `line` in place, and trims each field. The separator ' ' stands for
 * any run of spaces and tabs. A field that lies wholly in double quotes loses them and may hold the
 * separator; any other quote is data. */
void lc_fields_split(LcFields *fields, char *line, size_t length, char separator);

/* Whether `text` is one of `names`, such as "chrom|chr". Names are written in small letters and
 * digits, and the rest of `text` is ignored: "#Gene ID" is "geneid". */
bool lc_is_named(const char *text, const char *names);

/* The position in `names` of the one that `text` is, or -1. */
int lc_name_rank(const char *text, const char *names);

/* Whether `text` is empty, or NA, NaN, N/A, null, ".", "-" or their like. */
bool lc_is_missing(const char *text);

/* The same for a field that holds an id, where small letters are a name: the fly has genes called
 * na and nan. */
bool lc_is_missing_id(const char *text);

typedef enum {
    LC_NUMBER,           /* a finite one; 1e-999 is 0 */
    LC_NOT_A_NUMBER,     /* text, a missing value or infinity */
    LC_AMBIGUOUS_NUMBER, /* 1,234 or 1.234, where the mark may group thousands */
} LcNumberKind;

/* Reads 1.5, 1,5, 1.5E-3, 1,234.5 and 1 234,5. `decimal_mark` is the table's usual one, '.' or ',';
 * of 1.234 and 1,234, the one with that mark is a decimal number and the other is ambiguous. With
 * 0, both are ambiguous. */
LcNumberKind lc_parse_number(const char *text, char decimal_mark, double *number);

/* Reads 1200, 1200.0, 1,200 and 1e+05, but not 1.23457E+07, which a spreadsheet has rounded. */
bool lc_parse_integer(const char *text, char decimal_mark, int64_t *integer);

/* Takes from a name that may be a number, such as a chromosome or an Entrez id, what a spreadsheet
 * or pandas adds to numbers: 7105.0 and 7,105 become 7105. Returns `text`. */
const char *lc_plain_label(char *text, char decimal_mark);

/* Whether `text` is a number under some decimal mark. */
bool lc_is_number(const char *text);

/* Whether `text` is one or more digits and nothing else. */
bool lc_is_digits(const char *text);

/* Whether `text` is like 9606.ENSP00000000233. */
bool lc_is_string_protein(const char *text);

/* Whether `text` is UTF-8 and has no control character. */
bool lc_is_clean_text(const char *text);
