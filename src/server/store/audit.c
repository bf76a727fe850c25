#include "server/store/audit.h"

#include "base/threads.h"
#include "server/service/executor.h"
#include "server/service/log.h"
#include "server/service/problem.h"

enum {
    REPEAT_SECONDS = 60,
    SECONDS_PER_DAY = 24 * 60 * 60,
    EVENT_BYTES = 500, /* a larger one counts as several, so that an allowance bounds the bytes */
    MAX_IN_MEMORY = 10000, /* events that wait for the disk, and recent ones */
};

#define NO_USER ""

struct LcAudit {
    const LcStore *store;
    int n_days, daily_allowance;
    LcExecutor *writer;

    /* Only the writer thread uses these. */
    bool is_held_up;
    size_t n_lost;

    pthread_mutex_t mutex;
    json_t *pending;
    bool is_write_due;
    GHashTable *recent; /* a set of events' checksums */
    int64_t recent_until;
    int64_t day;
    json_t *n_today; /* by user; NO_USER has those without a valid token */
};

LcAudit *lc_audit_new(const LcStore *store, const LcLimits *limits, GError **error)
{
    LcExecutor *writer = lc_executor_new("audit", 1, error);
    if (!writer)
        return NULL;
    LcAudit *audit = g_new(LcAudit, 1);
    *audit = (LcAudit){
        .store = store,
        .n_days = limits->audit_days,
        .daily_allowance = limits->audit_events_per_day,
        .n_today = json_object(),
        .writer = writer,
        .pending = json_array(),
        .recent = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
    };
    pthread_mutex_init(&audit->mutex, NULL);
    return audit;
}

void lc_audit_free(LcAudit *audit)
{
    if (!audit)
        return;
    lc_audit_flush(audit);
    lc_executor_free(audit->writer);
    json_decref(audit->pending);
    json_decref(audit->n_today);
    g_hash_table_unref(audit->recent);
    pthread_mutex_destroy(&audit->mutex);
    g_free(audit);
}

/* Old events go a few at a time, so that turning `audit_days` on holds up no other write. */
#define DELETE_EXPIRED                                                                             \
    "DELETE FROM audit WHERE serial IN (SELECT serial FROM audit ORDER BY serial LIMIT 1000)"      \
    " AND julianday(time) < julianday('now') - :days"

static json_t *insert_events(sqlite3 *sql, json_t *batch, GError **error)
{
    const json_t *events = json_object_get(batch, "events");
    for (size_t i = 0; i < json_array_size(events); i++)
        if (!lc_sql_run(sql,
                        "INSERT INTO audit (kind, time, user, token_id, address, forwarded_for,"
                        " action, object, status, detail) VALUES (:kind, :time, :user, :token_id,"
                        " :address, :forwarded_for, :action, :object, :status, :detail)",
                        json_incref(json_array_get(events, i)), error))
            return NULL;
    return lc_integer_at(batch, "days") > 0
               ? lc_sql_rows(sql, DELETE_EXPIRED, json_incref(batch), error)
               : json_array();
}

static json_t *take_pending(LcAudit *audit)
{
    LC_LOCKED(&audit->mutex);
    json_t *events = audit->pending;
    audit->pending = json_array();
    audit->is_write_due = false;
    return events;
}

static void put_back(LcAudit *audit, json_t *events)
{
    LC_LOCKED(&audit->mutex);
    json_array_extend(events, audit->pending);
    json_decref(audit->pending);
    audit->pending = json_incref(events);
    for (; json_array_size(events) > MAX_IN_MEMORY; audit->n_lost++)
        json_array_remove(events, json_array_size(events) - 1);
}

