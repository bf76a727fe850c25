#include "formats/string_terms.h"

#include "formats/column_names.h"
#include "formats/rows.h"

enum {
    HEADER_WITHIN_BYTES = 4096
};

static const LcRowsFormat FORMAT = {
    .known_names = LC_STRING_PROTEIN_NAMES "|category|term|description", .min_columns = 2};

typedef struct {
    size_t protein, term, description;
} Columns;

bool lc_has_string_header(const char *text)
{
    g_autofree char *start = g_strndup(text, HEADER_WITHIN_BYTES);
    return g_regex_match_simple("string.?protein.?id", start, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static void add_membership(LcPathways *pathways, LcRows *rows, Columns at, GPtrArray *members)
{
    LcLines *lines = rows->lines;
    const char *term = lc_rows_field(rows, at.term), *protein = lc_rows_label(rows, at.protein);
    if (lc_is_missing_id(term) || lc_is_missing_id(protein)) {
        lc_rows_drop(rows, "lines_without_genes");
        return;
    }
    uint32_t set = lc_lines_add_name(lines, pathways->ids, term);
    uint32_t gene = lc_lines_add_name(lines, pathways->genes, protein);
    if (set == LC_NONE || gene == LC_NONE ||
        !lc_lines_check_limit(lines, set + 1, LC_MAX_SETS, "sets") ||
        !lc_lines_check_limit(lines, rows->count, LC_MAX_PAIRS, "members of sets"))
        return;
    if (set == members->len) {
        const char *description = lc_rows_field(rows, at.description);
        g_ptr_array_add(members, g_array_new(false, false, sizeof(uint32_t)));
        g_ptr_array_add(pathways->descriptions,
                        lc_is_missing(description) ? NULL : g_strdup(description));
    }
    g_array_append_val((GArray *)members->pdata[set], gene);
}

bool lc_read_string_terms(LcPathways *pathways, LcLines *lines, LcReport *report, GError **error)
{
    g_autoptr(LcRows) rows = lc_rows_new(lines, &FORMAT, report, error);
    if (!rows)
        return false;
    lc_report_text(report, "format", "STRING terms");
    Columns at = {lc_rows_require(rows, LC_STRING_PROTEIN_NAMES, "the protein"),
                  lc_rows_require(rows, "term", "the term"), lc_rows_column(rows, "description")};
    g_autoptr(GPtrArray) members = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    while (lc_rows_next(rows))
        add_membership(pathways, rows, at, members);
    if (members->len == 0)
        lc_lines_fail(rows->lines, "found no row with a protein and a term");
    if (!lc_rows_finish(rows, error))
        return false;
    for (guint set = 0; set < members->len; set++) {
        const GArray *genes = members->pdata[set];
        size_t n_distinct = lc_sort_distinct((uint32_t *)(void *)genes->data, genes->len);
        lc_report_drop_more(report, "repeated_members", genes->len - n_distinct);
        if (!lc_sets_add(pathways->members, (uint32_t *)(void *)genes->data, n_distinct, error))
            return false;
    }
    return true;
}
