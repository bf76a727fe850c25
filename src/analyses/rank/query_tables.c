/* The tables that describe the query: its variants, links, loci and tissues. */
#include "analyses/rank/ranking.h"

#include "analyses/rank/leaders.h"
#include "locinet/memory.h"

#include <math.h>

enum {
    N_IN_SUMMARY = 5
};

static const LcColumn VARIANT_COLUMNS[] = {
    {"id", LC_CELL_TEXT},       {"variant", LC_CELL_TEXT},  {"locus", LC_CELL_TEXT},
    {"weight", LC_CELL_NUMBER}, {"left_out", LC_CELL_TEXT},
};

static const LcColumn LINK_COLUMNS[] = {
    {"variant", LC_CELL_TEXT}, {"id", LC_CELL_TEXT},       {"gene", LC_CELL_TEXT, .is_key = true},
    {"symbol", LC_CELL_TEXT},  {"eqtl", LC_CELL_FLAG},     {"proximity", LC_CELL_FLAG},
    {"coding", LC_CELL_FLAG},  {"weight", LC_CELL_NUMBER}, {"share_of_gene", LC_CELL_NUMBER},
};

static const LcColumn LOCUS_COLUMNS[] = {
    {"locus", LC_CELL_TEXT},
    {"n_variants", LC_CELL_INTEGER},
    {"weight", LC_CELL_NUMBER},
    {"top_gene", LC_CELL_TEXT},
};

static const LcColumn TISSUE_COLUMNS[] = {
    {"tissue", LC_CELL_TEXT},     {"n_variants", LC_CELL_INTEGER}, {"n_query", LC_CELL_INTEGER},
    {"expected", LC_CELL_NUMBER}, {"relevance", LC_CELL_NUMBER},
};

static char *site_name(const LcRanking *ranking, LcSite site)
{
    const LcNames *chromosomes = ranking->reference->genes->chromosomes;
    return g_strdup_printf("%s:%" G_GINT64_FORMAT,
                           lc_names_get(chromosomes, lc_site_chromosome(site)),
                           lc_site_position(site));
}

GStrv lc_ranking_variant_names(const LcRanking *ranking)
{
    GStrv names = g_new0(char *, ranking->query->n_linked + 1);
    for (uint32_t v = 0; v < ranking->query->n_linked; v++)
        names[v] = site_name(ranking, ranking->query->variants[v].site);
    return names;
}

typedef struct {
    uint32_t first, count; /* of the query's variants */
    double weight;
    const LcTarget *top; /* its gene with the most mass, among those that are not lone; or NULL */
} Locus;

static void describe_loci(const LcRanking *ranking, Locus *loci)
{
    const LcInflow *inflow = ranking->inflow;
    for (uint32_t v = ranking->query->n_linked; v-- > 0;) {
        Locus *locus = &loci[ranking->query->locus_of[v]];
        locus->first = v;
        locus->count++;
        locus->weight += inflow->sources[v].restart_weight;
    }
    for (size_t p = 0; p < inflow->n_pairs; p++) {
        Locus *locus = &loci[ranking->query->locus_of[inflow->pairs[p].variant]];
        const LcTarget *target = &inflow->targets[inflow->pairs[p].target];
        if (target->node != LC_NONE && (!locus->top || target->mass > locus->top->mass))
            locus->top = target;
    }
}

static char *locus_name(const LcRanking *ranking, const Locus *locus)
{
    const LcQueryVariant *first = &ranking->query->variants[locus->first];
    g_autofree char *start = site_name(ranking, first->site);
    return g_strdup_printf("%s-%" G_GINT64_FORMAT, start,
                           lc_site_position(first[locus->count - 1].site));
}

static bool add_variants(const LcRanking *ranking, const Locus *loci, LcTable *table,
                         GError **error)
{
    const LcQuery *query = ranking->query;
    for (uint32_t v = 0; v < query->count; v++) {
        const LcQueryVariant *variant = &query->variants[v];
        g_autofree char *name =
            variant->site == LC_NO_SITE ? NULL : site_name(ranking, variant->site);
        g_autofree char *locus =
            variant->why ? NULL : locus_name(ranking, &loci[query->locus_of[v]]);
        LcCell row[] = {
            {.text = variant->id},
            {.text = name},
            {.text = locus},
            {.number = variant->why ? NAN : ranking->inflow->sources[v].restart_weight},
            {.text = variant->why},
        };
        if (!lc_table_add(table, row, error))
            return false;
    }
    return true;
}

