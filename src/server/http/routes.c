#include "server/http/routes.h"

#include "server/http/handlers.h"
#include "server/http/openapi.h"

#include <math.h>

// clang-format off
#define WAIT                                                                                       \
    {"wait", LC_PARAMETER_NUMBER, "0", 0, LC_MAX_WAIT_SECONDS,                                     \
     .help = "seconds to hold the answer while it is unfinished"}
#define LIMIT                                                                                      \
    {"limit", LC_PARAMETER_INTEGER, "100", 0, LC_MAX_PAGE_RECORDS, .help = "the most to give"}
#define OFFSET {"offset", LC_PARAMETER_INTEGER, "0", 0, INFINITY, .help = "how many to skip"}
#define SEARCH {"search", LC_PARAMETER_TEXT, .help = "part of a name or an owner, or an id's start"}
#define WHOSE                                                                                      \
    {"owner", LC_PARAMETER_TEXT, .help = "only those of this user"},                               \
    {"all", LC_PARAMETER_FLAG, "false",                                                            \
     .help = "for an administrator: also those that are not shared, without their content"}
// clang-format on

static const LcParameter waiting[] = {WAIT, {NULL}};

static const LcParameter dataset_filters[] = {
    LIMIT,
    OFFSET,
    {"status", LC_PARAMETER_CHOICE, LC_CHOICES("importing", "ready", "failed"),
     .help = "only datasets in this state"},
    {"kind", LC_PARAMETER_TEXT, .help = "only datasets of this kind"},
    {"name", LC_PARAMETER_TEXT, .help = "only datasets of this name"},
    {"sha256", LC_PARAMETER_TEXT, .help = "only datasets that have a file with this checksum"},
    SEARCH,
    WHOSE,
    {NULL},
};

static const LcParameter job_options[] = {
    WAIT,
    {"dry_run", LC_PARAMETER_FLAG, "false", .help = "check and estimate, and queue nothing"},
    {NULL},
};

static const LcParameter job_headers[] = {
    {"Idempotency-Key", LC_PARAMETER_TEXT,
     .help = "up to 255 ASCII characters. While its job exists, the same request of yours with "
             "this key gives 201 and that job again, and another request gives 422."},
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
    SEARCH,
    WHOSE,
    {NULL},
};

static const LcParameter row_filters[] = {
    {"format", LC_PARAMETER_CHOICE, "json", LC_CHOICES("json", "tsv", "csv"),
     .help = "a page, a stream, or a stream for a spreadsheet"},
    {"limit", LC_PARAMETER_INTEGER, NULL, 0, INFINITY,
     .help = "the most rows to give; as JSON, 100 by default and up to 10,000; else all"},
    OFFSET,
    {"sort", LC_PARAMETER_LIST,
     .help = "columns to sort by; a leading - sorts downward. Missing values come last, ties keep "
             "their order, and chrom is in the genome's order."},
    {"trait", LC_PARAMETER_TEXT, .help = "only rows of this trait"},
    {"kind", LC_PARAMETER_TEXT, .help = "only rows of this kind, such as pathway"},
    {"max_p", LC_PARAMETER_NUMBER, NULL, 0, 1, .help = "only rows that show at most this p"},
    {"max_q", LC_PARAMETER_NUMBER, NULL, 0, 1, .help = "only rows that show at most this q"},
    {"significant", LC_PARAMETER_FLAG, .help = "only rows that are significant, or that are not"},
    {"search", LC_PARAMETER_TEXT,
     .help = "only rows with this text in an id, symbol or name, in either case of A to Z. A space "
             "also finds - or _, and chr1:5 finds 1_5."},
    {"distinct", LC_PARAMETER_FLAG, "false", .help = "hide rows that are redundant with another"},
    {"names", LC_PARAMETER_FLAG, "false", .help = "add the names of ids that the rows do not name"},
    {NULL},
};

static const LcParameter plot_options[] = {
    {"trait", LC_PARAMETER_TEXT,
     .help = "the trait, for a plot that shows one; by default the first"},
    {"top", LC_PARAMETER_INTEGER, NULL, 0, LC_MAX_PLOT_TOP,
     .help = "how many of the best rows to label or show; each plot has its own default"},
    {NULL},
};

