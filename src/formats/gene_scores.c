/* Gene results: the table of the job `genes`, MAGMA's and FUMA's .genes.out, and any other table of
 * genes with a p-value or a z-score. */
#include "formats/annotation.h"
#include "formats/column_names.h"
#include "formats/readers.h"
#include "formats/sumstats_values.h"

#include <math.h>

#define ID_NAMES LC_GENE_ID_NAMES "|id|" LC_SYMBOL_NAMES "|" LC_ENTREZ_NAMES "|region"
#define VARIANT_COUNT_NAMES "nvariants|nsnps|numsnps|nosnps|nsnp|nsnpsused"

enum {
    MAX_TRAITS = 100000,
    MIN_SIGNED_SCORES = 5,
};

static const double SMALLEST_PRINTED_P = 1e-300;
/* Even the most polygenic traits leave more than this share of all genes above this p-value. */
static const double MIN_WEAK_SHARE = 0.01, LARGEST_P_OF_TOP_HITS = 0.2;
/* More repeats than this share of the rows are several tests of each gene, and no accident. */
static const double MAX_REPEATED_SHARE = 0.1;
static const double EXTREME_Z = 4;

static const LcRowsFormat FORMAT = {
    .known_names = ID_NAMES "|" LC_GENE_SCORE_NAMES "|" LC_CHROMOSOME_NAMES,
    .min_columns = 2,
};

typedef struct {
    size_t trait, id, symbol, entrez, chromosome, start, end;
    size_t p, neg_log10_p, z, n_variants, effective_size;
} Columns;

typedef struct {
    LcRows *rows;
    Columns columns;
    LcAnnotation annotation;
    LcGeneScores *scores;
    char *default_trait;
    size_t n_high_z, n_low_z; /* among the rows whose p comes from z */
} Reader;

static size_t find_id_column(LcRows *rows)
{
    /* `locus` may hold ids, but beside a symbol it more likely numbers the loci. */
    size_t column = lc_rows_column(rows, ID_NAMES);
    size_t symbol = lc_rows_column(rows, LC_SYMBOL_NAMES);
    if (column == lc_rows_column(rows, "locus") && symbol != LC_NO_COLUMN)
        return symbol;
    if (column != LC_NO_COLUMN)
        return column;
    /* Row names may be the genes, but row numbers would pass for Entrez ids. */
    bool has_genes_first = lc_rows_have_row_names(rows) && !lc_rows_are_counted(rows);
    return has_genes_first ? 0 : lc_rows_require(rows, "gene", "the gene's id");
}

static Columns find_columns(LcRows *rows)
{
    Columns columns = {
        .trait = lc_rows_column(rows, "trait|phenotype"),
        .id = find_id_column(rows),
        .symbol = lc_rows_column(rows, LC_SYMBOL_NAMES "|gene"),
        .entrez = lc_rows_column(rows, LC_ENTREZ_NAMES),
        .chromosome = lc_rows_column(rows, LC_CHROMOSOME_NAMES),
        .start = lc_rows_column(rows, LC_START_NAMES "|p0"),
        .end = lc_rows_column(rows, LC_END_NAMES "|p1"),
        .p = lc_rows_column(rows, LC_GENE_P_NAMES),
        .neg_log10_p = lc_rows_column(rows, LC_GENE_LOG_P_NAMES),
        .z = lc_rows_column(rows, LC_GENE_Z_NAMES),
        .n_variants = lc_rows_column(rows, VARIANT_COUNT_NAMES),
        .effective_size = lc_rows_column(rows, "effectivesize|nparam"),
    };
    lc_rows_require(rows, LC_GENE_SCORE_NAMES, "the gene's p-value or z-score");
    if (columns.symbol == columns.id)
        columns.symbol = LC_NO_COLUMN;
    if (columns.start == LC_NO_COLUMN || columns.end == LC_NO_COLUMN)
        columns.chromosome = LC_NO_COLUMN;
    return columns;
}

