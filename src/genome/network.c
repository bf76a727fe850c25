#include "locinet/network.h"

#include "locinet/memory.h"

#include <math.h>

void lc_network_free(LcNetwork *network)
{
    if (!network)
        return;
    g_free(network->source);
    lc_names_free(network->nodes);
    g_free(network->edges);
    g_free(network->scores);
    lc_aliases_free(network->aliases);
    g_free(network);
}

/* Scores are floats, and the float nearest to 0.7 is below the double nearest to it. */
static bool reaches(const LcNetwork *network, size_t edge, double min_score)
{
    return isnan(min_score) || network->scores[edge] >= (float)min_score;
}

static size_t count_reaching(const LcNetwork *network, double min_score)
{
    size_t count = 0;
    for (size_t i = 0; i < network->n_edges; i++)
        count += reaches(network, i, min_score);
    return count;
}

static size_t translate_edges(const LcNetwork *network, const uint32_t *genes, double min_score,
                              LcEdge *edges, LcReport *report)
{
    size_t count = 0;
    for (size_t i = 0; i < network->n_edges; i++) {
        LcEdge given = network->edges[i];
        LcEdge edge = {genes[given.a], genes[given.b]};
        if (!reaches(network, i, min_score))
            continue;
        if (edge.a != LC_NONE && edge.b != LC_NONE && edge.a != edge.b) {
            edges[count++] = edge;
            continue;
        }
        bool is_loop = edge.a != LC_NONE && edge.a == edge.b;
        lc_report_drop(report, is_loop ? "loops" : "edges_of_unmatched_genes", "%s %s",
                       lc_names_get(network->nodes, given.a),
                       lc_names_get(network->nodes, given.b));
    }
    return count;
}

static bool check_scores(const LcNetwork *network, double min_score, GError **error)
{
    if (!isnan(min_score) && !network->scores)
        return lc_fail(error, LC_ERROR_INPUT,
                       "min_score is given, but the edges of %s have no scores", network->source);
    if (count_reaching(network, min_score) > 0)
        return true;
    float highest = -INFINITY;
    for (size_t i = 0; network->scores && i < network->n_edges; i++)
        highest = fmaxf(highest, network->scores[i]);
    return lc_fail(error, LC_ERROR_INPUT,
                   "no edge of %s reaches min_score %g; its highest score is %g", network->source,
                   min_score, (double)highest);
}

static void fail_no_edge(const LcNetwork *network, const LcGenes *genes, GError **error)
{
    LcEdge first = network->edges[0];
    lc_fail(error, LC_ERROR_INPUT,
            "no edge of %s joins two genes of %s: the one has names such as '%.60s' and '%.60s', "
            "the other such as '%.60s'; if they name genes in different ways, give aliases or an "
            "annotation that has both",
            network->source, genes->source, lc_names_get(network->nodes, first.a),
            lc_names_get(network->nodes, first.b), genes->count ? genes->genes[0].id : "");
}

LcGraph *lc_network_graph(const LcNetwork *network, const LcGeneIndex *index, double min_score,
                          LcReport *report, GError **error)
{
    if (isnan(min_score))
        min_score = network->usual_min_score;
    if (!check_scores(network, min_score, error))
        return NULL;
    size_t n_reaching = count_reaching(network, min_score);
    g_autofree uint32_t *genes = lc_gene_index_match(index, network->nodes, network->aliases,
                                                     network->source, report, error);
    g_autofree LcEdge *edges = genes ? LC_NEW(LcEdge, n_reaching, error) : NULL;
    if (!edges)
        return NULL;
    size_t n_edges = translate_edges(network, genes, min_score, edges, report);
    if (n_edges == 0) {
        fail_no_edge(network, lc_gene_index_genes(index), error);
        return NULL;
    }
    if (!lc_gene_index_check_overlap(index, network->nodes, network->aliases, network->source,
                                     error))
        return NULL;
    LcGraph *graph = lc_graph_new(lc_gene_index_genes(index)->count, edges, n_edges, error);
    if (!graph)
        return NULL;
    lc_report_number(report, "min_score", min_score);
    lc_report_count(report, "edges_below_min_score", network->n_edges - n_reaching);
    lc_report_count(report, "edges_repeated", n_edges - graph->n_edges);
    lc_report_count(report, "edges_used", graph->n_edges);
    return graph;
}
