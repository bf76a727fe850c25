#include "model/null_model.h"

#include "locinet/memory.h"
#include "locinet/pca.h"
#include "study/fixed_effects.h"
#include "study/traits.h"

#include <string.h>

struct LcGroupFit {
    const LcStudy *study;
    const LcSampleGroup *group;
    uint32_t *variants; /* that the principal components are computed from */
    LcPca *pca;
    LcDesign *design;
};

LcGroupFit *lc_group_fit_new(const LcStudy *study, const LcSampleGroup *group)
{
    LcGroupFit *fit = g_new(LcGroupFit, 1);
    *fit = (LcGroupFit){.study = study, .group = group};
    return fit;
}

void lc_group_fit_free(LcGroupFit *fit)
{
    if (!fit)
        return;
    lc_pca_free(fit->pca);
    lc_design_free(fit->design);
    g_free(fit->variants);
    g_free(fit);
}

static bool start_pca(LcGroupFit *fit, GError **error)
{
    const LcStudy *study = fit->study;
    const LcSampleGroup *group = fit->group;
    fit->variants = LC_NEW(uint32_t, group->n_usable, error);
    if (!fit->variants)
        return false;
    size_t count = 0;
    for (uint32_t v = 0; v < study->inputs.genotypes->n_variants; v++) {
        if (group->is_usable[v])
            fit->variants[count++] = v;
    }
    fit->pca = lc_pca_new(study->inputs.genotypes, group->samples.indexes, group->samples.count,
                          fit->variants, count, study->options.pcs, study->options.seed, error);
    return fit->pca != NULL;
}

static bool complete_design(LcGroupFit *fit, GError **error)
{
    const LcStudy *study = fit->study;
    size_t n_components = fit->pca ? lc_pca_count(fit->pca) : 0;
    g_autoptr(LcDesign) design = lc_design_without_pcs(study, fit->group, error);
    if (!design || !lc_design_reserve(design, n_components, error))
        return false;
    size_t n_added = 0;
    for (size_t c = 0; c < n_components; c++)
        n_added += lc_design_add(design, lc_pca_component(fit->pca, c));
    if (n_added < study->options.pcs)
        lc_report_warn(study->report, "redundant_fixed_effect",
                       "only %zu of the %zu principal components exist and add to the other fixed "
                       "effects",
                       n_added, study->options.pcs);
    if (fit->pca && lc_pca_is_cut_short(fit->pca))
        lc_report_warn(study->report, "components_unsettled",
                       "the principal components had not settled at the limit of passes, so they "
                       "are approximate and depend on 'seed'; the last ones nearly tie in "
                       "variance with the next, and fewer 'pcs' may avoid that");
    g_clear_pointer(&fit->pca, lc_pca_free);
    fit->design = g_steal_pointer(&design);
    return true;
}

bool lc_group_fit_next_phase(LcGroupFit *fit, LcPhase *phase, GError **error)
{
    if (fit->design)
        return true;
    if (fit->study->options.pcs > 0) {
        if ((!fit->pca && !start_pca(fit, error)) || !lc_pca_next_phase(fit->pca, phase, error))
            return false;
    }
    return phase->name || complete_design(fit, error);
}

const LcDesign *lc_group_fit_design(const LcGroupFit *fit)
{
    return fit->design;
}

LcEstimate lc_group_fit_estimate(const LcStudy *study, const LcSampleGroup *group)
{
    LcEstimate estimate = {0};
    if (study->options.pcs > 0)
        estimate = lc_pca_estimate(group->samples.count, group->n_usable, study->options.pcs);
    estimate.shared_bytes +=
        group->n_fixed_effects * lc_padded_samples(group->samples.count) * sizeof(double);
    return estimate;
}

LcNullModel *lc_null_model_new(const LcGroupFit *fit, const LcTrait *trait, GError **error)
{
    g_autoptr(LcNullModel) model = g_new(LcNullModel, 1);
    *model = (LcNullModel){fit->design, LC_NEW(double, fit->design->stride, error)};
    if (!model->residual ||
        !lc_trait_residual(fit->study, fit->group, trait, fit->design, model->residual, error))
        return NULL;
    /* |y - Xb| is the product of y with the unit residual. That is orthogonal to the intercept, so
     * y may be shifted toward 0, which avoids cancellation. */
    LcSampleSubset samples = fit->group->samples;
    double offset = lc_trait_value(fit->study, trait, samples.indexes[0]);
    for (size_t i = 0; i < samples.count; i++)
        model->residual_norm +=
            (lc_trait_value(fit->study, trait, samples.indexes[i]) - offset) * model->residual[i];
    return g_steal_pointer(&model);
}

void lc_null_model_free(LcNullModel *model)
{
    if (!model)
        return;
    g_free(model->residual);
    g_free(model);
}

bool lc_null_model_permute(const LcNullModel *model, LcRandom random, double *permuted,
                           GError **error)
{
    size_t n_samples = model->design->n_samples;
    g_autofree uint32_t *order = LC_NEW(uint32_t, n_samples, error);
    if (!order)
        return false;
    for (uint32_t i = 0; i < n_samples; i++)
        order[i] = i;
    lc_random_shuffle(&random, order, n_samples, n_samples);
    for (size_t i = 0; i < n_samples; i++)
        permuted[i] = model->residual[order[i]];
    if (!lc_design_residualize(model->design, permuted))
        memset(permuted, 0, n_samples * sizeof *permuted);
    return true;
}
