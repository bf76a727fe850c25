/* The limits that an administrator can set. */
#pragma once

#include "request/parameters.h"

typedef struct {
    int upload_mb;
    int json_mb;
    int connections;
    int connections_per_address;
    int timeout_seconds;
    int running_jobs;
    int queued_jobs;
    int user_queued_jobs;
    int user_disk_mb;
    int requests_per_minute;
    int audit_events_per_day;
    int audit_days;     /* 0: for ever */
    int retention_days; /* 0: for ever */
    int job_memory_mb;  /* 0: most of what the process may use */
} LcLimits;

enum {
    LC_MEGABYTE = 1000 * 1000,

    /* These are fixed. */
    LC_MAX_NAME_LENGTH = 128,  /* in characters */
    LC_MAX_LABEL_BYTES = 2048, /* of a job's or dataset's name, before it is normalized */
    LC_MAX_UPLOAD_FILES = 256,
    LC_MAX_INPUT_DATASETS = 256,
    LC_MAX_WAIT_SECONDS = 3600,
    LC_MAX_PAGE_ROWS = 10000,
    LC_MAX_PAGE_RECORDS = 1000,
};

/* Their names, ranges and defaults. */
const LcParameter *lc_limit_parameters(void);

/* `values` is resolved against lc_limit_parameters(). */
LcLimits lc_limits_from_json(const json_t *values);

/* With the fixed limits too. */
json_t *lc_limits_to_json(const LcLimits *limits);

/* Fails with LC_ERROR_USAGE unless `name` can name a user or a group. */
bool lc_check_name(const char *name, GError **error) LC_MUST_CHECK;
