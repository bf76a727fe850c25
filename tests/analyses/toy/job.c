/* The job type `toy`, which ranks a network's nodes by degree. It shows that an analysis needs
 * nothing but its own folder, and is a model for new ones. */
#include "locinet/network.h"
#include "plot/row_chart.h"
#include "request/job_type.h"

enum {
    NODES_PER_UNIT = 64
};

static const LcInput INPUTS[] = {
    {"network", LC_KIND_NETWORK, .required = true, .help = "the network whose nodes to rank"},
    {0},
};

static const LcParameter PARAMETERS[] = {
    {"min_degree", LC_PARAMETER_INTEGER, "1", 0, 1e9,
     .help = "Leave out nodes with fewer neighbors"},
    {0},
};

enum {
    RANK,
    NODE,
    DEGREE
};

static const LcColumn RESULT_COLUMNS[] = {
    [RANK] = {"rank", LC_CELL_INTEGER},
    [NODE] = {"node", LC_CELL_TEXT, .is_key = true},
    [DEGREE] = {"degree", LC_CELL_INTEGER},
};

static const LcColumn NEIGHBOR_COLUMNS[] = {
    {"node", LC_CELL_TEXT, .is_key = true},
    {"neighbor", LC_CELL_TEXT},
};

typedef struct {
    uint32_t node, degree;
} Hub;

typedef struct {
    LcNetwork *network;
    LcGraph *graph;
    LcReport *report;
    uint32_t min_degree;
    bool has_counted;
    GArray *hubs;
} Toy;

static void free_toy(Toy *toy)
{
    lc_network_free(toy->network);
    lc_graph_free(toy->graph);
    g_array_unref(toy->hubs);
    g_free(toy);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Toy, free_toy)

static void *plan(LcRequest *request, LcReport *report, G_GNUC_UNUSED const LcStop *stop,
                  LcEstimate *estimate, GError **error)
{
    g_autoptr(Toy) toy = g_new(Toy, 1);
    *toy = (Toy){
        .network = lc_request_read(request, "network", 0, report, error),
        .report = lc_report_section(report, "nodes"),
        .min_degree = (uint32_t)lc_integer_at(request->parameters, "min_degree"),
        .hubs = g_array_new(false, false, sizeof(Hub)),
    };
    if (!toy->network)
        return NULL;
    uint32_t n_nodes = lc_names_count(toy->network->nodes);
    toy->graph = lc_graph_new(n_nodes, toy->network->edges, toy->network->n_edges, error);
    lc_report_count(toy->report, "read", n_nodes);
    *estimate = (LcEstimate){.seconds = 1e-6 * n_nodes, .shared_bytes = n_nodes * sizeof(Hub)};
    return toy->graph ? g_steal_pointer(&toy) : NULL;
}

static GBytes *count_degrees(const void *context, G_GNUC_UNUSED void *scratch, size_t unit,
                             G_GNUC_UNUSED const LcStop *stop, G_GNUC_UNUSED GError **error)
{
    const LcGraph *graph = ((const Toy *)context)->graph;
    uint32_t first = (uint32_t)unit * NODES_PER_UNIT;
    uint32_t count = MIN(NODES_PER_UNIT, graph->n_nodes - first);
    Hub hubs[NODES_PER_UNIT];
    for (uint32_t i = 0; i < count; i++)
        hubs[i] = (Hub){first + i, (uint32_t)lc_graph_degree(graph, first + i)};
    return g_bytes_new(hubs, count * sizeof(Hub));
}

static void keep_hubs(void *context, G_GNUC_UNUSED size_t unit, GBytes *output)
{
    Toy *toy = context;
    size_t bytes = 0;
    const Hub *hubs = g_bytes_get_data(output, &bytes);
    for (size_t i = 0; i < bytes / sizeof(Hub); i++) {
        if (hubs[i].degree >= toy->min_degree)
            g_array_append_val(toy->hubs, hubs[i]);
        else
            lc_report_drop(toy->report, "low_degree", "%s",
                           lc_names_get(toy->network->nodes, hubs[i].node));
    }
}

