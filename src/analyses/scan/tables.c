#include "analyses/scan/tables.h"

#include "locinet/memory.h"
#include "study/verdicts.h"

#include <math.h>

static const LcColumn RESULTS[] = {
    {"trait", LC_CELL_TEXT, .is_key = true},
    {"rank", LC_CELL_INTEGER},
    {"gene", LC_CELL_TEXT, .is_key = true},
    {"symbol", LC_CELL_TEXT},
    {"chrom", LC_CELL_TEXT},
    {"start", LC_CELL_INTEGER},
    {"end", LC_CELL_INTEGER},
    {"n_genes", LC_CELL_INTEGER},
    {"n_variants", LC_CELL_INTEGER},
    {"lrt", LC_CELL_NUMBER},
    {"h2", LC_CELL_NUMBER},
    {"p", LC_CELL_NUMBER},
    {"q", LC_CELL_NUMBER},
    {"significant", LC_CELL_FLAG},
    {"p_pooled", LC_CELL_NUMBER},
    {"p_size_matched", LC_CELL_NUMBER},
    {"redundant_with", LC_CELL_TEXT},
};

static const LcColumn EDGES[] = {
    {"gene", LC_CELL_TEXT, .is_key = true},
    {"neighbor", LC_CELL_TEXT},
};

static const LcColumn VARIANTS[] = {
    {"gene", LC_CELL_TEXT, .is_key = true},
    {"number", LC_CELL_INTEGER}, /* in the genotypes, from 1, since ids may repeat */
    {"variant", LC_CELL_TEXT},
    {"chrom", LC_CELL_TEXT},
    {"position", LC_CELL_INTEGER},
};

static const LcColumn LEFT_OUT[] = {
    {"trait", LC_CELL_TEXT, .is_key = true},
    {"gene", LC_CELL_TEXT, .is_key = true},
    {"number", LC_CELL_INTEGER},
};

static const LcColumn NULL_BY_SIZE[] = {
    {"trait", LC_CELL_TEXT, .is_key = true},
    {"min_variants", LC_CELL_INTEGER},
    {"max_variants", LC_CELL_INTEGER},
    {"mean_variants", LC_CELL_NUMBER},
    {"n_null", LC_CELL_INTEGER},
    {"percentile_50", LC_CELL_NUMBER},
    {"percentile_75", LC_CELL_NUMBER},
    {"percentile_95", LC_CELL_NUMBER},
    {"percentile_99", LC_CELL_NUMBER},
};

static bool add_result(LcTable *table, const LcGenes *genes, const char *trait, uint32_t rank,
                       const LcScanRow *row, double max_q, GError **error)
{
    const LcGene *gene = &genes->genes[row->gene];
    bool is_placed = gene->chromosome != LC_NONE;
    LcCell cells[G_N_ELEMENTS(RESULTS)] = {
        {.text = trait},
        {.integer = rank},
        {.text = gene->id},
        {.text = gene->symbol},
        {.text = is_placed ? lc_names_get(genes->chromosomes, gene->chromosome) : NULL},
        {.integer = is_placed ? gene->start : LC_MISSING_INTEGER},
        {.integer = is_placed ? gene->end : LC_MISSING_INTEGER},
        {.integer = row->n_genes},
        {.integer = row->n_variants},
        {.number = row->fit.lrt},
        {.number = row->fit.h2},
        {.number = row->p},
        {.number = row->q},
        {.integer = isnan(max_q) ? LC_MISSING_INTEGER : row->q <= max_q},
        {.number = row->p_pooled},
        {.number = row->p_size_matched},
        {.text = row->redundant_with == LC_NONE ? NULL : genes->genes[row->redundant_with].id},
    };
    return lc_table_add(table, cells, error);
}

LcTable *lc_results_table(const LcStudy *study, const GPtrArray *results, const double *max_q,
                          GError **error)
{
    g_autoptr(LcTable) table = lc_table_new("results", RESULTS, G_N_ELEMENTS(RESULTS));
    for (size_t t = 0; t < study->n_traits; t++) {
        const LcScanResults *found = g_bytes_get_data(results->pdata[t], NULL);
        for (uint32_t rank = 0; rank < found->n_rows; rank++) {
            if (!add_result(table, study->map->genes, study->traits[t].column->name, rank + 1,
                            &found->rows[rank], max_q[t], error))
                return NULL;
        }
    }
    return g_steal_pointer(&table);
}

