/* The tables that describe the query: its variants, links, loci and tissues, or its genes. */
#include "analyses/rank/tables.h"

#include "analyses/rank/top_k.h"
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

static const LcColumn GENE_COLUMNS[] = {
    {"id", LC_CELL_TEXT},
    {"gene", LC_CELL_TEXT},
    {"symbol", LC_CELL_TEXT},
    {"left_out", LC_CELL_TEXT},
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
    for (uint32_t v = 0; !ranking->query->is_of_genes && v < ranking->query->n_linked; v++)
        names[v] = site_name(ranking, ranking->query->variants[v].site);
    return names;
}

typedef struct {
    uint32_t first, count;   /* its range among the query's variants */
    double weight;           /* the sum of their restart weights */
    const LcTargetGene *top; /* its non-isolated gene with the most seed mass, or NULL */
} Locus;

static void describe_loci(const LcRanking *ranking, Locus *loci)
{
    const LcSeedVector *seeds = ranking->seeds;
    for (uint32_t v = ranking->query->n_linked; v-- > 0;) {
        Locus *locus = &loci[ranking->query->locus_of[v]];
        locus->first = v;
        locus->count++;
        locus->weight += seeds->variants[v].restart_weight;
    }
    for (size_t p = 0; p < seeds->n_pairs; p++) {
        Locus *locus = &loci[ranking->query->locus_of[seeds->pairs[p].variant]];
        const LcTargetGene *target = &seeds->targets[seeds->pairs[p].target];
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
            variant->left_out ? NULL : locus_name(ranking, &loci[query->locus_of[v]]);
        LcCell row[] = {
            {.text = variant->id},
            {.text = name},
            {.text = locus},
            {.number = variant->left_out ? NAN : ranking->seeds->variants[v].restart_weight},
            {.text = variant->left_out},
        };
        if (!lc_table_add(table, row, error))
            return false;
    }
    return true;
}

static bool add_links(const LcRanking *ranking, LcTable *table, GError **error)
{
    const LcSeedVector *seeds = ranking->seeds;
    g_auto(GStrv) names = lc_ranking_variant_names(ranking);
    for (const LcSeedPair *pair = seeds->pairs; pair < seeds->pairs + seeds->n_pairs; pair++) {
        const LcTargetGene *target = &seeds->targets[pair->target];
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
            {.number = lc_seed_vector_pair_mass(seeds, pair) / target->mass},
        };
        if (!lc_table_add(table, row, error))
            return false;
    }
    return true;
}

static bool add_loci(const LcRanking *ranking, const Locus *loci, LcTable *table, GError **error)
{
    g_autofree LcTopEntry *entries = LC_NEW(LcTopEntry, ranking->query->n_loci, error);
    LcTopK by_weight = {entries, ranking->query->n_loci};
    for (uint32_t i = 0; entries && i < ranking->query->n_loci; i++)
        lc_top_k_offer(&by_weight, (LcTopEntry){loci[i].weight, i});
    lc_top_k_sort(&by_weight);
    for (size_t i = 0; i < by_weight.count; i++) {
        const Locus *locus = &loci[entries[i].item];
        g_autofree char *name = locus_name(ranking, locus);
        const LcGene *gene =
            locus->top ? &ranking->reference->genes->genes[locus->top->gene] : NULL;
        const char *top_gene = !gene ? NULL : gene->symbol ? gene->symbol : gene->id;
        if (i < N_IN_SUMMARY) {
            LcReport *heaviest = lc_report_section(ranking->report, "heaviest_loci");
            LcReport *section = lc_report_section(heaviest, name);
            lc_report_count(section, "variants", locus->count);
            lc_report_number(section, "weight", locus->weight);
            lc_report_text(section, "top_gene", top_gene);
        }
        LcCell row[] = {
            {.text = name},
            {.integer = locus->count},
            {.number = locus->weight},
            {.text = top_gene},
        };
        if (!lc_table_add(table, row, error))
            return false;
    }
    return entries != NULL;
}

/* Relevance is computed only for several tissues, so with one the table stays empty. */
static bool add_tissues(const LcRanking *ranking, LcTable *table, GError **error)
{
    const LcSeedModel *model = &ranking->model;
    g_autofree LcTopEntry *entries = g_new(LcTopEntry, model->n_tissues);
    LcTopK by_relevance = {entries, model->n_tissues};
    for (uint32_t t = 0; model->n_tissues > 1 && t < model->n_tissues; t++)
        lc_top_k_offer(&by_relevance, (LcTopEntry){ranking->seeds->tissues[t].relevance, t});
    lc_top_k_sort(&by_relevance);
    double query_fraction =
        ranking->seeds->n_eqtl_variants / (double)MAX(model->n_eqtl_variants, 1);
    for (size_t i = 0; i < by_relevance.count; i++) {
        uint32_t t = entries[i].item;
        const char *name = lc_names_get(ranking->reference->tissues, t);
        if (i < N_IN_SUMMARY)
            lc_report_number(lc_report_section(ranking->report, "most_relevant_tissues"), name,
                             entries[i].value);
        LcCell row[] = {
            {.text = name},
            {.integer = (int64_t)model->tissue_sizes[t]},
            {.integer = ranking->seeds->tissues[t].n_hits},
            {.number = query_fraction * (double)model->tissue_sizes[t]},
            {.number = entries[i].value},
        };
        if (!lc_table_add(table, row, error))
            return false;
    }
    return true;
}

/* The tables of variants stay empty, so that all rankings can be read alike. */
static bool add_gene_query(const LcRanking *ranking, GPtrArray *tables, GError **error)
{
    const LcQuery *query = ranking->query;
    LC_ADD_TABLE(tables, "tissues", TISSUE_COLUMNS);
    LC_ADD_TABLE(tables, "variants", VARIANT_COLUMNS);
    LC_ADD_TABLE(tables, "links", LINK_COLUMNS);
    LC_ADD_TABLE(tables, "loci", LOCUS_COLUMNS);
    LcTable *table = LC_ADD_TABLE(tables, "query_genes", GENE_COLUMNS);
    for (uint32_t v = 0; v < query->count; v++) {
        const LcQueryVariant *given = &query->variants[v];
        uint32_t found = lc_gene_index_find(ranking->reference->index, given->id);
        const LcGene *gene =
            found == LC_NONE ? &(LcGene){0} : &ranking->reference->genes->genes[found];
        LcCell row[] = {{.text = given->id},
                        {.text = gene->id},
                        {.text = gene->symbol},
                        {.text = given->left_out}};
        if (!lc_table_add(table, row, error))
            return false;
    }
    return true;
}

bool lc_add_query_tables(const LcRanking *ranking, GPtrArray *tables, GError **error)
{
    if (ranking->query->is_of_genes)
        return add_gene_query(ranking, tables, error);
    g_autofree Locus *loci = LC_NEW(Locus, ranking->query->n_loci, error);
    if (!loci)
        return false;
    describe_loci(ranking, loci);
    return add_tissues(ranking, LC_ADD_TABLE(tables, "tissues", TISSUE_COLUMNS), error) &&
           add_variants(ranking, loci, LC_ADD_TABLE(tables, "variants", VARIANT_COLUMNS), error) &&
           add_links(ranking, LC_ADD_TABLE(tables, "links", LINK_COLUMNS), error) &&
           add_loci(ranking, loci, LC_ADD_TABLE(tables, "loci", LOCUS_COLUMNS), error);
}
