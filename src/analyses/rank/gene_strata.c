#include "analyses/rank/gene_strata.h"

enum {
    SMALLEST_STRATUM = 50
};

typedef enum {
    EDGES,
    PATHWAYS,
    N_MEASURES
} Measure;

typedef struct {
    LcLink link;
    uint32_t number_of[N_MEASURES];
    bool is_in_query;
} Candidate;

typedef struct {
    const Candidate *first;
    uint32_t count, n_drawn;
} Stratum;

struct LcGeneStrata {
    Candidate *candidates;
    GArray *strata; /* those that the query has genes of */
};

void lc_gene_strata_free(LcGeneStrata *strata)
{
    if (!strata)
        return;
    g_free(strata->candidates);
    g_array_unref(strata->strata);
    g_free(strata);
}

static int compare_candidates(const void *left, const void *right, void *measure)
{
    uint32_t a = ((const Candidate *)left)->number_of[*(Measure *)measure];
    uint32_t b = ((const Candidate *)right)->number_of[*(Measure *)measure];
    return (a > b) - (a < b);
}

/* Sorts by `measure`, and returns the cut nearest to the middle that parts no equal values and
 * leaves a stratum on each side; or 0. */
static uint32_t find_cut(Candidate *candidates, uint32_t count, Measure measure)
{
    g_qsort_with_data(candidates, (int)count, sizeof *candidates, compare_candidates, &measure);
    for (uint32_t cut = count / 2; cut >= SMALLEST_STRATUM; cut--) {
        if (compare_candidates(&candidates[cut - 1], &candidates[cut], &measure) != 0)
            return cut;
        if (compare_candidates(&candidates[count - cut - 1], &candidates[count - cut], &measure) !=
            0)
            return count - cut;
    }
    return 0;
}

/* Halves the candidates again and again, by each measure in turn. */
static void cut_into_strata(GArray *strata, Candidate *candidates, uint32_t count)
{
    typedef struct {
        Candidate *first;
        uint32_t count;
        Measure measure;
    } Part;
    g_autoptr(GArray) parts = g_array_new(false, false, sizeof(Part));
    g_array_append_vals(parts, &(Part){candidates, count, EDGES}, 1);
    for (guint p = 0; p < parts->len; p++) {
        Part part = g_array_index(parts, Part, p);
        uint32_t cut = 0;
        for (int tries = 0; cut == 0 && tries < N_MEASURES; tries++) {
            cut = find_cut(part.first, part.count, part.measure);
            part.measure = part.measure == EDGES ? PATHWAYS : EDGES;
        }
        if (cut > 0) {
            Part halves[] = {{part.first, cut, part.measure},
                             {part.first + cut, part.count - cut, part.measure}};
            g_array_append_vals(parts, halves, 2);
            continue;
        }
        Stratum stratum = {part.first, part.count};
        for (uint32_t i = 0; i < part.count; i++)
            stratum.n_drawn += part.first[i].is_in_query;
        if (stratum.n_drawn > 0)
            g_array_append_val(strata, stratum);
    }
}

LcGeneStrata *lc_gene_strata_new(const LcRankReference *reference, const LcQuery *query,
                                 LcReport *report)
{
    const LcWalk *walk = reference->walk;
    LcGeneStrata *strata = g_new(LcGeneStrata, 1);
    *strata =
        (LcGeneStrata){g_new(Candidate, walk->n_genes), g_array_new(false, false, sizeof(Stratum))};
    uint32_t count = 0, n_met = 0; /* nodes and the query's genes are in the same order */
    for (uint32_t node = 0; node < walk->n_genes; node++) {
        uint32_t gene = walk->gene_of_node[node];
        if (!query->may_be_drawn[gene])
            continue;
        Candidate *candidate = &strata->candidates[count++];
        *candidate = (Candidate){lc_link_to_gene(gene)};
        candidate->is_in_query = n_met < query->n_linked && query->links.at[n_met].gene == gene;
        n_met += candidate->is_in_query;
        for (size_t step = walk->offsets[node]; step < walk->offsets[node + 1]; step++)
            candidate->number_of[walk->steps[step].node < walk->n_genes ? EDGES : PATHWAYS]++;
    }
    cut_into_strata(strata->strata, strata->candidates, count);

    LcReport *section = lc_report_section(lc_report_section(report, "universe"), "genes");
    lc_report_text(section, "drawn_from", "genes with about as many edges and pathways");
    lc_report_count(section, "pool", count);
    lc_report_count(section, "drawn", query->n_linked);
    if (2 * query->n_linked > count)
        lc_report_warn(report, "pool_is_mostly_query",
                       "the query has %u of the %u genes that random sets are drawn from, so they "
                       "are much like it, and few pathways can stand out",
                       query->n_linked, count);
    return strata;
}

/* Floyd's algorithm takes a number of steps that is the square of the genes drawn, and selection
 * sampling a random number for each candidate. Both give each subset the same chance. */
static void draw_from(const Stratum *stratum, LcRandom *random, LcVariantLinks *links_of)
{
    uint32_t n_drawn = stratum->n_drawn, count = stratum->count;
    if ((uint64_t)n_drawn * n_drawn > 16 * (uint64_t)count) {
        for (uint32_t i = 0; n_drawn > 0; i++) {
            if (lc_random_below(random, count - i) < n_drawn)
                links_of[--n_drawn] = lc_links_of_gene(&stratum->first[i].link);
        }
        return;
    }
    for (uint32_t i = 0, last = count - n_drawn; i < n_drawn; i++, last++) {
        const LcLink *link = &stratum->first[lc_random_below(random, last + 1)].link;
        for (uint32_t earlier = 0; earlier < i; earlier++)
            link = links_of[earlier].at == link ? &stratum->first[last].link : link;
        links_of[i] = lc_links_of_gene(link);
    }
}

void lc_gene_strata_draw(const LcGeneStrata *strata, LcRandom *random, LcVariantLinks *links_of)
{
    for (guint s = 0; s < strata->strata->len; s++) {
        const Stratum *stratum = &g_array_index(strata->strata, Stratum, s);
        draw_from(stratum, random, links_of);
        links_of += stratum->n_drawn;
    }
}
