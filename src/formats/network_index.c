/* The index of a large network: its edges, and then any scores. */
#include "formats/network.h"
#include "formats/readers.h"
#include "formats/table_index.h"
#include "locinet/memory.h"

#include <math.h>

static void *parse(const LcFile *file, size_t n_files G_GNUC_UNUSED, LcReport *report,
                   GError **error)
{
    return lc_parse_network(file, report, error);
}

static json_t *describe(const void *content)
{
    const LcNetwork *network = content;
    return json_pack("{s:o, s:I, s:b, s:o?, s:o}", "nodes", lc_names_to_json(network->nodes),
                     "edges", (json_int_t)network->n_edges, "scored", network->scores != NULL,
                     "usual_min_score", json_real(network->usual_min_score), "aliases",
                     lc_aliases_to_json(network->aliases));
}

static bool write_arrays(const void *content, LcIndexWriter *writer)
{
    const LcNetwork *network = content;
    size_t n_scores = network->scores ? network->n_edges : 0;
    return lc_index_write(writer, network->edges, network->n_edges * sizeof(LcEdge), NULL) &&
           lc_index_write(writer, network->scores, n_scores * sizeof(float), NULL);
}

static void *read_array(FILE *arrays, size_t count, size_t item_size)
{
    g_autofree void *items = lc_allocate(count, item_size, NULL);
    return items && fread(items, item_size, count, arrays) == count ? g_steal_pointer(&items)
                                                                    : NULL;
}

static void *load(const char *name, const json_t *head, FILE *arrays)
{
    g_autoptr(LcNetwork) network = g_new(LcNetwork, 1);
    const json_t *usual = json_object_get(head, "usual_min_score");
    size_t count = (size_t)lc_integer_at(head, "edges");
    *network = (LcNetwork){g_strdup(name), lc_names_new(), .n_edges = count,
                           .usual_min_score = json_is_real(usual) ? json_real_value(usual) : NAN};
    lc_names_add_json(network->nodes, json_object_get(head, "nodes"));
    if (count == 0 || !lc_aliases_from_json(json_object_get(head, "aliases"), &network->aliases) ||
        !(network->edges = read_array(arrays, count, sizeof(LcEdge))) ||
        (lc_flag_at(head, "scored") &&
         !(network->scores = read_array(arrays, count, sizeof(float)))))
        return NULL;
    uint32_t highest = 0;
    for (const LcEdge *edge = network->edges; edge < network->edges + count; edge++)
        highest = MAX(highest, MAX(edge->a, edge->b));
    return highest < lc_names_count(network->nodes) ? g_steal_pointer(&network) : NULL;
}

LcNetwork *lc_read_network(const LcFile *file, LcReport *report, GError **error)
{
    static const LcTableIndex INDEX = {"network 1", parse, describe, write_arrays, load};
    return lc_is_worth_an_index(file) ? lc_read_through_index(&INDEX, file, 1, report, error)
                                      : lc_parse_network(file, report, error);
}
