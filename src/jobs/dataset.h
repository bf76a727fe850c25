/* A dataset: the files that make up one input. */
#pragma once

#include "formats/file.h"

typedef enum {
    LC_KIND_GENOTYPES,
    LC_KIND_TABLE,
    LC_KIND_GENES,
    LC_KIND_NETWORK,
    LC_N_KINDS,
} LcKind;

/* The name that users know a kind by, such as "genotypes". */
const char *lc_kind_name(LcKind kind);

/* Fails with LC_ERROR_USAGE, listing the kinds, where there is none of that name. */
bool lc_kind_parse(const char *name, LcKind *kind, GError **error) LC_MUST_CHECK;

typedef struct {
    LcKind kind;
    LcFile *files;
    size_t n_files;
    char *build; /* the genome build as the user states it, or NULL */
} LcDataset;

/* `build` may be NULL. */
LcDataset *lc_dataset_new(LcKind kind, const char *build);
void lc_dataset_free(LcDataset *dataset);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcDataset, lc_dataset_free)

/* With a NULL `sha256`, a job that takes the dataset computes it. */
void lc_dataset_add_file(LcDataset *dataset, const char *path, const char *name,
                         const char *sha256);
