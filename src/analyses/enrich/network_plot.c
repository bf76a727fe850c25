/* The network of an enrichment's top neighborhoods, with each gene in the colour of its rank. */
#include "analyses/enrich/plot_rows.h"
#include "analyses/enrich/plots.h"
#include "analyses/genes/plots.h"
#include "plot/neighborhood_network.h"

enum {
    P = LC_N_GENE_COLUMNS,
    SCORE
};

static const LcColumn GENE_COLUMNS[] = {
    LC_GENE_COLUMNS, {"p", LC_CELL_NUMBER}, {"neighborhood_score", LC_CELL_NUMBER}};

/* The test goes by ranks, and so do the colours: they then suit weak and strong studies alike. */
static const struct {
    size_t percent; /* of all genes that are in this shade or a darker one */
    const char *colour;
} SHADES[] = {{1, "#6b2500"}, {5, LC_VERMILION}, {20, "#f8c78f"}, {100, LC_WHITE}};

enum {
    N_SHADES = G_N_ELEMENTS(SHADES)
};

typedef struct {
    LcTable *sets;  /* a row for each neighborhood */
    LcTable *genes; /* all of the trait, numbered as the members' `gene` is */
    LcNeighborhoods *neighborhoods;
} Network;

static void clear_network(Network *network)
{
    lc_table_free(network->sets);
    lc_table_free(network->genes);
    lc_neighborhoods_free(network->neighborhoods);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Network, clear_network)

/* `figure` is optional, and gets a caption. */
static bool read_network(const LcPlotRequest *request, LcFigure *figure, Network *network,
                         GError **error)
{
    network->sets = lc_enrich_top_sets(request, "neighborhood", figure, error);
    if (network->sets)
        network->genes = LC_READ_ROWS(request->source, "scores", GENE_COLUMNS,
                                      LC_WHERE({"trait", request->trait}), error);
    if (!network->genes)
        return false;
    g_autoptr(LcNames) ids = lc_names_new();
    for (size_t g = 0; g < network->genes->n_rows; g++)
        lc_names_add(ids, lc_table_row(network->genes, g)[LC_GENE_ID].text);
    g_autoptr(GArray) centers = g_array_new(false, false, sizeof(LcCenter));
    for (size_t s = 0; s < network->sets->n_rows; s++) {
        const LcCell *set = lc_table_row(network->sets, s);
        LcCenter center = {lc_names_find(ids, set[LC_SET_ID].text),
                           (uint32_t)set[LC_SET_N_GENES].integer};
        g_array_append_val(centers, center);
    }
    network->neighborhoods = lc_neighborhoods_read(request->source, ids, centers, error);
    return network->neighborhoods != NULL;
}

static void caption_centers(LcFigure *figure, const LcTable *sets)
{
    g_autoptr(GString) list = g_string_new(NULL);
    for (size_t s = 0; s < sets->n_rows; s++) {
        const LcCell *set = lc_table_row(sets, s);
        g_autofree char *name = lc_text_shorten(lc_neighborhood_row_name(set), LC_FONT, 110);
        g_string_append_printf(list, "%s%s (%s genes, q=%s)", s > 0 ? ", " : "", name,
                               lc_whole_text((size_t)set[LC_SET_N_GENES].integer).text,
                               lc_rounded_text(set[LC_SET_Q].number).text);
    }
    lc_figure_caption(figure, "The best that are not redundant, with their centers in bold: %s.",
                      list->str);
}

/* Of the genes in this shade or a darker one. */
static size_t count_in_shade(const LcTable *genes, size_t shade)
{
    return (genes->n_rows * SHADES[shade].percent + 99) / 100;
}

static char *describe_shade(const LcTable *genes, size_t shade)
{
    if (shade == N_SHADES - 1)
        return g_strdup("The rest");
    double p = lc_table_row(genes, count_in_shade(genes, shade) - 1)[P].number;
    return g_strdup_printf("Top %zu%%%s (p ≤ %s)", SHADES[shade].percent,
                           shade == 0 ? " of genes" : "", lc_rounded_text(p).text);
}

