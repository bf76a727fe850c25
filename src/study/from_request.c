#include "study/from_request.h"

enum {
    SELF_CONTAINED_PCS = 10
};

static LcStudyOptions read_options(const LcRequest *request)
{
    const json_t *parameters = request->parameters;
    return (LcStudyOptions){
        .traits = lc_parameter_list(parameters, "traits"),
        .trait_coding = lc_parameter_choice(request->type->parameters, parameters, "trait_coding"),
        .value_codes = lc_parameter_list(parameters, "value_codes"),
        .complete_cases = lc_flag_at(parameters, "complete_cases"),
        .covariate_columns = lc_parameter_list(parameters, "covariate_columns"),
        .categorical = lc_parameter_list(parameters, "categorical"),
        .condition_on = lc_parameter_list(parameters, "condition_on"),
        .pcs = (size_t)lc_integer_at(parameters, "pcs"),
        .exclude_regions = lc_parameter_list(parameters, "exclude_regions"),
        .min_maf = lc_parameter_number(parameters, "min_maf"),
        .max_missing = lc_parameter_number(parameters, "max_missing"),
        .min_info = lc_parameter_number(parameters, "min_info"),
        .prune_r2 = lc_parameter_number(parameters, "prune_r2"),
        .window = lc_integer_at(parameters, "window"),
        .min_score = lc_parameter_number(parameters, "min_score"),
        .hops = (unsigned)lc_integer_at(parameters, "hops"),
        .lone_genes = lc_flag_at(parameters, "lone_genes"),
        .seed = (uint64_t)lc_integer_at(parameters, "seed"),
    };
}

bool lc_study_check_request(const LcRequest *request, GError **error)
{
    static const char *const NEEDS[][2] = {{"covariate_columns", "covariates"},
                                           {"categorical", "covariates"},
                                           {"min_score", "network"}};
    bool has_variant_genes = lc_request_dataset(request, "variant_genes", 0) != NULL;
    if (!has_variant_genes && !lc_request_dataset(request, "genes", 0))
        return lc_fail(error, LC_ERROR_USAGE,
                       "the input 'genes' is missing, or else 'variant_genes'");
    if (has_variant_genes && lc_integer_at(request->parameters, "window") > 0)
        return lc_fail(error, LC_ERROR_USAGE,
                       "'window' does not apply where 'variant_genes' gives each gene's variants");
    if (lc_integer_at(request->parameters, "hops") > 1 &&
        !lc_request_dataset(request, "network", 0))
        return lc_fail(error, LC_ERROR_USAGE, "'hops' needs the input 'network'");
    for (size_t i = 0; i < G_N_ELEMENTS(NEEDS); i++) {
        if (!json_is_null(json_object_get(request->parameters, NEEDS[i][0])) &&
            !lc_request_dataset(request, NEEDS[i][1], 0))
            return lc_fail(error, LC_ERROR_USAGE, "'%s' needs the input '%s'", NEEDS[i][0],
                           NEEDS[i][1]);
    }
    return true;
}

/* The small inputs come first, so that a fault in one shows before a large VCF has been read. */
static bool read_inputs(LcRequest *request, LcReport *report, LcStudyInputs *inputs, GError **error)
{
    inputs->phenotypes = lc_request_read(request, "phenotypes", 0, report, error);
    inputs->covariates = lc_request_read(request, "covariates", 0, report, error);
    inputs->keep = lc_request_read(request, "keep", 0, report, error);
    inputs->remove = lc_request_read(request, "remove", 0, report, error);
    inputs->extract = lc_request_read(request, "extract", 0, report, error);
    inputs->genes = lc_request_read(request, "genes", 0, report, error);
    inputs->variant_genes = lc_request_read(request, "variant_genes", 0, report, error);
    inputs->aliases = lc_request_read(request, "aliases", 0, report, error);
    inputs->network = lc_request_read(request, "network", 0, report, error);
    inputs->genotypes = lc_request_read(request, "genotypes", 0, report, error);
    return inputs->genotypes != NULL;
}

LcStudy *lc_study_from_request(LcRequest *request, bool is_self_contained, LcReport *report,
                               const LcStop *stop, GError **error)
{
    g_auto(LcStudyInputs) inputs = {0};
    if (!read_inputs(request, report, &inputs, error))
        return NULL;
    lc_parameter_settle(request->parameters, "pcs",
                        json_integer(is_self_contained ? SELF_CONTAINED_PCS : 0));
    if (inputs.network && !isnan(inputs.network->usual_min_score))
        lc_parameter_settle(request->parameters, "min_score",
                            json_real(inputs.network->usual_min_score));
    LcStudyOptions options = read_options(request);
    LcStudy *study = lc_study_new(&inputs, &options, report, stop, error);
    if (!study)
        return NULL;
    json_t *traits = json_array();
    for (size_t t = 0; t < study->n_traits; t++)
        json_array_append_new(traits, json_string(study->traits[t].column->name));
    lc_parameter_settle(request->parameters, "traits", traits);
    return study;
}
