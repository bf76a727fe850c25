#include "plot/neighborhoods.h"

#include "locinet/memory.h"
#include "locinet/neighbor_search.h"
#include "locinet/sets.h"
#include "plot/graphml.h"
#include "result/gene_lists.h"

typedef struct {
    GArray *neighbors; /* NULL until they have been read */
    uint32_t member;   /* or LC_NONE */
} Gene;

typedef struct {
    const LcTableSource *source;
    const LcNames *ids;
    Gene *genes;
    LcNeighborhoods *found;
} Reader;

void lc_neighborhoods_free(LcNeighborhoods *neighborhoods)
{
    if (!neighborhoods)
        return;
    g_array_unref(neighborhoods->members);
    g_array_unref(neighborhoods->links);
    g_free(neighborhoods);
}

const LcMember *lc_member(const LcNeighborhoods *neighborhoods, size_t member)
{
    return &g_array_index(neighborhoods->members, LcMember, member);
}

static bool list_neighbors(void *data, uint32_t index, const uint32_t **neighbors,
                           size_t *n_neighbors, GError **error)
{
    const Reader *reader = data;
    Gene *gene = &reader->genes[index];
    if (!gene->neighbors) {
        g_auto(GStrv) ids =
            lc_read_neighbors(reader->source, lc_names_get(reader->ids, index), error);
        if (!ids)
            return false;
        gene->neighbors = g_array_new(false, false, sizeof(uint32_t));
        for (char **id = ids; *id; id++) {
            uint32_t neighbor = lc_names_find(reader->ids, *id);
            if (neighbor != LC_NONE)
                g_array_append_val(gene->neighbors, neighbor);
        }
        g_array_sort(gene->neighbors, lc_compare_uint32);
    }
    *neighbors = (const void *)gene->neighbors->data;
    *n_neighbors = gene->neighbors->len;
    return true;
}

static void add_member(Reader *reader, uint32_t gene, uint32_t neighborhood, uint32_t parent)
{
    GArray *members = reader->found->members;
    if (reader->genes[gene].member == LC_NONE) {
        reader->genes[gene].member = members->len;
        LcMember member = {gene, neighborhood, 0, parent, .is_center = parent == LC_NONE};
        g_array_append_val(members, member);
    }
    g_array_index(members, LcMember, reader->genes[gene].member).n_neighborhoods++;
}

static bool find_members(Reader *reader, const GArray *centers, GError **error)
{
    g_autoptr(LcNeighborSearch) search = lc_neighbor_search_new(lc_names_count(reader->ids), error);
    if (!search)
        return false;
    for (guint c = 0; c < centers->len; c++)
        add_member(reader, g_array_index(centers, LcCenter, c).gene, c, LC_NONE);
    for (guint c = 0; c < centers->len; c++) {
        LcCenter center = g_array_index(centers, LcCenter, c);
        if (!lc_find_nearest(search, list_neighbors, reader, center.gene, UINT_MAX, center.n_genes,
                             error))
            return false;
        for (uint32_t i = 1; i < search->count; i++) {
            uint32_t parent = search->nodes[search->parents[i]];
            add_member(reader, search->nodes[i], c, reader->genes[parent].member);
        }
    }
    return true;
}

static bool find_links(Reader *reader, GError **error)
{
    LcNeighborhoods *found = reader->found;
    for (uint32_t member = 0; member < found->members->len; member++) {
        const uint32_t *neighbors = NULL;
        size_t n_neighbors = 0;
        if (!list_neighbors(reader, lc_member(found, member)->gene, &neighbors, &n_neighbors,
                            error))
            return false;
        for (size_t i = 0; i < n_neighbors; i++) {
            LcNodePair link = {member, reader->genes[neighbors[i]].member};
            if (link.to != LC_NONE && link.to > member)
                g_array_append_val(found->links, link);
        }
    }
    return true;
}

LcNeighborhoods *lc_neighborhoods_read(const LcTableSource *source, const LcNames *genes,
                                       const GArray *centers, GError **error)
{
    uint32_t n_genes = lc_names_count(genes);
    g_autofree Gene *known = LC_NEW(Gene, n_genes, error);
    if (!known)
        return NULL;
    for (uint32_t g = 0; g < n_genes; g++)
        known[g].member = LC_NONE;
    g_autoptr(LcNeighborhoods) found = g_new(LcNeighborhoods, 1);
    *found = (LcNeighborhoods){
        .n_centers = centers->len,
        .members = g_array_new(false, false, sizeof(LcMember)),
        .links = g_array_new(false, false, sizeof(LcNodePair)),
    };
    Reader reader = {source, genes, known, found};
    bool ok = find_members(&reader, centers, error) && find_links(&reader, error);
    for (uint32_t g = 0; g < n_genes; g++)
        g_clear_pointer(&known[g].neighbors, g_array_unref);
    return ok ? g_steal_pointer(&found) : NULL;
}

GString *lc_neighborhoods_graphml(const LcNeighborhoods *neighborhoods, const LcTable *nodes,
                                  GError **error)
{
    static const LcColumn COLUMNS[] = {{"source", LC_CELL_INTEGER}, {"target", LC_CELL_INTEGER}};
    g_autoptr(LcTable) edges = lc_table_new("edges", COLUMNS, G_N_ELEMENTS(COLUMNS));
    for (guint e = 0; e < neighborhoods->links->len; e++) {
        LcNodePair link = g_array_index(neighborhoods->links, LcNodePair, e);
        if (!lc_table_add(edges, (LcCell[]){{.integer = link.from}, {.integer = link.to}}, error))
            return NULL;
    }
    return lc_graphml(nodes, edges, false);
}
