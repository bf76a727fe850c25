/* The records and files of datasets. A record is the JSON object that the API shows. */
#pragma once

#include "engine/job.h"
#include "server/store/staging.h"
#include "server/store/users.h"

/* Publishes the staged files, which are named 0, 1 and so on, as a dataset that waits for its
 * import, and returns its id, which is the staging's. `fields` is `{name, kind, build}`. It takes
 * the place of a failed dataset of that name. If the one of that name has the same content, it
 * returns that one's id; with any other, it fails with LC_CONFLICT. It also fails with
 * LC_OVER_QUOTA. */
char *lc_datasets_add(const LcStore *store, const LcUser *owner, const json_t *fields,
                      LcStaging *files, GError **error);

/* Fails where lc_datasets_add() would for the name and files of `size` bytes in all, before any has
 * been staged in vain. */
bool lc_datasets_check_name(const LcStore *store, const LcUser *owner, const json_t *fields,
                            uint64_t size, GError **error) LC_MUST_CHECK;

/* The record that `user` means by an id, a name or `owner/name`; else fails with LC_NOT_FOUND. */
json_t *lc_datasets_find(const LcStore *store, const LcUser *user, const char *reference,
                         GError **error);

/* The same for sharing or deleting it; store/sharing.h says who may. */
json_t *lc_datasets_find_to_change(const LcStore *store, const LcUser *user, const char *reference,
                                   GError **error);

/* `{total, datasets}` for `filter`: `{limit, offset, kind, status, name, owner, sha256, all}`. */
json_t *lc_datasets_list(const LcStore *store, const LcUser *user, const json_t *filter,
                         GError **error);

/* Sets all or none of `{name, build, sharing, groups}` that `changes` has, in a `dataset` that
 * `user` may change. Returns what lc_sharing_enforce() does. */
json_t *lc_datasets_change(const LcStore *store, const LcUser *user, const json_t *dataset,
                           const json_t *changes, GError **error);

/* Fails with LC_CONFLICT while unfinished jobs need the dataset, and names those that `user` sees.
 */
bool lc_datasets_delete(const LcStore *store, const LcUser *user, const char *id,
                        GError **error) LC_MUST_CHECK;

/* The dataset's files, for a job. */
LcDataset *lc_datasets_load(const LcStore *store, const char *id, GError **error);

/* Records how an import ended, and the genome build if only the files state one. A failure also
 * fails the jobs that wait for the dataset, and removes its files. Returns `[{id}]` of those jobs.
 */
json_t *lc_datasets_finish(const LcStore *store, const char *id, const LcOutcome *outcome,
                           GError **error);
