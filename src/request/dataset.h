/* A dataset: the files that make up one input. */
#pragma once

#include "formats/recognize.h"
#include "locinet/report.h"

/* The name that users know a kind by, such as "genotypes". */
const char *lc_kind_name(LcKind kind);

/* Fails with LC_ERROR_USAGE, listing the kinds, where there is none of that name. */
bool lc_kind_parse(const char *name, LcKind *kind, GError **error) LC_MUST_CHECK;

/* Whether data of this kind are tied to a genome build. */
bool lc_kind_has_positions(LcKind kind);

/* Whether that must be the build of a job's other inputs. Summary statistics may be on another,
 * since they meet the panel by id. */
bool lc_kind_shares_build(LcKind kind);

/* Whether its files' names are part of the data, as the names of tissues or traits. */
bool lc_kind_uses_file_names(LcKind kind);

typedef struct {
    LcKind kind;
    LcFile *files;
    size_t n_files;
    char *build; /* the genome build as the user states it or, once read, the file; or NULL */
    char *build_in_files; /* once they are read, if they state one */
    bool
        lends_positions; /* the job uses them as they are, though its kind need not share a build */
} LcDataset;

/* Takes the build that its files state, if they do. The user's word stands, unless that plainly
 * contradicts it, which is a failure. */
bool lc_dataset_settle_build(LcDataset *dataset, const char *in_file, GError **error) LC_MUST_CHECK;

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
 * with LC_ERROR_INPUT for a file that cannot be read, or that is plainly of another kind. */
bool lc_dataset_add_path(LcDataset *dataset, const char *path, GError **error) LC_MUST_CHECK;

/* Fails with LC_ERROR_INPUT if `file` is plainly of another kind, and says what it is and where it
 * belongs. Each file passes this once, where it comes in: from a path or by an import. */
bool lc_kind_check_file(LcKind kind, const LcFile *file, GError **error) LC_MUST_CHECK;

typedef void *(*LcReadFile)(const LcFile *file, LcReport *report, GError **error);

/* Returns what the reader of the dataset's kind returns, and settles the dataset's `build`.
 * `read_file` is NULL, or another reader that returns the same type. */
void *lc_dataset_read(LcDataset *dataset, LcReadFile read_file, LcReport *report, GError **error);

/* Frees what lc_dataset_read() returned. */
void lc_kind_free_content(LcKind kind, void *content);
