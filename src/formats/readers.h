/* The readers. Each takes a file as its user has it, plain or compressed, tells its format from its
 * content, and says in `report` what it took the file for and what it read and dropped. Each
 * returns NULL on failure, with a message that names the file, line and value. All text that they
 * return is valid UTF-8 without control characters. */
#pragma once

#include "formats/file.h"
#include "locinet/gene_scores.h"
#include "locinet/genes.h"
#include "locinet/genotypes.h"
#include "locinet/links.h"
#include "locinet/network.h"
#include "locinet/pathways.h"
#include "locinet/samples.h"

/* `files` are a VCF, a BCF, a BGEN with any .sample, or the three files of a set of PLINK 1 or 2;
 * or those of each chromosome, in any order. The result keeps the calls' files open, and does not
 * refer to `files`. */
LcGenotypes *lc_read_genotypes(const LcFile *files, size_t n_files, LcReport *report,
                               GError **error);

/* The paths of the files that `path` stands for: those of a PLINK or BGEN set that it names by one
 * of its files or by its prefix, or else `path` alone. Free the result with g_strfreev(). */
char **lc_genotype_paths(const char *path);

/* Phenotypes, covariates or a .fam. A list of samples gives a table with no columns. */
LcSampleTable *lc_read_sample_table(const LcFile *file, LcReport *report, GError **error);

/* The ids alone of any such file, each once. Two columns without a header are FID and IID here,
 * even where the second could be a trait. */
LcSampleTable *lc_read_sample_list(const LcFile *file, LcReport *report, GError **error);

/* GFF3, GTF, BED, MAGMA's gene.loc, or a table of gene, chromosome, start and end. */
LcGenes *lc_read_genes(const LcFile *file, LcReport *report, GError **error);

/* The table of the job `genes`, MAGMA's or FUMA's .genes.out, or any table of genes with a p-value
 * or a one-sided z-score. Without a column `trait`, the file's name is the trait's. Fails for a
 * list of top hits, unless `genes` wrote it. */
LcGeneScores *lc_read_gene_scores(const LcFile *file, LcReport *report, GError **error);

/* The distinct names of a list of genes, or of a table's column of genes. Never empty. */
LcNames *lc_read_gene_names(const LcFile *file, LcReport *report, GError **error);

/* An edge list, STRING's links, BioGRID's tab2 and tab3, or SIF. */
LcNetwork *lc_read_network(const LcFile *file, LcReport *report, GError **error);

/* STRING's info or aliases file, or a table of two names for one gene. */
LcAliases *lc_read_aliases(const LcFile *file, LcReport *report, GError **error);

/* A table of variant id and gene, or MAGMA's .genes.annot. */
LcVariantGenes *lc_read_variant_genes(const LcFile *file, LcReport *report, GError **error);

/* Positions or ids, as a list or in a table; VCF, BCF, a .bim, or rows of the GWAS Catalog. The
 * result is never empty. */
LcVariantList *lc_read_variants(const LcFile *file, LcReport *report, GError **error);

/* GMT, or STRING's enrichment terms. */
LcPathways *lc_read_pathways(const LcFile *file, LcReport *report, GError **error);

/* The tissue that a file's name gives: all of it but suffixes, versions, chromosomes and words such
 * as `eqtl` and `signif_pairs`. Free it with g_free(). */
char *lc_tissue_of_file(const char *name);

/* GTEx's significant pairs or egenes, or tables of variant and gene. A file's name gives its
 * tissue, unless it has a column `tissue`. */
LcLinkTable *lc_read_eqtl(const LcFile *files, size_t n_files, LcReport *report, GError **error);

/* The damaging calls in the output of VEP or PolyPhen-2, or a table of variant and gene. */
LcLinkTable *lc_read_coding(const LcFile *file, LcReport *report, GError **error);
