/* The signs that tell one type of file from another; recognize.c weighs them. */
#pragma once

#include "formats/rows.h"

/* Each looks at a table's header and first rows, and only before its first lc_rows_next(). */

/* Variants are named beyond doubt: by rsIDs or coordinates, or by columns that nothing else has. */
bool lc_shows_variants(LcRows *rows);
bool lc_shows_genes(LcRows *rows);
bool lc_shows_variants_and_genes(LcRows *rows);
/* Variants with a test statistic and no gene. They may be a study's top hits. */
bool lc_shows_associations(LcRows *rows);
/* The first column may hold variants, though samples have names like RS1 too. */
bool lc_starts_with_variants(LcRows *rows);

/* Two neighboring columns may be starts and ends, or surely are, beside strands or `chr1`. */
bool lc_may_show_spans(LcRows *rows);
bool lc_shows_spans(LcRows *rows);

/* The first two columns are named as a network's nodes, or as two names of one gene. */
bool lc_shows_nodes(LcRows *rows);
bool lc_shows_two_gene_names(LcRows *rows);
bool lc_shows_two_proteins(LcRows *rows);
bool lc_shows_protein_names(LcRows *rows);
/* Names recur in and across the first two columns, as a network's do. */
bool lc_shows_recurring_names(LcRows *rows);

/* A sample's ids with its values: surely, or as far as one can tell from the rows alone. */
bool lc_shows_samples(LcRows *rows);
bool lc_may_show_samples(LcRows *rows);
/* Only numbers after the first column, which holds ids; or nothing but numbers, and no ids. */
bool lc_shows_measurements(LcRows *rows);
bool lc_shows_values_alone(LcRows *rows);
/* As for QTLtools: a trait in each row, and a column for each sample. */
bool lc_shows_bed_of_traits(LcRows *rows);
bool lc_may_show_bed_of_traits(LcRows *rows);

/* The rows of these formats, whatever the file's name. */
bool lc_shows_bim(LcRows *rows);
bool lc_shows_fam(LcRows *rows);
bool lc_shows_bimbam(LcRows *rows);
bool lc_shows_sif(LcRows *rows);

/* These look at the text that a file starts with. */
bool lc_is_gmt(const char *text);
bool lc_is_genes_annot(const char *text);
