/* How an analysis offers its work to whoever runs it.
 *
 * An analysis is a sequence of phases, and a phase is independent units and a merge. A unit is a
 * pure function of the inputs, the parameters and its index, and takes about a second at most where
 * it can. Its boundaries depend on the shape of the input alone. So the result has the same bytes
 * with any number of threads, and a unit's output is all that a checkpoint needs to hold. An output
 * therefore holds no pointer, and a unit writes nothing but it and the scratch. */
#pragma once

#include "locinet/error.h"

#include <stdatomic.h>

/* Set by another thread to ask long work to end early. */
typedef atomic_bool LcStop;

/* True while work may go on. Otherwise fills `error`: with LC_ERROR_CANCELLED, or with
 * LC_ERROR_LIMIT in a plan that has outgrown its memory. `stop` may be NULL. */
bool lc_may_continue(const LcStop *stop, GError **error) LC_MUST_CHECK;

/* Which later work needs a phase's results. This lets a job be split into parts, and keeps
 * checkpoints small. */
typedef enum {
    LC_PHASE_NEEDED,    /* any later work may read its results, which its merges write */
    LC_PHASE_DIVISIBLE, /* only deciding phases and the next concluding one read its results */
    /* Follows divisible phases. Its results may decide whether more of them come before the
     * concluding phase: another *wave*. Where a unit store leaves it out, none that it would have
     * decided on comes. */
    LC_PHASE_DECIDING,
    LC_PHASE_CONCLUDING, /* follows divisible phases; only the job's finish and later decisions read
                            its results */
} LcPhaseRole;

typedef struct {
    const char *name; /* for people; NULL means that no phase is left */
    size_t n_units;   /* may be 0 */
    double share;     /* of the whole job's time, roughly; all phases add up to about 1 */
    void *context;

    /* Optional working memory of one thread. It may cache, but never changes a unit's output.
     * Every scratch is freed before the next phase is asked for. */
    void *(*new_scratch)(const void *context, GError **error);
    void (*free_scratch)(void *scratch);

    /* Runs on any thread, beside other units and beside `merge`. Returns NULL on failure. */
    GBytes *(*run_unit)(const void *context, void *scratch, size_t unit, const LcStop *stop,
                        GError **error);

    /* Takes in one unit's output: in the order of the units, and one at a time. It writes nothing
     * that a unit of the same phase reads. */
    void (*merge)(void *context, size_t unit, GBytes *output);

    LcPhaseRole role;
    double wave_seconds; /* for a divisible phase: its time, with the rest of its wave */

    /* Optional, for a needed phase whose merges only add its large outputs into running sums: the
     * memory of those sums, which must be all that the merges write. A checkpoint then saves the
     * sums in place of the outputs. */
    void *sums;
    size_t sums_bytes;
} LcPhase;

/* For a job's `shared_bytes`: its buffers, and the parts of the libraries that it uses. */
enum {
    LC_BASE_BYTES = 10 << 20
};

/* What a planned job will cost, beside the memory that its plan holds already. */
typedef struct {
    double seconds;           /* on one thread */
    size_t shared_bytes;      /* held for as long as the job runs */
    size_t thread_bytes;      /* held by each thread that works on it */
    const char *advice;       /* optional: what would make it need less memory */
    double divisible_seconds; /* those of `seconds` that are in divisible phases */
    double further_seconds;   /* the most that waves can take beyond their likely time in those */

    /* Replace `shared_bytes` and `thread_bytes` in a process that only merges, since all units of
     * the divisible phases are computed elsewhere. */
    size_t merge_shared_bytes, merge_thread_bytes;
} LcEstimate;
