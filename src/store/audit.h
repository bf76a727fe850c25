/* The audit log: who changed what, who read which result, and who was refused.
 *
 * An event is `{kind, user, token_id, address, action, object, status, detail}`. Each kind has room
 * of its own, so that no flood of reads or refusals pushes a change out. For any thread. */
#pragma once

#include "store/store.h"

typedef struct LcAudit LcAudit;

/* It keeps the newest `capacity` events of each kind. */
LcAudit *lc_audit_new(const LcStore *store, int capacity, GError **error);

/* Writes what is still to be written. */
void lc_audit_free(LcAudit *audit);

/* Takes over `event`, and returns at once. A read or refusal is left out if the very same was noted
 * within about a minute. */
void lc_audit_note(LcAudit *audit, json_t *event);

/* Returns when all that was noted is on disk or, on a full one, is kept for the next time. */
void lc_audit_flush(LcAudit *audit);

/* `{total, events}`, newest first, for `filter`: `{limit, offset, user, kind, object}`. */
json_t *lc_audit_list(LcAudit *audit, const json_t *filter, GError **error);