static bool add_links(const LcRanking *ranking, LcTable *table, GError **error)
{
    const LcInflow *inflow = ranking->inflow;
    g_auto(GStrv) names = lc_ranking_variant_names(ranking);
    for (const LcPair *pair = inflow->pairs; pair < inflow->pairs + inflow->n_pairs; pair++) {
        const LcTarget *target = &inflow->targets[pair->target];
        const LcGene *gene = &ranking->reference->genes->genes[target->gene];
        LcCell row[] = {
            {.text = names[pair->variant]},
            {.text = ranking->query->variants[pair->variant].id},
            {.text = gene->id},
            {.text = gene->symbol},
            {.integer = (pair->kinds & LC_LINK_EQTL) != 0},
            {.integer = (pair->kinds & LC_LINK_PROXIMITY) != 0},
            {.integer = (pair->kinds & LC_LINK_CODING) != 0},
            {.number = pair->weight},
            {.number = lc_inflow_along(inflow, pair) / target->mass},
        };
        if (!lc_table_add(table, row, error))
            return false;
    }
    return true;
}

static bool add_locus(const LcRanking *ranking, const Locus *locus, LcTable *table, GError **error)
{
    g_autofree char *name = locus_name(ranking, locus);
    const LcGene *gene = locus->top ? &ranking->reference->genes->genes[locus->top->gene] : NULL;
    const char *top_gene = !gene ? NULL : gene->symbol ? gene->symbol : gene->id;
    if (table->n_rows < N_IN_SUMMARY) {
        LcReport *heaviest = lc_report_section(ranking->report, "heaviest_loci");
        LcReport *section = lc_report_section(heaviest, name);
        lc_report_count(section, "variants", locus->count);
        lc_report_number(section, "weight", locus->weight);
        lc_report_text(section, "top_gene", top_gene);
    }
    LcCell row[] = {
        {.text = name}, {.integer = locus->count}, {.number = locus->weight}, {.text = top_gene}};
    return lc_table_add(table, row, error);
}

static bool add_loci(const LcRanking *ranking, const Locus *loci, LcTable *table, GError **error)
{
    g_autofree LcLeader *room = LC_NEW(LcLeader, ranking->query->n_loci, error);
    LcLeaders by_weight = {room, ranking->query->n_loci};
    for (uint32_t i = 0; room && i < ranking->query->n_loci; i++)
        lc_leaders_offer(&by_weight, (LcLeader){loci[i].weight, i});
    lc_leaders_sort(&by_weight);
    for (size_t i = 0; i < by_weight.count; i++) {
        if (!add_locus(ranking, &loci[room[i].item], table, error))
            return false;
    }
    return room != NULL;
}

/* With one tissue there is nothing to weigh, so the table stays empty. */
static bool add_tissues(const LcRanking *ranking, LcTable *table, GError **error)
{
    const LcInflowRules *rules = &ranking->rules;
    g_autofree LcLeader *room = g_new(LcLeader, rules->n_tissues);
    LcLeaders by_relevance = {room, rules->n_tissues};
    for (uint32_t t = 0; rules->n_tissues > 1 && t < rules->n_tissues; t++)
        lc_leaders_offer(&by_relevance, (LcLeader){ranking->inflow->tissues[t].relevance, t});
    lc_leaders_sort(&by_relevance);
    double drawn = ranking->inflow->n_eqtl_variants / (double)MAX(rules->n_eqtl_variants, 1);
    for (size_t i = 0; i < by_relevance.count; i++) {
        uint32_t t = room[i].item;
        const char *name = lc_names_get(ranking->reference->tissues, t);
        if (i < N_IN_SUMMARY)
            lc_report_number(lc_report_section(ranking->report, "most_relevant_tissues"), name,
                             room[i].value);
        LcCell row[] = {
            {.text = name},
            {.integer = (int64_t)rules->tissue_sizes[t]},
            {.integer = ranking->inflow->tissues[t].n_hits},
            {.number = drawn * (double)rules->tissue_sizes[t]},
            {.number = room[i].value},
        };
        if (!lc_table_add(table, row, error))
            return false;
    }
    return true;
}

bool lc_add_query_tables(const LcRanking *ranking, GPtrArray *tables, GError **error)
{
    g_autofree Locus *loci = LC_NEW(Locus, ranking->query->n_loci, error);
    if (!loci)
        return false;
    describe_loci(ranking, loci);
    return add_tissues(ranking, LC_ADD_TABLE(tables, "tissues", TISSUE_COLUMNS), error) &&
           add_variants(ranking, loci, LC_ADD_TABLE(tables, "variants", VARIANT_COLUMNS), error) &&
           add_links(ranking, LC_ADD_TABLE(tables, "links", LINK_COLUMNS), error) &&
           add_loci(ranking, loci, LC_ADD_TABLE(tables, "loci", LOCUS_COLUMNS), error);
}
