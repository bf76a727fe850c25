#include "staged_job.h"

#include "engine/job_steps.h"

typedef struct {
    LcPhaseRole role;
    size_t n_units;
} Stage;

static const Stage STAGES[] = {
    {LC_PHASE_NEEDED, 5}, /* summed */
    {LC_PHASE_NEEDED, 3},    {LC_PHASE_DIVISIBLE, 11}, {LC_PHASE_DIVISIBLE, 9},
    {LC_PHASE_DECIDING, 2},  {LC_PHASE_CONCLUDING, 2}, {LC_PHASE_NEEDED, 0},
    {LC_PHASE_DIVISIBLE, 9}, {LC_PHASE_DECIDING, 1},   {LC_PHASE_CONCLUDING, 1},
};

typedef struct {
    Staged *staged;
    size_t n_phases;
    const Stage *stage;
    uint64_t merged[4]; /* by role */
    size_t n_waves;
    uint64_t given; /* what this phase's units read of that */
} State;

static Staged *current;

static GBytes *run_unit(const void *context, void *scratch G_GNUC_UNUSED, size_t unit,
                        const LcStop *stop G_GNUC_UNUSED, GError **error G_GNUC_UNUSED)
{
    const State *state = context;
    state->staged->n_computed++;
    bool is_padded = state->n_phases == 1 || state->stage->role == LC_PHASE_DIVISIBLE;
    size_t size = sizeof(uint64_t) + (is_padded ? state->staged->padding : 0);
    uint64_t *output = g_malloc0(size);
    *output = (state->given + unit + 1) * 2654435761U + state->n_phases;
    return g_bytes_new_take(output, size);
}

static void merge(void *context, size_t unit, GBytes *output)
{
    State *state = context;
    uint64_t *merged = &state->merged[state->stage->role];
    *merged = *merged * 1000003 + unit + *(const uint64_t *)g_bytes_get_data(output, NULL);
}

static void *plan(LcRequest *request G_GNUC_UNUSED, LcReport *report G_GNUC_UNUSED,
                  const LcStop *stop G_GNUC_UNUSED, LcEstimate *estimate G_GNUC_UNUSED,
                  GError **error G_GNUC_UNUSED)
{
    return g_memdup2(&(State){current}, sizeof(State));
}

static bool next_phase(void *data, LcPhase *phase, GError **error G_GNUC_UNUSED)
{
    State *state = data;
    if (state->n_phases == G_N_ELEMENTS(STAGES))
        return true;
    if (state->merged[LC_PHASE_DECIDING] != 0 && ++state->n_waves % STAGED_WAVES != 0)
        state->n_phases -= 2;
    else if (STAGES[state->n_phases].role == LC_PHASE_DECIDING && !state->staged->has_waves)
        state->n_phases++;
    const Stage *stage = state->stage = &STAGES[state->n_phases++];
    state->given = (uint64_t)state->staged->seed + state->merged[LC_PHASE_NEEDED];
    state->given += state->merged[LC_PHASE_DECIDING];
    state->merged[LC_PHASE_DECIDING] = 0;
    if (stage->role == LC_PHASE_DECIDING)
        state->given += state->merged[LC_PHASE_DIVISIBLE];
    if (stage->role == LC_PHASE_CONCLUDING) {
        state->n_waves = 0;
        state->given += state->merged[LC_PHASE_DIVISIBLE];
        state->merged[LC_PHASE_DIVISIBLE] = 0;
    }
    *phase = (LcPhase){"staged",       stage->n_units,      .context = state, .run_unit = run_unit,
                       .merge = merge, .role = stage->role, .wave_seconds = 1};
    if (stage == STAGES) {
        phase->sums = &state->merged[LC_PHASE_NEEDED];
        phase->sums_bytes = sizeof(uint64_t);
    }
    return true;
}

static bool finish(void *data, GPtrArray *tables G_GNUC_UNUSED, GError **error G_GNUC_UNUSED)
{
    State *state = data;
    state->staged->result = state->merged[LC_PHASE_CONCLUDING];
    return true;
}

static const LcJobType TYPE = {
    "staged",
    .inputs = (const LcInput[]){{0}},
    .parameters = (const LcParameter[]){{"seed", LC_PARAMETER_INTEGER, "0", 0, 9}, {0}},
    .plan = plan,
    .next_phase = next_phase,
    .finish = finish,
    .free_state = g_free,
};

static bool run_phases(LcJob *job, size_t max_merges, GError **error)
{
    LcPhase phase;
    LcUnitRange units;
    while (lc_job_advance(job, &phase, &units, error)) {
        if (!phase.name)
            return true;
        for (size_t unit = units.first; unit < units.end; unit++) {
            if (max_merges-- == 0)
                return true;
            void *scratch = NULL;
            g_autoptr(GBytes) output = lc_job_run_unit(job, unit, &scratch, error);
            if (!lc_job_merge(job, unit, output, error))
                return false;
        }
    }
    return false;
}

bool staged_run(Staged *staged, LcUnitStore *unit_store, size_t max_merges, GError **error)
{
    current = staged;
    staged->n_computed = staged->result = 0;
    g_autoptr(json_t) parameters = json_pack("{s:i}", "seed", staged->seed);
    g_autoptr(LcJob) job = lc_job_new(&TYPE, parameters, NULL);
    lc_job_set_unit_store(job, unit_store);
    LcEstimate estimate;
    bool ok = lc_job_plan(job, (LcResources){1, SIZE_MAX}, NULL,
                          &(LcAllowance){.granted = SIZE_MAX / 2}, &estimate, error) &&
              run_phases(job, max_merges, error);
    staged->awaited_phase = lc_job_awaited_wave(job) ? lc_job_awaited_wave(job)->first_phase : 0;
    lc_job_end(job, NULL);
    return ok;
}
