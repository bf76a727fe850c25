#include "toy_job.h"

#include "base/allowance.h"

#include <math.h>
#include <string.h>

#define MB ((size_t)1000000)

enum {
    SETTLE_MICROSECONDS = 30000 /* in which a pool that wrongly went on would show it */
};

static LcPool *new_pool(unsigned n_workers, size_t budget)
{
    return lc_pool_new((LcResources){n_workers, budget, .is_shared = true}, NULL);
}

static void await_units(Toy *toy, size_t n_units)
{
    while (toy->n_units_begun < n_units)
        g_usleep(200);
}

static void await_phase(Toy *toy, const char *phase)
{
    while (!g_str_equal(lc_job_progress(toy->job).phase, phase))
        g_usleep(200);
}

static void assert_succeeds(Toy *toy)
{
    const LcOutcome *outcome = toy_wait(toy);
    g_assert_no_error(outcome->error);
    g_assert_cmpuint(outcome->tables->len, ==, 1);
    g_assert_cmpuint(toy->digest, ==, toy_expected_digest(toy));
    g_assert_cmpfloat(lc_job_progress(toy->job).fraction, ==, 1);
}

static const LcOutcome *assert_fails(Toy *toy, LcErrorCode code)
{
    const LcOutcome *outcome = toy_wait(toy);
    g_assert_error(outcome->error, LC_ERROR, (int)code);
    g_assert_cmpuint(outcome->tables->len, ==, 0);
    g_assert_cmpfloat(lc_job_progress(toy->job).fraction, <, 1);
    return outcome;
}

static bool has_started(LcProgress progress)
{
    return !g_str_equal(progress.phase, "queued");
}

static void test_any_number_of_workers_gives_one_result(void)
{
    for (unsigned n_workers = 1; n_workers <= 8; n_workers *= 2) {
        g_autoptr(LcPool) pool = new_pool(n_workers, 0);
        for (size_t n_units = 0; n_units < 1000; n_units = 8 * n_units + 1) {
            g_auto(Toy) toy = {.n_phases = 2, .n_units = n_units, .unit_microseconds = 5};
            toy_submit(&toy, pool);
            assert_succeeds(&toy);
            g_assert_cmpuint(toy.most_scratches, <=, n_workers);
        }
    }
}

static void test_a_failure_keeps_its_cause(void)
{
    g_autoptr(LcPool) pool = new_pool(4, 0);
    for (ToyFailure failure = FAIL_IN_PLAN; failure < N_FAILURES; failure++) {
        g_auto(Toy) toy = {.n_phases = 1, .n_units = 50, .failure = failure};
        toy.is_held = failure == FAIL_IN_UNIT;
        toy_submit(&toy, pool);
        const LcOutcome *outcome = assert_fails(&toy, LC_ERROR_INPUT);
        g_assert_cmpint(json_integer_value(json_object_get(outcome->summary, "units")), ==, 50);
    }
}

static void test_look_ahead_is_bounded(void)
{
    static const struct {
        size_t n_units, output_bytes, at_least, at_most;
    } CASES[] = {{2000, 0, 100, 200}, {20, 10 * MB, 3, 6}};
    g_autoptr(LcPool) pool = new_pool(2, 0);
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_auto(Toy) toy = {1, CASES[i].n_units, .output_bytes = CASES[i].output_bytes};
        toy.is_held = true;
        toy_submit(&toy, pool);
        await_units(&toy, CASES[i].at_least);
        g_usleep(SETTLE_MICROSECONDS);
        g_assert_cmpuint(toy.n_units_begun, <=, CASES[i].at_most);
        toy.is_held = false;
        assert_succeeds(&toy);
    }
}

static void test_a_quick_job_passes_a_long_one(void)
{
    g_autoptr(LcPool) pool = new_pool(1, 0);
    g_auto(Toy) slow = {.n_phases = 1, .n_units = 100000, .unit_microseconds = 10000};
    g_auto(Toy) quick = {.n_phases = 1, .n_units = 1000};
    toy_submit(&slow, pool);
    await_units(&slow, 3);
    toy_submit(&quick, pool);
    assert_succeeds(&quick);
    g_assert_cmpuint(slow.n_units_begun, <, quick.n_units / 2);
    lc_job_cancel(slow.job);
    assert_fails(&slow, LC_ERROR_CANCELLED);
}

