/* GFF3 and GTF, which differ only in how they write attributes and tie features to genes. */
#include "formats/annotation.h"

#include "locinet/builds.h"

enum {
    SEQUENCE,
    SOURCE,
    TYPE,
    START,
    END,
    SCORE,
    STRAND,
    PHASE,
    ATTRIBUTES,
    N_FIELDS,
};

typedef struct {
    LcAnnotation *annotation;
    LcFields fields;
    GPtrArray *attributes;  /* of the current line: key, value, key, value... */
    GHashTable *parents;    /* GFF3: the ID of what is no gene to that of its parent, or to "" */
    GHashTable *proteins;   /* a protein's id to the ID of its feature or, in GTF, to its gene */
    GHashTable *sequences;  /* RefSeq's accessions to the names of chromosomes */
    GHashTable *gene_lines; /* the genes that have a line of their own; GFF3: ID to gene id */
    GPtrArray *waiting;     /* GFF3: lines that are genes unless a parent further down is one */
    bool is_gtf, is_last_try;
    size_t n_features;
} Parser;

bool lc_is_gff(const char *text)
{
    if (g_str_has_prefix(text, "##gff-version"))
        return true;
    g_auto(LcFields) fields = {0};
    for (int n_tried = 0; *text && n_tried < 10; text += strcspn(text, "\n") + 1) {
        if (*text == '\n' || lc_is_comment(text))
            continue;
        n_tried++;
        g_autofree char *line = g_strndup(text, strcspn(text, "\n"));
        lc_fields_split(&fields, line, strlen(line), '\t');
        if (fields.count >= N_FIELDS && lc_is_number(fields.at[START]) &&
            lc_is_number(fields.at[END]) && strlen(fields.at[PHASE]) == 1 &&
            (strchr(fields.at[ATTRIBUTES], '=') || strstr(fields.at[ATTRIBUTES], "gene_id ")))
            return true;
    }
    return false;
}

/* Splits `key=value;` or `key "value";` in place. */
static void split_attributes(Parser *parser, char *text)
{
    g_ptr_array_set_size(parser->attributes, 0);
    while (*(text += strspn(text, "; "))) {
        char *key = text;
        char *value = key + strcspn(key, "= ;");
        if (*value != '=' && *value != ' ') {
            text = value;
            continue;
        }
        if (parser->n_features == 0 && parser->attributes->len == 0)
            parser->is_gtf = *value == ' ';
        *value++ = '\0';
        value += strspn(value, " ");
        bool is_quoted = parser->is_gtf && *value == '"';
        value += is_quoted;
        text = strchrnul(value, is_quoted ? '"' : ';');
        if (*text)
            *text++ = '\0';
        g_ptr_array_add(parser->attributes, key);
        g_ptr_array_add(parser->attributes, value);
    }
}

/* The value of the first attribute `key` that is not empty, or NULL. */
static char *attribute(const Parser *parser, const char *key)
{
    char **texts = (char **)parser->attributes->pdata;
    for (guint i = 0; i < parser->attributes->len; i += 2)
        if (texts[i][0] == key[0] && strcmp(texts[i], key) == 0 && *texts[i + 1])
            return texts[i + 1];
    return NULL;
}

/* Undoes GFF3's percent escapes, unless that would give bad text. */
static char *unescape(const char *text)
{
    char *plain = text ? g_uri_unescape_string(text, NULL) : NULL;
    if (plain && lc_is_clean_text(plain))
        return plain;
    g_free(plain);
    return g_strdup(text);
}

static char *entrez_id(const Parser *parser)
{
    char **texts = (char **)parser->attributes->pdata;
    for (guint i = 0; i < parser->attributes->len; i += 2) {
        bool is_reference = strcmp(texts[i], "Dbxref") == 0 || strcmp(texts[i], "db_xref") == 0;
        const char *found = is_reference ? strstr(texts[i + 1], "GeneID:") : NULL;
        size_t n_digits = found ? strspn(found + strlen("GeneID:"), "0123456789") : 0;
        if (n_digits > 0)
            return g_strndup(found + strlen("GeneID:"), n_digits);
    }
    return NULL;
}

static void remember(Parser *parser, GHashTable *table, const char *key, const char *value)
{
    if (key && value && !g_hash_table_contains(table, key) &&
        lc_lines_check_limit(parser->annotation->lines, g_hash_table_size(table) + 1, LC_MAX_NAMES,
                             "transcripts or proteins"))
        g_hash_table_insert(table, g_strdup(key), g_strdup(value));
}

