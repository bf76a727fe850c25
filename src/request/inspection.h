/* What `locinet inspect` finds: each dataset as an import reads it, and how well they fit together.
 */
#pragma once

#include "request/compatibility.h"

typedef struct {
    GArray *items;     /* of LcInspected */
    LcReport *report;  /* has the sections `files` and `fit` */
    size_t n_failures; /* each is the `error` of a section */
    GError *first_failure;
} LcInspection;

LcInspection *lc_inspection_new(void);
void lc_inspection_free(LcInspection *inspection);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcInspection, lc_inspection_free)

/* Adds the file, or the PLINK set, that `path` names. `kind` is the name of its kind, or NULL to
 * tell it from the content. All files of genotypes make up one dataset, and so do all eQTL tables.
 */
void lc_inspection_add(LcInspection *inspection, const char *path, const char *kind);

/* Reads all that was added, and compares what a job would bring together. */
void lc_inspection_run(LcInspection *inspection);
