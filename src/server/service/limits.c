#include "server/service/limits.h"

#include <string.h>

/* Every field of LcLimits, with its default, range and help. */
#define LIMITS(X)                                                                                  \
    X(upload_mb, "100000", 1, 1e9, "size of one upload")                                           \
    X(json_mb, "8", 1, 1000, "size of a JSON request")                                             \
    X(connections, "1000", 1, 100000, "open connections")                                          \
    X(connections_per_address, "800", 1, 100000, "open connections from one address")              \
    X(timeout_seconds, "60", 1, 86400, "time for a request to arrive, and for a stalled answer")   \
    X(running_jobs, "8", 1, 1000, "jobs of one user that run at a time")                           \
    X(queued_jobs, "10000", 1, 1e6, "jobs that wait for their turn")                               \
    X(user_queued_jobs, "1000", 0, 1e6, "quota of queued jobs that a new user gets")               \
    X(user_disk_mb, "200000", 0, 1e9, "quota of disk space that a new user gets")                  \
    X(requests_per_minute, "60000", 1, 1e9, "requests of one user in a minute")                    \
    X(audit_events_per_day, "200000", 1, 1e9, "events that one user may cause in a day")           \
    X(audit_days, "0", 0, 36500, "days that an audit event is kept; 0 is for ever")                \
    X(retention_days, "0", 0, 36500, "days that a finished job is kept; 0 is for ever")            \
    X(job_memory_mb, "0", 0, 1e9, "memory for jobs; 0 is most of what the process may use")

const LcParameter *lc_limit_parameters(void)
{
#define PARAMETER(name, fallback, min, max, help)                                                  \
    {#name, LC_PARAMETER_INTEGER, fallback, min, max, NULL, help},
    static const LcParameter parameters[] = {LIMITS(PARAMETER){NULL}};
    return parameters;
}

LcLimits lc_limits_from_json(const json_t *values)
{
#define READ(name, ...) .name = (int)lc_integer_at(values, #name),
    return (LcLimits){LIMITS(READ)};
}

json_t *lc_limits_to_json(const LcLimits *limits)
{
    json_t *values = json_pack("{s:i, s:i, s:i, s:i, s:i, s:i}", "name_length", LC_MAX_NAME_LENGTH,
                               "upload_files", LC_MAX_UPLOAD_FILES, "input_datasets",
                               LC_MAX_INPUT_DATASETS, "wait_seconds", LC_MAX_WAIT_SECONDS,
                               "page_rows", LC_MAX_PAGE_ROWS, "page_records", LC_MAX_PAGE_RECORDS);
#define WRITE(name, ...) json_object_set_new(values, #name, json_integer(limits->name));
    LIMITS(WRITE)
    return values;
}

bool lc_check_name(const char *name, GError **error)
{
    size_t length = strspn(name, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "._-");
    if (length == 0 || length > LC_MAX_NAME_LENGTH || name[length] != '\0')
        return lc_fail(error, LC_ERROR_USAGE,
                       "name is \"%.200s\"; expected 1 to %d letters, digits, dots, hyphens or "
                       "underscores",
                       name, LC_MAX_NAME_LENGTH);
    return true;
}
