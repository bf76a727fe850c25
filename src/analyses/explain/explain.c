/* Takes one trait after the other through the stages below. The traits of a group of samples share
 * the focus, its calls and the fixed effects. */
#include "analyses/explain/explain.h"

#include "analyses/explain/enrichment.h"
#include "locinet/memory.h"
#include "locinet/spelling.h"

enum {
    ROW_BYTES = 200,        /* what a variant adds to the tables, with its texts */
    LISTED_GENE_BYTES = 24, /* in a variant's lists of ids and symbols */
};
static const double ROW_SECONDS = 1e-6, LISTED_GENE_SECONDS = 4e-8;

typedef enum {
    STAGE_FIT_GROUP,
    STAGE_FIT_NULL,
    STAGE_ASSOCIATE,
    STAGE_FOLD,
    STAGE_LASSO,
    STAGE_PAIR,
    STAGE_TABULATE,
    N_STAGES
} Stage;

/* One trait's work. */
typedef struct {
    const LcSampleGroup *group;
    const LcTrait *trait;
    double seconds[N_STAGES];
} Task;

struct LcExplanation {
    LcStudy *study;
    LcExplainOptions options;
    const LcSampleColumn *only_trait; /* or NULL */
    LcPathways *pathways;
    LcSets *annotated_pathways;
    GArray *tasks;
    double seconds;
    size_t table_bytes;
    GPtrArray *tables;

    size_t task;
    Stage stage;
    LcFocus *focus;
    LcGroupFit *fit;
    LcCalls *calls;
    LcTraitAnalyses analyses;
};

static void clear_analyses(LcTraitAnalyses *analyses)
{
    lc_association_free(analyses->association);
    lc_null_model_free(analyses->model);
    lc_null_fit_free(analyses->fit);
    lc_folds_free(analyses->folds);
    g_free(analyses->lasso);
    lc_epistasis_free(analyses->epistasis);
    *analyses = (LcTraitAnalyses){0};
}

static void leave_group(LcExplanation *explanation)
{
    g_clear_pointer(&explanation->focus, lc_focus_free);
    g_clear_pointer(&explanation->fit, lc_group_fit_free);
    g_clear_pointer(&explanation->calls, lc_calls_free);
}

void lc_explanation_free(LcExplanation *explanation)
{
    if (!explanation)
        return;
    clear_analyses(&explanation->analyses);
    leave_group(explanation);
    g_clear_pointer(&explanation->tables, g_ptr_array_unref);
    g_array_unref(explanation->tasks);
    lc_sets_free(explanation->annotated_pathways);
    lc_pathways_free(explanation->pathways);
    g_strfreev(explanation->options.centers);
    g_free(explanation->options.trait);
    lc_study_free(explanation->study);
    g_free(explanation);
}

static bool check_lasso(const LcExplainOptions *options, const Task *task, size_t n_variants,
                        GError **error)
{
    if (options->lasso_folds == 1 || options->lasso_folds > task->group->samples.count)
        return lc_fail(error, LC_ERROR_USAGE,
                       "lasso_folds is %zu; expected 0, for no Lasso, or from 2 to the number of "
                       "samples, which is %zu",
                       options->lasso_folds, task->group->samples.count);
    if (options->lasso_folds > 0 && n_variants > LC_LASSO_MAX_VARIANTS)
        return lc_fail(error, LC_ERROR_LIMIT,
                       "the neighborhoods hold %zu variants, and the Lasso takes at most %d; name "
                       "fewer 'centers', thin the variants with 'prune_r2', or set 'lasso_folds' "
                       "to 0",
                       n_variants, LC_LASSO_MAX_VARIANTS);
    return true;
}

static size_t count_listed_genes(const LcFocus *focus)
{
    return focus->variant_genes->offsets[focus->n_variants];
}