static void write_pending(void *data)
{
    LcAudit *audit = data;
    g_autoptr(json_t) events = take_pending(audit);
    if (json_array_size(events) == 0)
        return;
    g_autoptr(GError) error = NULL;
    json_t *batch = json_pack("{s:O, s:i}", "events", events, "days", audit->n_days);
    json_decref(lc_database_transact(audit->store->database, insert_events, batch, &error));
    if (error && !audit->is_held_up)
        lc_log_error("the audit log is held up: %s", error->message);
    audit->is_held_up = error != NULL;
    if (error) {
        put_back(audit, events);
    } else if (audit->n_lost > 0) {
        lc_log_error("the audit log lost %zu events while it was held up", audit->n_lost);
        audit->n_lost = 0;
    }
}

static bool is_repeated(LcAudit *audit, const json_t *event)
{
    if (g_get_monotonic_time() >= audit->recent_until ||
        g_hash_table_size(audit->recent) >= MAX_IN_MEMORY) {
        g_hash_table_remove_all(audit->recent);
        audit->recent_until = lc_time_in(REPEAT_SECONDS);
    }
    g_autofree char *text = json_dumps(event, JSON_COMPACT);
    return !g_hash_table_add(audit->recent,
                             g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1));
}

static json_int_t count_of_today(LcAudit *audit, const char *user)
{
    int64_t day = time(NULL) / SECONDS_PER_DAY;
    if (day != audit->day)
        json_object_clear(audit->n_today);
    audit->day = day;
    return lc_integer_at(audit->n_today, user);
}

unsigned lc_audit_seconds_until_room(LcAudit *audit, const char *user)
{
    LC_LOCKED(&audit->mutex);
    if (count_of_today(audit, user) < audit->daily_allowance)
        return 0;
    return (unsigned)(SECONDS_PER_DAY - time(NULL) % SECONDS_PER_DAY);
}

/* Counts the event against its user's allowance. Returns false for a refusal beyond the allowance,
 * which goes unrecorded: refusing a user stops their other events, but not their refusals. */
static bool charge(LcAudit *audit, const json_t *event)
{
    bool has_user = lc_text_at(event, "user") && lc_integer_at(event, "status") != LC_UNAUTHORIZED;
    const char *user = has_user ? lc_text_at(event, "user") : NO_USER;
    json_int_t before = count_of_today(audit, user);
    if (before >= audit->daily_allowance && lc_text_is(event, "kind", "refusal"))
        return false;
    json_int_t after =
        before + 1 + (json_int_t)(json_dumpb(event, NULL, 0, JSON_COMPACT) / EVENT_BYTES);
    json_object_set_new(audit->n_today, user, json_integer(after));
    if (before < audit->daily_allowance && after >= audit->daily_allowance)
        lc_log_warning("%s has reached audit_events_per_day; its refusals go unrecorded today",
                       has_user ? user : "traffic without a valid token");
    return true;
}

void lc_audit_note(LcAudit *audit, json_t *event)
{
    /* The writer gets a copy that shares nothing with the caller. */
    g_autoptr(json_t) given = event;
    LC_LOCKED(&audit->mutex);
    if ((!lc_text_is(given, "kind", "change") && is_repeated(audit, given)) ||
        !charge(audit, given))
        return;
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *time = lc_sql_time(now);
    json_t *stamped = json_pack("{s:s}", "time", time);
    json_object_update_new(stamped, json_deep_copy(given));
    json_array_append_new(audit->pending, stamped);
    if (!audit->is_write_due)
        lc_executor_post(audit->writer, write_pending, audit);
    audit->is_write_due = true;
}

void lc_audit_flush(LcAudit *audit)
{
    lc_executor_run(audit->writer, write_pending, audit);
}

json_t *lc_audit_list(LcAudit *audit, const json_t *filter, GError **error)
{
    lc_audit_flush(audit);
    return lc_database_page(
        audit->store->database, "events",
        "time, kind, user, token_id, address, forwarded_for, action, object, status, " LC_SQL_JSON(
            "detail"),
        "audit",
        "(:user IS NULL OR user = :user) AND (:kind IS NULL OR kind = :kind)"
        " AND (:object IS NULL OR object = :object"
        "  OR :object IN (SELECT value FROM json_each(detail, '$.datasets')))",
        json_deep_copy(filter), error);
}
