/* Networks from edge lists, STRING, BioGRID and SIF. */
#include "formats/network.h"

#include "formats/annotation.h"
#include "formats/column_names.h"

#include <math.h>

#define COLUMN_NAMES LC_FIRST_NODE_NAMES "|" LC_SECOND_NODE_NAMES "|" LC_SCORE_NAMES
/* Names of columns that are also genes: of people and mice, and the fly's takeout. */
#define GENES_OR_COLUMNS "tf|tg|id1|id2|to"

static bool sounds_like_column(const char *name)
{
    return g_regex_match_simple("gene|node|protein|target|symbol|name|partner|regul|rna$|_id$",
                                name, G_REGEX_CASELESS, 0);
}

/* `TF TFRC` is an edge, and `TF TG` and `TF Targets` are headers. In doubt it is an edge, since the
 * annotation then has the last word: an edge with an unknown name is dropped, and counted. */
static bool is_header(char *const *names)
{
    size_t n_doubtful = 0;
    for (size_t i = 0; names[i]; i++) {
        if (lc_is_named(names[i], GENES_OR_COLUMNS))
            n_doubtful++;
        else if (lc_is_named(names[i], COLUMN_NAMES) || (i < 2 && sounds_like_column(names[i])))
            return true;
    }
    return n_doubtful > 1 && !lc_is_named(names[1], LC_INTERACTION_KINDS);
}

static const LcRowsFormat FORMAT = {COLUMN_NAMES, .min_columns = 2, .is_header = is_header};
static const LcRowsFormat SIF_FORMAT = {.min_columns = 3, .is_ragged = true};

static const double STRING_MIN_SCORE = 700;
static const double STRING_FULL_SCORE = 1000;

typedef struct {
    LcNetwork *network;
    LcRows *rows;
    size_t a, b, score;
} Parser;

static uint32_t add_node(Parser *parser, const char *name)
{
    return lc_lines_add_name(parser->rows->lines, parser->network->nodes, name);
}

static bool add_edge(Parser *parser, const char *a, const char *b, double score)
{
    LcNetwork *network = parser->network;
    LcLines *lines = parser->rows->lines;
    if (lc_is_missing_id(a) || lc_is_missing_id(b)) {
        lc_rows_drop(parser->rows, "rows_without_two_genes");
        return false;
    }
    bool is_scored = parser->score != LC_NO_COLUMN;
    if (!lc_lines_check_limit(lines, network->n_edges + 1, LC_MAX_PAIRS, "edges") ||
        !LC_GROW(lines, network->edges, network->n_edges) ||
        (is_scored && !LC_GROW(lines, network->scores, network->n_edges)))
        return false;
    if (is_scored)
        network->scores[network->n_edges] = (float)CLAMP(score, -FLT_MAX, FLT_MAX);
    LcEdge *edge = &network->edges[network->n_edges++];
    /* Large files are sorted, so a look-up is often saved. */
    bool is_same = network->n_edges > 1 && strcmp(a, lc_names_get(network->nodes, edge[-1].a)) == 0;
    edge->a = is_same ? edge[-1].a : add_node(parser, a);
    edge->b = add_node(parser, b);
    return !lines->failure;
}

/* Any network of people may have the genes TF and ID1, whatever its header. */
static bool recurs(const LcNetwork *network, const char *name)
{
    uint32_t node = lc_names_find(network->nodes, name);
    return node != LC_NONE && (!lc_is_named(name, GENES_OR_COLUMNS) || node == 0);
}

/* Where genes are called gene1 and gene2, or the next edge is ID1's too, what looked like the
 * header was the first edge. */
static void recover_first_edge(Parser *parser)
{
    LcRows *rows = parser->rows;
    if (!rows->header || parser->score != LC_NO_COLUMN ||
        rows->layout.n_columns <= MAX(parser->a, parser->b))
        return;
    const char *a = rows->header[parser->a], *b = rows->header[parser->b];
    if (recurs(parser->network, a) || recurs(parser->network, b))
        rows->count += add_edge(parser, a, b, NAN);
}

static void read_edges(Parser *parser)
{
    LcRows *rows = parser->rows;
    while (lc_rows_next(rows)) {
        double score = NAN;
        if (parser->score == LC_NO_COLUMN || lc_rows_number(rows, parser->score, &score))
            add_edge(parser, lc_rows_label(rows, parser->a), lc_rows_label(rows, parser->b), score);
    }
    recover_first_edge(parser);
}