/* Fills the task's `seconds`, and raises `estimate` by it. */
static void estimate_task(const LcExplanation *explanation, Task *task, const LcFocus *focus,
                          LcEstimate *estimate)
{
    const LcExplainOptions *options = &explanation->options;
    size_t n_samples = task->group->samples.count, n_variants = focus->n_variants;
    size_t rank = task->group->n_fixed_effects;
    LcEstimate stages[N_STAGES] = {
        [STAGE_FIT_GROUP] = lc_group_fit_estimate(explanation->study, task->group),
        [STAGE_FIT_NULL] = lc_null_fit_estimate(explanation->study, task->group, false),
        [STAGE_ASSOCIATE] = lc_association_estimate(explanation->study, task->group, n_variants),
    };
    const GArray *tasks = explanation->tasks;
    if (tasks->len > 0 && g_array_index(tasks, Task, tasks->len - 1).group == task->group)
        stages[STAGE_FIT_GROUP].seconds = 0;
    if (options->lasso_folds > 0) {
        stages[STAGE_FOLD] = lc_folds_estimate(n_samples, n_variants, options->lasso_folds);
        stages[STAGE_LASSO] = lc_lasso_estimate(n_samples, n_variants, options->lasso_folds);
    }
    if (options->epistasis)
        stages[STAGE_PAIR] = lc_epistasis_estimate(n_samples, n_variants, rank, options->max_pairs);

    size_t shared_bytes = n_variants * lc_calls_stride(n_samples) +
                          lc_tested_genes_bytes(focus->tested) +
                          2 * count_listed_genes(focus) * sizeof(uint32_t);
    for (size_t stage = 0; stage < N_STAGES; stage++) {
        task->seconds[stage] = stages[stage].seconds;
        estimate->seconds += stages[stage].seconds;
        estimate->thread_bytes = MAX(estimate->thread_bytes, stages[stage].thread_bytes);
        shared_bytes += stages[stage].shared_bytes;
    }
    estimate->shared_bytes = MAX(estimate->shared_bytes, shared_bytes);
}

static void report_focus(const LcFocus *focus, const LcTrait *trait)
{
    LcReport *report = lc_report_section(trait->report, "neighborhoods");
    for (uint32_t gene = 0; gene < focus->tested->n_genes; gene++) {
        if (focus->is_center[gene])
            lc_report_append(report, "centers", lc_focus_gene(focus, gene)->id);
    }
    lc_report_count(report, "genes", focus->n_members);
    lc_report_count(report, "variants", focus->n_variants);
}

static bool plan_group(LcExplanation *explanation, const LcSampleGroup *group, LcEstimate *estimate,
                       GError **error)
{
    const LcExplainOptions *options = &explanation->options;
    g_autoptr(LcFocus) focus = NULL;
    for (size_t t = 0; t < group->traits->len; t++) {
        Task task = {group, lc_group_trait(explanation->study, group, t)};
        if (explanation->only_trait && explanation->only_trait != task.trait->column)
            continue;
        if (!focus)
            focus = lc_focus_new(explanation->study, group, task.trait, options->centers, error);
        if (!focus || !check_lasso(options, &task, focus->n_variants, error))
            return false;
        report_focus(focus, task.trait);
        estimate_task(explanation, &task, focus, estimate);
        explanation->table_bytes += (size_t)focus->n_variants * ROW_BYTES;
        estimate->seconds += ROW_SECONDS * focus->n_variants +
                             LISTED_GENE_SECONDS * (double)count_listed_genes(focus);
        g_array_append_val(explanation->tasks, task);
    }
    /* A table holds equal texts once, and the list changes only at a gene's two ends. */
    if (focus)
        explanation->table_bytes += LISTED_GENE_BYTES * count_listed_genes(focus) /
                                    focus->n_variants *
                                    MIN(focus->n_variants, 2 * focus->n_members);
    return true;
}

