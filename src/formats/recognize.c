#include "formats/recognize.h"

#include "formats/annotation.h"
#include "formats/cohort.h"
#include "formats/link_table.h"
#include "formats/signs.h"
#include "formats/sumstats.h"
#include "formats/sumstats_vcf.h"

typedef enum {
    HINT,   /* the file may be this: enough to accept it as such, but not to refuse it as another */
    PLAIN,  /* it is this, and is refused as anything that no other sign allows */
    FORMAT, /* it is this and nothing else, so later signs do not count */
} Certainty;

/* What a file starts with. */
typedef struct {
    const LcFile *file;
    char bytes[LC_STREAM_START_BYTES];
    LcLines *lines; /* until the rows take them over */
    LcRows *rows;   /* NULL until a type asks for them, and where the file has none */
    char *known_names;
    LcReport *unused;
} Start;

/* A type of file. All signs that it gives must hold. */
typedef struct {
    Certainty certainty;
    LcKind kind;
    unsigned also;    /* the other kinds that it may serve as */
    const char *what; /* for all but hints */
    const char *suffix;
    const char *magic; /* what the content starts with */
    bool (*text)(const char *text);
    const char *one, *other; /* the header has a column of each list */
    bool (*rows)(LcRows *rows);
    LcKind (*tell_kind)(const Start *start); /* where more than the type decides */
    const char *remedy;                      /* in place of `kind`, for what is no input */
} Type;

#define KIND(NAME) (1U << LC_KIND_##NAME)
#define LISTS (KIND(VARIANTS) | KIND(VARIANT_IDS))
#define LINKS (KIND(VARIANT_GENES) | KIND(EQTL) | KIND(CODING))

#define SURE_SAMPLE_NAMES "iid|individualid|sampleid|participantid|subjectid|eid|sample|individual"
#define SURE_GENE_NAMES                                                                            \
    "gene|geneid|genestableid|ensemblgeneid|symbol|genesymbol|genename|" LC_ENTREZ_NAMES

/* A VCF without samples is a list of variants or, with VEP's field, their effects. */
static LcKind kind_of_vcf(const Start *start)
{
    g_autoptr(LcVcf) vcf = lc_vcf_open(start->file, NULL);
    if (!vcf || vcf->n_samples > 0)
        return LC_KIND_GENOTYPES;
    return vcf->vep_fields ? LC_KIND_CODING : LC_KIND_VARIANTS;
}

/* Top hits are a list of variants. */
static LcKind kind_of_associations(const Start *start)
{
    return lc_is_sumstats(start->file) ? LC_KIND_SUMSTATS : LC_KIND_VARIANTS;
}

static bool may_be_gene(const char *text)
{
    return !lc_is_number(text) && !lc_is_rsid(text) && !lc_is_coordinate(text);
}

/* Coordinates with genes could also be coding links, which only the file's name can tell. */
static LcKind kind_of_variant_rows(const Start *start)
{
    if (!lc_starts_with_variants(start->rows) || !lc_rows_mostly(start->rows, 1, may_be_gene))
        return LC_KIND_VARIANTS;
    if (!lc_rows_mostly(start->rows, 0, lc_is_coordinate))
        return LC_KIND_VARIANT_GENES;
    return strcasestr(start->file->name, "coding") ? LC_KIND_CODING : LC_KIND_EQTL;
}

static bool lacks_genes(LcRows *rows)
{
    return !lc_shows_genes(rows);
}

/* A network may have the columns gene, partner and p, and phenotypes line, yield, P and gene. */
static bool starts_with_gene_and_number(LcRows *rows)
{
    return lc_rows_column(rows, SURE_GENE_NAMES) == 0 && lc_rows_mostly(rows, 1, lc_is_number);
}

static bool starts_with_samples(LcRows *rows)
{
    return lc_rows_column(rows, SURE_SAMPLE_NAMES) < 2;
}

static bool is_web_page(const char *text)
{
    text += strspn(text, " \t\n");
    return g_ascii_strncasecmp(text, "<!DOCTYPE html", strlen("<!DOCTYPE html")) == 0 ||
           g_ascii_strncasecmp(text, "<html", strlen("<html")) == 0;
}

static bool is_json(const char *text)
{
    return *text == '{' && text[1 + strspn(text + 1, " \t\n")] == '"';
}

