#include "analyses/enrich/tables.h"

#include "analyses/enrich/score_warnings.h"
#include "locinet/memory.h"
#include "locinet/pvalues.h"
#include "result/gene_lists.h"
#include "study/verdicts.h"

#include <math.h>

static const LcColumn RESULT_COLUMNS[] = {
    {"trait", LC_CELL_TEXT, true},
    {"kind", LC_CELL_TEXT},
    {"rank", LC_CELL_INTEGER},
    {"set", LC_CELL_TEXT, true},
    {"name", LC_CELL_TEXT},
    {"n_genes", LC_CELL_INTEGER},
    {"n_loci", LC_CELL_INTEGER},
    {"z", LC_CELL_NUMBER},
    {"p", LC_CELL_NUMBER},
    {"q", LC_CELL_NUMBER},
    {"significant", LC_CELL_FLAG},
    {"top_genes", LC_CELL_TEXT},
    {"redundant_with", LC_CELL_TEXT},
};

static const LcColumn SCORE_COLUMNS[] = {
    {"trait", LC_CELL_TEXT},
    {"gene", LC_CELL_TEXT, true},
    {"symbol", LC_CELL_TEXT},
    {"chrom", LC_CELL_TEXT},
    {"start", LC_CELL_INTEGER},
    {"end", LC_CELL_INTEGER},
    {"p", LC_CELL_NUMBER},
    {"neg_log10_p", LC_CELL_NUMBER},
    {"neighborhood_score", LC_CELL_NUMBER},
    {"pathway_score", LC_CELL_NUMBER},
};

static const LcColumn FAMILY_COLUMNS[] = {
    {"trait", LC_CELL_TEXT},     {"kind", LC_CELL_TEXT},         {"n_genes", LC_CELL_INTEGER},
    {"n_sets", LC_CELL_INTEGER}, {"locus_gap", LC_CELL_INTEGER},
};

static const LcColumn NEIGHBOR_COLUMNS[] = {{"gene", LC_CELL_TEXT, true},
                                            {"neighbors", LC_CELL_TEXT}};
static const LcColumn PATHWAY_COLUMNS[] = {{"set", LC_CELL_TEXT, true}, {"genes", LC_CELL_TEXT}};

#define ADD_TABLE(tables, name, columns) add_table(tables, name, columns, G_N_ELEMENTS(columns))

static LcTable *add_table(GPtrArray *tables, const char *name, const LcColumn *columns,
                          size_t n_columns)
{
    LcTable *table = lc_table_new(name, columns, n_columns);
    g_ptr_array_add(tables, table);
    return table;
}

static const LcAdjustedScores *scores_of(const LcFamilyResults *results)
{
    return g_bytes_get_data(results->scores, NULL);
}

static const LcSetRanking *ranking_of(const LcFamilyResults *results)
{
    return g_bytes_get_data(results->ranking, NULL);
}

/* For each family, the largest q that is significant. Each kind of set is corrected on its own. */
static double *find_thresholds(const LcEnrichment *enrichment)
{
    size_t n_kinds = enrichment->n_kinds, n_traits = enrichment->n_families / n_kinds;
    g_autofree double *simes_p = g_new(double, n_traits);
    g_autofree double *of_kind = g_new(double, n_traits);
    double *max_q = g_new0(double, enrichment->n_families);
    for (size_t k = 0; k < n_kinds; k++) {
        for (size_t t = 0; t < n_traits; t++)
            simes_p[t] = ranking_of(&enrichment->families[t * n_kinds + k])->rows[0].q;
        lc_hierarchical_fdr(simes_p, n_traits, enrichment->fdr, enrichment->trait_fdr, of_kind);
        for (size_t t = 0; t < n_traits; t++)
            max_q[t * n_kinds + k] = of_kind[t];
    }
    return max_q;
}

static void summarize(const LcFamilyResults *results, double max_q)
{
    const LcFamily *family = results->family;
    const LcSetRanking *ranking = ranking_of(results);
    const LcAdjustedScores *scores = scores_of(results);
    size_t n_significant = 0, n_distinct = 0;
    for (; n_significant < family->n_sets && ranking->rows[n_significant].q <= max_q;
         n_significant++)
        n_distinct += ranking->rows[n_significant].redundant_with == LC_NONE;
    lc_report_count(family->report, "locus_gap", (uint64_t)scores->locus_gap);
    lc_report_number(family->report, "simes_p", ranking->rows[0].q);
    lc_report_threshold(family->report, max_q);
    lc_report_count(family->report, "significant", n_significant);
    lc_report_count(family->report, "not_redundant", n_distinct);
    if (ranking->n_compared < family->n_sets)
        lc_report_count(family->report, "compared_for_redundancy", ranking->n_compared);
    if (ranking->n_compared < n_significant)
        lc_report_warn(family->report, "redundancy_of_top_sets_only",
                       "%s: the %ss are so large that only the best %zu are compared for "
                       "'redundant_with'",
                       family->trait->name, lc_set_kind_name(family->kind), ranking->n_compared);
    if (!scores->is_gap_found)
        lc_report_warn(family->report, "no_locus_gap_found",
                       "%s: the genes in %ss are too few, or score too much alike, to tell how far "
                       "a locus reaches, so each chromosome counts as one; set 'locus_gap' to gain "
                       "power",
                       family->trait->name, lc_set_kind_name(family->kind));
}