static bool plan_tasks(LcExplanation *explanation, LcEstimate *estimate, GError **error)
{
    const LcStudy *study = explanation->study;
    *estimate = (LcEstimate){
        .advice =
            "name fewer 'centers', thin the variants with 'prune_r2', or lower 'lasso_folds'"};
    for (guint g = 0; g < study->groups->len; g++) {
        if (!plan_group(explanation, study->groups->pdata[g], estimate, error))
            return false;
    }
    estimate->shared_bytes += LC_BASE_BYTES + explanation->table_bytes;
    explanation->seconds = estimate->seconds;
    if (explanation->tasks->len > 0)
        return true;
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (size_t t = 0; t < study->n_traits; t++)
        g_ptr_array_add(known, (char *)study->traits[t].column->name);
    lc_fail_unknown(error, "trait", explanation->options.trait, known);
    return false;
}

LcExplanation *lc_explanation_new(LcStudy *study, LcExplainOptions options, LcPathways *pathways,
                                  LcEstimate *estimate, GError **error)
{
    g_autoptr(LcExplanation) explanation = g_new(LcExplanation, 1);
    *explanation = (LcExplanation){
        .study = study,
        .options = options,
        .pathways = pathways,
        .tasks = g_array_new(false, false, sizeof(Task)),
        .tables = g_ptr_array_new_with_free_func((GDestroyNotify)lc_table_free),
    };
    if (options.trait) {
        explanation->only_trait =
            lc_find_column(study->inputs.phenotypes, "trait", options.trait, error);
        if (!explanation->only_trait)
            return NULL;
    }
    if (pathways) {
        explanation->annotated_pathways = lc_annotate_pathways(
            pathways, study->map->index, lc_input_report(study->report, "pathways"), error);
        if (!explanation->annotated_pathways)
            return NULL;
    }
    return plan_tasks(explanation, estimate, error) ? g_steal_pointer(&explanation) : NULL;
}

/* They then count as constant, so that no regression sees them. */
static void blank_rare_variants(LcCalls *calls, const uint32_t *variants, const bool *is_rare)
{
    for (uint32_t v = 0; v < calls->n_variants; v++)
        if (is_rare[variants[v]])
            calls->scores[v] = (LcCallScores){0};
}

static bool fit_group(LcExplanation *explanation, const Task *task, LcPhase *phase, GError **error)
{
    const LcStudy *study = explanation->study;
    if (!explanation->fit) {
        LcFocus *focus =
            lc_focus_new(study, task->group, task->trait, explanation->options.centers, error);
        explanation->focus = focus;
        explanation->calls = focus ? lc_read_block(task->group->samples, focus->variants,
                                                   focus->n_variants, study->stop, error)
                                   : NULL;
        if (!explanation->calls)
            return false;
        blank_rare_variants(explanation->calls, focus->variants, task->group->is_rare);
        explanation->fit = lc_group_fit_new(study, task->group);
    }
    return lc_group_fit_next_phase(explanation->fit, phase, error);
}

static bool fit_null(LcExplanation *explanation, const Task *task, LcPhase *phase, GError **error)
{
    LcTraitAnalyses *analyses = &explanation->analyses;
    if (!analyses->fit)
        *analyses = (LcTraitAnalyses){task->trait, explanation->focus,
                                      lc_null_fit_new(explanation->fit, task->trait, false, error)};
    return analyses->fit && lc_null_fit_next_phase(analyses->fit, phase, error);
}

static bool associate(LcExplanation *explanation, const Task *task, LcPhase *phase, GError **error)
{
    LcTraitAnalyses *analyses = &explanation->analyses;
    analyses->model = lc_null_model_new(explanation->fit, task->trait, error);
    if (!analyses->model)
        return false;
    const LcNullModel *model = analyses->model;
    analyses->regression = (LcRegression){explanation->calls, model->design, model->residuals,
                                          model->residual_norms[0]};
    analyses->association =
        lc_association_new(&analyses->regression, lc_null_fit_model(analyses->fit),
                           explanation->focus->variants, error);
    if (analyses->association)
        *phase = lc_association_phase(analyses->association);
    return analyses->association != NULL;
}

