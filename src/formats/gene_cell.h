/* What programs write where a table has a variant's gene: a name, a list such as `A,B`, a pair such
 * as `TP53(ENSG00000141510)`, and notes such as `A(dist=120)` or `A missense`. Names that have such
 * marks themselves stay whole, as do ARG5,6, PIP1;2 and Su(H). */
#pragma once

#include <stdbool.h>

typedef struct {
    const char *name;   /* NULL after the cell's last gene */
    const char *symbol; /* where `name` is an id that comes with one; otherwise NULL */
} LcCellGene;

/* Cuts the next gene out of `*cell`, and moves that on. */
LcCellGene lc_gene_cell_next(char **cell);

/* The space after which further words follow a name, or NULL. They may be part of the name. */
const char *lc_gene_cell_words(const char *cell);

/* Whether those words are surely a note, as in regenie's annotation files. */
bool lc_gene_cell_ends_in_note(const char *cell);