static bool draw(const LcPlotRequest *request, LcFigure *figure, GError **error)
{
    g_auto(Network) network = {0};
    if (!read_network(request, figure, &network, error))
        return false;
    caption_centers(figure, network.sets);
    if (!lc_neighborhoods_fit_figure(network.neighborhoods))
        lc_figure_caption(figure,
                          "Their weaker genes are left out, so they look darker than they are.");

    LcKey keys[N_SHADES];
    g_autoptr(GPtrArray) key_texts = g_ptr_array_new_with_free_func(g_free);
    for (size_t shade = 0; shade < N_SHADES; shade++) {
        g_ptr_array_add(key_texts, describe_shade(network.genes, shade));
        keys[shade] = (LcKey){LC_MARK_DOT, SHADES[shade].colour, key_texts->pdata[shade]};
    }
    keys[N_SHADES - 1].mark = LC_MARK_RING;
    keys[N_SHADES - 1].colour = LC_DARK_GREY;

    size_t n_members = network.neighborhoods->members->len;
    g_autofree LcNodeStyle *styles = g_new(LcNodeStyle, n_members);
    for (size_t m = 0; m < n_members; m++) {
        size_t rank = lc_member(network.neighborhoods, m)->gene, shade = 0;
        while (rank >= count_in_shade(network.genes, shade))
            shade++;
        styles[m] = (LcNodeStyle){lc_gene_row_name(lc_table_row(network.genes, rank)),
                                  SHADES[shade].colour};
    }
    lc_draw_neighborhoods(figure, network.neighborhoods, styles, keys, N_SHADES);
    return true;
}

static const LcColumn NODE_COLUMNS[] = {
    {"name", LC_CELL_TEXT},
    {"gene", LC_CELL_TEXT},
    {"is_center", LC_CELL_FLAG},
    {"neighborhood", LC_CELL_TEXT},
    {"n_neighborhoods", LC_CELL_INTEGER},
    {"chrom", LC_CELL_TEXT},
    {"start", LC_CELL_INTEGER},
    {"end", LC_CELL_INTEGER},
    {"rank", LC_CELL_INTEGER},
    {"p", LC_CELL_NUMBER},
    {"neg_log10_p", LC_CELL_NUMBER},
    {"score", LC_CELL_NUMBER},
};

static GString *to_graphml(const LcPlotRequest *request, GError **error)
{
    g_auto(Network) network = {0};
    if (!read_network(request, NULL, &network, error))
        return NULL;
    g_autoptr(LcTable) nodes = lc_table_new("nodes", NODE_COLUMNS, G_N_ELEMENTS(NODE_COLUMNS));
    for (size_t m = 0; m < network.neighborhoods->members->len; m++) {
        const LcMember *member = lc_member(network.neighborhoods, m);
        const LcCell *gene = lc_table_row(network.genes, member->gene);
        LcCell cells[G_N_ELEMENTS(NODE_COLUMNS)] = {
            {.text = lc_gene_row_name(gene)},
            gene[LC_GENE_ID],
            {.integer = member->is_center},
            lc_table_row(network.sets, member->neighborhood)[LC_SET_ID],
            {.integer = member->n_neighborhoods},
            gene[LC_GENE_CHROM],
            gene[LC_GENE_START],
            gene[LC_GENE_END],
            {.integer = member->gene + 1},
            gene[P],
            gene[LC_GENE_NEG_LOG10_P],
            gene[SCORE],
        };
        if (!lc_table_add(nodes, cells, error))
            return NULL;
    }
    return lc_neighborhoods_graphml(network.neighborhoods, nodes, error);
}

const LcPlot lc_enrich_network_plot = {
    .name = "network",
    .title = "Genes of the top neighborhoods",
    .is_per_trait = true,
    .default_top = 3,
    .needs = "neighbors",
    .needs_input = "network",
    .draw = draw,
    .to_graphml = to_graphml,
};
