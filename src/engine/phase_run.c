#include "engine/phase_run.h"

enum {
    LOOK_AHEAD_PER_WORKER = 64,
    MAX_WAITING_BYTES = 32 << 20,
};

LcPhaseRun *lc_phase_run_new(const LcPhase *phase, LcUnitRange units, unsigned n_workers)
{
    LcPhaseRun *run = g_new0(LcPhaseRun, 1);
    run->next_unit = run->next_merge = units.first;
    run->end = units.end;
    run->look_ahead = (size_t)n_workers * LOOK_AHEAD_PER_WORKER;
    run->outputs = g_new0(GBytes *, run->look_ahead);
    run->idle_scratches = g_ptr_array_new_with_free_func(phase->free_scratch);
    return run;
}

void lc_phase_run_free(LcPhaseRun *run)
{
    if (!run)
        return;
    for (size_t i = 0; i < run->look_ahead; i++)
        g_bytes_unref(run->outputs[i]);
    g_free(run->outputs);
    g_ptr_array_unref(run->idle_scratches);
    g_free(run);
}

bool lc_phase_run_has_unit(const LcPhaseRun *run)
{
    return run->next_unit < run->end && run->next_unit - run->next_merge < run->look_ahead &&
           run->waiting_bytes < MAX_WAITING_BYTES;
}

size_t lc_phase_run_begin_unit(LcPhaseRun *run, void **scratch)
{
    /* The last one put back is most likely this thread's own, and still in its cache. */
    GPtrArray *idle = run->idle_scratches;
    *scratch = idle->len > 0 ? g_ptr_array_steal_index(idle, idle->len - 1) : NULL;
    run->n_running++;
    return run->next_unit++;
}

void lc_phase_run_end_unit(LcPhaseRun *run, size_t unit, void *scratch, GBytes *output)
{
    run->n_running--;
    if (scratch)
        g_ptr_array_add(run->idle_scratches, scratch);
    run->outputs[unit % run->look_ahead] = output;
    run->waiting_bytes += output ? g_bytes_get_size(output) : 0;
}

bool lc_phase_run_has_merge(const LcPhaseRun *run)
{
    return !run->is_merging && run->outputs[run->next_merge % run->look_ahead];
}

size_t lc_phase_run_begin_merge(LcPhaseRun *run, GBytes **output)
{
    *output = g_steal_pointer(&run->outputs[run->next_merge % run->look_ahead]);
    run->waiting_bytes -= g_bytes_get_size(*output);
    run->is_merging = true;
    return run->next_merge;
}

void lc_phase_run_end_merge(LcPhaseRun *run)
{
    run->is_merging = false;
    run->next_merge++;
}

bool lc_phase_run_is_done(const LcPhaseRun *run)
{
    return run->next_merge == run->end;
}
