/* Each group of samples in turn gets its fit, and then each of its traits a null model and a phase
 * of gene tests. */
#include "analyses/genes/cohort_tests.h"

#include "analyses/genes/stretches.h"
#include "model/null_fit.h"

#include <math.h>

/* A trait's work, with its estimated seconds. Only a group's first trait fits the group. */
typedef struct {
    const LcSampleGroup *group;
    size_t trait; /* an index into both studies' */
    double group_seconds, null_seconds, test_seconds;
} Task;

struct LcCohortTests {
    const LcStudy *cohort;
    LcGeneStudy *study;
    GArray *tasks;
    double seconds;

    size_t n_done;
    LcGroupFit *group_fit;
    LcNullFit *null_fit;
    LcStretches *stretches;
};

static const LcSampleGroup *group_of(const LcStudy *cohort, size_t trait)
{
    for (LcSampleGroup **group = (LcSampleGroup **)cohort->groups->pdata;; group++) {
        for (size_t t = 0; t < (*group)->traits->len; t++) {
            if (g_array_index((*group)->traits, uint32_t, t) == trait)
                return *group;
        }
    }
}

GPtrArray *lc_cohort_traits(const LcStudy *cohort, GError **error)
{
    g_autoptr(GPtrArray) traits = lc_gene_traits_new();
    for (size_t t = 0; t < cohort->n_traits; t++) {
        const LcSampleGroup *group = group_of(cohort, t);
        LcGeneTrait *trait = lc_gene_traits_add(traits, cohort->traits[t].column->name,
                                                group->samples, cohort->report, error);
        if (!trait)
            return NULL;
        for (uint32_t v = 0; v < cohort->inputs.genotypes->n_variants; v++)
            trait->chi_squares[v] = group->is_usable[v] ? 0 : NAN;
    }
    return g_steal_pointer(&traits);
}

/* Traits follow one another, so their times add up and their memory does not. */
static void plan_task(LcCohortTests *tests, const LcSampleGroup *group, size_t index,
                      LcEstimate *estimate)
{
    const LcStudy *cohort = tests->cohort;
    size_t trait = g_array_index(group->traits, uint32_t, index);
    LcEstimate shared = lc_group_fit_estimate(cohort, group);
    LcEstimate null = lc_null_fit_estimate(cohort, group, cohort->traits[trait].is_binary);
    LcEstimate testing = lc_stretches_estimate(tests->study, trait, cohort, group);
    Task task = {group, trait, index == 0 ? shared.seconds : 0, null.seconds, testing.seconds};
    g_array_append_val(tests->tasks, task);
    estimate->seconds += task.group_seconds + task.null_seconds + task.test_seconds;
    estimate->shared_bytes =
        MAX(estimate->shared_bytes, shared.shared_bytes + null.shared_bytes + testing.shared_bytes);
    estimate->thread_bytes =
        MAX(estimate->thread_bytes, MAX(shared.thread_bytes, testing.thread_bytes));
}

LcCohortTests *lc_cohort_tests_new(const LcStudy *cohort, LcGeneStudy *study, LcEstimate *estimate)
{
    LcCohortTests *tests = g_new(LcCohortTests, 1);
    *tests = (LcCohortTests){cohort, study, g_array_new(false, false, sizeof(Task))};
    *estimate = (LcEstimate){.advice = "use fewer variants ('min_maf', 'extract'), a smaller "
                                       "'window', or for unrelated samples, 'kinship' none"};
    for (guint g = 0; g < cohort->groups->len; g++) {
        const LcSampleGroup *group = cohort->groups->pdata[g];
        for (size_t t = 0; t < group->traits->len; t++)
            plan_task(tests, group, t, estimate);
    }
    tests->seconds = estimate->seconds;
    return tests;
}

void lc_cohort_tests_free(LcCohortTests *tests)
{
    if (!tests)
        return;
    lc_stretches_free(tests->stretches);
    lc_null_fit_free(tests->null_fit);
    lc_group_fit_free(tests->group_fit);
    g_array_unref(tests->tasks);
    g_free(tests);
}

/* The phase's share is left in seconds. */
static bool next_task_phase(LcCohortTests *tests, const Task *task, LcPhase *phase, GError **error)
{
    const LcTrait *trait = &tests->cohort->traits[task->trait];
    if (tests->stretches)
        return true;
    if (!tests->group_fit)
        tests->group_fit = lc_group_fit_new(tests->cohort, task->group);
    if (!lc_group_fit_next_phase(tests->group_fit, phase, error))
        return false;
    phase->share *= task->group_seconds;
    if (phase->name)
        return true;
    if (!tests->null_fit)
        tests->null_fit = lc_null_fit_new(tests->group_fit, trait, trait->is_binary, error);
    if (!tests->null_fit || !lc_null_fit_next_phase(tests->null_fit, phase, error))
        return false;
    phase->share *= task->null_seconds;
    if (phase->name)
        return true;
    tests->stretches =
        lc_stretches_new(tests->study, task->trait, lc_null_fit_model(tests->null_fit), error);
    if (!tests->stretches)
        return false;
    *phase = lc_stretches_phase(tests->stretches);
    /* With a kinship matrix, the null fit has no phase of its own. */
    phase->share =
        task->test_seconds + (lc_has_kinship_matrix(task->group) ? task->null_seconds : 0);
    return true;
}

bool lc_cohort_tests_next_phase(LcCohortTests *tests, LcPhase *phase, GError **error)
{
    while (tests->n_done < tests->tasks->len) {
        const Task *task = &g_array_index(tests->tasks, Task, tests->n_done);
        if (!next_task_phase(tests, task, phase, error))
            return false;
        phase->share /= tests->seconds;
        if (phase->name)
            return true;
        lc_stretches_conclude(tests->stretches);
        g_clear_pointer(&tests->stretches, lc_stretches_free);
        g_clear_pointer(&tests->null_fit, lc_null_fit_free);
        if (++tests->n_done == tests->tasks->len || task[1].group != task->group)
            g_clear_pointer(&tests->group_fit, lc_group_fit_free);
    }
    return true;
}
