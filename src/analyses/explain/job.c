/* The job type `explain`: what is behind the neighborhoods that a scan has found. */
#include "analyses/explain/explain.h"
#include "analyses/explain/follow_up.h"
#include "study/from_request.h"

static const LcInput INPUTS[] = {
    LC_STUDY_INPUTS,
    {"pathways", LC_KIND_PATHWAYS, .help = "gene sets, as GMT, to look for among the members"},
    {0},
};

static const LcParameter PARAMETERS[] = {
    {"centers", LC_PARAMETER_LIST, .help = "The genes whose neighborhoods to explain; required"},
    {"trait", LC_PARAMETER_TEXT, .help = "Explain only this one of the traits; by default each"},
    {"lasso_folds", LC_PARAMETER_INTEGER, "5", 0, 20,
     .help = "The folds of the Lasso's cross-validation; 0 leaves the Lasso out"},
    {"epistasis", LC_PARAMETER_FLAG, "false", .help = "Also test products of pairs of variants"},
    {"max_pairs", LC_PARAMETER_INTEGER, "500000", 1, 1e7,
     .help = "Where there are more pairs, pair only the variants with the smallest p"},
    LC_STUDY_PARAMETERS,
    {0},
};

static const LcHighlight HIGHLIGHTS[] = {
    {"samples", "samples", "used"},
    {"variants", "variants", "used"},
    {"h2", "kinship", "h2"},
    {"PCs", "fixed_effects", "principal_components"},
    {"genes", "neighborhoods", "genes"},
    {"tested", "single_variants", "tested"},
    {"in Lasso", "lasso", "variants"},
    {"CV R2", "lasso", "cv_r2"},
    {"pathways", "pathways", "tested"},
    {0},
};

static LcExplainOptions read_options(const json_t *parameters)
{
    return (LcExplainOptions){
        .centers = lc_parameter_list(parameters, "centers"),
        .trait = g_strdup(lc_text_at(parameters, "trait")),
        .lasso_folds = (size_t)lc_integer_at(parameters, "lasso_folds"),
        .epistasis = lc_flag_at(parameters, "epistasis"),
        .max_pairs = (size_t)lc_integer_at(parameters, "max_pairs"),
    };
}

/* The other traits matter only where they decide the samples. */
static void narrow_traits(json_t *parameters)
{
    json_t *trait = json_object_get(parameters, "trait");
    if (json_is_string(trait) && !lc_flag_at(parameters, "complete_cases"))
        lc_parameter_settle(parameters, "traits", json_pack("[O]", trait));
}

static bool check(const LcRequest *request, GError **error)
{
    if (json_array_size(json_object_get(request->parameters, "centers")) == 0)
        return lc_fail(
            error, LC_ERROR_USAGE,
            "'centers' is missing; expected the genes whose neighborhoods to explain, as in a "
            "scan's column 'gene'");
    return lc_study_check_request(request, error);
}

static void *plan(LcRequest *request, LcReport *report, const LcStop *stop, LcEstimate *estimate,
                  GError **error)
{
    narrow_traits(request->parameters);
    if (!lc_flag_at(request->parameters, "epistasis") &&
        !lc_parameter_is_default(PARAMETERS, request->parameters, "max_pairs"))
        lc_report_warn(report, "unused_parameter",
                       "'max_pairs' has no effect: pairs are tested only with 'epistasis'");
    g_autoptr(LcPathways) pathways = lc_request_read(request, "pathways", 0, report, error);
    /* Without kinship, the same inputs give the fixed effects that a scan has under its default
     * null. */
    LcUsualModel usual = {.has_kinship = true,
                          .has_pcs = !lc_request_dataset(request, "network", 0)};
    LcStudy *study = *error ? NULL : lc_study_from_request(request, usual, report, stop, error);
    if (!study)
        return NULL;
    return lc_explanation_new(study, read_options(request->parameters), g_steal_pointer(&pathways),
                              estimate, error);
}

static bool next_phase(void *explanation, LcPhase *phase, GError **error)
{
    return lc_explanation_next_phase(explanation, phase, error);
}

static bool finish(void *explanation, GPtrArray *tables, G_GNUC_UNUSED GError **error)
{
    lc_explanation_take_tables(explanation, tables);
    return true;
}

const LcJobType lc_explain_job = {
    .name = "explain",
    .help = "Find the variants, pairs and pathways behind a scan's neighborhoods",
    .inputs = INPUTS,
    .parameters = PARAMETERS,
    .check = check,
    .plan = plan,
    .next_phase = next_phase,
    .finish = finish,
    .free_state = (GDestroyNotify)lc_explanation_free,
    .highlights = HIGHLIGHTS,
    .exclusion_counts = (const char *const[]){"explained_by_fixed_effects", "too_few_carriers",
                                              "pairs_untestable", NULL},
    .follow_up = &lc_explain_follow_up,
};
