#include "model/null_model.h"

#include "locinet/memory.h"
#include "study/fixed_effects.h"
#include "study/traits.h"

#include <string.h>

LcNullModel *lc_null_model_new(const LcGroupFit *fit, const LcTrait *trait, GError **error)
{
    g_autoptr(LcNullModel) model = g_new(LcNullModel, 1);
    *model = (LcNullModel){fit->design, 1, LC_NEW(double, fit->design->stride, error)};
    if (!model->residuals ||
        !lc_trait_residual(fit->study, fit->group, trait, fit->design, model->residuals, error))
        return NULL;
    for (size_t c = 0; c < LC_CARRIER_CLASSES; c++)
        model->variance_ratios[c] = 1;
    /* |y - Xb| is the product of y with the unit residual. That is orthogonal to the intercept, so
     * y may be shifted toward 0, which avoids cancellation. */
    LcSampleSubset samples = fit->group->samples;
    double offset = lc_trait_value(fit->study, trait, samples.indexes[0]);
    for (size_t i = 0; i < samples.count; i++)
        model->residual_norms[0] +=
            (lc_trait_value(fit->study, trait, samples.indexes[i]) - offset) * model->residuals[i];
    return g_steal_pointer(&model);
}

void lc_null_model_free(LcNullModel *model)
{
    if (!model)
        return;
    g_free(model->residuals);
    lc_whitener_free(model->whitener);
    lc_design_free(model->whitened_design);
    lc_design_free(model->weighted_design);
    g_free(model->weights);
    g_free(model->risks);
    g_free(model->decorrelated);
    g_free(model);
}

size_t lc_carrier_class(const LcCalls *calls, uint32_t variant)
{
    LcCallCounts counts = lc_count_calls(lc_calls_row(calls, variant), calls->n_samples);
    uint32_t copies =
        counts.of[LC_CALL_ONE] + 2 * MIN(counts.of[LC_CALL_TWO], counts.of[LC_CALL_ZERO]);
    return (size_t)(copies > 3) + (copies > 20) + (copies > 200);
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
        permuted[i] = model->residuals[order[i]];
    if (!lc_design_residualize(model->design, permuted))
        memset(permuted, 0, n_samples * sizeof *permuted);
    return true;
}
