#include "server/store/quotas.h"

#include "server/service/problem.h"
#include "server/store/sharing.h"

/* These give no row for a user who has no such quota. */
#define DISK_OF(user)                                                                              \
    "SELECT disk_mb AS quota, " LC_SQL_DISK_USED " AS used FROM users"                             \
    " WHERE id = " user " AND disk_mb IS NOT NULL"
#define DISK DISK_OF(":user")
#define DISK_OF_JOB DISK_OF("(SELECT owner FROM jobs WHERE id = :id)")
#define QUEUE                                                                                      \
    "SELECT queued_jobs AS quota, " LC_SQL_JOBS_QUEUED " AS used FROM users"                       \
    " WHERE id = :user AND queued_jobs IS NOT NULL"

int64_t lc_total_size(const json_t *files)
{
    int64_t total = 0;
    for (size_t i = 0; i < json_array_size(files); i++)
        total += lc_integer_at(json_array_get(files, i), "size");
    return total;
}

/* Takes over `rows`. Returns the bytes that are free if `size` of them fit. Else 0. */
static uint64_t room_for(json_t *rows, uint64_t size, GError **error)
{
    g_autoptr(json_t) owned = rows;
    const json_t *row = json_array_get(owned, 0);
    if (!row)
        return owned ? UINT64_MAX : 0;
    int64_t used = lc_integer_at(row, "used");
    int64_t room = lc_integer_at(row, "quota") * LC_MEGABYTE - used;
    if (room > 0 && size <= (uint64_t)room)
        return (uint64_t)room;
    lc_refuse(error, LC_OVER_QUOTA,
              "this does not fit your disk quota of %" G_GINT64_FORMAT
              " MB, of which you use %.1f; delete datasets or jobs, or ask an administrator",
              lc_integer_at(row, "quota"), (double)used / LC_MEGABYTE);
    return 0;
}

bool lc_quotas_precheck(const LcStore *store, const LcUser *user, uint64_t size, GError **error)
{
    json_t *rows = lc_database_read(store->database, DISK, lc_sharing_arguments(user, NULL), error);
    return room_for(rows, size, error) > 0;
}

uint64_t lc_quotas_room_for_result(const LcStore *store, const char *id, uint64_t size,
                                   GError **error)
{
    json_t *job = json_pack("{s:s}", "id", id);
    return room_for(lc_database_read(store->database, DISK_OF_JOB, job, error), size, error);
}

bool lc_quotas_admit_result(sqlite3 *sql, json_t *record, GError **error)
{
    return room_for(lc_sql_rows(sql, DISK_OF_JOB, json_incref(record), error),
                    (uint64_t)lc_integer_at(record, "result_bytes"), error) > 0;
}

bool lc_quotas_admit_dataset(sqlite3 *sql, json_t *record, GError **error)
{
    return room_for(lc_sql_rows(sql, DISK, json_incref(record), error),
                    (uint64_t)lc_integer_at(record, "disk_bytes"), error) > 0;
}

bool lc_quotas_admit_job(sqlite3 *sql, json_t *record, GError **error)
{
    g_autoptr(json_t) rows = lc_sql_rows(sql, QUEUE, json_incref(record), error);
    const json_t *row = json_array_get(rows, 0);
    if (row && lc_integer_at(row, "used") >= lc_integer_at(row, "quota"))
        return lc_refuse(error, LC_BUSY,
                         "your quota of queued jobs, %" G_GINT64_FORMAT
                         ", is used up; try again when one has started",
                         lc_integer_at(row, "quota"));
    return rows && lc_quotas_admit_dataset(sql, record, error);
}
