/* Completes a group's fixed effects with its principal components. */
#include "study/steps.h"

#include "locinet/memory.h"
#include "locinet/pca.h"

struct LcAdjustment {
    const LcStudy *study;
    const LcSampleGroup *group;
    uint32_t *variants;
    LcPca *pca;
    LcDesign *design;
};

LcAdjustment *lc_adjustment_new(const LcStudy *study, const LcSampleGroup *group)
{
    LcAdjustment *adjustment = g_new(LcAdjustment, 1);
    *adjustment = (LcAdjustment){.study = study, .group = group};
    return adjustment;
}

void lc_adjustment_free(LcAdjustment *adjustment)
{
    if (!adjustment)
        return;
    lc_pca_free(adjustment->pca);
    lc_design_free(adjustment->design);
    g_free(adjustment->variants);
    g_free(adjustment);
}

static bool start_pca(LcAdjustment *adjustment, GError **error)
{
    const LcStudy *study = adjustment->study;
    const LcSampleGroup *group = adjustment->group;
    adjustment->variants = LC_NEW(uint32_t, group->n_usable, error);
    if (!adjustment->variants)
        return false;
    size_t count = 0;
    for (uint32_t v = 0; v < study->inputs.genotypes->n_variants; v++) {
        if (group->is_usable[v])
            adjustment->variants[count++] = v;
    }
    adjustment->pca =
        lc_pca_new(study->inputs.genotypes, group->samples, group->n_samples, adjustment->variants,
                   count, study->options.pcs, study->options.seed, error);
    return adjustment->pca != NULL;
}

static bool conclude(LcAdjustment *adjustment, GError **error)
{
    const LcStudy *study = adjustment->study;
    size_t n_components = adjustment->pca ? lc_pca_count(adjustment->pca) : 0;
    g_autoptr(LcDesign) design = lc_design_without_pcs(study, adjustment->group, NULL, error);
    if (!design || !lc_design_reserve(design, n_components, error))
        return false;
    size_t n_added = 0;
    for (size_t c = 0; c < n_components; c++)
        n_added += lc_design_add(design, lc_pca_component(adjustment->pca, c));
    if (n_added < study->options.pcs)
        lc_report_warn(study->report, "redundant_fixed_effect",
                       "only %zu of the %zu principal components exist and add to the other fixed "
                       "effects",
                       n_added, study->options.pcs);
    if (adjustment->pca && lc_pca_is_cut_short(adjustment->pca))
        lc_report_warn(study->report, "components_unsettled",
                       "the principal components had not settled at the limit of passes, so they "
                       "are approximate and depend on 'seed'; the last ones nearly tie in "
                       "variance with the next, and fewer 'pcs' may avoid that");
    g_clear_pointer(&adjustment->pca, lc_pca_free);
    adjustment->design = g_steal_pointer(&design);
    return true;
}

bool lc_adjustment_next_phase(LcAdjustment *adjustment, LcPhase *phase, GError **error)
{
    if (adjustment->design)
        return true;
    if (adjustment->study->options.pcs > 0) {
        if ((!adjustment->pca && !start_pca(adjustment, error)) ||
            !lc_pca_next_phase(adjustment->pca, phase, error))
            return false;
    }
    return phase->name || conclude(adjustment, error);
}

const LcDesign *lc_adjustment_design(const LcAdjustment *adjustment)
{
    return adjustment->design;
}

LcEstimate lc_adjustment_estimate(const LcStudy *study, const LcSampleGroup *group)
{
    LcEstimate estimate = {0};
    if (study->options.pcs > 0)
        estimate = lc_pca_estimate(group->n_samples, group->n_usable, study->options.pcs);
    estimate.shared_bytes +=
        group->n_fixed_effects * lc_padded_samples(group->n_samples) * sizeof(double);
    return estimate;
}