static bool fold(LcExplanation *explanation, LcPhase *phase, GError **error)
{
    LcTraitAnalyses *analyses = &explanation->analyses;
    analyses->folds = lc_folds_new(analyses->association, explanation->options.lasso_folds,
                                   explanation->study->options.seed, error);
    if (analyses->folds)
        *phase = lc_folds_phase(analyses->folds);
    return analyses->folds != NULL;
}

static bool pair(LcExplanation *explanation, LcPhase *phase, GError **error)
{
    LcTraitAnalyses *analyses = &explanation->analyses;
    analyses->epistasis = lc_epistasis_new(analyses->association, explanation->options.max_pairs,
                                           explanation->study->options.min_carriers, error);
    if (analyses->epistasis)
        *phase = lc_epistasis_phase(analyses->epistasis);
    return analyses->epistasis != NULL;
}

static bool tabulate(LcExplanation *explanation, GError **error)
{
    const LcTraitAnalyses *analyses = &explanation->analyses;
    GPtrArray *tables = explanation->tables;
    return lc_tabulate_variants(analyses, tables, error) &&
           (!analyses->lasso || lc_tabulate_lasso(analyses, tables, error)) &&
           lc_tabulate_genes(analyses, tables, error) &&
           (!analyses->epistasis || lc_tabulate_pairs(analyses, tables, error)) &&
           (!explanation->pathways ||
            lc_tabulate_pathways(analyses, explanation->pathways, explanation->annotated_pathways,
                                 tables, error));
}

/* Leaves `phase` without a name where the stage has none, or is not wanted. */
static bool start_stage(LcExplanation *explanation, const Task *task, LcPhase *phase,
                        GError **error)
{
    LcTraitAnalyses *analyses = &explanation->analyses;
    switch (explanation->stage) {
    case STAGE_FIT_GROUP:
        return fit_group(explanation, task, phase, error);
    case STAGE_FIT_NULL:
        return fit_null(explanation, task, phase, error);
    case STAGE_ASSOCIATE:
        return associate(explanation, task, phase, error);
    case STAGE_FOLD:
        return explanation->options.lasso_folds == 0 || fold(explanation, phase, error);
    case STAGE_LASSO:
        if (analyses->folds) {
            analyses->lasso = lc_lasso_new(analyses->folds);
            *phase = lc_lasso_phase(analyses->lasso);
        }
        return true;
    case STAGE_PAIR:
        return !explanation->options.epistasis || pair(explanation, phase, error);
    default:
        return tabulate(explanation, error);
    }
}

static void leave_stage(LcExplanation *explanation, const Task *task)
{
    if (++explanation->stage < N_STAGES)
        return;
    clear_analyses(&explanation->analyses);
    explanation->stage = STAGE_FIT_GROUP;
    if (++explanation->task == explanation->tasks->len || task[1].group != task->group)
        leave_group(explanation);
}

bool lc_explanation_next_phase(LcExplanation *explanation, LcPhase *phase, GError **error)
{
    while (!phase->name && explanation->task < explanation->tasks->len) {
        const Task *task = &g_array_index(explanation->tasks, Task, explanation->task);
        if (!start_stage(explanation, task, phase, error))
            return false;
        /* Only the fits have several phases. They set each one's share of the stage. */
        bool is_fitting = explanation->stage <= STAGE_FIT_NULL && phase->name;
        double part = is_fitting ? phase->share : 1;
        phase->share = part * task->seconds[explanation->stage] / explanation->seconds;
        if (!is_fitting)
            leave_stage(explanation, task);
    }
    return true;
}

void lc_explanation_take_tables(LcExplanation *explanation, GPtrArray *tables)
{
    g_ptr_array_extend_and_steal(tables, g_steal_pointer(&explanation->tables));
}