static bool add_null_bands(LcTable *table, const char *trait, const LcNullBands *bands,
                           GError **error)
{
    for (const LcNullBand *band = bands->bands; band < bands->bands + bands->count; band++) {
        LcCell cells[G_N_ELEMENTS(NULL_BY_SIZE)] = {
            {.text = trait},
            {.integer = band->min_variants},
            {.integer = band->max_variants},
            {.number = band->mean_variants},
            {.integer = (int64_t)band->n_null},
            {.number = band->percentiles[0]},
            {.number = band->percentiles[1]},
            {.number = band->percentiles[2]},
            {.number = band->percentiles[3]},
        };
        if (!lc_table_add(table, cells, error))
            return false;
    }
    return true;
}

static bool add_null_table(const LcStudy *study, const GPtrArray *results, GPtrArray *tables,
                           GError **error)
{
    LcTable *table = lc_table_new("null_by_size", NULL_BY_SIZE, G_N_ELEMENTS(NULL_BY_SIZE));
    g_ptr_array_add(tables, table);
    for (size_t t = 0; t < study->n_traits; t++) {
        const LcScanResults *found = g_bytes_get_data(results->pdata[t], NULL);
        if (!add_null_bands(table, study->traits[t].column->name, &found->null_bands, error))
            return false;
    }
    return true;
}

typedef struct {
    const LcStudy *study;
    bool *is_tested; /* each annotated gene, by any trait */
    LcTable *edges, *variants, *left_out;
    GString *name;
} Details;

static bool add_edges(const Details *details, uint32_t gene, GError **error)
{
    const LcGeneMap *map = details->study->map;
    const LcGraph *network = details->study->network;
    for (size_t at = 0; network && at < lc_graph_degree(network, gene); at++) {
        uint32_t neighbor = network->neighbors[network->offsets[gene] + at];
        LcCell cells[] = {{.text = map->genes->genes[gene].id},
                          {.text = map->genes->genes[neighbor].id}};
        if (details->is_tested[neighbor] && !lc_table_add(details->edges, cells, error))
            return false;
    }
    return true;
}

static bool is_used(const LcStudy *study, uint32_t variant)
{
    for (guint g = 0; g < study->groups->len; g++)
        if (((const LcSampleGroup *)study->groups->pdata[g])->is_usable[variant])
            return true;
    return false;
}

static bool add_variant(const Details *details, const char *gene, uint32_t variant, GError **error)
{
    const LcStudy *study = details->study;
    const LcGenotypes *genotypes = study->map->genotypes;
    const LcSampleGroup *const *groups = (const LcSampleGroup *const *)study->groups->pdata;
    if (!is_used(study, variant))
        return true;
    for (guint g = 0; g < study->groups->len; g++) {
        for (size_t t = 0; !groups[g]->is_usable[variant] && t < groups[g]->traits->len; t++) {
            LcCell cells[] = {{.text = lc_group_trait(study, groups[g], t)->column->name},
                              {.text = gene},
                              {.integer = variant + 1}};
            if (!lc_table_add(details->left_out, cells, error))
                return false;
        }
    }
    const LcVariant *known = &genotypes->variants[variant];
    LcCell cells[] = {
        {.text = gene},
        {.integer = variant + 1},
        {.text = lc_variant_name(genotypes, variant, details->name)},
        {.text = lc_variant_chromosome(study->map, known)},
        {.integer = known->chromosome == LC_NONE ? LC_MISSING_INTEGER : known->position},
    };
    return lc_table_add(details->variants, cells, error);
}