static void cancel_all(Toy *toys, size_t count)
{
    for (size_t i = 0; i < count; i++)
        lc_job_cancel(toys[i].job);
    for (size_t i = 0; i < count; i++) {
        assert_fails(&toys[i], LC_ERROR_CANCELLED);
        toy_clear(&toys[i]);
    }
}

static void test_owners_get_equal_shares_however_many_jobs_they_have(void)
{
    g_autoptr(LcPool) pool = new_pool(1, 0);
    Toy many[20];
    for (size_t i = 0; i < G_N_ELEMENTS(many); i++) {
        many[i] = (Toy){1, 100000, .owner = 1, .unit_microseconds = 500};
        toy_submit(&many[i], pool);
    }
    g_auto(Toy) single = {1, 200, .owner = 2, .unit_microseconds = 500};
    toy_submit(&single, pool);
    assert_succeeds(&single);
    size_t n_others = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(many); i++)
        n_others += many[i].n_units_begun;
    g_assert_cmpuint(n_others, <, 5 * single.n_units); /* turns by job would give 20 times */
    cancel_all(many, G_N_ELEMENTS(many));
}

static void test_endless_steps_hold_up_no_other_owner(void)
{
    g_autoptr(LcPool) pool = new_pool(2, 0);
    Toy stuck[4];
    for (size_t i = 0; i < G_N_ELEMENTS(stuck); i++) {
        stuck[i] = (Toy){1, 1, .owner = i < 3 ? 1 : 2, .is_held = true};
        toy_submit(&stuck[i], pool);
        if (i != 2)
            await_units(&stuck[i], 1);
    }
    g_auto(Toy) quick = {2, 100, .owner = 3};
    toy_submit(&quick, pool);
    assert_succeeds(&quick);
    g_assert_cmpuint(stuck[2].n_units_begun, ==, 0); /* no spare worker for one who has workers */
    cancel_all(stuck, G_N_ELEMENTS(stuck));
}

static void test_many_small_jobs_leave_memory_for_another_owner(void)
{
    g_autoptr(LcPool) pool = new_pool(2, 100 * MB);
    Toy many[30];
    for (size_t i = 0; i < G_N_ELEMENTS(many); i++) {
        many[i] = (Toy){1, 100000, {1, 5 * MB}, .owner = 1, .unit_microseconds = 200};
        toy_submit(&many[i], pool);
    }
    while (toy_bytes < 95 * MB)
        g_usleep(200);
    g_auto(Toy) small = {1, 10, {1, 5 * MB}, .owner = 2};
    toy_submit(&small, pool);
    assert_succeeds(&small);
    cancel_all(many, G_N_ELEMENTS(many));
}

static void test_a_job_gives_back_threads_to_let_another_in(void)
{
    g_autoptr(LcPool) pool = new_pool(4, 100 * MB);
    toy_most_bytes = 0;
    Toy wide = {1, 1000000, {1, 10 * MB, 20 * MB}, .owner = 1, .unit_microseconds = 1000};
    toy_submit(&wide, pool);
    while (wide.n_scratches < 4)
        g_usleep(200);
    g_auto(Toy) large = {1, 10, {1, 30 * MB}, .owner = 2, .plan_bytes = 20 * MB};
    toy_submit(&large, pool);
    assert_succeeds(&large);
    g_assert_cmpuint(large.n_plans, ==, 1);
    g_assert_cmpuint(toy_most_bytes, <=, 100 * MB + LC_ALLOWANCE_SLACK);
    while (wide.n_scratches < 4)
        g_usleep(200);
    cancel_all(&wide, 1);
}

