#include "analyses/genes/tables.h"

#include "locinet/loci.h"
#include "locinet/memory.h"
#include "locinet/pvalues.h"
#include "study/verdicts.h"

#include <math.h>
#include <stdlib.h>

/* Smaller p-values are shown as this, and their logarithm has a column of its own. */
static const double SMALLEST_P = 1e-300;

static const LcColumn GENES[] = {
    {"trait", LC_CELL_TEXT, .is_key = true},
    {"rank", LC_CELL_INTEGER},
    {"gene", LC_CELL_TEXT, .is_key = true},
    {"symbol", LC_CELL_TEXT},
    {"chrom", LC_CELL_TEXT},
    {"start", LC_CELL_INTEGER},
    {"end", LC_CELL_INTEGER},
    {"n_variants", LC_CELL_INTEGER},
    {"effective_size", LC_CELL_NUMBER},
    {"statistic", LC_CELL_NUMBER},
    {"p", LC_CELL_NUMBER},
    {"q", LC_CELL_NUMBER},
    {"significant", LC_CELL_FLAG},
    {"top_variant", LC_CELL_TEXT},
    {"top_p", LC_CELL_NUMBER},
    {"locus", LC_CELL_INTEGER},
    {"redundant_with", LC_CELL_TEXT},
    {"neg_log10_p", LC_CELL_NUMBER},
};

static const LcColumn VARIANTS[] = {
    {"trait", LC_CELL_TEXT, .is_key = true},
    {"gene", LC_CELL_TEXT, .is_key = true},
    {"variant", LC_CELL_TEXT},
    {"chrom", LC_CELL_TEXT},
    {"position", LC_CELL_INTEGER},
    {"z2", LC_CELL_NUMBER},
    {"p", LC_CELL_NUMBER},
};

/* A gene's row, in one trait's ranking. */
typedef struct {
    const LcGeneScore *score;
    double q;
    uint32_t top_variant;
    uint32_t locus;  /* from 1; 0 unless the gene is significant */
    uint32_t leader; /* the rank, from 0, of the best gene of that locus */
} Row;

typedef struct {
    const LcGeneStudy *study;
    LcTable *genes, *variants;
    uint32_t *gene_variants; /* room for those of any gene */
    GString *name;
} Writer;

static double shown_p(double log_p)
{
    return fmax(exp(log_p), SMALLEST_P);
}

static double variant_p(double chi_square)
{
    return fmax(erfc(sqrt(chi_square / 2)), SMALLEST_P);
}

/* Ties keep the genome's order. */
static int compare_rows(const void *left, const void *right)
{
    const LcGeneScore *a = ((const Row *)left)->score, *b = ((const Row *)right)->score;
    if (a->log_p != b->log_p)
        return a->log_p < b->log_p ? -1 : 1;
    return (a > b) - (a < b);
}

/* The rows in rank order, with their `score` and `q`. */
static Row *rank_genes(const LcScoredTrait *trait, GError **error)
{
    g_autofree double *p = LC_NEW(double, trait->count, error);
    g_autofree double *q = LC_NEW(double, trait->count, error);
    Row *rows = LC_NEW(Row, trait->count, error);
    if (!rows)
        return NULL;
    for (uint32_t i = 0; i < trait->count; i++)
        p[i] = shown_p(trait->scores[i].log_p);
    lc_benjamini_hochberg(p, trait->count, q);
    for (uint32_t i = 0; i < trait->count; i++)
        rows[i] = (Row){&trait->scores[i], q[i]};
    qsort(rows, trait->count, sizeof *rows, compare_rows);
    return rows;
}

/* Sorts the `n_wanted` variants with the largest z^2 to the front, and returns how many there are.
 * Among equals the first stays first. */
static uint32_t select_strongest(const float *chi_squares, uint32_t *variants, uint32_t count,
                                 uint32_t n_wanted)
{
    uint32_t n_kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t variant = variants[i], place = n_kept;
        for (; place > 0 && chi_squares[variants[place - 1]] < chi_squares[variant]; place--)
            variants[place] = variants[place - 1];
        variants[place] = variant;
        n_kept = MIN(n_kept + 1, n_wanted);
    }
    return n_kept;
}

/* Lists the gene's strongest variants, and sets the row's `top_variant`. */
static bool add_variants(const Writer *writer, size_t t, Row *row, uint32_t n_wanted,
                         GError **error)
{
    const LcGeneStudy *study = writer->study;
    const LcGeneTrait *trait = lc_gene_trait(study, t);
    uint32_t *variants = writer->gene_variants;
    uint32_t count = lc_gene_variants_of_trait(study, t, row->score->gene, variants);
    count = select_strongest(trait->chi_squares, variants, count, n_wanted);
    row->top_variant = variants[0];
    for (const uint32_t *variant = variants; variant < variants + count; variant++) {
        const LcVariant *site = &study->map->genotypes->variants[*variant];
        bool is_placed = site->chromosome != LC_NONE;
        LcCell cells[G_N_ELEMENTS(VARIANTS)] = {
            {.text = trait->name},
            {.text = study->map->genes->genes[row->score->gene].id},
            {.text = lc_variant_name(study->map->genotypes, *variant, writer->name)},
            {.text = lc_variant_chromosome(study->map, site)},
            {.integer = is_placed ? site->position : LC_MISSING_INTEGER},
            {.number = trait->chi_squares[*variant]},
            {.number = variant_p(trait->chi_squares[*variant])},
        };
        if (!lc_table_add(writer->variants, cells, error))
            return false;
    }
    return true;
}