/* The first that fits is the best guess. Types that need no rows come first. */
static const Type TYPES[] = {
    {FORMAT, .what = "a Git LFS pointer", .magic = "version https://git-lfs",
     .remedy = "fetch the file itself with `git lfs pull`"},
    {FORMAT, .what = "a web page", .text = is_web_page,
     .remedy = "download the file that it shows or links to"},
    {FORMAT, .what = "a JSON document", .text = is_json,
     .remedy = "export its table as tab-separated text"},
    {FORMAT, LC_KIND_GENOTYPES, 0, "a PLINK genotype file", .magic = "\x6c\x1b"},
    {FORMAT, LC_KIND_GENOTYPES, 0, "a BGEN file", .suffix = ".bgen"},
    {FORMAT, LC_KIND_GENOTYPES, KIND(TABLE), "a PLINK .psam", .suffix = ".psam"},
    {FORMAT, LC_KIND_GENOTYPES, LISTS, "a PLINK .bim", .suffix = ".bim"},
    {FORMAT, LC_KIND_GENOTYPES, LISTS, "a PLINK .pvar", .suffix = ".pvar"},
    {FORMAT, LC_KIND_GENOTYPES, KIND(TABLE), "a PLINK .fam", .suffix = ".fam"},
    {FORMAT, LC_KIND_SUMSTATS, LISTS, "a GWAS-VCF", .text = lc_is_gwas_vcf},
    {FORMAT, LC_KIND_GENOTYPES, LISTS | KIND(CODING), "a VCF", .magic = "##fileformat=VCF",
     .tell_kind = kind_of_vcf},
    {FORMAT, LC_KIND_GENOTYPES, LISTS | KIND(CODING), "a BCF", .magic = "BCF\2",
     .tell_kind = kind_of_vcf},
    {FORMAT, LC_KIND_GENES, 0, "a GFF3 or GTF annotation", .text = lc_is_gff},
    {FORMAT, LC_KIND_CODING, 0, "the output of PolyPhen-2", .magic = "#o_acc"},
    {FORMAT, LC_KIND_ALIASES, 0, "a STRING file of protein names", .magic = "## string_protein_id"},
    {FORMAT, LC_KIND_PATHWAYS, 0, "a GMT file of gene sets", .suffix = ".gmt"},
    {FORMAT, LC_KIND_NETWORK, 0, "a network in SIF", .suffix = ".sif"},
    {PLAIN, LC_KIND_VARIANT_GENES, 0, "a MAGMA .genes.annot", .text = lc_is_genes_annot},
    {PLAIN, LC_KIND_PATHWAYS, 0, "a GMT file of gene sets", .text = lc_is_gmt},

    {FORMAT, LC_KIND_PATHWAYS, 0, "a STRING file of terms", .one = LC_STRING_PROTEIN_NAMES,
     .other = "term"},
    {FORMAT, LC_KIND_ALIASES, 0, "a STRING file of protein names", .one = LC_STRING_PROTEIN_NAMES,
     .other = LC_ALIAS_NAMES},
    {FORMAT, LC_KIND_NETWORK, 0, "a STRING network", .one = "protein1|node1",
     .other = "combinedscore"},
    {FORMAT, LC_KIND_NETWORK, 0, "a BioGRID network", .one = "officialsymbolinteractora"},
    {FORMAT, LC_KIND_VARIANTS, LISTS, "a download from the GWAS Catalog", .one = "snps",
     .other = "pubmedid|diseasetrait"},
    {FORMAT, LC_KIND_CODING, LISTS, "the output of VEP", .one = "uploadedvariation",
     .other = "consequence|polyphen"},
    {FORMAT, LC_KIND_EQTL, LISTS | KIND(VARIANT_GENES), "a table of eQTLs",
     .one = "pvalnominal|pvalnominalthreshold|tssdistance|slope",
     .rows = lc_shows_variants_and_genes},
    {PLAIN, LC_KIND_TABLE, 0, "a table of samples", .one = "iid"},
    {PLAIN, LC_KIND_TABLE, KIND(GENOTYPES), "an Oxford .sample", .one = "id2", .other = "missing"},
    {FORMAT, LC_KIND_SUMSTATS, LISTS, "a table of GWAS results", .rows = lc_shows_associations,
     .tell_kind = kind_of_associations},
    {HINT, LC_KIND_VARIANTS, LISTS, .one = "snps", .other = "chrpos"},
    {HINT, LC_KIND_CODING, .one = "location|" LC_VARIANT_ID_NAMES, .other = "consequence|polyphen"},
    {HINT, LC_KIND_EQTL, .one = "qval|tissue", .rows = lc_shows_variants_and_genes},
    {HINT, LC_KIND_GENE_SCORES, .one = LC_END_NAMES, .other = LC_GENE_SCORE_NAMES},
    {PLAIN, LC_KIND_TABLE, LISTS | LINKS | KIND(GENES) | KIND(GENE_SCORES) | KIND(SUMSTATS),
     "a BED of traits, as for QTLtools", .rows = lc_shows_bed_of_traits},
    {PLAIN, LC_KIND_GENES, LISTS | LINKS | KIND(GENE_SCORES) | KIND(GENE_LIST),
     "a table of genes and their places", .one = LC_CHROMOSOME_NAMES, .other = LC_END_NAMES,
     .rows = lc_shows_genes},
    {HINT, LC_KIND_GENES, LISTS | LINKS | KIND(SUMSTATS), .one = LC_CHROMOSOME_NAMES,
     .other = LC_END_NAMES, .rows = lacks_genes},
    {HINT, LC_KIND_TABLE, .rows = lc_may_show_bed_of_traits},
    {PLAIN, LC_KIND_NETWORK, KIND(ALIASES), "a list of edges", .rows = lc_shows_nodes},
    {HINT, LC_KIND_NETWORK, .one = LC_FIRST_NODE_NAMES, .other = LC_SECOND_NODE_NAMES},
    {HINT, LC_KIND_VARIANT_GENES, .one = LC_VARIANT_ID_NAMES,
     .other = LC_GENE_ID_NAMES "|symbol|genesymbol|genename"},
    {HINT, LC_KIND_VARIANTS, LISTS | LINKS | KIND(SUMSTATS), .one = LC_CHROMOSOME_NAMES,
     .other = LC_POSITION_NAMES},
    {PLAIN, LC_KIND_VARIANT_GENES, LISTS | LINKS | KIND(SUMSTATS), "a table of variants and genes",
     .rows = lc_shows_variants_and_genes},
    {PLAIN, LC_KIND_GENE_SCORES, KIND(GENE_LIST), "a table of results for genes",
     .one = SURE_GENE_NAMES, .other = LC_GENE_SCORE_NAMES, .rows = starts_with_gene_and_number},
    {HINT, LC_KIND_GENE_SCORES, .one = LC_GENE_NAMES, .other = LC_GENE_SCORE_NAMES},
    {PLAIN, LC_KIND_TABLE, 0, "a table of samples", .rows = starts_with_samples},
    {HINT, LC_KIND_TABLE, .one = LC_INDIVIDUAL_NAMES "|" LC_FAMILY_NAMES "|id2"},
    {HINT, LC_KIND_GENE_SCORES, .one = LC_GENE_SCORE_NAMES, .other = "id|region"},
    {HINT, LC_KIND_ALIASES, .one = LC_GENE_NAMES, .other = LC_ALIAS_NAMES},
    {HINT, LC_KIND_ALIASES, .rows = lc_shows_two_gene_names},

    {FORMAT, LC_KIND_VARIANTS, LISTS, "a PLINK .bim", .rows = lc_shows_bim},
    {PLAIN, LC_KIND_TABLE, 0, "a PLINK .fam", .rows = lc_shows_fam},
    {FORMAT, .also = KIND(SUMSTATS), "a BIMBAM genotype file", .rows = lc_shows_bimbam,
     .remedy = "give the PLINK files or the VCF that it was made from"},
    {FORMAT, .what = "a table of values without sample ids, as GEMMA takes it",
     .rows = lc_shows_values_alone, .remedy = "put the first two columns of the .fam before them"},
    {PLAIN, LC_KIND_GENES, 0, "a table of genes and their places", .rows = lc_shows_spans},
    {HINT, LC_KIND_GENES, .suffix = ".bed"},
    {HINT, LC_KIND_GENES, .suffix = ".loc"},
    {HINT, LC_KIND_GENES, .rows = lc_may_show_spans},
    {PLAIN, LC_KIND_VARIANTS, LISTS | LINKS | KIND(SUMSTATS), "a list of variants",
     .rows = lc_shows_variants, .tell_kind = kind_of_variant_rows},
    {HINT, LC_KIND_VARIANTS, LISTS | LINKS | KIND(SUMSTATS), .rows = lc_starts_with_variants,
     .tell_kind = kind_of_variant_rows},
    {PLAIN, LC_KIND_NETWORK, 0, "a network in SIF", .rows = lc_shows_sif},
    {PLAIN, LC_KIND_NETWORK, 0, "a STRING network", .rows = lc_shows_two_proteins},
    {PLAIN, LC_KIND_TABLE, 0, "a table of samples", .rows = lc_shows_samples},
    {PLAIN, LC_KIND_TABLE, LISTS | KIND(SUMSTATS) | KIND(GENE_SCORES) | KIND(GENE_LIST),
     "a table of ids and measurements", .rows = lc_shows_measurements},
    {HINT, LC_KIND_ALIASES, .rows = lc_shows_protein_names},
};