static bool add_gene(const Details *details, uint32_t gene, GError **error)
{
    const LcGeneMap *map = details->study->map;
    if (!lc_may_continue(details->study->stop, error))
        return false;
    for (size_t at = 0; at < lc_gene_n_variants(map, gene); at++) {
        uint32_t variant = lc_gene_variant(map, gene, at);
        if (!add_variant(details, map->genes->genes[gene].id, variant, error))
            return false;
    }
    return add_edges(details, gene, error);
}

static bool list_untested(const Details *details, LcTable *table, GError **error)
{
    const LcGeneMap *map = details->study->map;
    for (uint32_t gene = 0; gene < map->genes->count; gene++) {
        if (details->is_tested[gene])
            continue;
        bool has_variant = false;
        for (size_t at = 0; !has_variant && at < lc_gene_n_variants(map, gene); at++)
            has_variant = is_used(details->study, lc_gene_variant(map, gene, at));
        if (!lc_list_untested_gene(table, &map->genes->genes[gene],
                                   has_variant ? "no_edge" : "no_variant", error))
            return false;
    }
    return true;
}

bool lc_add_detail_tables(const LcStudy *study, const GPtrArray *results, GPtrArray *tables,
                          GError **error)
{
    g_autofree bool *is_tested = LC_NEW(bool, study->map->genes->count, error);
    if (!is_tested)
        return false;
    for (size_t t = 0; t < study->n_traits; t++) {
        const LcScanResults *found = g_bytes_get_data(results->pdata[t], NULL);
        for (uint32_t rank = 0; rank < found->n_rows; rank++)
            is_tested[found->rows[rank].gene] = true;
    }
    g_autoptr(GString) name = g_string_new(NULL);
    Details details = {
        .study = study,
        .is_tested = is_tested,
        .edges = lc_table_new("edges", EDGES, G_N_ELEMENTS(EDGES)),
        .variants = lc_table_new("variants", VARIANTS, G_N_ELEMENTS(VARIANTS)),
        .left_out = lc_table_new("variants_left_out", LEFT_OUT, G_N_ELEMENTS(LEFT_OUT)),
        .name = name,
    };
    g_ptr_array_add(tables, details.edges);
    g_ptr_array_add(tables, details.variants);
    g_ptr_array_add(tables, details.left_out);
    for (uint32_t gene = 0; gene < study->map->genes->count; gene++) {
        if (is_tested[gene] && !add_gene(&details, gene, error))
            return false;
    }
    return add_null_table(study, results, tables, error) &&
           list_untested(&details, lc_add_untested_genes(tables), error);
}

/* The rows of LEFT_OUT: for each gene's variants, the traits that lack one that others use. */
static size_t count_left_out(const LcStudy *study)
{
    const LcGeneMap *map = study->map;
    const LcSets *ordinals = map->gene_ordinals;
    g_autofree uint32_t *n_lacking = g_new0(uint32_t, map->genotypes->n_variants);
    for (guint g = 0; g < study->groups->len; g++) {
        const LcSampleGroup *group = study->groups->pdata[g];
        for (uint32_t variant = 0; variant < map->genotypes->n_variants; variant++)
            n_lacking[variant] += group->is_usable[variant] ? 0 : group->traits->len;
    }
    size_t count = 0;
    for (size_t at = 0; at < ordinals->offsets[ordinals->count]; at++) {
        uint32_t n = n_lacking[map->sorted_variants[ordinals->members[at]]];
        count += n < study->n_traits ? n : 0;
    }
    return count;
}

size_t lc_tables_bytes(const LcStudy *study, size_t n_rows)
{
    enum {
        BYTES_PER_NAME = 48
    };
    const LcGeneMap *map = study->map;
    size_t n_variants = map->gene_ordinals->offsets[map->gene_ordinals->count];
    size_t n_cells = n_rows * G_N_ELEMENTS(RESULTS) + n_variants * G_N_ELEMENTS(VARIANTS) +
                     count_left_out(study) * G_N_ELEMENTS(LEFT_OUT) +
                     (study->network ? 2 * study->network->n_edges * G_N_ELEMENTS(EDGES) : 0);
    return n_cells * sizeof(LcCell) + MIN(n_variants, map->genotypes->n_variants) * BYTES_PER_NAME;
}
