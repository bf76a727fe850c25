#include "analyses/enrich/detail.h"

#include "analyses/enrich/family.h"
#include "analyses/enrich/loci.h"
#include "result/gene_lists.h"

typedef struct {
    json_t *object; /* as the detail shows it */
    LcGeneSpan span;
    double score;
    uint32_t locus; /* the place in genome order of its first gene */
    double locus_score;
} Member;

typedef struct {
    const LcTableSource *result;
    const char *trait;
    char *score_column;
    uint32_t n_genes; /* that the row says it has */
    LcNames *ids, *chromosomes;
    GArray *members;
    GArray *neighbors; /* of the member that was last asked about */
} Set;

static Member *member_at(const Set *set, uint32_t index)
{
    return &g_array_index(set->members, Member, index);
}

static void clear_member(void *member)
{
    json_decref(((Member *)member)->object);
}

static void clear_set(Set *set)
{
    g_free(set->score_column);
    lc_names_free(set->ids);
    lc_names_free(set->chromosomes);
    g_array_unref(set->members);
    g_array_unref(set->neighbors);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Set, clear_set)

static bool add_if_scored(Set *set, const char *gene, GError **error)
{
    static const char *const SHOWN[] = {"gene", "symbol", "chrom",      "start",
                                        "end",  "p",      "neg_log10_p"};
    if (lc_names_find(set->ids, gene) != LC_NONE || set->members->len == set->n_genes)
        return true;
    g_autoptr(json_t) rows = lc_read_json_rows(
        set->result, "scores", LC_WHERE({"trait", set->trait}, {"gene", gene}), error);
    const json_t *row = json_array_get(rows, 0);
    if (!row)
        return rows != NULL;
    Member member = {
        .object = json_object(),
        .span = {lc_names_add(set->chromosomes, lc_text_at(row, "chrom")),
                 lc_integer_at(row, "start"), lc_integer_at(row, "end")},
        .score = lc_number_at(row, set->score_column),
    };
    for (size_t key = 0; key < G_N_ELEMENTS(SHOWN); key++)
        json_object_set(member.object, SHOWN[key], json_object_get(row, SHOWN[key]));
    json_object_set(member.object, "score", json_object_get(row, set->score_column));
    lc_names_add(set->ids, gene);
    g_array_append_val(set->members, member);
    return true;
}

/* Gives those neighbors that are members, and adds new ones until the set is complete. So members
 * are numbered as the search meets them. */
static bool list_neighbors(void *data, uint32_t member, const uint32_t **neighbors,
                           size_t *n_neighbors, GError **error)
{
    Set *set = data;
    g_auto(GStrv) ids = lc_read_neighbors(set->result, lc_names_get(set->ids, member), error);
    if (!ids)
        return false;
    g_array_set_size(set->neighbors, 0);
    for (char **id = ids; *id; id++) {
        if (!add_if_scored(set, *id, error))
            return false;
        uint32_t neighbor = lc_names_find(set->ids, *id);
        if (neighbor != LC_NONE)
            g_array_append_val(set->neighbors, neighbor);
    }
    *neighbors = (const void *)set->neighbors->data;
    *n_neighbors = set->neighbors->len;
    return true;
}

static bool find_neighborhood(Set *set, const char *center, GError **error)
{
    g_autoptr(LcNeighborSearch) search = lc_neighbor_search_new(set->n_genes, error);
    if (!search || !add_if_scored(set, center, error) ||
        !lc_find_nearest(search, list_neighbors, set, 0, UINT_MAX, set->n_genes, error))
        return false;
    for (uint32_t m = 0; m < search->count; m++) {
        int64_t distance =
            m > 0 ? lc_integer_at(member_at(set, search->parents[m])->object, "distance") + 1 : 0;
        json_object_set_new(member_at(set, m)->object, "distance", json_integer(distance));
    }
    return true;
}

