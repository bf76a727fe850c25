#include "http/routes.h"

#include "http/handlers.h"

#include <math.h>

// clang-format off
#define WAIT                                                                                       \
    {"wait", LC_PARAMETER_NUMBER, "0", 0, LC_MAX_WAIT_SECONDS,                                     \
     .help = "seconds to hold the answer while it is unfinished"}
#define LIMIT                                                                                      \
    {"limit", LC_PARAMETER_INTEGER, "100", 0, LC_MAX_PAGE_RECORDS, .help = "the most to give"}
#define OFFSET {"offset", LC_PARAMETER_INTEGER, "0", 0, INFINITY, .help = "how many to skip"}
// clang-format on

static const LcParameter waiting[] = {WAIT, {NULL}};

static const LcParameter dataset_filters[] = {
    LIMIT,
    OFFSET,
    {"status", LC_PARAMETER_CHOICE, LC_CHOICES("importing", "ready", "failed"),
     .help = "only datasets in this state"},
    {"kind", LC_PARAMETER_TEXT, .help = "only datasets of this kind"},
    {"name", LC_PARAMETER_TEXT, .help = "only datasets of this name"},
    {NULL},
};

static const LcParameter job_options[] = {
    WAIT,
    {"dry_run", LC_PARAMETER_FLAG, "false", .help = "check and estimate, and queue nothing"},
    {NULL},
};

static const LcParameter job_filters[] = {
    LIMIT,
    OFFSET,
    {"status", LC_PARAMETER_CHOICE,
     LC_CHOICES("queued", "running", "succeeded", "failed", "cancelled"),
     .help = "only jobs in this state"},
    {"type", LC_PARAMETER_TEXT, .help = "only jobs of this type"},
    {"name", LC_PARAMETER_TEXT, .help = "only jobs of this name"},
    {NULL},
};

static const LcParameter row_filters[] = {
    {"format", LC_PARAMETER_CHOICE, "json", LC_CHOICES("json", "tsv"),
     .help = "a page, or a stream"},
    {"limit", LC_PARAMETER_INTEGER, NULL, 0, INFINITY,
     .help = "the most rows to give; without it, 100 as JSON and all as TSV"},
    OFFSET,
    {"sort", LC_PARAMETER_LIST, .help = "columns to sort by; a leading - sorts downward"},
    {"trait", LC_PARAMETER_TEXT, .help = "only rows of this trait"},
    {"max_p", LC_PARAMETER_NUMBER, NULL, 0, 1, .help = "only rows with at most this p"},
    {"max_q", LC_PARAMETER_NUMBER, NULL, 0, 1, .help = "only rows with at most this q"},
    {"significant", LC_PARAMETER_FLAG, .help = "only rows that are significant, or that are not"},
    {"search", LC_PARAMETER_TEXT, .help = "only rows with this text in an id or a name"},
    {"distinct", LC_PARAMETER_FLAG, "false", .help = "hide rows that are redundant with another"},
    {NULL},
};

static const LcParameter row_keys[] = {
    {"id", LC_PARAMETER_TEXT, .help = "the row's gene or pathway"},
    {"trait", LC_PARAMETER_TEXT, .help = "the row's trait, if the result has several"},
    {NULL},
};

static const LcRoute routes[] = {
    {"GET", "/healthz", LC_ACCESS_PUBLIC, lc_handle_health, .is_quick = true,
     .operation = "getHealth", .summary = "Tell that the server is alive",
     LC_GIVES({200, "Health"})},
    {"GET", "/v1/service-info", LC_ACCESS_PUBLIC, lc_handle_service_info, .is_quick = true,
     .operation = "getServiceInfo", .summary = "Show the version, the limits and the types of jobs",
     LC_GIVES({200, "ServiceInfo"})},
    {"GET", "/metrics", LC_ACCESS_ADMIN, lc_handle_metrics, .operation = "getMetrics",
     .summary = "Give metrics for Prometheus", LC_GIVES({200, "text/plain"})},

    {"POST", "/v1/datasets", LC_ACCESS_USER, lc_handle_create_dataset, .body = LC_BODY_FORM,
     .query = waiting, .operation = "createDataset", .summary = "Add a dataset",
     LC_GIVES({201, "Dataset"})},
    {"GET", "/v1/datasets", LC_ACCESS_USER, lc_handle_list_datasets, .query = dataset_filters,
     .operation = "listDatasets", .summary = "List datasets", LC_GIVES({200, "DatasetList"})},
    {"GET", "/v1/datasets/{id}", LC_ACCESS_USER, lc_handle_get_dataset, .is_quick = true,
     .query = waiting, .operation = "getDataset", .summary = "Show a dataset",
     LC_GIVES({200, "Dataset"})},
    {"DELETE", "/v1/datasets/{id}", LC_ACCESS_USER, lc_handle_delete_dataset,
     .operation = "deleteDataset", .summary = "Remove a dataset", LC_GIVES({204})},

    {"POST", "/v1/jobs", LC_ACCESS_USER, lc_handle_create_job, .body = LC_BODY_JSON,
     .query = job_options, .operation = "createJob", .summary = "Queue a job, or plan it",
     .takes = "JobRequest", LC_GIVES({201, "Job"}, {200, "JobPlan"})},
    {"GET", "/v1/jobs", LC_ACCESS_USER, lc_handle_list_jobs, .query = job_filters,
     .operation = "listJobs", .summary = "List jobs", LC_GIVES({200, "JobList"})},
    {"GET", "/v1/jobs/{id}", LC_ACCESS_USER, lc_handle_get_job, .is_quick = true, .query = waiting,
     .operation = "getJob", .summary = "Show a job", LC_GIVES({200, "Job"})},
    {"DELETE", "/v1/jobs/{id}", LC_ACCESS_USER, lc_handle_delete_job, .operation = "deleteJob",
     .summary = "Stop a job, and remove it with its result", LC_GIVES({204})},
    {"POST", "/v1/jobs/{id}/cancel", LC_ACCESS_USER, lc_handle_cancel_job, .operation = "cancelJob",
     .summary = "Stop a job", LC_GIVES({200, "Job"})},

    {"GET", "/v1/jobs/{id}/results", LC_ACCESS_USER, lc_handle_get_rows, .query = row_filters,
     .operation = "getResults", .summary = "Give rows of the main table",
     LC_GIVES({200, "Rows"}, {200, "text/tab-separated-values"})},
    {"GET", "/v1/jobs/{id}/results/detail", LC_ACCESS_USER, lc_handle_get_detail, .query = row_keys,
     .operation = "getResultDetail", .summary = "Show what is behind one row",
     LC_GIVES({200, "RowDetail"})},
    {"GET", "/v1/jobs/{id}/tables", LC_ACCESS_USER, lc_handle_list_tables,
     .operation = "listTables", .summary = "List the tables of a result",
     LC_GIVES({200, "TableList"})},
    {"GET", "/v1/jobs/{id}/tables/{name}", LC_ACCESS_USER, lc_handle_get_rows, .query = row_filters,
     .operation = "getTable", .summary = "Give rows of a table",
     LC_GIVES({200, "Rows"}, {200, "text/tab-separated-values"})},
    {NULL},
};

const LcRoute *lc_routes(void)
{
    return routes;
}