/* Sets `locus` and `leader` in the first `n_significant` rows, and reports both counts. */
static bool number_loci(const LcGeneStudy *study, size_t t, Row *rows, uint32_t n_significant,
                        const LcStop *stop, GError **error)
{
    g_autofree uint32_t *tops = LC_NEW(uint32_t, n_significant, error);
    if (!tops)
        return false;
    for (uint32_t rank = 0; rank < n_significant; rank++)
        tops[rank] = rows[rank].top_variant;
    g_autofree uint32_t *leaders =
        lc_find_locus_leaders(lc_gene_trait(study, t)->samples, tops, n_significant, stop, error);
    if (!leaders)
        return false;
    uint32_t n_loci = 0;
    for (uint32_t rank = 0; rank < n_significant; rank++) {
        rows[rank].leader = leaders[rank];
        rows[rank].locus = leaders[rank] == rank ? ++n_loci : rows[leaders[rank]].locus;
    }
    LcReport *report = lc_report_section(lc_gene_trait(study, t)->report, "genes");
    lc_report_count(report, "significant", n_significant);
    lc_report_count(report, "loci", n_loci);
    return true;
}

static bool add_gene(const Writer *writer, size_t t, const Row *rows, uint32_t rank, GError **error)
{
    const LcGeneTrait *trait = lc_gene_trait(writer->study, t);
    const LcGenes *genes = writer->study->map->genes;
    const Row *row = &rows[rank];
    const LcGene *gene = &genes->genes[row->score->gene];
    bool is_placed = gene->chromosome != LC_NONE, is_significant = row->locus > 0;
    LcCell cells[G_N_ELEMENTS(GENES)] = {
        {.text = trait->name},
        {.integer = rank + 1},
        {.text = gene->id},
        {.text = gene->symbol},
        {.text = is_placed ? lc_names_get(genes->chromosomes, gene->chromosome) : NULL},
        {.integer = is_placed ? gene->start : LC_MISSING_INTEGER},
        {.integer = is_placed ? gene->end : LC_MISSING_INTEGER},
        {.integer = (int64_t)row->score->n_variants},
        {.number = row->score->effective_size},
        {.number = row->score->statistic},
        {.number = shown_p(row->score->log_p)},
        {.number = row->q},
        {.integer = is_significant},
        {.text = lc_variant_name(writer->study->map->genotypes, row->top_variant, writer->name)},
        {.number = variant_p(trait->chi_squares[row->top_variant])},
        {.integer = is_significant ? row->locus : LC_MISSING_INTEGER},
        {.text = is_significant && row->leader != rank
                     ? genes->genes[rows[row->leader].score->gene].id
                     : NULL},
        {.number = fabs(row->score->log_p) / G_LN10},
    };
    return lc_table_add(writer->genes, cells, error);
}

static bool add_trait(const Writer *writer, size_t t, Row *rows, uint32_t n_rows, double max_q,
                      const LcStop *stop, GError **error)
{
    uint32_t n_significant = 0;
    for (uint32_t rank = 0; rank < n_rows; rank++) {
        bool is_significant = rows[rank].q <= max_q;
        n_significant += is_significant;
        if (!add_variants(writer, t, &rows[rank],
                          is_significant ? LC_LISTED_VARIANTS_SIGNIFICANT : LC_LISTED_VARIANTS,
                          error))
            return false;
    }
    if (!number_loci(writer->study, t, rows, n_significant, stop, error))
        return false;
    lc_report_threshold(lc_report_section(lc_gene_trait(writer->study, t)->report, "genes"), max_q);
    for (uint32_t rank = 0; rank < n_rows; rank++) {
        if (!add_gene(writer, t, rows, rank, error))
            return false;
    }
    return lc_may_continue(stop, error);
}

static bool list_untested(const LcGeneStudy *study, LcTable *table, GError **error)
{
    const LcGenes *genes = study->map->genes;
    g_autofree bool *is_tested = LC_NEW(bool, genes->count, error);
    if (!is_tested)
        return false;
    for (size_t t = 0; t < study->traits->len; t++)
        for (uint32_t i = 0; i < study->scored[t].count; i++)
            is_tested[study->scored[t].scores[i].gene] = true;
    for (uint32_t gene = 0; gene < genes->count; gene++)
        if (!is_tested[gene] &&
            !lc_list_untested_gene(table, &genes->genes[gene], "no_variant", error))
            return false;
    return true;
}

bool lc_add_gene_tables(const LcGeneStudy *study, LcGeneTableOptions options, GPtrArray *tables,
                        GError **error)
{
    const LcScoredTrait *traits = study->scored;
    size_t n_traits = study->traits->len;
    g_autoptr(GPtrArray) rankings = g_ptr_array_new_with_free_func(g_free);
    g_autofree double *simes_p = g_new(double, n_traits), *max_q = g_new(double, n_traits);
    for (size_t t = 0; t < n_traits; t++) {
        Row *rows = rank_genes(&traits[t], error);
        if (!rows)
            return false;
        g_ptr_array_add(rankings, rows);
        simes_p[t] = rows[0].q;
    }
    lc_hierarchical_fdr(simes_p, n_traits, options.fdr, options.trait_fdr, max_q);

    g_autofree uint32_t *gene_variants = LC_NEW(uint32_t, study->max_mapped, error);
    g_autoptr(GString) name = g_string_new(NULL);
    Writer writer = {study, lc_table_new(options.name, GENES, G_N_ELEMENTS(GENES)),
                     lc_table_new("variants", VARIANTS, G_N_ELEMENTS(VARIANTS)), gene_variants,
                     name};
    g_ptr_array_add(tables, writer.genes);
    g_ptr_array_add(tables, writer.variants);
    for (size_t t = 0; gene_variants && t < n_traits; t++) {
        if (!add_trait(&writer, t, rankings->pdata[t], traits[t].count, max_q[t], options.stop,
                       error))
            return false;
    }
    return gene_variants && list_untested(study, lc_add_untested_genes(tables), error);
}