static void report_columns(const LcRows *rows, const Columns *columns)
{
    bool is_magma = lc_rows_column(rows, "nparam") != LC_NO_COLUMN;
    lc_report_text(rows->report, "format", is_magma ? "MAGMA gene results" : "gene results");
    size_t score = columns->p != LC_NO_COLUMN             ? columns->p
                   : columns->neg_log10_p != LC_NO_COLUMN ? columns->neg_log10_p
                                                          : columns->z;
    lc_report_text(rows->report, "gene_column", rows->header[columns->id]);
    lc_report_text(rows->report, "score_column", rows->header[score]);
    lc_report_flag(rows->report, "has_positions", columns->chromosome != LC_NO_COLUMN);
}

/* ln P(Z >= z) for a standard normal Z. */
static double log_normal_tail(double z)
{
    if (z < 0)
        return log1p(-erfc(-z / M_SQRT2) / 2);
    if (z < 37)
        return log(erfc(z / M_SQRT2) / 2);
    return -z * z / 2 - log(z * sqrt(2 * M_PI)) - 1 / (z * z);
}

/* NAN where the row has no score. */
static double read_log_p(Reader *reader)
{
    LcRows *rows = reader->rows;
    const Columns *columns = &reader->columns;
    double p = NAN, neg_log10_p = NAN, z = NAN;
    if (lc_rows_number(rows, columns->p, &p) && (p < 0 || p > 1))
        lc_lines_fail(rows->lines, "column %.60s holds '%.60s'; expected a p-value from 0 to 1",
                      rows->header[columns->p], lc_rows_field(rows, columns->p));
    if (p > SMALLEST_PRINTED_P)
        return log(p);
    if (lc_rows_number(rows, columns->neg_log10_p, &neg_log10_p) && !isnan(neg_log10_p))
        return -M_LN10 * fabs(neg_log10_p);
    double log_p = NAN;
    if (!isnan(p))
        log_p = lc_log_of_text(lc_rows_field(rows, columns->p), rows->layout.decimal_mark);
    /* Beside a p-value, z may be signed, so it only puts those that are 0 in order. */
    bool has_only_z = columns->p == LC_NO_COLUMN && columns->neg_log10_p == LC_NO_COLUMN;
    if (!(has_only_z || isinf(log_p)) || !lc_rows_number(rows, columns->z, &z) || isnan(z))
        return log_p;
    if (!has_only_z)
        return log_normal_tail(fabs(z));
    reader->n_high_z += z > EXTREME_Z;
    reader->n_low_z += z < -EXTREME_Z;
    return log_normal_tail(z);
}

/* A size that is missing or not positive is unknown. */
static void read_sizes(LcRows *rows, const Columns *columns, LcGeneScore *score)
{
    int64_t count = 0;
    double size = NAN;
    if (!lc_is_missing(lc_rows_field(rows, columns->n_variants)))
        lc_rows_integer(rows, columns->n_variants, &count);
    lc_rows_number(rows, columns->effective_size, &size);
    score->n_variants = count > 0 ? (double)count : NAN;
    score->effective_size = size > 0 ? size : NAN;
}

