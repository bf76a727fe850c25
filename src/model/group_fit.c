#include "model/group_fit.h"

#include "locinet/call_products.h"
#include "locinet/memory.h"
#include "locinet/pca.h"
#include "study/fixed_effects.h"

/* For each sample and pair of fixed effects. */
static const double DESIGN_SECONDS = 4e-10;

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
    lc_ancestry_free(fit->ancestry);
    lc_kinship_free(fit->kinship);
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
                          fit->variants, count, study->options.pcs, study->options.seed,
                          study->stop, error);
    return fit->pca != NULL;
}

static bool complete_design(LcGroupFit *fit, GError **error)
{
    const LcStudy *study = fit->study;
    size_t n_components = fit->pca ? lc_pca_count(fit->pca) : 0;
    g_autoptr(LcDesign) design = lc_design_without_pcs(study, fit->group, error);
    if (!design)
        return false;
    size_t n_added = 0;
    for (size_t c = 0; c < n_components; c++) {
        if (!lc_may_continue(study->stop, error))
            return false;
        n_added += lc_design_add(design, lc_pca_component(fit->pca, c));
    }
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

static bool next_design_phase(LcGroupFit *fit, LcPhase *phase, GError **error)
{
    if (fit->study->options.pcs > 0) {
        if ((!fit->pca && !start_pca(fit, error)) || !lc_pca_next_phase(fit->pca, phase, error))
            return false;
    }
    return phase->name || complete_design(fit, error);
}

static bool next_kinship_phase(LcGroupFit *fit, LcPhase *phase, GError **error)
{
    if (!fit->kinship) {
        fit->kinship = lc_kinship_new(fit->study, fit->group, error);
        if (fit->kinship && !fit->kinship->matrix)
            fit->ancestry =
                lc_ancestry_new(fit->kinship, fit->design, fit->study->options.seed, error);
        if (!fit->kinship || (!fit->kinship->matrix && !fit->ancestry))
            return false;
    }
    if (!fit->ancestry) {
        lc_kinship_next_phase(fit->kinship, phase);
        return true;
    }
    size_t rank = fit->design->rank;
    if (!lc_ancestry_next_phase(fit->ancestry, phase, error))
        return false;
    fit->n_ancestry_axes = fit->design->rank - rank;
    if (!phase->name)
        g_clear_pointer(&fit->ancestry, lc_ancestry_free);
    return true;
}

static LcEstimate estimate_kinship(const LcSampleGroup *group)
{
    LcEstimate estimate = lc_kinship_estimate(group);
    if (!lc_has_kinship_matrix(group))
        estimate.seconds += lc_kinship_product_seconds(group) * LC_ANCESTRY_PASSES *
                            LC_MAX_ANCESTRY_AXES / LC_STRIP_WIDTH;
    return estimate;
}

static LcEstimate estimate_pca(const LcStudy *study, const LcSampleGroup *group)
{
    return lc_pca_estimate(group->samples.count, group->n_usable, study->options.pcs);
}

bool lc_group_fit_next_phase(LcGroupFit *fit, LcPhase *phase, GError **error)
{
    const LcStudy *study = fit->study;
    if (!fit->design && !next_design_phase(fit, phase, error))
        return false;
    if (!study->options.has_kinship)
        return true;
    double all_seconds = lc_group_fit_estimate(study, fit->group).seconds;
    double pca_share = all_seconds > 0 ? estimate_pca(study, fit->group).seconds / all_seconds : 0;
    if (phase->name) {
        phase->share *= pca_share;
        return true;
    }
    if (!next_kinship_phase(fit, phase, error))
        return false;
    phase->share *= 1 - pca_share;
    return true;
}

LcEstimate lc_group_fit_estimate(const LcStudy *study, const LcSampleGroup *group)
{
    LcEstimate pca = estimate_pca(study, group);
    LcEstimate kinship = study->options.has_kinship ? estimate_kinship(group) : (LcEstimate){0};
    return (LcEstimate){
        .seconds = pca.seconds + kinship.seconds +
                   DESIGN_SECONDS * (double)(group->samples.count * group->n_fixed_effects *
                                             group->n_fixed_effects),
        .shared_bytes =
            MAX(pca.shared_bytes, kinship.shared_bytes) +
            group->n_fixed_effects * lc_padded_samples(group->samples.count) * sizeof(double),
        .thread_bytes = MAX(pca.thread_bytes, kinship.thread_bytes),
    };
}