static void clear_start(Start *start)
{
    lc_lines_free(start->lines);
    lc_rows_free(start->rows);
    g_free(start->known_names);
    lc_report_free(start->unused);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Start, clear_start)

static bool open_start(Start *start, const LcFile *file, GError **error)
{
    start->file = file;
    start->unused = lc_report_new();
    if (!lc_file_read_start(file, start->bytes, sizeof start->bytes, error))
        return false;
    start->lines = lc_lines_open(file, error);
    return start->lines != NULL;
}

static bool read_rows(Start *start, GError **error)
{
    if (!start->lines)
        return start->rows != NULL;
    GString *names = g_string_new(LC_VARIANT_COLUMN_NAMES);
    for (const Type *type = TYPES; type < TYPES + G_N_ELEMENTS(TYPES); type++)
        if (type->one)
            g_string_append_printf(names, "|%s|%s", type->one,
                                   type->other ? type->other : type->one);
    start->known_names = g_string_free(names, false);
    start->rows = lc_rows_new(g_steal_pointer(&start->lines), &(LcRowsFormat){start->known_names},
                              start->unused, error);
    if (start->rows)
        lc_rows_guess_header(start->rows);
    return start->rows != NULL;
}

static bool has_column(const LcRows *rows, const char *names)
{
    return !names || lc_rows_column(rows, names) != LC_NO_COLUMN;
}