static void read_sif(Parser *parser)
{
    LcRows *rows = parser->rows;
    rows->format.is_ragged = true;
    while (lc_rows_next(rows)) {
        const char *source = lc_rows_field(rows, 0);
        if (*lc_rows_field(rows, 1) && !*lc_rows_field(rows, 2))
            lc_lines_fail(
                rows->lines,
                "found two fields, where SIF has a node, the kind of interaction and other nodes");
        else if (!*lc_rows_field(rows, 1) && *source)
            add_node(parser, source);
        for (size_t i = 2; i < rows->fields.count; i++)
            if (*rows->fields.at[i])
                add_edge(parser, source, rows->fields.at[i], NAN);
    }
}

static bool is_interaction_kind(const char *text)
{
    return lc_is_named(text, LC_INTERACTION_KINDS);
}

/* Under another name, SIF shows in a middle column of few values between two columns of names. */
static bool is_sif(const LcRows *rows)
{
    if (rows->format.is_ragged)
        return true;
    if (rows->header || rows->layout.n_required < 3 || lc_rows_mostly(rows, 1, lc_is_number))
        return false;
    return lc_rows_mostly(rows, 1, is_interaction_kind) ||
           (!lc_rows_have_row_names(rows) && !lc_rows_mostly(rows, 2, lc_is_number) &&
            4 * lc_rows_count_distinct(rows, 1) < lc_rows_count_distinct(rows, 2) &&
            lc_rows_count_distinct(rows, 1) < lc_rows_count_distinct(rows, 0));
}

static void find_columns(Parser *parser)
{
    LcRows *rows = parser->rows;
    lc_rows_guess_header(rows);
    parser->a = lc_rows_column(rows, LC_FIRST_NODE_NAMES);
    parser->b = lc_rows_column(rows, LC_SECOND_NODE_NAMES);
    parser->score = lc_rows_column(rows, LC_SCORE_NAMES);
    if (parser->a == LC_NO_COLUMN || parser->b == LC_NO_COLUMN) {
        parser->a = lc_rows_first_of_pair(rows);
        parser->a += parser->score == parser->a;
        parser->b = parser->a + (parser->score == parser->a + 1 ? 2 : 1);
    }
    size_t after = MAX(parser->a, parser->b) + 1;
    if (!rows->header && lc_rows_mostly(rows, 0, lc_is_string_protein))
        after = MAX(after, rows->layout.n_required - 1);
    bool may_be_score = !rows->header || after + 1 == rows->layout.n_required;
    if (parser->score == LC_NO_COLUMN && may_be_score && lc_rows_mostly(rows, after, lc_is_number))
        parser->score = after;
}

/* STRING's web site scores out of 1, and its downloads out of 1000. */
static double usual_string_score(const LcNetwork *network)
{
    for (size_t i = 0; i < network->n_edges; i++)
        if (network->scores[i] > 1)
            return STRING_MIN_SCORE;
    return STRING_MIN_SCORE / STRING_FULL_SCORE;
}

static const char *read_edge_list(Parser *parser)
{
    LcRows *rows = parser->rows;
    find_columns(parser);
    bool is_string = parser->score != LC_NO_COLUMN &&
                     (rows->header ? lc_rows_column(rows, "combinedscore") != LC_NO_COLUMN
                                   : lc_rows_mostly(rows, 0, lc_is_string_protein));
    read_edges(parser);
    if (is_string)
        parser->network->usual_min_score = usual_string_score(parser->network);
    return is_string ? "STRING links" : "edge list";
}

/* The taxon that most rows are about. Genes of other species may share its symbols. */
static char *find_main_taxon(const LcStream *stream, const size_t taxa[2], GError **error)
{
    g_autoptr(LcReport) unused = lc_report_new();
    g_autoptr(LcRows) rows = lc_stream_check_not_pipe(stream, error)
                                 ? lc_rows_open(stream->file, &FORMAT, unused, error)
                                 : NULL;
    if (!rows)
        return NULL;
    g_autoptr(LcNames) names = lc_names_new();
    g_autoptr(GArray) counts = g_array_new(false, true, sizeof(size_t));
    uint32_t best = 0;
    while (lc_rows_next(rows)) {
        const char *taxon = lc_rows_field(rows, taxa[0]);
        uint32_t index = lc_lines_add_name(rows->lines, names, taxon);
        g_array_set_size(counts, lc_names_count(names));
        if (index != LC_NONE && strcmp(taxon, lc_rows_field(rows, taxa[1])) == 0 &&
            ++g_array_index(counts, size_t, index) > g_array_index(counts, size_t, best))
            best = index;
    }
    return lc_rows_finish(rows, error) && counts->len ? g_strdup(lc_names_get(names, best)) : NULL;
}