static void add_gene(Parser *parser, const char *id)
{
    char **fields = parser->fields.at;
    const char *name = attribute(parser, "gene_name");
    name = name ? name : attribute(parser, "gene");
    g_autofree char *symbol = unescape(name ? name : attribute(parser, "Name"));
    LcGene gene = {.id = id, .symbol = symbol, .strand = '.'};
    if (fields[STRAND][0] == '+' || fields[STRAND][0] == '-')
        gene.strand = fields[STRAND][0];
    if (!lc_parse_integer(fields[START], '.', &gene.start) ||
        !lc_parse_integer(fields[END], '.', &gene.end)) {
        lc_lines_fail(parser->annotation->lines,
                      "the gene runs from '%.60s' to '%.60s'; expected whole numbers",
                      fields[START], fields[END]);
        return;
    }
    const char *chromosome = g_hash_table_lookup(parser->sequences, fields[SEQUENCE]);
    lc_annotation_add(parser->annotation, gene, chromosome ? chromosome : fields[SEQUENCE]);
}

static void add_further_ids(Parser *parser, const char *id, const char *entrez)
{
    lc_annotation_add_alias(parser->annotation, id, entrez);
    lc_annotation_add_alias(parser->annotation, id, attribute(parser, "locus_tag"));
}

/* A gene with no line of its own, as in UCSC's files, is the span of its exons. */
static void read_gtf_feature(Parser *parser)
{
    const char *id = attribute(parser, "gene_id");
    if (!id) {
        lc_report_drop(parser->annotation->report, "features_without_gene_id", "line %zu",
                       parser->annotation->lines->number);
        return;
    }
    remember(parser, parser->proteins, attribute(parser, "protein_id"), id);
    if (strcmp(parser->fields.at[TYPE], "gene") == 0) {
        g_autofree char *entrez = entrez_id(parser);
        add_gene(parser, id);
        add_further_ids(parser, id, entrez);
        remember(parser, parser->gene_lines, id, "");
    } else if (!g_hash_table_contains(parser->gene_lines, id)) {
        add_gene(parser, id);
    }
}

static bool is_gene_type(const char *type)
{
    return g_str_has_suffix(type, "_gene") || lc_is_named(type, "gene|pseudogene");
}

/* Whether `table` has one of the IDs in `parents`, which has commas between them, or is NULL. */
static bool has_any(GHashTable *table, const char *parents)
{
    g_auto(GStrv) ids = g_strsplit(parents ? parents : "", ",", -1);
    for (char **id = ids; *id; id++)
        if (g_hash_table_contains(table, *id))
            return true;
    return false;
}

/* Ensembl gives genes many types, but marks them all in the ID. A gene may be part of an operon or
 * a transposon, but a gene's own `pseudogene` or `miRNA_gene` is its transcript. */
static bool is_gff3_gene(const Parser *parser, const char *type, const char *id, const char *parent)
{
    if (id && (g_str_has_prefix(id, "gene:") || (parent && g_str_has_prefix(id, "transcript:"))))
        return *id == 'g';
    return is_gene_type(type) &&
           (g_str_equal(type, "gene") || !has_any(parser->gene_lines, parent));
}

static bool must_wait(const Parser *parser)
{
    const char *parent = attribute(parser, "Parent");
    return parent && !parser->is_last_try && !g_str_equal(parser->fields.at[TYPE], "gene") &&
           !has_any(parser->parents, parent) && !has_any(parser->gene_lines, parent);
}

/* A gene's id is its Entrez id in RefSeq, whose ID attribute is only a serial number. Elsewhere it
 * is the ID, which in GENCODE is the only attribute that tells a gene's copy on Y. */
static char *gff3_gene_id(const Parser *parser, const char *id, const char *entrez)
{
    if (entrez && attribute(parser, "gbkey"))
        return g_strdup(entrez);
    if (!id)
        return unescape(attribute(parser, "Name"));
    bool has_prefix = g_ascii_strncasecmp(id, "gene:", 5) == 0 || g_str_has_prefix(id, "gene-");
    return unescape(has_prefix && id[5] ? id + strlen("gene:") : id);
}

