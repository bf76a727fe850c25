#include "analyses/genes/panel_study.h"

#include "analyses/genes/window.h"
#include "locinet/memory.h"
#include "study/regions.h"
#include "study/variant_filters.h"

#include <math.h>

enum {
    MISSING_SAMPLE = 200, /* variants */
    SMALL_PANEL = 100,    /* samples */
};
static const double MAX_MISSING_SHARE = 0.03;

void lc_panel_study_free(LcPanelStudy *study)
{
    if (!study)
        return;
    g_clear_pointer(&study->traits, g_ptr_array_unref);
    lc_gene_map_free(study->map);
    g_free((void *)study->samples.indexes);
    lc_genotypes_free(study->panel);
    lc_genes_free(study->genes);
    lc_variant_genes_free(study->variant_genes);
    lc_aliases_free(study->aliases);
    g_free(study);
}

/* A missing call counts as the mean, which weakens LD by about the share of such calls. An even
 * sample of the usable variants tells that share. */
static bool check_missing_calls(const LcPanelStudy *study, const bool *is_usable, size_t n_usable,
                                LcReport *report, const LcStop *stop, GError **error)
{
    uint32_t sample[MISSING_SAMPLE] = {0}, count = 0;
    size_t step = 1 + n_usable / MISSING_SAMPLE, n_seen = 0;
    for (uint32_t v = 0; v < study->panel->n_variants; v++) {
        if (is_usable[v] && n_seen++ % step == 0)
            sample[count++] = v;
    }
    g_autoptr(LcCalls) calls = lc_read_block(study->samples, sample, count, stop, error);
    double share = 0;
    for (uint32_t i = 0; calls && i < count; i++)
        share += lc_count_calls(lc_calls_row(calls, i), calls->n_samples).of[LC_CALL_MISSING] /
                 (double)(count * calls->n_samples);
    if (share > MAX_MISSING_SHARE)
        lc_report_warn(
            report, "panel_has_missing_calls",
            "about %.0f%% of the panel's calls are missing, which weakens its LD and makes "
            "-log10 p too large by about as much; use an imputed panel, or 'max_missing'",
            100 * share);
    return calls != NULL;
}

/* Sets z^2 to NAN where a variant is not to be used, and counts those in `panel_variants`. */
static bool apply_filters(LcPanelStudy *study, const LcRequest *request,
                          const LcVariantList *extract, LcReport *report, const LcStop *stop,
                          GError **error)
{
    const LcGenotypes *panel = study->panel;
    g_auto(GStrv) regions = lc_parameter_list(request->parameters, "exclude_regions");
    lc_rejoin_positions(regions, panel->chromosomes);
    g_autofree const char **excluded =
        lc_find_excluded_variants(panel, extract, regions, report, stop, error);
    if (!excluded)
        return false;
    for (uint32_t v = 0; v < panel->n_variants; v++) {
        guint t = 0;
        while (t < study->traits->len &&
               isnan(((LcGeneTrait *)study->traits->pdata[t])->chi_squares[v]))
            t++;
        excluded[v] = t < study->traits->len ? excluded[v] : "not_in_sumstats";
    }
    LcVariantFilters filters = {excluded,
                                lc_parameter_number(request->parameters, "min_maf"),
                                lc_parameter_number(request->parameters, "max_missing"),
                                .prune_r2 = NAN,
                                .min_info = lc_parameter_number(request->parameters, "min_info"),
                                .uses_dosages = true};
    LcReport *section = lc_report_section(report, "panel_variants");
    g_autofree bool *is_usable =
        lc_filter_variants(study->map, study->samples, filters, section, stop, error);
    if (!is_usable)
        return false;
    size_t n_usable = 0;
    for (uint32_t v = 0; v < panel->n_variants; v++)
        n_usable += is_usable[v];
    lc_report_count(section, "used", n_usable);
    for (guint t = 0; t < study->traits->len; t++) {
        const LcGeneTrait *trait = study->traits->pdata[t];
        size_t n_used = 0;
        for (uint32_t v = 0; v < panel->n_variants; v++) {
            trait->chi_squares[v] = is_usable[v] ? trait->chi_squares[v] : NAN;
            n_used += isnan(trait->chi_squares[v]) ? 0 : 1;
        }
        lc_report_count(lc_report_section(trait->report, "variants"), "used", n_used);
    }
    return check_missing_calls(study, is_usable, n_usable, report, stop, error);
}

LcPanelStudy *lc_panel_study_new(LcRequest *request, LcReport *report, const LcStop *stop,
                                 GError **error)
{
    g_autoptr(LcPanelStudy) study = g_new0(LcPanelStudy, 1);
    /* The small inputs come first, so that a fault in one shows before the large ones are read. */
    g_autoptr(LcVariantList) extract = lc_request_read(request, "extract", 0, report, error);
    study->genes = lc_request_read(request, "genes", 0, report, error);
    study->variant_genes = lc_request_read(request, "variant_genes", 0, report, error);
    study->aliases = lc_request_read(request, "aliases", 0, report, error);
    study->panel = lc_request_read(request, "panel", 0, report, error);
    LcGeneMapInputs inputs = {study->panel, study->genes, study->variant_genes, study->aliases};
    if (!study->panel ||
        (!study->variant_genes && !lc_place_genes(request, "panel", study->panel, study->genes,
                                                  report, &inputs.window, error)))
        return NULL;

    uint32_t n_samples = study->panel->samples.count;
    uint32_t *samples = LC_NEW(uint32_t, n_samples, error);
    for (uint32_t i = 0; samples && i < n_samples; i++)
        samples[i] = i;
    study->samples = (LcSampleSubset){study->panel, samples, n_samples};
    if (n_samples < SMALL_PANEL)
        lc_report_warn(report, "small_panel",
                       "the panel has only %u samples, so its LD is noisy, and the p-values of "
                       "large genes will be too high; use several hundred",
                       n_samples);

    /* The match comes first, so that its index of the panel is gone before the map is made. */
    study->traits =
        samples ? lc_match_sumstats(request, study->samples, report, stop, error) : NULL;
    study->map = study->traits ? lc_gene_map_new(inputs, report, error) : NULL;
    if (!study->map || !apply_filters(study, request, extract, report, stop, error))
        return NULL;
    return g_steal_pointer(&study);
}
