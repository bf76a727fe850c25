/* Telling from a file's first lines what kind of input it is. */
#pragma once

#include "formats/file.h"

typedef enum {
    LC_KIND_GENOTYPES,
    LC_KIND_TABLE,
    LC_KIND_GENES,
    LC_KIND_VARIANT_GENES,
    LC_KIND_NETWORK,
    LC_KIND_ALIASES,
    LC_KIND_PATHWAYS,
    LC_KIND_EQTL,
    LC_KIND_CODING,
    LC_KIND_VARIANTS,
    LC_KIND_VARIANT_IDS,
    LC_KIND_GENE_SCORES,
    LC_KIND_SUMSTATS,
    LC_KIND_GENE_LIST,
    LC_N_KINDS,
} LcKind;

/* The kind that `file` most likely is. It is a failure if nothing tells, or if it is no input. */
bool lc_recognize(const LcFile *file, LcKind *kind, GError **error) LC_MUST_CHECK;

typedef struct {
    const char *what;   /* such as "a PLINK .bim"; NULL if the file is not misplaced */
    const char *remedy; /* for what is no input of any kind; otherwise NULL */
    LcKind kind;        /* without a remedy: where it belongs */
} LcMisplaced;

/* What `file` is, if it plainly cannot serve as `kind`. All that is in doubt is left to the kind's
 * reader, and so are a file that cannot be read and a pipe, which can be read only once. */
LcMisplaced lc_find_misplaced(const LcFile *file, LcKind kind);
