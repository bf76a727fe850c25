#include "formats/column_names.h"
#include "formats/readers.h"
#include "formats/rows.h"

#define HEADINGS LC_GENE_NAMES "|genes|genelist|genesymbols|genenames|id|x" /* the last is R's */

enum {
    MAX_LISTED_GENES = 1000000
};

/* Also the brackets and quotes of a list that is pasted from JSON or Python. */
static const char LIST_MARKS[] = ",; \t[]'\"";

static void add_names(LcNames *names, LcRows *rows, const char *field)
{
    g_auto(GStrv) words = g_strsplit_set(field, LIST_MARKS, -1);
    for (char **word = words; *word; word++) {
        uint32_t n_before = lc_names_count(names);
        if (lc_is_missing(*word) || !lc_lines_check_id(rows->lines, *word) ||
            !lc_lines_check_limit(rows->lines, n_before + 1, MAX_LISTED_GENES, "genes"))
            continue;
        if (lc_lines_add_name(rows->lines, names, *word) < n_before)
            lc_report_drop(rows->report, "repeated", "%s", *word);
    }
}

/* LC_NO_COLUMN for a running list, in which every field is a gene. */
static size_t find_gene_column(const LcRows *rows)
{
    size_t named = lc_rows_column(rows, HEADINGS);
    if (named != LC_NO_COLUMN)
        return named;
    if (rows->header)
        return lc_rows_first_of_pair(rows);
    if (rows->layout.n_required > 1 && lc_rows_are_counted(rows))
        return 1;
    bool has_values = lc_rows_mostly(
        rows, 1, lc_rows_mostly(rows, 0, lc_is_number) ? lc_rows_is_fraction : lc_is_number);
    return has_values ? 0 : LC_NO_COLUMN;
}

LcNames *lc_read_gene_names(const LcFile *file, LcReport *report, GError **error)
{
    static const LcRowsFormat FORMAT = {.known_names = HEADINGS};
    g_autoptr(LcRows) rows = lc_rows_open(file, &FORMAT, report, error);
    if (!rows)
        return NULL;
    bool has_known_header = rows->header != NULL;
    if (rows->layout.n_required > 1)
        lc_rows_guess_header(rows);
    size_t column = find_gene_column(rows);
    rows->format.is_ragged = column == LC_NO_COLUMN;
    lc_report_text(report, "format", column == LC_NO_COLUMN ? "list" : "table");
    g_autoptr(LcNames) names = lc_names_new();
    /* A guessed header may be a gene whose value is missing. If not, it matches no gene later. */
    if (rows->header && !has_known_header && column < g_strv_length(rows->header))
        add_names(names, rows, rows->header[column]);
    while (lc_rows_next(rows)) {
        for (size_t i = 0; column == LC_NO_COLUMN && i < rows->fields.count; i++)
            add_names(names, rows, rows->fields.at[i]);
        if (column != LC_NO_COLUMN && lc_is_missing(lc_rows_field(rows, column)))
            lc_rows_drop(rows, "rows_without_gene");
        add_names(names, rows, lc_rows_field(rows, column));
    }
    if (!lc_rows_finish(rows, error))
        return NULL;
    lc_report_count(report, "genes", lc_names_count(names));
    if (lc_names_count(names) > 0)
        return g_steal_pointer(&names);
    lc_fail(error, LC_ERROR_INPUT, "%s has no gene; expected one a line, such as TP53", file->name);
    return NULL;
}