/* The row's gene in the annotation, which it joins if it is new; or LC_NONE. */
static uint32_t read_gene(Reader *reader)
{
    LcRows *rows = reader->rows;
    const Columns *columns = &reader->columns;
    const char *id = lc_rows_label(rows, columns->id);
    if (lc_is_missing_id(id)) {
        lc_rows_drop(rows, "rows_without_gene");
        return LC_NONE;
    }
    uint32_t known = lc_names_find(reader->annotation.ids, id);
    if (known != LC_NONE)
        return known;
    const char *chromosome = lc_rows_label(rows, columns->chromosome);
    if (lc_is_missing(lc_rows_field(rows, columns->start)) ||
        lc_is_missing(lc_rows_field(rows, columns->end)))
        chromosome = "";
    int64_t start = 0, end = 0;
    if (!lc_is_missing(chromosome) && (!lc_rows_integer(rows, columns->start, &start) ||
                                       !lc_rows_integer(rows, columns->end, &end)))
        return LC_NONE;
    /* Some tables give a gene on the minus strand from its own start to its own end. */
    LcGene gene = {id, lc_rows_field(rows, columns->symbol), .start = MIN(start, end),
                   .end = MAX(start, end), .strand = '.'};
    uint32_t index = reader->scores->genes->count;
    lc_annotation_add(&reader->annotation, gene, chromosome);
    lc_annotation_add_alias(&reader->annotation, gene.id, lc_rows_label(rows, columns->entrez));
    return index < reader->scores->genes->count ? index : LC_NONE;
}

/* The row's trait, which is added if it is new; NULL after a failure. */
static LcScoredTrait *read_trait(Reader *reader)
{
    LcLines *lines = reader->rows->lines;
    LcGeneScores *scores = reader->scores;
    const char *name = reader->columns.trait == LC_NO_COLUMN
                           ? reader->default_trait
                           : lc_rows_field(reader->rows, reader->columns.trait);
    uint32_t trait = lc_names_find(scores->trait_names, name);
    if (trait != LC_NONE)
        return &scores->traits[trait];
    trait = lc_names_count(scores->trait_names);
    if (!*name)
        lc_lines_fail(lines, "the row names no trait");
    if (!lc_lines_check_limit(lines, trait + 1, MAX_TRAITS, "traits") ||
        !LC_GROW(lines, scores->traits, trait) ||
        lc_lines_add_name(lines, scores->trait_names, name) == LC_NONE)
        return NULL;
    scores->traits[trait] = (LcScoredTrait){lc_names_get(scores->trait_names, trait)};
    return &scores->traits[trait];
}

static void read_row(Reader *reader)
{
    LcRows *rows = reader->rows;
    LcGeneScore score = {.log_p = read_log_p(reader)};
    if (isnan(score.log_p)) {
        lc_rows_drop(rows, "rows_without_score");
        return;
    }
    score.gene = read_gene(reader);
    read_sizes(rows, &reader->columns, &score);
    LcScoredTrait *trait = score.gene == LC_NONE ? NULL : read_trait(reader);
    if (trait && lc_lines_check_limit(rows->lines, rows->count, LC_MAX_PAIRS, "rows") &&
        LC_GROW(rows->lines, trait->scores, trait->count))
        trait->scores[trait->count++] = score;
}

/* Keeps a gene's first row. `is_seen` is false for each gene, before and after. */
static bool drop_repeats(const LcGenes *genes, LcScoredTrait *trait, bool *is_seen,
                         LcReport *report, GError **error)
{
    uint32_t n_rows = trait->count;
    const char *repeated = NULL;
    trait->count = 0;
    for (uint32_t row = 0; row < n_rows; row++) {
        LcGeneScore score = trait->scores[row];
        if (is_seen[score.gene]) {
            repeated = genes->genes[score.gene].id;
            lc_report_drop(report, "repeated_genes", "%s", repeated);
        } else {
            is_seen[score.gene] = true;
            trait->scores[trait->count++] = score;
        }
    }
    for (uint32_t i = 0; i < trait->count; i++)
        is_seen[trait->scores[i].gene] = false;
    return n_rows - trait->count <= MAX(1, MAX_REPEATED_SHARE * n_rows) ||
           lc_fail(error, LC_ERROR_INPUT,
                   "%s: %u of the %u rows for %.100s repeat a gene, such as '%.60s'; keep one test "
                   "of each gene, or tell the tests apart in a column named 'trait'",
                   genes->source, n_rows - trait->count, n_rows, trait->name, repeated);
}

/* A small, strong study can look like top hits. So a table that the job `genes` wrote, which is
 * whole unless its user cut it, only gets the warning. */
