/* What the readers of gene annotations share. */
#pragma once

#include "formats/rows.h"
#include "locinet/genes.h"

/* An annotation that is being read. */
typedef struct {
    LcGenes *genes;
    LcNames *ids;   /* numbered like the genes */
    LcLines *lines; /* where failures are noted */
    LcReport *report;
    size_t n_merged;
} LcAnnotation;

/* Adds `gene`, whose own `chromosome` is ignored, and copies its text. A missing `chromosome` or 0
 * leaves it unplaced. Where the id is known already, a nearby span on the same chromosome widens
 * the gene, as its exons or transcripts do; of two spans that are far apart, one is kept and the
 * other reported as dropped. */
void lc_annotation_add(LcAnnotation *annotation, LcGene gene, const char *chromosome);

/* Adds a further name of the gene `id`, unless `name` is NULL or missing. */
void lc_annotation_add_alias(LcAnnotation *annotation, const char *id, const char *name);

/* Adds a pair and copies its text, or notes a failure in `lines`. */
void lc_aliases_add(LcAliases *aliases, LcLines *lines, LcAlias alias);

/* After the last gene: joins the spellings of one chromosome, such as `chr1` and `1`, and reports
 * the numbers of chromosomes and of unplaced genes. */
void lc_unify_chromosomes(LcGenes *genes, LcReport *report);

/* lc_read_genes() without an index. */
LcGenes *lc_parse_genes(const LcFile *file, LcReport *report, GError **error);

/* Whether `text`, the start of a file, is GFF3 or GTF. */
bool lc_is_gff(const char *text);

/* Each reads all of the annotation's lines. */
void lc_read_gff(LcAnnotation *annotation);
void lc_read_gene_table(LcAnnotation *annotation, LcRows *rows);

extern const LcRowsFormat LC_GENE_TABLE_FORMAT;
