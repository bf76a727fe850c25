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

/* What a name is by its sources. Up to v11.0, one cell lists several, with spaces between. */
typedef struct {
    bool is_current, is_entrez;
} Standing;

static Standing standing_by(const char *sources)
{
    Standing standing = {!*sources, !*sources};
    for (char one[128]; *sources; sources += strspn(sources, " ")) {
        size_t length = strcspn(sources, " ");
        g_strlcpy(one, sources, MIN(length + 1, sizeof one));
        sources += length;
        if (strcasestr(one, "synonym") || strcasestr(one, "alias") || strcasestr(one, "prev"))
            continue;
        standing.is_current = true;
        standing.is_entrez |= strcasestr(one, "entrez") || strcasestr(one, "geneid");
    }
    return standing;
}

typedef struct {
    const char *format;
    size_t name, other, source;
} Columns;

static bool holds_string_sources(const LcRows *rows, size_t column)
{
    const char *text = NULL;
    for (size_t row = 0; (text = lc_rows_preview(rows, row, column)); row++)
        if (g_regex_match_simple("^(Ensembl|BLAST|UniProt|KEGG|RefSeq|SGD|BioMart)(_|$)", text, 0,
                                 0))
            return true;
    return false;
}

/* A header can show the two columns in either order; STRING's protein must be the `name`. */
static Columns find_columns(LcRows *rows)
{
    size_t protein = lc_rows_column(rows, LC_STRING_PROTEIN_NAMES);
    size_t source = lc_rows_column(rows, "source|sources");
    if (protein != LC_NO_COLUMN)
        return (Columns){source == LC_NO_COLUMN ? "STRING info" : "STRING aliases", protein,
                         lc_rows_require(rows, LC_ALIAS_NAMES, "the protein's other name"), source};
    /* Up to v11.0 the header is a comment, and the oldest files start with the taxon. */
    size_t name = lc_rows_mostly(rows, 0, lc_is_digits) ? 1 : 0;
    if ((name == 1 || lc_rows_mostly(rows, 0, lc_is_string_protein)) &&
        holds_string_sources(rows, name + 2))
        return (Columns){"STRING aliases", name, name + 1, name + 2};
    size_t first = lc_rows_first_of_pair(rows), other = lc_rows_column(rows, LC_ALIAS_NAMES);
    return (Columns){"alias table", other == first ? first + 1 : first,
                     other == LC_NO_COLUMN ? first + 1 : other, LC_NO_COLUMN};
}

LcAliases *lc_read_aliases(const LcFile *file, LcReport *report, GError **error)
{
    g_autoptr(LcRows) rows = lc_rows_open(file, &FORMAT, report, error);
    if (!rows)
        return NULL;
    Columns columns = find_columns(rows);
    lc_report_text(report, "format", columns.format);
    g_autoptr(LcAliases) aliases = lc_aliases_new();
    while (lc_rows_next(rows)) {
        Standing standing = standing_by(lc_rows_field(rows, columns.source));
        LcAlias alias = {lc_rows_label(rows, columns.name), lc_rows_label(rows, columns.other),
                         !standing.is_current};
        if (lc_is_missing_id(alias.name) || lc_is_missing_id(alias.other_name))
            lc_rows_drop(rows, "rows_without_two_names");
        /* Many databases number their entries, but a bare number for a gene means its Entrez id. */
        else if (lc_is_digits(alias.other_name) && !standing.is_entrez)
            lc_rows_drop(rows, "numbers_that_are_no_entrez_id");
        else
            lc_aliases_add(aliases, rows->lines, alias);
    }
    if (aliases->count == 0)
        lc_lines_fail(rows->lines, "found no row with two names for one gene");
    lc_report_count(report, "aliases", aliases->count);
    return lc_rows_finish(rows, error) ? g_steal_pointer(&aliases) : NULL;
}
