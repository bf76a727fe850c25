/* Disk space that is set aside, since even deleting must be recorded, and on a full disk could not
 * be. For any thread. */
#pragma once

#include "server/store/store.h"

/* Sets aside a few megabytes, but at most half of what is free. It is no fault if that fails. */
void lc_reserve_keep(const LcStore *store);

void lc_reserve_release(const LcStore *store);

/* As lc_database_transact(), but with the reserve at hand: for a change that leads to free space.
 */
json_t *lc_reserve_transact(const LcStore *store, LcTransaction transaction, json_t *arguments,
                            GError **error);
