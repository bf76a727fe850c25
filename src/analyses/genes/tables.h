/* Ranks each trait's genes, decides which are significant, and writes the tables. */
#pragma once

#include "analyses/genes/gene_study.h"
#include "locinet/table.h"

enum {
    LC_LISTED_VARIANTS = 3,               /* a gene's strongest, in the table "variants" */
    LC_LISTED_VARIANTS_SIGNIFICANT = 100, /* the same for a significant gene */
    LC_TABLE_BYTES_PER_GENE = 1000,       /* for each trait, roughly */
};

typedef struct {
    const char *name; /* of the table of genes */
    double fdr, trait_fdr;
    const LcStop *stop;
} LcGeneTableOptions;

/* Adds the table of genes, "variants" and "untested_genes", and completes each trait's summary.
 * The scores are complete. */
bool lc_add_gene_tables(const LcGeneStudy *study, LcGeneTableOptions options, GPtrArray *tables,
                        GError **error) LC_MUST_CHECK;
