/* Manifests: the JSON files that say what a reference is made of. Besides what request/reference.h
 * says, an input may have `sha256`, `unzip`, `keep` and `lift`, which docs/references.md explains.
 * Its `files` are either all addresses, or all paths of files that are used where they lie. */
#pragma once

#include "base/json.h"
#include "locinet/error.h"

/* An array of the references that come with locinet: one for each ancestry, where there are
 * several. */
json_t *lc_manifests_built_in(void);

/* Whether a user's word for a reference is the path of a manifest, and not a name. */
bool lc_names_manifest_file(const char *word);

/* The checked reference that `word` stands for, in which any paths are absolute. */
json_t *lc_manifest_find(const char *word, GError **error);

/* Whether the files of this checked input are to be fetched. */
bool lc_manifest_has_addresses(const json_t *entry);
