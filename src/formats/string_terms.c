/* STRING's protein.enrichment.terms: a row for each protein and each set that it is in. */
#include "formats/string_terms.h"

enum {
    PROTEIN,
    CATEGORY,
    TERM,
    DESCRIPTION,
    N_COLUMNS,
};

static void add_membership(LcPathways *pathways, LcLines *lines, char **fields, GPtrArray *members)
{
    uint32_t set = lc_lines_add_name(lines, pathways->ids, fields[TERM]);
    uint32_t gene = lc_lines_add_name(lines, pathways->genes, fields[PROTEIN]);
    if (set == LC_NONE || gene == LC_NONE ||
        !lc_lines_check_limit(lines, set + 1, LC_MAX_SETS, "sets") ||
        !lc_lines_check_limit(lines, lines->number, LC_MAX_PAIRS, "members of sets"))
        return;
    if (set == members->len) {
        g_ptr_array_add(members, g_array_new(false, false, sizeof(uint32_t)));
        g_ptr_array_add(pathways->descriptions, g_strdup(fields[DESCRIPTION]));
    }
    g_array_append_val((GArray *)members->pdata[set], gene);
}

bool lc_read_string_terms(LcPathways *pathways, LcLines *lines, LcReport *report, GError **error)
{
    g_autoptr(GPtrArray) members = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    lc_report_text(report, "format", "STRING terms");
    for (char *line; (line = lc_lines_next(lines));) {
        if (!*line || *line == '#')
            continue;
        g_auto(GStrv) fields = g_strsplit(line, "\t", N_COLUMNS);
        if (g_strv_length(fields) < N_COLUMNS || !*fields[PROTEIN] || !*fields[TERM])
            lc_lines_fail(lines, "expected a protein, a category, a term and its description");
        else
            add_membership(pathways, lines, fields, members);
    }
    if (members->len == 0)
        lc_lines_fail(lines, "found no row below the header");
    if (!lc_lines_finish(lines, error))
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
