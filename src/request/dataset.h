/* A dataset: the files that make up one input. */
#pragma once

#include "formats/file.h"
#include "locinet/report.h"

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
    LC_N_KINDS,
} LcKind;

/* The name that users know a kind by, such as "genotypes". */
const char *lc_kind_name(LcKind kind);

/* Fails with LC_ERROR_USAGE, listing the kinds, where there is none of that name. */
bool lc_kind_parse(const char *name, LcKind *kind, GError **error) LC_MUST_CHECK;

/* Whether data of this kind are tied to a genome build. */
bool lc_kind_has_positions(LcKind kind);

/* Whether that must be the build of a job's other inputs. Summary statistics may be on another,
 * since they meet the panel by id. */
bool lc_kind_shares_build(LcKind kind);

typedef struct {
    LcKind kind;
    LcFile *files;
    size_t n_files;
    char *build; /* the genome build as the user states it or, once read, the file; or NULL */
} LcDataset;

/* `build` may be NULL. */
LcDataset *lc_dataset_new(LcKind kind, const char *build);
void lc_dataset_free(LcDataset *dataset);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcDataset, lc_dataset_free)

/* With a NULL `sha256`, a job that takes the dataset computes it. */
void lc_dataset_add_file(LcDataset *dataset, const char *path, const char *name,
                         const char *sha256);

/* Lets readers keep indexes of the dataset's files in `folder`, which must exist: the import leaves
 * them, and later jobs use or remake them. It applies to the files added so far with a checksum. */
void lc_dataset_set_index_folder(LcDataset *dataset, const char *folder);

/* Adds the files that a user of this machine means by `path`: all of a PLINK set, for one. Fails
 * with LC_ERROR_INPUT for a file that cannot be read. */
bool lc_dataset_add_path(LcDataset *dataset, const char *path, GError **error) LC_MUST_CHECK;

typedef void *(*LcReadFile)(const LcFile *file, LcReport *report, GError **error);

/* Returns what the reader of the dataset's kind returns, and settles the dataset's `build`.
 * `read_file` is NULL, or another reader that returns the same type. */
void *lc_dataset_read(LcDataset *dataset, LcReadFile read_file, LcReport *report, GError **error);

/* Frees what lc_dataset_read() returned. */
void lc_kind_free_content(LcKind kind, void *content);