static void add_node_aliases(Parser *parser, const char *node, size_t entrez, size_t systematic)
{
    const size_t columns[] = {entrez, systematic};
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++) {
        const char *name = lc_rows_label(parser->rows, columns[i]);
        if (!lc_is_missing_id(name) && !g_str_equal(name, node))
            lc_aliases_add(parser->network->aliases, parser->rows->lines, (LcAlias){node, name});
    }
}

static const char *first_given(LcRows *rows, size_t symbol, size_t entrez, size_t systematic)
{
    if (!lc_is_missing_id(lc_rows_field(rows, symbol)))
        return lc_rows_field(rows, symbol);
    const char *id = lc_rows_label(rows, entrez);
    return lc_is_missing_id(id) ? lc_rows_field(rows, systematic) : id;
}

/* Nodes go by their symbols, with Entrez ids and systematic names to fall back on. */
static void read_biogrid(Parser *parser)
{
    LcRows *rows = parser->rows;
    const size_t symbols[] = {lc_rows_require(rows, LC_FIRST_NODE_NAMES, "the first gene"),
                              lc_rows_require(rows, LC_SECOND_NODE_NAMES, "the second gene")};
    const size_t entrez[] = {lc_rows_column(rows, "entrezgeneinteractora"),
                             lc_rows_column(rows, "entrezgeneinteractorb")};
    const size_t systematic[] = {lc_rows_column(rows, "systematicnameinteractora"),
                                 lc_rows_column(rows, "systematicnameinteractorb")};
    const size_t taxa[] = {lc_rows_column(rows, "organismidinteractora|organisminteractora"),
                           lc_rows_column(rows, "organismidinteractorb|organisminteractorb")};
    size_t kind = lc_rows_column(rows, "experimentalsystemtype");
    GError *failure = NULL;
    g_autofree char *taxon = find_main_taxon(rows->lines->stream, taxa, &failure);
    if (failure)
        lc_lines_fail_with(rows->lines, failure);
    parser->network->aliases = lc_aliases_new();
    size_t n_genetic = 0;
    while (lc_rows_next(rows)) {
        if (g_strcmp0(taxon, lc_rows_field(rows, taxa[0])) != 0 ||
            g_strcmp0(taxon, lc_rows_field(rows, taxa[1])) != 0) {
            lc_rows_drop(rows, "rows_of_other_species");
            continue;
        }
        uint32_t n_known = lc_names_count(parser->network->nodes);
        const char *names[] = {first_given(rows, symbols[0], entrez[0], systematic[0]),
                               first_given(rows, symbols[1], entrez[1], systematic[1])};
        if (!add_edge(parser, names[0], names[1], NAN))
            continue;
        n_genetic += strcmp(lc_rows_field(rows, kind), "genetic") == 0;
        for (size_t i = 0; i < 2; i++)
            if (lc_names_find(parser->network->nodes, names[i]) >= n_known)
                add_node_aliases(parser, names[i], entrez[i], systematic[i]);
    }
    lc_report_text(rows->report, "taxon", taxon);
    lc_report_count(rows->report, "genetic_edges", n_genetic);
}

/* Returns the format's name. */
static const char *read_rows(Parser *parser)
{
    if (lc_rows_column(parser->rows, "officialsymbolinteractora") != LC_NO_COLUMN) {
        read_biogrid(parser);
        return "BioGRID";
    }
    if (is_sif(parser->rows)) {
        read_sif(parser);
        return "SIF";
    }
    return read_edge_list(parser);
}

LcNetwork *lc_parse_network(const LcFile *file, LcReport *report, GError **error)
{
    const LcRowsFormat *format = lc_file_has_suffix(file, ".sif") ? &SIF_FORMAT : &FORMAT;
    g_autoptr(LcRows) rows = lc_rows_open(file, format, report, error);
    if (!rows)
        return NULL;
    g_autoptr(LcNetwork) network = g_new(LcNetwork, 1);
    *network = (LcNetwork){
        .source = g_strdup(file->name), .nodes = lc_names_new(), .usual_min_score = NAN};
    Parser parser = {.network = network, .rows = rows, .score = LC_NO_COLUMN};
    lc_report_text(report, "format", NULL); /* so that this key comes first in the report */
    lc_report_text(report, "format", read_rows(&parser));
    if (network->n_edges == 0)
        lc_lines_fail(rows->lines, "found no edge; expected two genes on a line");
    if (!lc_rows_finish(rows, error))
        return NULL;
    lc_report_count(report, "edges", network->n_edges);
    lc_report_count(report, "nodes", lc_names_count(network->nodes));
    lc_report_flag(report, "scored", network->scores != NULL);
    return g_steal_pointer(&network);
}
