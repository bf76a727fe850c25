/* A job type that counts, and that checks on the way what the pool promises to job types. */
#pragma once

#include "engine/pool.h"

#include <semaphore.h>

typedef enum {
    FAIL_NOWHERE,
    FAIL_IN_PLAN,
    FAIL_IN_NEXT_PHASE,
    FAIL_IN_SCRATCH,
    FAIL_IN_UNIT,
    FAIL_IN_FINISH,
    N_FAILURES,
} ToyFailure;

typedef struct {
    /* What the job is to do. */
    size_t n_phases, n_units;
    LcEstimate estimate;
    int64_t owner;
    ToyFailure failure;
    unsigned unit_microseconds;
    size_t output_bytes;
    size_t plan_bytes;   /* whole megabytes, which its plan allocates one by one and keeps */
    atomic_bool is_held; /* unit 0 does not return while this is set, unless the job is stopped */

    /* What it did. */
    GPtrArray *plan_blocks;
    atomic_size_t n_plans, n_units_begun, n_scratches, most_scratches;
    size_t phase, n_merged;
    uint64_t digest; /* of all outputs, in the order of their merges */

    LcJobType type;
    LcJob *job;
    sem_t ended;
} Toy;

/* The memory that toys hold now, in plans and by their estimates, and the most that they ever held.
 */
extern atomic_size_t toy_bytes, toy_most_bytes;

/* Makes `toy->job`; toy_submit() does so where the test has not. */
void toy_init(Toy *toy);
void toy_submit(Toy *toy, LcPool *pool);

/* Waits for the job's end. */
const LcOutcome *toy_wait(Toy *toy);
void toy_clear(Toy *toy);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Toy, toy_clear)

/* The `digest` of a job that has run to its end. */
uint64_t toy_expected_digest(const Toy *toy);
