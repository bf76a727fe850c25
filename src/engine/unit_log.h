/* An append-only file of the outputs of finished units: a checkpoint, or one part of a job.
 *
 * After a line of text that names the format come records, each with a checksum. The first holds a
 * JSON header that says whose units these are. The log ends before the first record that is torn or
 * damaged. Numbers have the machine's byte order, since outputs only serve the build that made
 * them. A log is for one thread at a time. */
#pragma once

#include "base/json.h"
#include "locinet/phase.h"

typedef struct LcUnitLog LcUnitLog;

/* The units from `first` up to, but without, `end`. */
typedef struct {
    size_t first, end;
} LcUnitRange;

static inline bool lc_range_has(LcUnitRange range, size_t unit)
{
    return range.first <= unit && unit < range.end;
}

/* Identifies a phase in a log. */
typedef struct {
    size_t number;
    size_t n_units;
} LcPhaseKey;

/* Starts a log that only its owner may read, in place of any file at `path`. */
LcUnitLog *lc_unit_log_create(const char *path, const json_t *header, GError **error);

/* Checks every record. Fails with LC_ERROR_INPUT if the file is no log. No error names `path`. */
LcUnitLog *lc_unit_log_open(const char *path, const LcStop *stop, GError **error);

/* The log at `path`, to be read and added to; NULL unless there is one with just this `header`. */
LcUnitLog *lc_unit_log_resume(const char *path, const json_t *header, const LcStop *stop);

void lc_unit_log_free(LcUnitLog *log);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcUnitLog, lc_unit_log_free)

/* It stays the log's. */
json_t *lc_unit_log_header(const LcUnitLog *log);

uint64_t lc_unit_log_bytes(const LcUnitLog *log);

/* The highest number of a phase that has a record, or 0. */
size_t lc_unit_log_last_phase(const LcUnitLog *log);

/* The phase's last run of consecutive units, which is what can be read. Empty if `log` is NULL. */
LcUnitRange lc_unit_log_units(const LcUnitLog *log, LcPhaseKey phase);

/* Whether all units of the phase with this number can be read. `log` may be NULL. */
bool lc_unit_log_has_whole(const LcUnitLog *log, size_t phase);

/* A phase's units are read in ascending order. */
GBytes *lc_unit_log_read(LcUnitLog *log, LcPhaseKey phase, size_t unit, GError **error);

/* After a failure the log is as it was. */
bool lc_unit_log_append(LcUnitLog *log, LcPhaseKey phase, size_t unit, GBytes *output,
                        GError **error) LC_MUST_CHECK;

bool lc_unit_log_sync(LcUnitLog *log, GError **error) LC_MUST_CHECK;

/* Adds a record which says that nothing is missing, as far as `stage` goes, and syncs. Appending a
 * unit breaks the seal. */
bool lc_unit_log_seal(LcUnitLog *log, uint64_t stage, GError **error) LC_MUST_CHECK;
bool lc_unit_log_is_sealed(const LcUnitLog *log, uint64_t stage);
