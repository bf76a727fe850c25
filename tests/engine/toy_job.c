#include "toy_job.h"

#include "base/allowance.h"

#include <stddef.h>

atomic_size_t toy_bytes, toy_most_bytes;

static void raise_by(atomic_size_t *level, atomic_size_t *peak, size_t amount)
{
    size_t now = atomic_fetch_add(level, amount) + amount;
    size_t seen = atomic_load(peak);
    while (seen < now && !atomic_compare_exchange_weak(peak, &seen, now))
        continue;
}

static bool survives(const Toy *toy, ToyFailure place, GError **error)
{
    return toy->failure != place || lc_fail(error, LC_ERROR_INPUT, "failure %d", place);
}

static uint64_t fold(uint64_t digest, size_t phase, size_t unit)
{
    return digest * 1000003 + phase * 7919 + unit;
}

typedef struct {
    Toy *toy;
    size_t n_uses; /* not atomic, so that the thread sanitizer sees a scratch that is shared */
} Scratch;

static void *new_scratch(const void *context, GError **error)
{
    Toy *toy = (Toy *)context;
    if (!survives(toy, FAIL_IN_SCRATCH, error))
        return NULL;
    raise_by(&toy->n_scratches, &toy->most_scratches, 1);
    raise_by(&toy_bytes, &toy_most_bytes, toy->estimate.thread_bytes);
    return g_memdup2(&(Scratch){toy}, sizeof(Scratch));
}

static void free_scratch(void *scratch)
{
    Toy *toy = ((Scratch *)scratch)->toy;
    toy->n_scratches--;
    toy_bytes -= toy->estimate.thread_bytes;
    g_free(scratch);
}

static GBytes *run_unit(const void *context, void *scratch, size_t unit, const LcStop *stop,
                        GError **error)
{
    Toy *toy = (Toy *)context;
    toy->n_units_begun++;
    ((Scratch *)scratch)->n_uses++;
    while (unit == 0 && toy->is_held && !*stop)
        g_usleep(200);
    if (toy->unit_microseconds)
        g_usleep(toy->unit_microseconds * (1 + unit % 3)); /* so that units overtake each other */
    if ((unit == toy->n_units / 2 && !survives(toy, FAIL_IN_UNIT, error)) ||
        !lc_may_continue(stop, error))
        return NULL;
    size_t size = sizeof unit + toy->output_bytes;
    size_t *output = g_malloc(size);
    *output = unit;
    return g_bytes_new_take(output, size);
}

static void merge(void *context, size_t unit, GBytes *output)
{
    Toy *toy = context;
    g_assert_cmpuint(unit, ==, toy->n_merged);
    toy->n_merged++;
    toy->digest = fold(toy->digest, toy->phase, *(const size_t *)g_bytes_get_data(output, NULL));
}

enum {
    BLOCK_BYTES = 1000000
};

static void free_block(void *block)
{
    toy_bytes -= BLOCK_BYTES;
    g_free(block);
}

static void *plan(LcRequest *request, LcReport *report, const LcStop *stop, LcEstimate *estimate,
                  GError **error)
{
    Toy *toy = (Toy *)((char *)request->type - offsetof(Toy, type));
    toy->n_plans++;
    lc_report_count(report, "units", toy->n_units);
    lc_report_append(report, "plans", "one");
    *estimate = toy->estimate;
    g_autoptr(GPtrArray) blocks = g_ptr_array_new_with_free_func(free_block);
    while ((size_t)blocks->len * BLOCK_BYTES < toy->plan_bytes) {
        if (!lc_may_continue(stop, error) || !lc_allowance_check(BLOCK_BYTES, error))
            return NULL;
        g_ptr_array_add(blocks, g_malloc(BLOCK_BYTES));
        raise_by(&toy_bytes, &toy_most_bytes, BLOCK_BYTES);
    }
    if (!survives(toy, FAIL_IN_PLAN, error))
        return NULL;
    toy->plan_blocks = g_steal_pointer(&blocks);
    return toy;
}

static bool next_phase(void *state, LcPhase *phase, GError **error)
{
    Toy *toy = state;
    g_assert_cmpuint(toy->n_scratches, ==, 0);
    g_assert_cmpuint(toy->n_merged, ==, toy->phase > 0 ? toy->n_units : 0);
    toy->n_merged = 0;
    if (toy->phase == 0)
        raise_by(&toy_bytes, &toy_most_bytes, toy->estimate.shared_bytes);
    if (toy->phase++ < toy->n_phases)
        *phase = (LcPhase){"counting", toy->n_units, 1.0 / (double)toy->n_phases,
                           toy,        new_scratch,  free_scratch,
                           run_unit,   merge};
    return survives(toy, FAIL_IN_NEXT_PHASE, error);
}

static bool finish(void *state, GPtrArray *tables, GError **error)
{
    static const LcColumn COLUMN = {"count", LC_CELL_INTEGER};
    g_ptr_array_add(tables, lc_table_new("results", &COLUMN, 1));
    return survives(state, FAIL_IN_FINISH, error);
}

static void free_state(void *state)
{
    Toy *toy = state;
    g_assert_cmpuint(toy->n_scratches, ==, 0);
    g_ptr_array_unref(toy->plan_blocks);
    if (toy->phase > 0)
        toy_bytes -= toy->estimate.shared_bytes;
}

void toy_init(Toy *toy)
{
    static const LcInput NO_INPUTS[] = {{0}};
    static const LcParameter NO_PARAMETERS[] = {{0}};
    toy->type = (LcJobType){"toy",
                            "Counts",
                            NO_INPUTS,
                            NO_PARAMETERS,
                            .plan = plan,
                            .next_phase = next_phase,
                            .finish = finish,
                            .free_state = free_state};
    toy->job = lc_job_new(&toy->type, NULL, NULL);
    lc_job_set_owner(toy->job, toy->owner);
    sem_init(&toy->ended, 0, 0);
}

static void on_ended(LcJob *job, void *data)
{
    Toy *toy = data;
    g_assert_true(job == toy->job);
    sem_post(&toy->ended);
}

void toy_submit(Toy *toy, LcPool *pool)
{
    if (!toy->job)
        toy_init(toy);
    lc_pool_submit(pool, toy->job, on_ended, toy);
}

const LcOutcome *toy_wait(Toy *toy)
{
    g_assert_cmpint(sem_wait(&toy->ended), ==, 0);
    return lc_job_outcome(toy->job);
}

void toy_clear(Toy *toy)
{
    g_assert_cmpint(sem_trywait(&toy->ended), ==, -1); /* no second callback */
    sem_destroy(&toy->ended);
    lc_job_free(toy->job);
}

uint64_t toy_expected_digest(const Toy *toy)
{
    uint64_t digest = 0;
    for (size_t phase = 1; phase <= toy->n_phases; phase++)
        for (size_t unit = 0; unit < toy->n_units; unit++)
            digest = fold(digest, phase, unit);
    return digest;
}