static bool check_is_whole(const Reader *reader, const LcScoredTrait *trait, GError **error)
{
    uint32_t n_weak = 0;
    for (uint32_t i = 0; i < trait->count; i++)
        n_weak += trait->scores[i].log_p > log(LARGEST_P_OF_TOP_HITS);
    if (n_weak >= MIN_WEAK_SHARE * trait->count)
        return true;
    g_autofree char *doubt = g_strdup_printf(
        "%s looks like a list of top hits: %u of its %u genes for %.100s have a p-value above %g. "
        "Sets are compared with all other genes, so give every gene that was tested",
        reader->scores->genes->source, n_weak, trait->count, trait->name, LARGEST_P_OF_TOP_HITS);
    if (n_weak == 0 && lc_rows_column(reader->rows, "topvariant") == LC_NO_COLUMN)
        return lc_fail(error, LC_ERROR_INPUT, "%s", doubt);
    lc_report_warn(reader->rows->report, "few_weak_genes", "%s", doubt);
    return true;
}

static bool check_traits(const Reader *reader, LcReport *report, GError **error)
{
    const LcGeneScores *scores = reader->scores;
    const LcGenes *genes = scores->genes;
    if (!scores->traits)
        return lc_fail(error, LC_ERROR_INPUT, "%s has no row with a gene and a score",
                       genes->source);
    g_autofree bool *is_seen = LC_NEW(bool, genes->count, error);
    if (!is_seen)
        return false;
    for (uint32_t t = 0; t < lc_names_count(scores->trait_names); t++)
        if (!drop_repeats(genes, &scores->traits[t], is_seen, report, error) ||
            !check_is_whole(reader, &scores->traits[t], error))
            return false;
    if (reader->n_low_z >= MIN_SIGNED_SCORES && 2 * reader->n_low_z >= reader->n_high_z)
        lc_report_warn(report, "signed_z_scores",
                       "%zu z-scores in %s are below %g, and count as the weakest genes; if the "
                       "sign is the direction of an effect, give p-values or absolute z-scores",
                       reader->n_low_z, genes->source, -EXTREME_Z);
    return true;
}

/* "ldl" for ldl.genes.out.gz. */
static char *trait_of_file(const char *name)
{
    char *stem = lc_name_stem(name);
    if (g_str_has_suffix(stem, ".genes.out"))
        *strrchr(stem, '.') = '\0';
    if (g_str_has_suffix(stem, ".genes"))
        *strrchr(stem, '.') = '\0';
    if (*stem && lc_is_clean_text(stem))
        return stem;
    g_free(stem);
    return g_strdup("trait");
}

LcGeneScores *lc_read_gene_scores(const LcFile *file, LcReport *report, GError **error)
{
    g_autoptr(LcRows) rows = lc_rows_open(file, &FORMAT, report, error);
    if (!rows)
        return NULL;
    g_autoptr(LcNames) ids = lc_names_new();
    g_autoptr(LcGeneScores) scores = g_new0(LcGeneScores, 1);
    scores->trait_names = lc_names_new();
    scores->genes = lc_genes_from_names(file->name, ids, error);
    g_autofree char *default_trait = trait_of_file(file->name);
    Reader reader = {
        rows, find_columns(rows), {scores->genes, ids, rows->lines, report}, scores, default_trait};
    if (!scores->genes || !lc_lines_finish(rows->lines, error))
        return NULL;
    report_columns(rows, &reader.columns);
    while (lc_rows_next(rows))
        read_row(&reader);
    if (!lc_rows_finish(rows, error) || !check_traits(&reader, report, error))
        return NULL;
    lc_report_count(report, "genes", scores->genes->count);
    lc_report_count(report, "traits", lc_names_count(scores->trait_names));
    if (lc_names_count(scores->genes->chromosomes) > 0)
        lc_unify_chromosomes(scores->genes, report);
    return g_steal_pointer(&scores);
}
