/* A gene annotation, and the index that matches the gene names in other inputs to it. */
#pragma once

#include "locinet/error.h"
#include "locinet/names.h"
#include "locinet/report.h"

typedef struct {
    const char *id;      /* unique in the annotation */
    const char *symbol;  /* or NULL */
    uint32_t chromosome; /* an index into `chromosomes`; LC_NONE if the gene is unplaced */
    int64_t start, end;  /* 1-based and inclusive */
    char strand;         /* '+', '-' or '.' */
} LcGene;

typedef struct {
    const char *name, *other_name;
    bool is_synonym; /* a former or informal name, which yields to any other */
} LcAlias;

/* Pairs of names for one gene, such as a STRING protein and its symbol. */
typedef struct {
    LcAlias *pairs;
    size_t count;
    GStringChunk *strings;
} LcAliases;

typedef struct {
    const char *source; /* the file's name, for messages */
    LcGene *genes;      /* in the file's order */
    uint32_t count;
    LcNames *chromosomes; /* as the file spells them */
    const char *build;    /* NULL unless the file states it */
    LcAliases *aliases;   /* further ids that the annotation gives (Entrez); or NULL */
    GStringChunk *strings;
} LcGenes;

/* An annotation of genes that have only a name, numbered as in `names`. It lets several inputs be
 * matched by gene name where no annotation is given. */
LcGenes *lc_genes_from_names(const char *source, const LcNames *names, GError **error);

void lc_genes_free(LcGenes *genes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcGenes, lc_genes_free)

LcAliases *lc_aliases_new(void);
void lc_aliases_free(LcAliases *aliases);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcAliases, lc_aliases_free)

typedef struct LcGeneIndex LcGeneIndex;

/* Both arguments must outlive the index; `aliases` may be NULL. */
LcGeneIndex *lc_gene_index_new(const LcGenes *genes, const LcAliases *aliases);
void lc_gene_index_free(LcGeneIndex *index);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcGeneIndex, lc_gene_index_free)

const LcGenes *lc_gene_index_genes(const LcGeneIndex *index);

/* Adds each of `names` that means no gene to `genes`, the index's own annotation, as an unplaced
 * gene, so that inputs can share a gene that the annotation lacks. Names that look like dates stay
 * unknown. `further` is as for lc_gene_index_match(), and also applies to later look-ups. */
bool lc_gene_index_adopt(LcGeneIndex *index, LcGenes *genes, const LcNames *names,
                         const LcAliases *further, GError **error) LC_MUST_CHECK;

/* For each gene of `other`, the gene of `genes`, the index's own annotation, that its id or else
 * its symbol means. Where there is none, it is added as an unplaced gene. Free the result with
 * g_free().
 */
uint32_t *lc_gene_index_merge(LcGeneIndex *index, LcGenes *genes, const LcGenes *other,
                              GError **error);

/* Adds aliases, or applies them again to genes that were adopted since. */
void lc_gene_index_add_aliases(LcGeneIndex *index, const LcAliases *aliases);

/* The gene that `name` means, or LC_NONE. It is tried as an id, as a symbol and as an alias, and
 * last in another letter case. Ensembl's versions and STRING's taxon prefixes do not matter.
 *
 * Of several genes with one name, a gene on a main chromosome goes before its copies on alternate
 * contigs, and one on X before its copy on Y. Any other such name is ambiguous, and means none. */
uint32_t lc_gene_index_find(const LcGeneIndex *index, const char *name);

/* lc_gene_index_find() for each of `names`; free the result with g_free(). `report` gets the names
 * that are unknown or ambiguous, with examples, and a warning if they are many or look like dates.
 * `further` holds the input's own aliases, tried in order for a name that finds no gene; or NULL.
 */
uint32_t *lc_gene_index_match(const LcGeneIndex *index, const LcNames *names,
                              const LcAliases *further, const char *source, LcReport *report,
                              GError **error);

/* Fails if the genes that `names` and the index share are almost none of either, so that the few
 * matches are accidents. `further` and `source` are as above. */
bool lc_gene_index_check_overlap(const LcGeneIndex *index, const LcNames *names,
                                 const LcAliases *further, const char *source,
                                 GError **error) LC_MUST_CHECK;

typedef struct {
    uint32_t variant, gene; /* indexes into `variants` and `genes` */
} LcVariantGene;

/* Which variants belong to which genes, where the user says so in place of positions. */
typedef struct {
    char *source;      /* the file's name, for messages */
    LcNames *variants; /* ids, as in the genotypes; one may match no variant there, or many */
    LcNames *genes;
    LcAliases *symbols;   /* of those genes that the file gives by id and symbol */
    LcVariantGene *links; /* distinct, and sorted by variant and then by gene */
    size_t n_links;
} LcVariantGenes;

void lc_variant_genes_free(LcVariantGenes *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcVariantGenes, lc_variant_genes_free)