static void test_progress_never_falls(void)
{
    g_autoptr(LcPool) pool = new_pool(3, 0);
    g_auto(Toy) toy = {.n_phases = 3, .n_units = 100, .unit_microseconds = 100};
    toy_init(&toy);
    LcProgress before = lc_job_progress(toy.job);
    g_assert_true(!has_started(before) && isnan(before.seconds_left));
    toy_submit(&toy, pool);
    while (before.fraction < 1) {
        LcProgress now = lc_job_progress(toy.job);
        g_assert_cmpfloat(now.fraction, >=, before.fraction);
        g_assert_true(now.fraction < 0.1 || (has_started(now) && now.seconds_left >= 0));
        before = now;
        g_usleep(100);
    }
    assert_succeeds(&toy);
}

static void test_freeing_the_pool_cancels_its_jobs(void)
{
    LcPool *pool = new_pool(1, 0);
    g_auto(Toy) running = {.n_phases = 1, .n_units = 5, .is_held = true};
    g_auto(Toy) queued = {.n_phases = 1, .n_units = 5};
    toy_submit(&running, pool);
    await_units(&running, 1);
    toy_submit(&queued, pool);
    lc_pool_free(pool);
    assert_fails(&running, LC_ERROR_CANCELLED);
    assert_fails(&queued, LC_ERROR_CANCELLED);
    /* Its plan, which would have reported this, never ran. */
    g_assert_null(json_object_get(lc_job_outcome(queued.job)->summary, "units"));
}

static void test_a_failure_after_a_stop_is_a_cancellation(void)
{
    g_autoptr(LcPool) pool = new_pool(1, 0);
    g_auto(Toy) toy = {.n_phases = 1, .n_units = 1, .failure = FAIL_IN_UNIT, .is_held = true};
    toy_submit(&toy, pool);
    await_units(&toy, 1);
    lc_job_cancel(toy.job);
    assert_fails(&toy, LC_ERROR_CANCELLED);
}

static void test_a_job_runs_on_the_threads_that_fit(void)
{
    g_autoptr(LcPool) pool = new_pool(8, 100 * MB);
    g_auto(Toy) toy = {1, 100, {1, 40 * MB, 20 * MB}, .unit_microseconds = 50, .is_held = true};
    toy_submit(&toy, pool);
    await_units(&toy, toy.n_units);
    toy.is_held = false;
    assert_succeeds(&toy);
    g_assert_cmpuint(toy.most_scratches, ==, 2); /* a third would take the small jobs' tenth */
}

static void test_a_job_that_can_never_fit_is_refused(void)
{
    for (int is_shared = 0; is_shared < 2; is_shared++) {
        g_autoptr(LcPool) pool = lc_pool_new((LcResources){2, 100 * MB, is_shared}, NULL);
        size_t shared_bytes = is_shared ? 60 * MB : 70 * MB;
        g_auto(Toy) fitting = {1, 5, {1, shared_bytes, 30 * MB}};
        g_auto(Toy) large = {1, 5, {1, shared_bytes, 31 * MB}};
        toy_submit(&fitting, pool);
        toy_submit(&large, pool);
        assert_succeeds(&fitting);
        const char *message = assert_fails(&large, LC_ERROR_LIMIT)->error->message;
        g_assert_nonnull(strstr(message, is_shared ? "91 MB" : "101 MB"));
        g_assert_cmpuint(large.phase, ==, 0);
    }
}

static void test_a_small_job_runs_beside_the_largest(void)
{
    g_autoptr(LcPool) pool = new_pool(2, 100 * MB);
    g_auto(Toy) largest = {1, 1, {1, 90 * MB}, .owner = 1, .is_held = true};
    g_auto(Toy) small = {1, 1, {1, 5 * MB}, .owner = 2, .plan_bytes = 5 * MB};
    toy_submit(&largest, pool);
    await_units(&largest, 1);
    toy_submit(&small, pool);
    assert_succeeds(&small);
    largest.is_held = false;
    assert_succeeds(&largest);
}

static void test_a_plan_stops_at_the_budget(void)
{
    g_autoptr(LcPool) pool = new_pool(2, 20 * MB);
    for (int is_dry_run = 0; is_dry_run < 2; is_dry_run++) {
        toy_most_bytes = 0;
        g_auto(Toy) toy = {1, 1, .plan_bytes = 1000 * MB};
        toy_init(&toy);
        if (is_dry_run)
            lc_job_set_dry_run(toy.job);
        toy_submit(&toy, pool);
        g_assert_nonnull(strstr(assert_fails(&toy, LC_ERROR_LIMIT)->error->message, "is 18 MB"));
        g_assert_cmpuint(toy_most_bytes, <=, 20 * MB);
    }
}

