/* A gene annotation, and the one place where the names that other inputs give genes meet it. */
#pragma once

#include "locinet/error.h"
#include "locinet/names.h"

typedef struct {
    const char *id;      /* unique in the annotation */
    const char *symbol;  /* or NULL */
    uint32_t chromosome; /* an index into `chromosomes`; LC_NONE if the gene has no place */
    int64_t start, end;  /* 1-based and inclusive */
    char strand;         /* '+', '-' or '.' */
} LcGene;

typedef struct {
    const char *name, *other_name;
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

void lc_genes_free(LcGenes *genes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcGenes, lc_genes_free)

void lc_aliases_free(LcAliases *aliases);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcAliases, lc_aliases_free)

typedef struct LcGeneIndex LcGeneIndex;

/* Both arguments must outlive the index; `aliases` may be NULL. */
LcGeneIndex *lc_gene_index_new(const LcGenes *genes, const LcAliases *aliases);
void lc_gene_index_free(LcGeneIndex *index);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcGeneIndex, lc_gene_index_free)

/* The gene that `name` means, as an id, else as a symbol, else through an alias; or LC_NONE. */
uint32_t lc_gene_index_find(const LcGeneIndex *index, const char *name);