static const LcGene *gene_of(const LcGeneSets *sets, const LcFamily *family, uint32_t member)
{
    return &sets->annotation->genes[family->genes[member].gene];
}

static const char *set_id(const LcGeneSets *sets, const LcFamily *family, uint32_t set)
{
    if (set == LC_NONE)
        return NULL;
    return family->kind == LC_SET_PATHWAY ? lc_names_get(sets->pathways->ids, family->pathways[set])
                                          : gene_of(sets, family, set)->id;
}

static const char *set_name(const LcGeneSets *sets, const LcFamily *family, uint32_t set)
{
    return family->kind == LC_SET_PATHWAY
               ? sets->pathways->descriptions->pdata[family->pathways[set]]
               : gene_of(sets, family, set)->symbol;
}

/* NULL if there is none. */
static const char *list_top_genes(const LcGeneSets *sets, const LcFamily *family,
                                  const LcTestedSet *tested, GString *text)
{
    g_string_truncate(text, 0);
    for (size_t i = 0; i < LC_N_TOP_GENES && tested->top_genes[i] != LC_NONE; i++) {
        if (i > 0)
            g_string_append_c(text, ',');
        g_string_append(text, lc_gene_label(gene_of(sets, family, tested->top_genes[i])));
    }
    return text->len > 0 ? text->str : NULL;
}

static bool add_results(LcTable *table, const LcGeneSets *sets, const LcFamilyResults *results,
                        double max_q, GError **error)
{
    const LcFamily *family = results->family;
    const LcRankedSet *rows = ranking_of(results)->rows;
    g_autoptr(GString) top_genes = g_string_new(NULL);
    for (uint32_t rank = 0; rank < family->n_sets; rank++) {
        const LcTestedSet *tested = &results->tested[rows[rank].set];
        LcCell row[] = {
            {.text = family->trait->name},
            {.text = lc_set_kind_name(family->kind)},
            {.integer = (int64_t)rank + 1},
            {.text = set_id(sets, family, rows[rank].set)},
            {.text = set_name(sets, family, rows[rank].set)},
            {.integer = tested->n_genes},
            {.integer = tested->n_loci},
            {.number = tested->z},
            {.number = tested->p},
            {.number = rows[rank].q},
            {.integer = rows[rank].q <= max_q},
            {.text = list_top_genes(sets, family, tested, top_genes)},
            {.text = set_id(sets, family, rows[rank].redundant_with)},
        };
        if (!lc_table_add(table, row, error))
            return false;
    }
    return true;
}

static bool add_family(LcTable *table, const LcFamilyResults *results, GError **error)
{
    const LcFamily *family = results->family;
    LcCell row[] = {
        {.text = family->trait->name},
        {.text = lc_set_kind_name(family->kind)},
        {.integer = family->n_genes},
        {.integer = family->n_sets},
        {.integer = scores_of(results)->locus_gap},
    };
    return lc_table_add(table, row, error);
}

/* For each of the trait's genes, its adjusted score for each kind of set. `families` are its own.
 */
static double *spread_scores(const LcFamilyResults *families, size_t n_families, GError **error)
{
    const LcEnrichTrait *trait = families->family->trait;
    double *spread = LC_NEW(double, LC_N_SET_KINDS *(size_t)trait->count, error);
    if (!spread)
        return NULL;
    for (size_t i = 0; i < (size_t)trait->count * LC_N_SET_KINDS; i++)
        spread[i] = NAN;
    for (const LcFamilyResults *results = families; results < families + n_families; results++) {
        const LcFamily *family = results->family;
        const double *values = scores_of(results)->values;
        for (size_t g = 0, member = 0; member < family->n_genes; g++)
            if (trait->genes[g].gene == family->genes[member].gene)
                spread[g * LC_N_SET_KINDS + family->kind] = values[member++];
    }
    return spread;
}

static bool add_scores(LcTable *table, const LcGenes *annotation, const LcFamilyResults *families,
                       size_t n_families, GError **error)
{
    const LcEnrichTrait *trait = families->family->trait;
    g_autofree double *adjusted = spread_scores(families, n_families, error);
    g_autofree uint32_t *order = lc_order_by_p(trait->genes, trait->count, error);
    if (!order)
        return false;
    lc_warn_of_ties(trait, order);
    if (scores_of(families)->is_gap_found)
        lc_warn_of_dominant_locus(trait, order, scores_of(families)->locus_gap);
    for (uint32_t rank = 0; rank < trait->count; rank++) {
        size_t g = order[rank];
        const LcPlacedGene *placed = &trait->genes[g];
        double log_p = placed->score->log_p;
        LcCell row[] = {
            {.text = trait->name},
            {.text = annotation->genes[placed->gene].id},
            {.text = annotation->genes[placed->gene].symbol},
            {.text = lc_names_get(trait->chromosomes, placed->span.chromosome)},
            {.integer = placed->span.start},
            {.integer = placed->span.end},
            {.number = fmax(exp(log_p), 1e-300)},
            {.number = isinf(log_p) ? NAN : -log_p / M_LN10},
            {.number = adjusted[g * LC_N_SET_KINDS + LC_SET_NEIGHBORHOOD]},
            {.number = adjusted[g * LC_N_SET_KINDS + LC_SET_PATHWAY]},
        };
        if (!lc_table_add(table, row, error))
            return false;
    }
    return true;
}