/* The first is cut short within its plan, and the second after it. */
static void test_a_job_waits_without_its_plan(void)
{
    g_autoptr(LcPool) pool = new_pool(2, 100 * MB);
    g_auto(Toy) holder = {1, 1, {1, 70 * MB}, .is_held = true};
    g_auto(Toy) large_plan = {1, 1, .plan_bytes = 30 * MB};
    g_auto(Toy) large_work = {1, 1, {1, 30 * MB}, .plan_bytes = 5 * MB};
    toy_submit(&holder, pool);
    await_units(&holder, 1);
    toy_submit(&large_plan, pool);
    toy_submit(&large_work, pool);
    await_phase(&large_plan, "waiting");
    await_phase(&large_work, "waiting");
    while (toy_bytes > 70 * MB)
        g_usleep(200);
    holder.is_held = false;
    assert_succeeds(&holder);
    assert_succeeds(&large_plan);
    assert_succeeds(&large_work);
    g_assert_cmpuint(large_plan.n_plans, >=, 2);
    g_assert_cmpuint(large_work.n_plans, ==, 2);
    json_t *plans = json_object_get(lc_job_outcome(large_work.job)->summary, "plans");
    g_assert_cmpuint(json_array_size(plans), ==, 1);
}

static void test_jobs_wait_for_memory_in_order(void)
{
    g_autoptr(LcPool) pool = new_pool(3, 100 * MB);
    g_auto(Toy) holder = {1, 1, {1, 60 * MB}, .is_held = true};
    g_auto(Toy) large = {1, 1, {1, 90 * MB}};
    g_auto(Toy) medium = {1, 1, {1, 30 * MB}};
    g_auto(Toy) small = {1, 1, {1, 10 * MB}};
    toy_submit(&holder, pool);
    await_units(&holder, 1);
    toy_submit(&large, pool);
    await_phase(&large, "waiting");
    g_usleep(SETTLE_MICROSECONDS);
    toy_submit(&medium, pool);
    toy_submit(&small, pool);
    assert_succeeds(&small);
    g_usleep(SETTLE_MICROSECONDS);
    g_assert_cmpuint(large.n_units_begun + medium.n_units_begun, ==, 0);

    lc_job_cancel(large.job);
    assert_fails(&large, LC_ERROR_CANCELLED);
    assert_succeeds(&medium);
    holder.is_held = false;
    assert_succeeds(&holder);
}

static void test_a_dry_run_only_estimates(void)
{
    g_autoptr(LcPool) pool = new_pool(4, 100 * MB);
    static const struct {
        size_t shared_bytes, threads, n_warnings;
    } CASES[] = {{0, 4, 0}, {50 * MB, 2, 0}, {500 * MB, 1, 1}};
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_auto(Toy) toy = {1, 5, {8, CASES[i].shared_bytes, 20 * MB}};
        toy_init(&toy);
        lc_job_set_dry_run(toy.job);
        toy_submit(&toy, pool);
        const LcOutcome *outcome = toy_wait(&toy);
        g_assert_no_error(outcome->error);
        g_assert_cmpuint(toy.phase + outcome->tables->len, ==, 0);
        g_assert_cmpuint(json_array_size(outcome->warnings), ==, CASES[i].n_warnings);
        json_t *estimate = json_object_get(outcome->summary, "estimate");
        g_assert_cmpfloat(json_number_value(json_object_get(estimate, "seconds")), ==,
                          8.0 / (double)CASES[i].threads);
        size_t bytes = (size_t)json_integer_value(json_object_get(estimate, "memory_bytes"));
        g_assert_cmpuint(bytes, ==, CASES[i].shared_bytes + CASES[i].threads * 20 * MB);
    }
}

static size_t draw(GRand *random, int bound)
{
    return (size_t)g_rand_int_range(random, 0, bound);
}