static const LcParameter row_keys[] = {
    {"id", LC_PARAMETER_TEXT, .help = "the row's gene or pathway, or a gene's symbol"},
    {"trait", LC_PARAMETER_TEXT, .help = "the row's trait, if the result has several"},
    {"kind", LC_PARAMETER_TEXT, .help = "the row's kind, where rows of several kinds have the id"},
    {"rank", LC_PARAMETER_INTEGER, NULL, 1, INFINITY, .help = "the row's rank, where ids repeat"},
    {NULL},
};

static const LcParameter event_filters[] = {
    LIMIT,
    OFFSET,
    {"user", LC_PARAMETER_TEXT, .help = "only what this user did"},
    {"kind", LC_PARAMETER_CHOICE, LC_CHOICES("change", "read", "refusal"),
     .help = "only events of this kind"},
    {"object", LC_PARAMETER_TEXT,
     .help = "only events about this dataset's or job's id, or this user"},
    {NULL},
};

/* The one handler that is here, since its answer describes this table. */
static bool handle_openapi(LcCall *call, GError **error G_GNUC_UNUSED)
{
    return lc_call_answer_json(call, lc_openapi_document(lc_routes()));
}

static const LcRoute routes[] = {
    {"GET", "/healthz", LC_ACCESS_PUBLIC, lc_handle_health, .is_quick = true,
     .operation = "getHealth", .summary = "Tell that the server is alive",
     LC_GIVES({200, "Health"})},
    {"GET", "/v1/service-info", LC_ACCESS_PUBLIC, lc_handle_service_info, .is_quick = true,
     .operation = "getServiceInfo", .summary = "Show the version, the limits and the types of jobs",
     LC_GIVES({200, "ServiceInfo"})},
    {"GET", "/v1/openapi.json", LC_ACCESS_PUBLIC, handle_openapi, .operation = "getOpenApi",
     .summary = "Describe this API", LC_GIVES({200, "OpenApi"})},
    {"GET", "/metrics", LC_ACCESS_MONITOR, lc_handle_metrics, .operation = "getMetrics",
     .summary = "Give metrics for Prometheus", LC_GIVES({200, "text/plain"})},

    {"GET", "/", LC_ACCESS_PUBLIC, lc_handle_page, .is_quick = true, .ignores_query = true,
     .operation = "getPage", .summary = "Give the web page", LC_GIVES({200, "text/html"})},
    {"GET", "/static/web/{name}", LC_ACCESS_PUBLIC, lc_handle_page, .is_quick = true,
     .operation = "getPageFile", .summary = "Give a file of the web page",
     LC_GIVES({200, "text/javascript"}, {200, "text/css"}, {200, "image/svg+xml"})},
    {"GET", "/static/analyses/{name}/page.js", LC_ACCESS_PUBLIC, lc_handle_analysis_page,
     .is_quick = true, .operation = "getAnalysisPage",
     .summary = "Give a job type's part of the web page", LC_GIVES({200, "text/javascript"})},
    {"POST", "/v1/example", LC_ACCESS_USER, lc_handle_load_example, .operation = "loadExample",
     .summary = "Add the made-up example's datasets, and give its job requests",
     .details = "409 if other data of yours has one of their names.", LC_GIVES({200, "Example"})},

    {"POST", "/v1/datasets", LC_ACCESS_USER, lc_handle_create_dataset, .body = LC_BODY_FORM,
     .query = waiting, .operation = "createDataset",
     .summary = "Add a dataset, or give the one that has its name and bytes",
     .details =
         "The same bytes under the same name and kind give 200, and other bytes or another "
         "build give 409. The files' names count only where they name tissues or traits. A "
         "repeated upload still needs room while it arrives. A failed dataset keeps no files, "
         "and is replaced. Of `paths`, one that is outside your data roots or is no plain "
         "file gives 422, and one that changes while it is copied 409.",
     .takes = "DatasetPaths", LC_GIVES({201, "Dataset"}, {200, "Dataset"})},
    {"GET", "/v1/datasets", LC_ACCESS_USER, lc_handle_list_datasets, .query = dataset_filters,
     .operation = "listDatasets", .summary = "List datasets, newest first",
     LC_GIVES({200, "DatasetList"})},
    {"GET", "/v1/datasets/{id}", LC_ACCESS_USER, lc_handle_get_dataset, .is_quick = true,
     .query = waiting, .operation = "getDataset", .summary = "Show a dataset",
     LC_GIVES({200, "Dataset"})},
    {"PATCH", "/v1/datasets/{id}", LC_ACCESS_USER, lc_handle_change_dataset, .body = LC_BODY_JSON,
     .operation = "shareDataset",
     .summary = "Rename a dataset, correct its build, or set who may use it",
     .details = "Sets all of the fields given, or none. A build gives 422 if the files contradict "
                "it, and 409 unless the dataset is ready and no unfinished job needs it. Finished "
                "jobs keep the build that they used.",
     .takes = "DatasetChanges", LC_GIVES({200, "Dataset"})},
    {"DELETE", "/v1/datasets/{id}", LC_ACCESS_USER, lc_handle_delete_dataset,
     .operation = "deleteDataset", .summary = "Remove a dataset",
     .details = "409 while unfinished jobs need it. The results of its jobs stay.",
     LC_GIVES({204})},

    {"GET", "/v1/references", LC_ACCESS_USER, lc_handle_list_references,
     .operation = "listReferences", .summary = "List the published references",
     LC_GIVES({200, "ReferenceList"})},
    {"POST", "/v1/references", LC_ACCESS_ADMIN, lc_handle_publish_reference, .body = LC_BODY_JSON,
     .operation = "publishReference", .summary = "Publish a reference, in place of any of its name",
     .takes = "Reference", LC_GIVES({200, "Reference"})},
    {"DELETE", "/v1/references/{name}", LC_ACCESS_ADMIN, lc_handle_delete_reference,
     .operation = "withdrawReference", .summary = "Withdraw a reference; its datasets stay",
     LC_GIVES({204})},

    {"POST", "/v1/jobs", LC_ACCESS_USER, lc_handle_create_job, .body = LC_BODY_JSON,
     .query = job_options, .operation = "createJob", .summary = "Queue a job, or plan it",
     .details =
         "A job waits for its datasets' imports, and fails if one does. A dry run needs them "
         "ready, and gives 200 or the error that the job would have had. Hanging up stops "
         "it, and it gets 429 if it finds no memory free for ten seconds.",
     .takes = "JobRequest", .headers = job_headers, LC_GIVES({201, "Job"}, {200, "JobPlan"})},
    {"GET", "/v1/jobs", LC_ACCESS_USER, lc_handle_list_jobs, .query = job_filters,
     .operation = "listJobs", .summary = "List jobs, newest first", LC_GIVES({200, "JobList"})},
    {"GET", "/v1/jobs/{id}", LC_ACCESS_USER, lc_handle_get_job, .is_quick = true, .query = waiting,
     .operation = "getJob", .summary = "Show a job", LC_GIVES({200, "Job"})},
    {"PATCH", "/v1/jobs/{id}", LC_ACCESS_USER, lc_handle_change_job, .body = LC_BODY_JSON,
     .operation = "shareJob", .summary = "Rename a job, or set who may see it and its result",
     .takes = "JobChanges", LC_GIVES({200, "Job"})},
    {"DELETE", "/v1/jobs/{id}", LC_ACCESS_USER, lc_handle_delete_job, .operation = "deleteJob",
     .summary = "Stop a job, and remove it with its result", LC_GIVES({204})},
    {"GET", "/v1/jobs/{id}/lists", LC_ACCESS_USER, lc_handle_get_lists, .operation = "getJobLists",
     .summary = "Give a job's inline lists back to its owner", LC_GIVES({200, "JobLists"})},
    {"POST", "/v1/jobs/{id}/cancel", LC_ACCESS_USER, lc_handle_cancel_job, .operation = "cancelJob",
     .summary = "Stop a job", .details = "409 if it has succeeded or failed.",
     LC_GIVES({200, "Job"})},

    {"GET", "/v1/jobs/{id}/results", LC_ACCESS_USER, lc_handle_get_rows, .query = row_filters,
     .operation = "getResults", .summary = "Give rows of the main table",
     .details = "409 unless the job has succeeded, as for all of its result. 422 for a filter on a "
                "column that the table lacks, or a trait that the job did not have.",
     LC_GIVES({200, "Rows"}, {200, "text/tab-separated-values"}, {200, "text/csv"})},
    {"GET", "/v1/jobs/{id}/results/detail", LC_ACCESS_USER, lc_handle_get_detail, .query = row_keys,
     .operation = "getResultDetail", .summary = "Show what is behind one row",
     LC_GIVES({200, "RowDetail"})},
    {"GET", "/v1/jobs/{id}/tables", LC_ACCESS_USER, lc_handle_list_tables,
     .operation = "listTables", .summary = "List the tables of a result",
     LC_GIVES({200, "TableList"})},
    {"GET", "/v1/jobs/{id}/tables/{name}", LC_ACCESS_USER, lc_handle_get_rows, .query = row_filters,
     .operation = "getTable", .summary = "Give rows of a table",
     LC_GIVES({200, "Rows"}, {200, "text/tab-separated-values"}, {200, "text/csv"})},
    {"GET", "/v1/jobs/{id}/plots", LC_ACCESS_USER, lc_handle_list_plots, .operation = "listPlots",
     .summary = "List the plots of a result", LC_GIVES({200, "PlotList"})},
    {"GET", "/v1/jobs/{id}/plots/{name}", LC_ACCESS_USER, lc_handle_get_plot, .query = plot_options,
     .operation = "getPlot", .summary = "Draw a plot, such as manhattan.svg or network.graphml",
     LC_GIVES({200, "image/svg+xml"}, {200, "application/graphml+xml"})},

    {"GET", "/v1/me", LC_ACCESS_USER, lc_handle_get_me, .operation = "getMe",
     .summary = "Show the token's user, with their groups and quotas", LC_GIVES({200, "User"})},
    {"POST", "/v1/users", LC_ACCESS_ADMIN, lc_handle_create_user, .body = LC_BODY_JSON,
     .operation = "createUser", .summary = "Add a user, with a first token", .takes = "UserRequest",
     LC_GIVES({201, "NewUser"})},
    {"GET", "/v1/users", LC_ACCESS_ADMIN, lc_handle_list_users, .operation = "listUsers",
     .summary = "List users", LC_GIVES({200, "UserList"})},
    {"GET", "/v1/users/{name}", LC_ACCESS_ADMIN, lc_handle_get_user, .operation = "getUser",
     .summary = "Show a user", LC_GIVES({200, "User"})},
    {"PATCH", "/v1/users/{name}", LC_ACCESS_ADMIN, lc_handle_change_user, .body = LC_BODY_JSON,
     .operation = "changeUser",
     .summary = "Change a user's role, groups or quotas, or disable them", .takes = "UserChanges",
     LC_GIVES({200, "User"})},
    {"DELETE", "/v1/users/{name}", LC_ACCESS_ADMIN, lc_handle_delete_user,
     .operation = "deleteUser", .summary = "Remove a user who owns nothing", LC_GIVES({204})},
    {"POST", "/v1/users/{name}/tokens", LC_ACCESS_ADMIN, lc_handle_create_token,
     .body = LC_BODY_JSON, .operation = "createToken", .summary = "Give a user another token",
     .takes = "TokenRequest", LC_GIVES({201, "NewToken"})},
    {"GET", "/v1/users/{name}/tokens", LC_ACCESS_ADMIN, lc_handle_list_tokens,
     .operation = "listTokens", .summary = "List a user's tokens", LC_GIVES({200, "TokenList"})},
    {"DELETE", "/v1/users/{name}/tokens", LC_ACCESS_ADMIN, lc_handle_revoke_tokens,
     .operation = "revokeTokens", .summary = "Revoke all of a user's tokens", LC_GIVES({204})},
    {"DELETE", "/v1/users/{name}/tokens/{id}", LC_ACCESS_ADMIN, lc_handle_revoke_tokens,
     .operation = "revokeToken", .summary = "Revoke a token", LC_GIVES({204})},
    {"GET", "/v1/groups", LC_ACCESS_ADMIN, lc_handle_list_groups, .operation = "listGroups",
     .summary = "List groups with their members", LC_GIVES({200, "GroupList"})},
    {"GET", "/v1/audit", LC_ACCESS_ADMIN, lc_handle_list_audit, .query = event_filters,
     .operation = "listAuditEvents", .summary = "Read the audit log, newest first",
     LC_GIVES({200, "AuditList"})},
    {NULL},
};

const LcRoute *lc_routes(void)
{
    return routes;
}
