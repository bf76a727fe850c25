/* What a kind of job must provide. The command line and the daemon know nothing else about it. */
#pragma once

#include "locinet/report.h"
#include "locinet/table.h"
#include "plot/plot.h"
#include "request/cache.h"
#include "request/dataset.h"
#include "request/parameters.h"

/* A table of these ends with an entry that has no name. */
typedef struct {
    const char *name;
    LcKind kind;
    bool required;
    bool several; /* takes a list of datasets */
    const char *help;
    LcReadFile read_file; /* optional, in place of the kind's reader: a table read as a list */
} LcInput;

typedef struct LcJobType LcJobType;

/* All that decides a job's result. */
typedef struct {
    const LcJobType *type;
    GHashTable *inputs; /* an input's name to a GPtrArray of LcDataset */
    /* Resolved against the type's table. `plan` replaces a null whose default depends on the inputs
     * with the value that it chose, so that the provenance shows it. */
    json_t *parameters;
    json_t *reference; /* for the provenance: the one that filled inputs, with those; or NULL */

    /* The pool's, from `plan` on. They change no result. */
    LcCache *cache;
    size_t memory_budget;
    bool only_merges; /* a unit store supplies all units of the divisible phases */
} LcRequest;

/* Dataset number `index` of an input, or NULL. */
const LcDataset *lc_request_dataset(const LcRequest *request, const char *input, size_t index);

/* Reads dataset number `index` of an input with its kind's reader, and returns what that returns
 * (an LcGenes, say) for the caller to free. Fails if its genome build is not that of the other
 * inputs.
 *
 * Returns NULL and no error where the dataset was not given. Does nothing if `error` is already
 * set, so that a run of reads needs one check of `*error`. */
void *lc_request_read(LcRequest *request, const char *input, size_t index, LcReport *report,
                      GError **error);

/* For an input that the job reads itself, and whose positions must meet those of the others: checks
 * its genome build as lc_request_read() does. `build_in_file` may be NULL. */
bool lc_request_use_positions(LcRequest *request, const char *input, const char *build_in_file,
                              GError **error) LC_MUST_CHECK;

/* The section of `report` that lc_request_read() fills for a dataset that was given: `inputs.NAME`
 * or, for an input that takes several, `inputs.NAME.FILE`. */
LcReport *lc_request_section(const LcRequest *request, const char *input, size_t index,
                             LcReport *report);

/* Something that depends on a part of a request alone, so that other jobs can share it. */
typedef struct {
    const char *name;
    const char *const *inputs; /* both lists end with NULL */
    const char *const *parameters;

    /* For lc_request_derive(): makes it, changing no parameter and keeping no pointer to its
     * arguments. Its `bytes` are measured, and may be left 0. */
    LcShared *(*make)(LcRequest *request, const void *context, LcReport *report, GError **error);
    const void *context; /* optional: what has been made of the same inputs already */
} LcDerived;

/* Its key in the cache, to be freed with g_free(); NULL where a file's checksum is not known. */
char *lc_request_key(const LcRequest *request, const LcDerived *derived);

/* Takes it from the cache, or makes it and offers it there. `report` and the datasets' builds end
 * up the same either way. */
LcShared *lc_request_derive(LcRequest *request, const LcDerived *derived, LcReport *report,
                            GError **error);

/* A number that the command line shows at the top of a job's summary. It is `section.key` in each
 * trait's part of the summary or, without traits, in the summary itself; one that a job does not
 * report is left out. A table of these ends with an entry that has no heading. */
typedef struct {
    const char *heading;
    const char *section; /* or NULL */
    const char *key;
} LcHighlight;

/* A finished job that a new one builds on. */
typedef struct {
    const json_t *parameters; /* as it used them, also where a default depends on its inputs */
    const LcTableSource *result;
} LcEarlierJob;

/* Lets a request to a server name a finished job. The new job then inherits those of the earlier
 * one's inputs and parameters that it also takes, unless the request gives them itself. */
typedef struct {
    const char *name; /* of the flag, and of the member of `inputs`, that holds the job's id */
    const char *help; /* of the flag */
    const char *type; /* of the earlier job */
    const char *noun, *use; /* for messages: "only a NOUN that has succeeded can be USE" */

    /* Optional. Adjusts the request's `inputs`, which are in the API's form, and its resolved
     * `parameters`, once both hold what they inherit. */
    bool (*complete)(const LcEarlierJob *earlier, json_t *inputs, json_t *parameters,
                     GError **error);

    /* Optional, and ends with NULL: the only inputs and parameters that are inherited. */
    const char *const *inherited;

    /* Optional: the input that gets the earlier job's main table. The table is stored with the new
     * job as TSV, on the genome build of the inherited inputs. */
    const char *table_input;
} LcFollowUp;

/* The functions are called in this order, one at a time, on any thread. `request`, `report` and
 * `stop` outlive the state that `plan` returns. Of all members after `parameters`, only `plan` is
 * required. */
struct LcJobType {
    const char *name;
    const char *help;
    const LcInput *inputs;
    const LcParameter *parameters;

    /* Refuses inputs and parameters that do not go together, without touching a file. It is also
     * called when a job is submitted. */
    bool (*check)(const LcRequest *request, GError **error);

    /* Reads the inputs, checks that they fit together, and estimates the cost, without the large
     * allocations of the work itself. What it holds is measured (base/allowance.h), and added to
     * the estimate. It starts again from the beginning if the job has to wait for memory. */
    void *(*plan)(LcRequest *request, LcReport *report, const LcStop *stop, LcEstimate *estimate,
                  GError **error);

    /* Concludes the phase before, and fills the zeroed `phase` with the next, if there is one. */
    bool (*next_phase)(void *state, LcPhase *phase, GError **error);

    /* Adds the result's LcTables to `tables`, with the main one, called "results", first. */
    bool (*finish)(void *state, GPtrArray *tables, GError **error);

    void (*free_state)(void *state);

    /* What is behind one `row` of the main table, from the result's other tables. */
    json_t *(*detail)(const json_t *row, const LcTableSource *result, GError **error);

    const LcPlot *const *plots; /* ends with NULL */
    const LcHighlight *highlights;

    /* The keys in its summary that count things which were left out, beyond what lc_report_drop()
     * counts. The command line lists both as dropped. Ends with NULL. */
    const char *const *exclusion_counts;

    /* Set if it has divisible phases, and so can run in parts: the parameter that fixes their
     * number. While that is null, the results so far decide how the job goes on. */
    const char *part_parameter;
    const LcFollowUp *follow_up;
};

/* The one of `types`, which end with NULL, that has this name. Fails with LC_ERROR_USAGE, listing
 * them, where there is none. */
const LcJobType *lc_job_type_among(const LcJobType *const *types, const char *name, GError **error);

/* Fails with LC_ERROR_USAGE where the type has no input of that name. */
const LcInput *lc_job_type_input(const LcJobType *type, const char *name, GError **error);

/* `{row}`, and beside it all that the type knows about that row of the main table. */
json_t *lc_job_type_detail(const LcJobType *type, json_t *row, const LcTableSource *result,
                           GError **error);