/* Writes rows of an id and a list of genes. Each id is spelled once, and then only copied. */
typedef struct {
    const LcGenes *annotation;
    /* What gene g adds to a list, with the space before it, is words[starts[g] .. starts[g + 1] -
     * 1]. That is nothing if no trait has a score for it. */
    const char *words;
    const size_t *starts;
    GString *text;
} ListWriter;

static size_t word_length(const ListWriter *writer, uint32_t gene)
{
    return writer->starts[gene + 1] - writer->starts[gene];
}

static bool add_list(ListWriter *writer, LcTable *table, const char *id, const uint32_t *genes,
                     size_t count, GError **error)
{
    size_t length = 0;
    for (size_t i = 0; i < count; i++)
        length += word_length(writer, genes[i]);
    char *end = g_string_set_size(writer->text, length)->str;
    for (size_t i = 0; i < count; i++)
        end = mempcpy(end, writer->words + writer->starts[genes[i]], word_length(writer, genes[i]));
    return length == 0 ||
           lc_table_add(table, (LcCell[]){{.text = id}, {.text = writer->text->str + 1}}, error);
}

static bool add_neighbors(ListWriter *writer, const LcGraph *graph, GPtrArray *tables,
                          GError **error)
{
    LcTable *table = ADD_TABLE(tables, "neighbors", NEIGHBOR_COLUMNS);
    for (uint32_t gene = 0; gene < graph->n_nodes; gene++)
        if (word_length(writer, gene) > 0 &&
            !add_list(writer, table, writer->annotation->genes[gene].id,
                      graph->neighbors + graph->offsets[gene], lc_graph_degree(graph, gene), error))
            return false;
    return true;
}

static bool add_pathways(ListWriter *writer, const LcGeneSets *sets, GPtrArray *tables,
                         GError **error)
{
    LcTable *table = ADD_TABLE(tables, "pathways", PATHWAY_COLUMNS);
    for (uint32_t pathway = 0; pathway < sets->pathway_genes->count; pathway++)
        if (!add_list(writer, table, lc_names_get(sets->pathways->ids, pathway),
                      lc_sets_members(sets->pathway_genes, pathway),
                      lc_sets_size(sets->pathway_genes, pathway), error))
            return false;
    return true;
}

static bool add_sets(const LcEnrichment *enrichment, GPtrArray *tables, GError **error)
{
    const LcGeneSets *sets = enrichment->sets;
    g_autofree bool *is_scored = LC_NEW(bool, sets->annotation->count, error);
    g_autofree size_t *starts = LC_NEW(size_t, (size_t)sets->annotation->count + 1, error);
    if (!starts)
        return false;
    for (guint t = 0; t < enrichment->traits->traits->len; t++) {
        const LcEnrichTrait *trait = enrichment->traits->traits->pdata[t];
        for (uint32_t g = 0; g < trait->count; g++)
            is_scored[trait->genes[g].gene] = true;
    }
    g_autoptr(GString) words = g_string_new(NULL);
    for (uint32_t gene = 0; gene < sets->annotation->count; gene++) {
        if (is_scored[gene])
            lc_gene_list_append(words, sets->annotation->genes[gene].id);
        starts[gene + 1] = words->len;
    }
    g_autoptr(GString) text = g_string_new(NULL);
    ListWriter writer = {sets->annotation, words->str, starts, text};
    return (!sets->graph || add_neighbors(&writer, sets->graph, tables, error)) &&
           (!sets->pathways || add_pathways(&writer, sets, tables, error));
}

bool lc_enrichment_tabulate(const LcEnrichment *enrichment, GPtrArray *tables, GError **error)
{
    g_autofree double *max_q = find_thresholds(enrichment);
    LcTable *ranked = ADD_TABLE(tables, LC_MAIN_TABLE, RESULT_COLUMNS);
    LcTable *scores = ADD_TABLE(tables, "scores", SCORE_COLUMNS);
    LcTable *families = ADD_TABLE(tables, "families", FAMILY_COLUMNS);
    for (size_t f = 0; f < enrichment->n_families; f++) {
        const LcFamilyResults *results = &enrichment->families[f];
        summarize(results, max_q[f]);
        if (!add_results(ranked, enrichment->sets, results, max_q[f], error) ||
            !add_family(families, results, error))
            return false;
    }
    for (size_t f = 0; f < enrichment->n_families; f += enrichment->n_kinds)
        if (!add_scores(scores, enrichment->sets->annotation, &enrichment->families[f],
                        enrichment->n_kinds, error))
            return false;
    return add_sets(enrichment, tables, error);
}