static bool find_pathway(Set *set, const char *pathway, GError **error)
{
    g_auto(GStrv) ids =
        lc_read_gene_list(set->result, "pathways", "genes", LC_WHERE({"set", pathway}), error);
    for (char **id = ids; ids && *id; id++)
        if (!add_if_scored(set, *id, error))
            return false;
    return ids != NULL;
}

static bool add_edges(Set *set, json_t *edges, GError **error)
{
    for (uint32_t member = 0; member < set->members->len; member++) {
        const uint32_t *neighbors = NULL;
        size_t n_neighbors = 0;
        if (!list_neighbors(set, member, &neighbors, &n_neighbors, error))
            return false;
        for (size_t i = 0; i < n_neighbors; i++)
            if (neighbors[i] > member)
                json_array_append_new(edges, json_pack("[s, s]", lc_names_get(set->ids, member),
                                                       lc_names_get(set->ids, neighbors[i])));
    }
    return true;
}

static int compare_places(const void *left, const void *right)
{
    const LcGeneSpan *a = &((const Member *)left)->span, *b = &((const Member *)right)->span;
    if (a->chromosome != b->chromosome)
        return a->chromosome < b->chromosome ? -1 : 1;
    return (a->start > b->start) - (a->start < b->start);
}

static int compare_scores(const void *left, const void *right)
{
    const Member *a = left, *b = right;
    if (a->locus_score != b->locus_score)
        return a->locus_score > b->locus_score ? -1 : 1;
    if (a->locus != b->locus)
        return a->locus < b->locus ? -1 : 1;
    return (a->score < b->score) - (a->score > b->score);
}

static void find_loci(Set *set, int64_t gap)
{
    g_array_sort(set->members, compare_places);
    for (uint32_t first = 0, end = 0; first < set->members->len; first = end) {
        LcGeneSpan locus = member_at(set, first)->span;
        double sum = 0;
        for (; end < set->members->len && lc_locus_extend(&locus, member_at(set, end)->span, gap);
             end++)
            sum += member_at(set, end)->score;
        for (uint32_t m = first; m < end; m++) {
            member_at(set, m)->locus = first;
            member_at(set, m)->locus_score = sum / (end - first);
        }
    }
}

static json_t *list_by_locus(Set *set, int64_t gap)
{
    find_loci(set, gap);
    g_array_sort(set->members, compare_scores);
    json_t *genes = json_array();
    for (uint32_t m = 0, number = 0; m < set->members->len; m++) {
        const Member *member = member_at(set, m);
        number += m == 0 || member->locus != member[-1].locus;
        json_object_set_new(member->object, "locus", json_integer(number));
        json_array_append(genes, member->object);
    }
    return genes;
}

json_t *lc_enrich_detail(const json_t *row, const LcTableSource *result, GError **error)
{
    const char *kind = lc_text_at(row, "kind"), *id = lc_text_at(row, "set");
    g_auto(Set) set = {
        .result = result,
        .trait = lc_text_at(row, "trait"),
        .score_column = g_strconcat(kind, "_score", NULL),
        .n_genes = (uint32_t)lc_integer_at(row, "n_genes"),
        .ids = lc_names_new(),
        .chromosomes = lc_names_new(),
        .members = g_array_new(false, false, sizeof(Member)),
        .neighbors = g_array_new(false, false, sizeof(uint32_t)),
    };
    g_array_set_clear_func(set.members, clear_member);
    g_autoptr(json_t) families = lc_read_json_rows(
        result, "families", LC_WHERE({"trait", set.trait}, {"kind", kind}), error);
    bool is_pathway = g_str_equal(kind, lc_set_kind_name(LC_SET_PATHWAY));
    g_autoptr(json_t) edges = json_array();
    if (!families || !(is_pathway ? find_pathway : find_neighborhood)(&set, id, error) ||
        (lc_source_has_table(result, "neighbors") && !add_edges(&set, edges, error)))
        return NULL;
    int64_t gap = lc_integer_at(json_array_get(families, 0), "locus_gap");
    return json_pack("{s:I, s:o, s:O}", "locus_gap", (json_int_t)gap, "genes",
                     list_by_locus(&set, gap), "edges", edges);
}
