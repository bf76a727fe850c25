#include "formats/readers.h"
#include "formats/rows.h"
#include "formats/string_terms.h"

enum {
    ID,
    DESCRIPTION,
    FIRST_MEMBER,
};

static const LcRowsFormat FORMAT = {.min_columns = FIRST_MEMBER + 1, .is_ragged = true};

/* Enrichr writes weights as in ABC,1.0. A comma may also be part of a name, as in yeast's ARG5,6,
 * so a whole number counts as a weight only where every member has one. */
static void cut_weights(LcFields *fields)
{
    bool is_weighted = fields->count > FIRST_MEMBER + 1;
    for (size_t i = FIRST_MEMBER; i < fields->count; i++)
        is_weighted &= !*fields->at[i] || strchr(fields->at[i], ',');
    for (size_t i = FIRST_MEMBER; i < fields->count; i++) {
        char *comma = strrchr(fields->at[i], ',');
        if (comma && lc_is_number(comma + 1) && (is_weighted || strchr(comma, '.')))
            *comma = '\0';
    }
}

static void read_members(LcPathways *pathways, LcRows *rows, GArray *members)
{
    cut_weights(&rows->fields);
    g_array_set_size(members, 0);
    for (size_t i = FIRST_MEMBER; i < rows->fields.count; i++) {
        if (lc_is_missing_id(rows->fields.at[i]))
            continue;
        uint32_t gene = lc_lines_add_name(rows->lines, pathways->genes, rows->fields.at[i]);
        g_array_append_val(members, gene);
    }
    guint n_distinct = (guint)lc_sort_distinct((uint32_t *)members->data, members->len);
    for (guint i = n_distinct; i < members->len; i++)
        lc_rows_drop(rows, "repeated_members");
    g_array_set_size(members, n_distinct);
}

/* Sets that share a name stay separate. `n_uses` counts how often each name has been given. */
static void add_id(LcPathways *pathways, LcRows *rows, GHashTable *n_uses)
{
    const char *given = lc_rows_field(rows, ID);
    g_autofree char *id = g_strdup(given);
    guint count = GPOINTER_TO_UINT(g_hash_table_lookup(n_uses, given));
    while (lc_names_find(pathways->ids, id) != LC_NONE) {
        g_free(id);
        id = g_strdup_printf("%s (%u)", given, ++count + 1);
    }
    if (count > 0 && g_hash_table_size(n_uses) == 0)
        lc_report_warn(rows->report, "repeated_set_names",
                       "sets of %s share a name, such as '%.100s'; each stays separate, and the "
                       "later ones have a number added",
                       pathways->source, given);
    if (count > 0)
        g_hash_table_insert(n_uses, g_strdup(given), GUINT_TO_POINTER(count));
    lc_lines_add_name(rows->lines, pathways->ids, id);
}

static void add_set(LcPathways *pathways, LcRows *rows, const GArray *members, GHashTable *n_uses)
{
    LcSets *sets = pathways->members;
    const char *description = lc_rows_field(rows, DESCRIPTION);
    GError *failure = NULL;
    if (!*lc_rows_field(rows, ID))
        lc_lines_fail(rows->lines, "the set has no name in the first column");
    if (!lc_lines_check_limit(rows->lines, sets->count + 1, LC_MAX_SETS, "sets") ||
        !lc_lines_check_limit(rows->lines, sets->offsets[sets->count] + members->len, LC_MAX_PAIRS,
                              "members of sets"))
        return;
    add_id(pathways, rows, n_uses);
    g_ptr_array_add(pathways->descriptions,
                    lc_is_missing(description) ? NULL : g_strdup(description));
    if (!lc_sets_add(sets, (const uint32_t *)members->data, members->len, &failure))
        lc_lines_fail_with(rows->lines, failure);
}

/* Fails if most descriptions are genes: the file then lacks that column, and each set would lose
 * its first gene. Two cases do not count: a set of a regulator's targets that is named and
 * described by that gene, and a set's size that happens to be an Entrez id. */
static bool check_descriptions(const LcPathways *pathways, GError **error)
{
    uint32_t n_genes = 0;
    const char *example = NULL;
    for (uint32_t set = 0; set < pathways->members->count; set++) {
        const char *text = pathways->descriptions->pdata[set];
        if (text && lc_names_find(pathways->genes, text) != LC_NONE &&
            !strstr(lc_names_get(pathways->ids, set), text) &&
            g_ascii_strtoull(text, NULL, 10) != lc_sets_size(pathways->members, set)) {
            n_genes++;
            example = text;
        }
    }
    return n_genes <= pathways->members->count / 2 ||
           lc_fail(error, LC_ERROR_INPUT,
                   "in %s, the second column holds genes, such as '%.60s', where GMT has a "
                   "description; put a column before the genes, which may be empty",
                   pathways->source, example);
}

/* Takes over `lines`. */
static bool read_gmt(LcPathways *pathways, LcLines *lines, LcReport *report, GError **error)
{
    g_autoptr(LcRows) rows = lc_rows_new(lines, &FORMAT, report, error);
    if (!rows)
        return false;
    lc_report_text(report, "format", "GMT");
    g_autoptr(GArray) members = g_array_new(false, false, sizeof(uint32_t));
    g_autoptr(GHashTable) n_uses = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    while (lc_rows_next(rows)) {
        read_members(pathways, rows, members);
        if (members->len > 0)
            add_set(pathways, rows, members, n_uses);
        else if (*rows->fields.at[rows->fields.count - 1] == '"')
            lc_lines_fail(rows->lines, "a cell in quotes has a line break; expected a set a line");
        else
            lc_rows_drop(rows, "lines_without_genes");
    }
    if (pathways->members->count == 0)
        lc_lines_fail(rows->lines,
                      "found no gene set; expected GMT, in which each line has a name, "
                      "a description and then the genes, with tabs between");
    return lc_rows_finish(rows, error) && check_descriptions(pathways, error);
}

LcPathways *lc_read_pathways(const LcFile *file, LcReport *report, GError **error)
{
    g_autoptr(LcLines) lines = lc_lines_open(file, error);
    if (!lines)
        return NULL;
    g_autoptr(LcPathways) pathways = lc_pathways_new(file->name);
    bool is_strings = lc_has_string_header(lc_lines_peek(lines));
    if (!(is_strings ? lc_read_string_terms : read_gmt)(pathways, g_steal_pointer(&lines), report,
                                                        error))
        return NULL;
    pathways->members->universe = lc_names_count(pathways->genes);
    lc_report_count(report, "sets", pathways->members->count);
    lc_report_count(report, "memberships", pathways->members->offsets[pathways->members->count]);
    lc_report_count(report, "genes", lc_names_count(pathways->genes));
    return g_steal_pointer(&pathways);
}
