/* The one table reader, for everything that people type or that programs and spreadsheets save.
 *
 * From the first lines it tells the separator (tab, semicolon, comma or spaces), the decimal mark,
 * and where the header is, if there is one. It passes over titles, comments, empty rows, totals and
 * repeated headers, undoes quotes and trims fields. A row with too few or too many fields is a
 * failure. As in lines.h, the first failure sticks:
 *
 *     static const LcRowsFormat FORMAT = {.known_names = "gene|symbol|score"};
 *     g_autoptr(LcRows) rows = lc_rows_open(file, &FORMAT, report, error);
 *     size_t gene = rows->header ? lc_rows_column(rows, "gene|symbol") : 0;
 *     while (lc_rows_next(rows))
 *         if (lc_is_missing(lc_rows_field(rows, gene)))
 *             lc_lines_fail(rows->lines, "expected a gene");
 *     return lc_rows_finish(rows, error);
 *
 * Reading a row allocates nothing. */
#pragma once

#include "formats/fields.h"
#include "formats/lines.h"
#include "locinet/report.h"

#define LC_NO_COLUMN SIZE_MAX

typedef struct {
    /* Column names that mark a line as the header, as lc_is_named() takes them; or NULL. */
    const char *known_names;
    char separator;      /* 0 to tell it from the content */
    size_t min_columns;  /* a separator that gives fewer is not the one */
    bool is_ragged;      /* rows differ in length, as in GMT and SIF */
    bool has_free_names; /* users name the columns, so a name may be a number */
    bool has_only_rows;  /* nothing is a title or a comment, since each line counts, as in .fam */
    /* Whether a line is data for sure, and so no title, however unlike the others; or NULL. */
    bool (*is_row)(const char *line);
    /* Where values may be spelled like known names: whether these fields are a header; or NULL. */
    bool (*is_header)(char *const *fields);
} LcRowsFormat;

typedef struct {
    char separator;     /* ' ' stands for any run of spaces and tabs */
    char decimal_mark;  /* '.' or ','; 0 if it cannot be told */
    size_t n_columns;   /* of the header, or else of most rows */
    size_t n_required;  /* the columns after these are empty, and a row may lack them */
    GStrv header;       /* as the file spells it, without a leading '#'; NULL if none was found */
    size_t header_line; /* its number, or 0 */
    size_t n_above;     /* lines before the first row */
    GPtrArray *preview; /* the first rows, each a GStrv */
} LcRowsLayout;

/* Tells the layout of a table from its first lines. */
LcRowsLayout lc_layout_detect(const char *text, const LcRowsFormat *format);

/* Whether a line is a comment, a genome browser's setting, or a fence from Markdown. */
bool lc_is_comment(const char *line);

typedef struct {
    LcLines *lines;
    LcRowsFormat format;
    LcRowsLayout layout;
    GStrv header;    /* the layout's, for short */
    LcFields fields; /* of the current row; they last until the next */
    size_t count;    /* of the rows given out so far */
    LcReport *report;
    GString *joined; /* private: a row that spans lines */
} LcRows;

/* `file` and `report` must outlive the reader. A file with no rows is a failure. */
LcRows *lc_rows_open(const LcFile *file, const LcRowsFormat *format, LcReport *report,
                     GError **error);

/* The same on `lines`, which it takes over, for a reader that has peeked at them first. */
LcRows *lc_rows_new(LcLines *lines, const LcRowsFormat *format, LcReport *report, GError **error);

void lc_rows_free(LcRows *rows);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcRows, lc_rows_free)

/* The column that has the earliest of `names`; LC_NO_COLUMN if none has, or without a header. */
size_t lc_rows_column(const LcRows *rows, const char *names);

/* The same for a column that must be there. If it is not, notes a failure that says that `what`
 * ("the chromosome") is lacking and shows the header. */
size_t lc_rows_require(LcRows *rows, const char *names, const char *what);

/* Before the first lc_rows_next(): a field of one of the first hundred rows, "" if the row is
 * shorter, or NULL past the last of them. For telling formats without a header apart. */
const char *lc_rows_preview(const LcRows *rows, size_t row, size_t column);

/* Whether `test` holds for most values of a column in the preview, missing values aside. */
bool lc_rows_mostly(const LcRows *rows, size_t column, bool (*test)(const char *text));

/* A test for lc_rows_mostly(): whether `text` is a number that is not whole, and so no name. */
bool lc_rows_is_fraction(const char *text);

/* How many different values a column has in the preview. */
size_t lc_rows_count_distinct(const LcRows *rows, size_t column);

/* Whether the first column of the preview numbers its rows, from 0 or from 1. */
bool lc_rows_are_counted(const LcRows *rows);

/* Whether the first column holds the row names or numbers that R and pandas write. */
bool lc_rows_have_row_names(const LcRows *rows);

/* Where a table of pairs starts: in column 0, or after its row names in column 1. */
size_t lc_rows_first_of_pair(const LcRows *rows);

/* Before the first lc_rows_next(): takes the first row for a header, though none of its names is
 * known, if it has no number and stands above a column of numbers. */
void lc_rows_guess_header(LcRows *rows);

/* Moves to the next row; false after the last or after a failure. */
bool lc_rows_next(LcRows *rows);

/* A field of the current row; "" for LC_NO_COLUMN or a column that the row lacks. */
static inline const char *lc_rows_field(const LcRows *rows, size_t column)
{
    return column < rows->fields.count ? rows->fields.at[column] : "";
}

/* Read a field, or note a failure that names the line, the column and the value. A missing number
 * is NAN; a missing integer is a failure. */
bool lc_rows_number(LcRows *rows, size_t column, double *number);
bool lc_rows_integer(LcRows *rows, size_t column, int64_t *integer);

/* A field of the current row, after lc_plain_label(). */
const char *lc_rows_label(LcRows *rows, size_t column);

/* Counts the current row in the report as dropped, with its line number as the example. */
void lc_rows_drop(LcRows *rows, const char *reason);

/* Reports `rows`, and is true if nothing has failed; otherwise fills `error`. */
bool lc_rows_finish(LcRows *rows, GError **error) LC_MUST_CHECK;