static bool fits(const Type *type, Start *start, GError **error)
{
    if (type->suffix && !lc_file_has_suffix(start->file, type->suffix))
        return false;
    if (type->magic)
        return memcmp(start->bytes, type->magic, strlen(type->magic)) == 0;
    if (type->text)
        return type->text(lc_lines_peek(start->lines));
    if (!type->one && !type->rows)
        return true;
    return read_rows(start, error) && has_column(start->rows, type->one) &&
           has_column(start->rows, type->other) && (!type->rows || type->rows(start->rows));
}

static LcKind kind_of(const Type *type, const Start *start)
{
    return type->tell_kind ? type->tell_kind(start) : type->kind;
}

static bool serves_as(const Type *type, LcKind kind)
{
    return (type->kind == kind && !type->remedy) || (type->also & 1U << kind);
}

/* The reader of genotypes knows its own files best, and what to say of those that it refuses. */
static bool is_left_to_reader(const LcFile *file, LcKind kind)
{
    g_autoptr(GError) refusal = NULL;
    return !g_file_test(file->path, G_FILE_TEST_IS_REGULAR) ||
           (kind == LC_KIND_GENOTYPES && (lc_is_genotype_file(file, &refusal) || refusal));
}

LcMisplaced lc_find_misplaced(const LcFile *file, LcKind kind)
{
    g_auto(Start) start = {0};
    if (is_left_to_reader(file, kind) || !open_start(&start, file, NULL))
        return (LcMisplaced){0};
    const Type *found = NULL;
    for (const Type *type = TYPES; type < TYPES + G_N_ELEMENTS(TYPES); type++) {
        if (!fits(type, &start, NULL))
            continue;
        if (serves_as(type, kind))
            return (LcMisplaced){0};
        if (!found && type->certainty != HINT)
            found = type;
        if (type->certainty == FORMAT)
            break;
    }
    return found ? (LcMisplaced){found->what, found->remedy, kind_of(found, &start)}
                 : (LcMisplaced){0};
}

/* Where no type fits, how names recur tells a sample table from a network. */
static bool guess_kind(const Start *start, LcKind *kind, GError **error)
{
    bool is_table = lc_may_show_samples(start->rows);
    *kind = is_table ? LC_KIND_TABLE : LC_KIND_NETWORK;
    return is_table || lc_shows_recurring_names(start->rows) ||
           lc_fail(error, LC_ERROR_INPUT,
                   "what %s holds cannot be told from its first lines; say it with a flag, such as "
                   "--network or --table",
                   start->file->name);
}

bool lc_recognize(const LcFile *file, LcKind *kind, GError **error)
{
    g_autoptr(GError) failure = NULL;
    g_auto(Start) start = {0};
    bool has_genotypes = lc_is_genotype_file(file, &failure);
    const Type *type = TYPES, *end = TYPES + G_N_ELEMENTS(TYPES);
    if (!failure && open_start(&start, file, &failure))
        while (type < end && !fits(type, &start, &failure))
            type++;
    if (has_genotypes && (failure || type == end || (!type->magic && !type->text))) {
        *kind = LC_KIND_GENOTYPES;
        return true;
    }
    if (failure) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return false;
    }
    if (type < end && type->remedy)
        return lc_fail(error, LC_ERROR_INPUT, "%s is %s; %s", file->name, type->what, type->remedy);
    /* A whole study may have columns that no sign knows, or a gene beside each variant. */
    if ((type == end || type->certainty != FORMAT) && lc_is_sumstats(file))
        *kind = LC_KIND_SUMSTATS;
    else if (type < end)
        *kind = kind_of(type, &start);
    else
        return guess_kind(&start, kind, error);
    return true;
}
