/* The audit log: who changed what, who read which result, and who was refused.
 *
 * An event is `{kind, user, token_id, address, forwarded_for, action, object, status, detail}`.
 * Events are removed only by age, so that a flood of new ones cannot push out older ones; a daily
 * allowance for each user bounds the growth. For any thread. */
#pragma once

#include "server/service/limits.h"
#include "server/store/store.h"

typedef struct LcAudit LcAudit;

LcAudit *lc_audit_new(const LcStore *store, const LcLimits *limits, GError **error);

/* Writes what is still to be written. */
void lc_audit_free(LcAudit *audit);

/* Takes over `event`, and returns at once. A read or refusal is left out if the very same was noted
 * within about a minute, and a refusal also if its user's allowance is used up. */
void lc_audit_note(LcAudit *audit, json_t *event);

/* The seconds until the user of this name may act again, if they have used up the day's allowance
 * of events; otherwise 0. */
unsigned lc_audit_seconds_until_room(LcAudit *audit, const char *user);

/* Returns when all that was noted is on disk or, on a full one, is kept for the next time. */
void lc_audit_flush(LcAudit *audit);

/* `{total, events}`, newest first, for `filter`: `{limit, offset, user, kind, object}`. */
json_t *lc_audit_list(LcAudit *audit, const json_t *filter, GError **error);