static void assert_ends_as_expected(Toy *toy, bool may_be_cancelled)
{
    const LcOutcome *outcome = toy_wait(toy);
    if (may_be_cancelled && g_error_matches(outcome->error, LC_ERROR, LC_ERROR_CANCELLED))
        return;
    if (toy->failure != FAIL_NOWHERE) {
        g_assert_error(outcome->error, LC_ERROR, LC_ERROR_INPUT);
        return;
    }
    g_assert_no_error(outcome->error);
    g_assert_cmpuint(toy->digest, ==, toy_expected_digest(toy));
}

/* Many jobs at once that compete for memory, fail anywhere and are cancelled at any moment. */
static void stress(GRand *random, bool closes_early)
{
    Toy toys[40] = {0};
    toy_most_bytes = 0;
    unsigned n_workers = 1 + (unsigned)draw(random, 8);
    LcPool *pool = new_pool(n_workers, 100 * MB);
    for (size_t i = 0; i < G_N_ELEMENTS(toys); i++) {
        toys[i].n_phases = 1 + draw(random, 3);
        toys[i].n_units = 1 + draw(random, 100);
        toys[i].estimate.shared_bytes = draw(random, 45) * MB >> draw(random, 5);
        toys[i].estimate.thread_bytes = draw(random, 30) * MB >> draw(random, 5);
        toys[i].plan_bytes = draw(random, 15) * MB;
        toys[i].owner = (int64_t)draw(random, 4);
        toys[i].failure = draw(random, 3) == 0 ? draw(random, N_FAILURES) : FAIL_NOWHERE;
        toys[i].unit_microseconds = draw(random, 8) == 0;
        toy_submit(&toys[i], pool);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(toys); i += 4) {
        g_usleep(draw(random, 300));
        lc_job_cancel(toys[i].job);
    }
    if (closes_early)
        g_clear_pointer(&pool, lc_pool_free);
    for (size_t i = 0; i < G_N_ELEMENTS(toys); i++)
        assert_ends_as_expected(&toys[i], closes_early || i % 4 == 0);
    lc_pool_free(pool);
    for (size_t i = 0; i < G_N_ELEMENTS(toys); i++)
        toy_clear(&toys[i]);
    g_assert_cmpuint(toy_bytes, ==, 0);
    g_assert_cmpuint(toy_most_bytes, <=, 100 * MB + n_workers * LC_ALLOWANCE_SLACK);
}

static void test_stress(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 30; round++)
        stress(random, round % 3 == 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/pool/workers", test_any_number_of_workers_gives_one_result);
    g_test_add_func("/pool/failures", test_a_failure_keeps_its_cause);
    g_test_add_func("/pool/look-ahead", test_look_ahead_is_bounded);
    g_test_add_func("/pool/turns", test_a_quick_job_passes_a_long_one);
    g_test_add_func("/pool/owners/shares",
                    test_owners_get_equal_shares_however_many_jobs_they_have);
    g_test_add_func("/pool/owners/stalled", test_endless_steps_hold_up_no_other_owner);
    g_test_add_func("/pool/owners/memory", test_many_small_jobs_leave_memory_for_another_owner);
    g_test_add_func("/pool/memory/giving-back", test_a_job_gives_back_threads_to_let_another_in);
    g_test_add_func("/pool/progress", test_progress_never_falls);
    g_test_add_func("/pool/free", test_freeing_the_pool_cancels_its_jobs);
    g_test_add_func("/pool/stop", test_a_failure_after_a_stop_is_a_cancellation);
    g_test_add_func("/pool/memory/threads", test_a_job_runs_on_the_threads_that_fit);
    g_test_add_func("/pool/memory/refusal", test_a_job_that_can_never_fit_is_refused);
    g_test_add_func("/pool/memory/waiting", test_jobs_wait_for_memory_in_order);
    g_test_add_func("/pool/memory/small", test_a_small_job_runs_beside_the_largest);
    g_test_add_func("/pool/memory/plans/refusal", test_a_plan_stops_at_the_budget);
    g_test_add_func("/pool/memory/plans/waiting", test_a_job_waits_without_its_plan);
    g_test_add_func("/pool/dry-run", test_a_dry_run_only_estimates);
    g_test_add_func("/pool/stress", test_stress);
    return g_test_run();
}
