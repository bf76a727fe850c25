/* The job type `scan`: a test of each gene's network neighborhood. */
#include "analyses/scan/detail.h"
#include "analyses/scan/plots.h"
#include "analyses/scan/scan.h"
#include "study/from_request.h"

static const LcInput INPUTS[] = {LC_STUDY_INPUTS, {0}};

static const LcParameter PARAMETERS[] = {
    {"permutations", LC_PARAMETER_INTEGER, NULL, 0, LC_MAX_PERMUTATIONS,
     .help = "For each trait; by default as many as it needs, and 0 gives no p-values"},
    {"null_model", LC_PARAMETER_CHOICE,
     LC_CHOICES([LC_NULL_SIZE_MATCHED] = "size_matched", [LC_NULL_POOLED] = "pooled",
                [LC_NULL_SELF_CONTAINED] = "self_contained"),
     .help =
         "What p is judged against; by default size_matched with a network, else self_contained"},
    {"rewire", LC_PARAMETER_NUMBER, "0.5", 0, 1,
     .help = "The share of the edges that each permutation of the pooled null replaces"},
    {"kernel", LC_PARAMETER_CHOICE, "linear",
     LC_CHOICES([LC_KERNEL_LINEAR] = "linear", [LC_KERNEL_POLY] = "poly"),
     .help = "Additive effects alone, or also products of pairs of variants"},
    {"poly_scale", LC_PARAMETER_NUMBER, NULL, 1e-9, 1e9,
     .help = "The s of the poly kernel (1 + s <x, y>)^2; by default 1 over the number of variants"},
    {"fdr", LC_PARAMETER_NUMBER, "0.05", 0, 1,
     .help = "The false discovery rate among neighborhoods"},
    {"trait_fdr", LC_PARAMETER_NUMBER, "0.05", 0, 1,
     .help = "The false discovery rate among traits, where there are several"},
    LC_STUDY_PARAMETERS,
    {0},
};

static const LcPlot *const PLOTS[] = {&lc_scan_manhattan_plot, &lc_scan_qq_plot, &lc_scan_null_plot,
                                      &lc_scan_network_plot, NULL};

static const LcHighlight HIGHLIGHTS[] = {
    {"samples", "samples", "used"},
    {"variants", "variants", "used"},
    {"h2", "kinship", "h2"},
    {"PCs", "fixed_effects", "principal_components"},
    {"neighborhoods", "sets", "tested"},
    {"permutations", NULL, "permutations"},
    {"lambda", NULL, "lambda"},
    {"significant", "significant", "neighborhoods"},
    {0},
};

static LcScanOptions read_options(const json_t *parameters)
{
    return (LcScanOptions){
        .kernel.kind = lc_parameter_choice(PARAMETERS, parameters, "kernel"),
        .kernel.poly_scale = lc_parameter_number(parameters, "poly_scale"),
        .permutations = (size_t)lc_integer_at(parameters, "permutations"),
        .has_waves = json_is_null(json_object_get(parameters, "permutations")),
        .rewire = lc_parameter_number(parameters, "rewire"),
        .null_model = lc_parameter_choice(PARAMETERS, parameters, "null_model"),
        .fdr = lc_parameter_number(parameters, "fdr"),
        .trait_fdr = lc_parameter_number(parameters, "trait_fdr"),
    };
}

static bool check(const LcRequest *request, GError **error)
{
    LcKernel kernel = read_options(request->parameters).kernel;
    if (kernel.kind != LC_KERNEL_POLY && !isnan(kernel.poly_scale))
        return lc_fail(error, LC_ERROR_USAGE, "'poly_scale' needs the kernel 'poly'");
    return lc_study_check_request(request, error);
}

static void *plan(LcRequest *request, LcReport *report, const LcStop *stop, LcEstimate *estimate,
                  GError **error)
{
    bool has_network = lc_request_dataset(request, "network", 0) != NULL;
    lc_parameter_settle(request->parameters, "null_model",
                        json_string(has_network ? "size_matched" : "self_contained"));
    LcScanOptions options = read_options(request->parameters);
    bool is_self_contained = options.null_model == LC_NULL_SELF_CONTAINED;
    bool rewires = has_network && options.null_model == LC_NULL_POOLED &&
                   (options.has_waves || options.permutations > 0);
    if (!rewires && !lc_parameter_is_default(PARAMETERS, request->parameters, "rewire"))
        lc_report_warn(report, "unused_parameter",
                       "'rewire' has no effect: only the permutations of a network under the "
                       "null_model 'pooled' rewire it");
    if (!is_self_contained && lc_text_is(request->parameters, "kinship", "genome"))
        lc_report_warn(report, "unused_parameter",
                       "'kinship' has no effect: under the null_model 'size_matched' or 'pooled', "
                       "relatives raise the observed and the permuted sets alike");
    LcUsualModel usual = {is_self_contained, is_self_contained};
    LcStudy *study = lc_study_from_request(request, usual, report, stop, error);
    LcScan *scan = study ? lc_scan_new(study, options, estimate, error) : NULL;
    if (scan && request->only_merges)
        lc_scan_only_merge(scan);
    return scan;
}

static bool next_phase(void *scan, LcPhase *phase, GError **error)
{
    return lc_scan_next_phase(scan, phase, error);
}

static bool finish(void *scan, GPtrArray *tables, GError **error)
{
    return lc_scan_finish(scan, tables, error);
}

const LcJobType lc_scan_job = {
    .name = "scan",
    .help = "Test each gene's network neighborhood for association with traits",
    .inputs = INPUTS,
    .parameters = PARAMETERS,
    .check = check,
    .plan = plan,
    .next_phase = next_phase,
    .finish = finish,
    .free_state = (GDestroyNotify)lc_scan_free,
    .detail = lc_scan_detail,
    .plots = PLOTS,
    .highlights = HIGHLIGHTS,
    .part_parameter = "permutations",
};
