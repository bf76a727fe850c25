/* One job, from its request to its result. */
#pragma once

#include "engine/unit_store.h"
#include "request/job_type.h"

typedef struct LcJob LcJob;

/* Checks `parameters` (an object, or NULL) against the type's table, and touches no file. */
LcJob *lc_job_new(const LcJobType *type, const json_t *parameters, GError **error);

/* An import: a job that only reads and checks `dataset`, which it takes over, and gives no tables.
 * Its summary is the reader's report, and its provenance has the checksums under
 * `inputs.dataset.files`. `type` is lc_import_job, or one like it. */
LcJob *lc_job_new_import(const LcJobType *type, LcDataset *dataset);

/* Not while the job is in a pool. */
void lc_job_free(LcJob *job);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcJob, lc_job_free)

/* Takes over `dataset`, also on failure. Fails with LC_ERROR_USAGE for an unknown input, a dataset
 * of the wrong kind, or a second dataset for an input that takes one. */
bool lc_job_add_input(LcJob *job, const char *input, LcDataset *dataset,
                      GError **error) LC_MUST_CHECK;

/* Fails with LC_ERROR_USAGE where a required input is missing, or the job type finds that the
 * inputs and parameters do not go together. */
bool lc_job_check_inputs(const LcJob *job, GError **error) LC_MUST_CHECK;

/* Notes for the provenance what lc_reference_for_job() gave. It makes a copy; NULL is none. */
void lc_job_set_reference(LcJob *job, const json_t *reference);

/* Makes the job end after its plan: with a summary that holds the estimates, and no tables. */
void lc_job_set_dry_run(LcJob *job);

/* Whose job it is, for sharing a pool fairly. It is 0 at first. */
void lc_job_set_owner(LcJob *job, int64_t owner);
int64_t lc_job_owner(const LcJob *job);

/* Takes over `unit_store`, which is freed when the job ends. */
void lc_job_set_unit_store(LcJob *job, LcUnitStore *unit_store);

/* Arranges a *handover* to a cluster. If by its estimate the job's divisible phases may take more
 * than `divisible_seconds`, it ends after its plan and checksums, with no error and no tables.
 * lc_job_handover() then gives its estimate; for any other job it gives NULL. */
void lc_job_hand_over_from(LcJob *job, double divisible_seconds);
const LcEstimate *lc_job_handover(const LcJob *job);

typedef struct {
    size_t first_phase; /* its number */
    double seconds;
    double fraction; /* of the job's progress, that comes before it */
} LcAwaitedWave;

/* A job that joins parts ends in a handover of its own when they lack a wave (parts.h). NULL for
 * any other job. */
const LcAwaitedWave *lc_job_awaited_wave(const LcJob *job);

/* Not while the job is in a pool. */
const LcRequest *lc_job_request(const LcJob *job);

/* A new object: the job's provenance, with lc_program_identity() under `program`. It is complete
 * once the job has its plan and checksums. Jobs with equal identities have the same phases and
 * outputs. */
json_t *lc_job_identity(const LcJob *job);

typedef struct {
    const char *phase;       /* a static string */
    double fraction;         /* 0 to 1, and never falling */
    double seconds_left;     /* NAN until it can be estimated */
    double seconds_computed; /* since it last took a unit from a checkpoint or a part */
} LcProgress;

/* These three may be called from any thread at any time. A cancelled job ends within about a
 * second, with LC_ERROR_CANCELLED. */
LcProgress lc_job_progress(LcJob *job);
void lc_job_set_progress(LcJob *job, LcProgress progress); /* of work that goes on elsewhere */
void lc_job_cancel(LcJob *job);

/* Set once the job is cancelled. */
const LcStop *lc_job_stop(const LcJob *job);

typedef struct {
    GError *error;     /* NULL if the job succeeded */
    GPtrArray *tables; /* of LcTable, the main one first; empty on failure */
    json_t *summary;   /* as far as the job came */
    json_t *warnings;
    json_t *provenance;
} LcOutcome;

/* Of a job that has ended; it stays the job's. */
const LcOutcome *lc_job_outcome(const LcJob *job);

/* A new object: `{summary, warnings, provenance}`. */
json_t *lc_outcome_to_json(const LcOutcome *outcome);