static bool next_phase(void *state, LcPhase *phase, G_GNUC_UNUSED GError **error)
{
    Toy *toy = state;
    if (!toy->has_counted)
        *phase = (LcPhase){
            .name = "counting neighbors",
            .n_units = (toy->graph->n_nodes + NODES_PER_UNIT - 1) / NODES_PER_UNIT,
            .share = 1,
            .context = toy,
            .run_unit = count_degrees,
            .merge = keep_hubs,
        };
    toy->has_counted = true;
    return true;
}

static int compare_hubs(const void *left, const void *right)
{
    const Hub *a = left, *b = right;
    return (a->degree < b->degree) - (a->degree > b->degree);
}

static bool finish(void *state, GPtrArray *tables, GError **error)
{
    const Toy *toy = state;
    const LcNames *names = toy->network->nodes;
    LcTable *results = lc_table_new(LC_MAIN_TABLE, RESULT_COLUMNS, G_N_ELEMENTS(RESULT_COLUMNS));
    LcTable *edges = lc_table_new("neighbors", NEIGHBOR_COLUMNS, G_N_ELEMENTS(NEIGHBOR_COLUMNS));
    g_ptr_array_add(tables, results);
    g_ptr_array_add(tables, edges);
    g_array_sort(toy->hubs, compare_hubs);
    lc_report_count(toy->report, "ranked", toy->hubs->len);
    for (guint i = 0; i < toy->hubs->len; i++) {
        Hub hub = g_array_index(toy->hubs, Hub, i);
        LcCell name = {.text = lc_names_get(names, hub.node)};
        LcCell row[] = {{.integer = i + 1}, name, {.integer = hub.degree}};
        if (!lc_table_add(results, row, error))
            return false;
        const uint32_t *neighbors = toy->graph->neighbors + toy->graph->offsets[hub.node];
        for (uint32_t n = 0; n < hub.degree; n++)
            if (!lc_table_add(edges, (LcCell[]){name, {lc_names_get(names, neighbors[n])}}, error))
                return false;
    }
    return true;
}

static json_t *detail(const json_t *row, const LcTableSource *result, GError **error)
{
    json_t *neighbors =
        lc_read_json_rows(result, "neighbors", LC_WHERE({"node", lc_text_at(row, "node")}), error);
    return neighbors ? json_pack("{s:o}", "neighbors", neighbors) : NULL;
}

static bool draw_degrees(const LcPlotRequest *request, LcFigure *figure, GError **error)
{
    g_autoptr(LcTable) rows =
        LC_READ_ROWS(request->source, LC_MAIN_TABLE, RESULT_COLUMNS, LC_ALL_ROWS, error);
    if (!rows)
        return false;
    size_t count = MIN(MAX(request->top, 1), rows->n_rows);
    if (count == 0)
        return lc_figure_notice(figure, "No node has enough neighbors.");
    g_autofree const char **names = g_new0(const char *, count + 1);
    for (size_t r = 0; r < count; r++)
        names[r] = lc_table_row(rows, r)[NODE].text;
    LcScale scale = {LC_SCALE_LINEAR, 0, (double)lc_table_row(rows, 0)[DEGREE].integer + 1,
                     "Neighbors"};
    LcRowChart chart = lc_row_chart_new(figure, names, (const char *[]){NULL}, scale);
    for (size_t r = 0; r < count; r++)
        lc_row_chart_bar(figure, &chart, r, 0, (double)lc_table_row(rows, r)[DEGREE].integer,
                         (LcPaint){LC_BLUE});
    return true;
}

static const LcPlot DEGREE_PLOT = {"degrees", "Largest degrees", .default_top = 10,
                                   .draw = draw_degrees};

static const LcHighlight HIGHLIGHTS[] = {
    {"nodes", "nodes", "read"},
    {"ranked", "nodes", "ranked"},
    {0},
};

static const LcFollowUp FOLLOW_UP = {
    .name = "ranking",
    .help = "Take the network of this finished ranking",
    .type = "rank",
    .noun = "ranking",
    .use = "built on",
};

const LcJobType lc_toy_job = {
    .name = "toy",
    .help = "Rank the nodes of a network by their degree",
    .inputs = INPUTS,
    .parameters = PARAMETERS,
    .plan = plan,
    .next_phase = next_phase,
    .finish = finish,
    .free_state = (GDestroyNotify)free_toy,
    .detail = detail,
    .plots = (const LcPlot *const[]){&DEGREE_PLOT, NULL},
    .highlights = HIGHLIGHTS,
    .follow_up = &FOLLOW_UP,
};
