#include "formats/annotation.h"
#include "formats/column_names.h"
#include "formats/readers.h"

static const LcRowsFormat FORMAT = {
    .known_names = LC_STRING_PROTEIN_NAMES "|" LC_ALIAS_NAMES "|" LC_GENE_NAMES
                                           "|protein|proteinid|id|from|to",
    .min_columns = 2,
};

void lc_aliases_add(LcAliases *aliases, LcLines *lines, LcAlias alias)
{
    if (!lc_lines_check_id(lines, alias.name) || !lc_lines_check_id(lines, alias.other_name) ||
        !lc_lines_check_limit(lines, aliases->count + 1, LC_MAX_PAIRS, "aliases") ||
        !LC_GROW(lines, aliases->pairs, aliases->count))
        return;
    g_assert(aliases->pairs);
    /* Files list the aliases of one name together. */
    const LcAlias *last = aliases->count ? &aliases->pairs[aliases->count - 1] : NULL;
    bool has_same_name = last && strcmp(last->name, alias.name) == 0;
    if (has_same_name && last->is_synonym == alias.is_synonym &&
        strcmp(last->other_name, alias.other_name) == 0)
        return;
    alias.name = has_same_name ? last->name : g_string_chunk_insert(aliases->strings, alias.name);
    alias.other_name = g_string_chunk_insert(aliases->strings, alias.other_name);
    aliases->pairs[aliases->count++] = alias;
}

static bool is_synonym_source(const char *source)
{
    return strcasestr(source, "synonym") || strcasestr(source, "alias") ||
           strcasestr(source, "prev");
}

/* Many databases number their entries, but a bare number for a gene means its Entrez id. */
static bool is_foreign_number(const char *alias, const char *source)
{
    return *source && lc_is_digits(alias) && !strcasestr(source, "entrez") &&
           !strcasestr(source, "geneid");
}

/* A header can show the two columns in either order; STRING's protein must be the `name`. */
static void find_columns(LcRows *rows, size_t *name, size_t *other)
{
    *name = lc_rows_column(rows, LC_STRING_PROTEIN_NAMES);
    *other = lc_rows_column(rows, LC_ALIAS_NAMES);
    if (*name != LC_NO_COLUMN) {
        lc_rows_require(rows, LC_ALIAS_NAMES, "the protein's other name");
        return;
    }
    size_t first = lc_rows_first_of_pair(rows);
    *name = *other == first ? first + 1 : first;
    if (*other == LC_NO_COLUMN)
        *other = first + 1;
}

LcAliases *lc_read_aliases(const LcFile *file, LcReport *report, GError **error)
{
    g_autoptr(LcRows) rows = lc_rows_open(file, &FORMAT, report, error);
    if (!rows)
        return NULL;
    size_t name = 0, other = 0;
    find_columns(rows, &name, &other);
    bool is_string = lc_rows_column(rows, LC_STRING_PROTEIN_NAMES) != LC_NO_COLUMN;
    size_t source_column = is_string ? lc_rows_column(rows, "source") : LC_NO_COLUMN;
    const char *string_format = source_column == LC_NO_COLUMN ? "STRING info" : "STRING aliases";
    lc_report_text(report, "format", is_string ? string_format : "alias table");
    g_autoptr(LcAliases) aliases = lc_aliases_new();
    while (lc_rows_next(rows)) {
        const char *source = lc_rows_field(rows, source_column);
        LcAlias alias = {lc_rows_label(rows, name), lc_rows_label(rows, other),
                         is_synonym_source(source)};
        if (lc_is_missing_id(alias.name) || lc_is_missing_id(alias.other_name))
            lc_rows_drop(rows, "rows_without_two_names");
        else if (is_foreign_number(alias.other_name, source))
            lc_rows_drop(rows, "numbers_that_are_no_entrez_id");
        else
            lc_aliases_add(aliases, rows->lines, alias);
    }
    if (aliases->count == 0)
        lc_lines_fail(rows->lines, "found no row with two names for one gene");
    lc_report_count(report, "aliases", aliases->count);
    return lc_rows_finish(rows, error) ? g_steal_pointer(&aliases) : NULL;
}