static void read_gff3_feature(Parser *parser)
{
    const char *type = parser->fields.at[TYPE];
    const char *id = attribute(parser, "ID");
    const char *parent = attribute(parser, "Parent");
    if (is_gff3_gene(parser, type, id, parent)) {
        g_autofree char *entrez = entrez_id(parser);
        g_autofree char *gene = gff3_gene_id(parser, id, entrez);
        if (!gene) {
            lc_lines_fail(parser->annotation->lines, "the gene has no ID and no Name");
            return;
        }
        add_gene(parser, gene);
        add_further_ids(parser, gene, entrez);
        remember(parser, parser->gene_lines, id, gene);
    } else if (strcmp(type, "CDS") == 0) {
        remember(parser, parser->proteins, attribute(parser, "protein_id"), parent);
    } else if (strcmp(type, "region") == 0) {
        if (g_strcmp0(attribute(parser, "genome"), "chromosome") == 0)
            remember(parser, parser->sequences, parser->fields.at[SEQUENCE],
                     attribute(parser, "chromosome"));
    } else if (!strstr(type, "UTR") && !g_str_has_suffix(type, "_codon")) {
        remember(parser, parser->parents, id, parent ? parent : "");
    }
}

static void read_feature(Parser *parser, char *line)
{
    LcLines *lines = parser->annotation->lines;
    size_t length = strlen(line);
    g_autofree char *copy = !parser->is_gtf && strstr(line, "gene\t") ? g_strdup(line) : NULL;
    lc_fields_split(&parser->fields, line, length, '\t');
    if (parser->fields.count < N_FIELDS) {
        lc_lines_fail(lines, "found %zu fields separated by tabs, where GFF3 and GTF have %d",
                      parser->fields.count, N_FIELDS);
        return;
    }
    if (parser->n_features > 0 && !parser->is_gtf && strcmp(parser->fields.at[TYPE], "exon") == 0)
        return;
    split_attributes(parser, parser->fields.at[ATTRIBUTES]);
    if (parser->attributes->len == 0) {
        if (is_gene_type(parser->fields.at[TYPE]))
            lc_report_drop(parser->annotation->report, "features_without_gene_id", "line %zu",
                           lines->number);
        return;
    }
    parser->n_features++;
    if (parser->is_gtf)
        read_gtf_feature(parser);
    else if (copy && is_gene_type(parser->fields.at[TYPE]) && must_wait(parser))
        g_ptr_array_add(parser->waiting, g_steal_pointer(&copy));
    else
        read_gff3_feature(parser);
}

static void read_comment(Parser *parser, const char *line)
{
    LcGenes *genes = parser->annotation->genes;
    bool states_build = strstr(line, "genome-build ") || strstr(line, "genome-version") ||
                        strstr(line, "#description:");
    /* GENCODE's files for GRCh37 say "(GRCh38), version 44, mapped to GRCh37". */
    const char *mapped = strstr(line, "mapped to");
    if (states_build && !genes->build)
        genes->build = lc_build_find(mapped ? mapped : line);
}

/* STRING names proteins, so they become aliases of their genes. */
static void add_proteins(Parser *parser)
{
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, parser->proteins);
    for (void *protein, *owner; g_hash_table_iter_next(&iterator, &protein, &owner);) {
        const char *gene = owner;
        if (!parser->is_gtf) {
            const char *parent = g_hash_table_lookup(parser->parents, owner);
            gene = g_hash_table_lookup(parser->gene_lines, parent ? parent : owner);
        }
        if (gene)
            lc_annotation_add_alias(parser->annotation, gene, protein);
    }
}

static GHashTable *new_text_map(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

void lc_read_gff(LcAnnotation *annotation)
{
    g_autoptr(GPtrArray) attributes = g_ptr_array_new();
    g_autoptr(GHashTable) parents = new_text_map();
    g_autoptr(GHashTable) proteins = new_text_map();
    g_autoptr(GHashTable) sequences = new_text_map();
    g_autoptr(GHashTable) gene_lines = new_text_map();
    g_autoptr(GPtrArray) waiting = g_ptr_array_new_with_free_func(g_free);
    Parser parser = {annotation, {0},       attributes, parents,
                     proteins,   sequences, gene_lines, waiting};
    for (char *line; (line = lc_lines_next(annotation->lines));) {
        if (g_str_has_prefix(line, "##FASTA") || *line == '>')
            break;
        if (lc_is_comment(line))
            read_comment(&parser, line);
        else if (line[strspn(line, " \t")])
            read_feature(&parser, line);
    }
    /* A line whose parent waits too goes to the back once more. */
    for (guint i = 0, n_first = waiting->len; i < waiting->len; i++) {
        parser.is_last_try = i >= n_first;
        read_feature(&parser, waiting->pdata[i]);
    }
    add_proteins(&parser);
    lc_fields_clear(&parser.fields);
    lc_report_text(annotation->report, "format", parser.is_gtf ? "GTF" : "GFF3");
}
