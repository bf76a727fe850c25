#include "analyses/scan/top_neighborhoods.h"

#include "locinet/memory.h"
#include "locinet/names.h"
#include "locinet/sets.h"

/* What is known of the gene of one row. */
typedef struct {
    GArray *neighbors;  /* their rows in rank order, once they have been read */
    uint32_t member;    /* its index plus 1, or 0 */
    uint32_t last_home; /* the same for the last neighborhood that reached it */
} Gene;

typedef struct {
    const LcTableSource *source;
    LcNeighborhoods *found;
    LcNames *ids; /* numbered as the rows are */
    Gene *genes;
} Search;

void lc_neighborhoods_free(LcNeighborhoods *neighborhoods)
{
    lc_table_free(neighborhoods->rows);
    g_array_unref(neighborhoods->members);
    g_array_unref(neighborhoods->links);
    g_free(neighborhoods);
}

const LcMember *lc_member(const LcNeighborhoods *neighborhoods, size_t member)
{
    return &g_array_index(neighborhoods->members, LcMember, member);
}

const LcCell *lc_member_row(const LcNeighborhoods *neighborhoods, size_t member)
{
    return lc_table_row(neighborhoods->rows, lc_member(neighborhoods, member)->row);
}

/* A gene counts only if this trait tests it, and so has a row for it. */
static const GArray *neighbors_of(Search *search, uint32_t row, GError **error)
{
    static const LcColumn COLUMNS[] = {{"neighbor", LC_CELL_TEXT}};
    Gene *gene = &search->genes[row];
    if (gene->neighbors)
        return gene->neighbors;
    g_autoptr(LcTable) edges = LC_READ_ROWS(search->source, "edges", COLUMNS, "gene",
                                            lc_names_get(search->ids, row), error);
    if (!edges)
        return NULL;
    gene->neighbors = g_array_new(false, false, sizeof(uint32_t));
    for (size_t e = 0; e < edges->n_rows; e++) {
        uint32_t neighbor = lc_names_find(search->ids, lc_table_row(edges, e)->text);
        if (neighbor != LC_NONE)
            g_array_append_val(gene->neighbors, neighbor);
    }
    g_array_sort(gene->neighbors, lc_compare_uint32);
    return gene->neighbors;
}

static void join(Search *search, uint32_t row, uint32_t home, uint32_t parent)
{
    Gene *gene = &search->genes[row];
    GArray *members = search->found->members;
    if (gene->member == 0) {
        LcMember member = {row, home, 0, parent, .is_center = parent == LC_NONE};
        gene->member = g_array_append_val(members, member)->len;
    }
    g_array_index(members, LcMember, gene->member - 1).n_homes++;
    gene->last_home = home + 1;
}

/* Members are found ring by ring, so the search is over once there are as many as the row says. */
static bool gather(Search *search, uint32_t home, GError **error)
{
    uint32_t center = lc_member(search->found, home)->row;
    int64_t n_genes = lc_member_row(search->found, home)[LC_SCAN_N_GENES].integer;
    g_autoptr(GArray) reached = g_array_new(false, false, sizeof(uint32_t));
    g_array_append_val(reached, center);
    search->genes[center].last_home = home + 1;
    for (guint i = 0; i < reached->len && reached->len < n_genes; i++) {
        uint32_t row = g_array_index(reached, uint32_t, i);
        const GArray *neighbors = neighbors_of(search, row, error);
        if (!neighbors)
            return false;
        for (guint j = 0; j < neighbors->len && reached->len < n_genes; j++) {
            uint32_t neighbor = g_array_index(neighbors, uint32_t, j);
            if (search->genes[neighbor].last_home == home + 1)
                continue;
            join(search, neighbor, home, search->genes[row].member - 1);
            g_array_append_val(reached, neighbor);
        }
    }
    return true;
}

static bool link_member(Search *search, uint32_t member, GError **error)
{
    const GArray *neighbors = neighbors_of(search, lc_member(search->found, member)->row, error);
    for (guint j = 0; neighbors && j < neighbors->len; j++) {
        uint32_t after = search->genes[g_array_index(neighbors, uint32_t, j)].member;
        LcNodePair link = {member, after - 1};
        if (after > member + 1)
            g_array_append_val(search->found->links, link);
    }
    return neighbors != NULL;
}

static bool run_search(Search *search, size_t top, GError **error)
{
    LcNeighborhoods *found = search->found;
    for (uint32_t r = 0; r < found->rows->n_rows; r++) {
        const LcCell *row = lc_table_row(found->rows, r);
        lc_names_add(search->ids, row[LC_SCAN_GENE].text);
        if (found->n_centers < top && !row[LC_SCAN_REDUNDANT_WITH].text)
            join(search, r, (uint32_t)found->n_centers++, LC_NONE);
    }
    for (uint32_t home = 0; home < found->n_centers; home++)
        if (!gather(search, home, error))
            return false;
    for (uint32_t member = 0; member < found->members->len; member++)
        if (!link_member(search, member, error))
            return false;
    return true;
}

LcNeighborhoods *lc_neighborhoods_new(const LcPlotRequest *request, GError **error)
{
    g_autoptr(LcNeighborhoods) found = g_new(LcNeighborhoods, 1);
    *found = (LcNeighborhoods){
        .rows = lc_scan_rows(request, error),
        .members = g_array_new(false, false, sizeof(LcMember)),
        .links = g_array_new(false, false, sizeof(LcNodePair)),
    };
    g_autofree Gene *genes = found->rows ? LC_NEW(Gene, found->rows->n_rows, error) : NULL;
    if (!genes)
        return NULL;
    g_autoptr(LcNames) ids = lc_names_new();
    bool is_done =
        run_search(&(Search){request->source, found, ids, genes}, MAX(request->top, 1), error);
    for (size_t r = 0; r < found->rows->n_rows; r++)
        g_clear_pointer(&genes[r].neighbors, g_array_unref);
    return is_done ? g_steal_pointer(&found) : NULL;
}
