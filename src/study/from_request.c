#include "study/from_request.h"

#include "request/build_by_content.h"
enum {
    USUAL_PCS = 10
};

static void settle_model(json_t *parameters, LcUsualModel usual, const LcGenotypes *genotypes,
                         LcReport *report)
{
    if (usual.has_kinship && json_is_null(json_object_get(parameters, "kinship"))) {
        bool has_enough = genotypes->n_variants >= LC_FEWEST_FOR_ANCESTRY;
        lc_parameter_settle(parameters, "kinship", json_string(has_enough ? "genome" : "none"));
        usual.has_pcs = false;
        if (!has_enough)
            lc_report_warn(
                report, "no_kinship",
                "%u variants cannot show relatives or ancestry, so the p-values take the "
                "samples as unrelated; give the whole genome, or the ancestry as covariates",
                genotypes->n_variants);
    }
    bool has_pcs = usual.has_pcs && !lc_text_is(parameters, "kinship", "genome");
    lc_parameter_settle(parameters, "pcs", json_integer(has_pcs ? USUAL_PCS : 0));
}

/* Those that any study has, once `kinship` and `pcs` are settled. */
static LcStudyOptions read_options(const LcRequest *request, LcUsualModel usual)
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
        .has_kinship = usual.has_kinship && lc_text_is(parameters, "kinship", "genome"),
        .pcs = (size_t)lc_integer_at(parameters, "pcs"),
        .exclude_regions = lc_parameter_list(parameters, "exclude_regions"),
        .min_maf = lc_parameter_number(parameters, "min_maf"),
        .max_missing = lc_parameter_number(parameters, "max_missing"),
        .min_info = lc_parameter_number(parameters, "min_info"),
        .min_carriers = (size_t)lc_integer_at(parameters, "min_carriers"),
        .prune_r2 = lc_parameter_number(parameters, "prune_r2"),
        .seed = (uint64_t)lc_integer_at(parameters, "seed"),
    };
}

static bool check_input_of(const LcRequest *request, const char *parameter, const char *input,
                           GError **error)
{
    return json_is_null(json_object_get(request->parameters, parameter)) ||
           lc_request_dataset(request, input, 0) ||
           lc_fail(error, LC_ERROR_USAGE, "'%s' needs the input '%s'", parameter, input);
}

bool lc_cohort_check_request(const LcRequest *request, GError **error)
{
    return check_input_of(request, "covariate_columns", "covariates", error) &&
           check_input_of(request, "categorical", "covariates", error);
}

bool lc_study_check_request(const LcRequest *request, GError **error)
{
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
    return lc_cohort_check_request(request, error) &&
           check_input_of(request, "min_score", "network", error);
}

/* The small inputs come first, so that a fault in one shows before a large VCF has been read. */
bool lc_read_cohort(LcRequest *request, LcReport *report, LcStudyInputs *inputs, GError **error)
{
    inputs->phenotypes = lc_request_read(request, "phenotypes", 0, report, error);
    inputs->covariates = lc_request_read(request, "covariates", 0, report, error);
    inputs->keep = lc_request_read(request, "keep", 0, report, error);
    inputs->remove = lc_request_read(request, "remove", 0, report, error);
    inputs->extract = lc_request_read(request, "extract", 0, report, error);
    inputs->genes = lc_request_read(request, "genes", 0, report, error);
    inputs->variant_genes = lc_request_read(request, "variant_genes", 0, report, error);
    inputs->aliases = lc_request_read(request, "aliases", 0, report, error);
    inputs->genotypes = lc_request_read(request, "genotypes", 0, report, error);
    return inputs->genotypes != NULL;
}

static LcStudy *make_study(LcRequest *request, LcStudyInputs *inputs, LcStudyOptions *options,
                           LcReport *report, const LcStop *stop, GError **error)
{
    LcStudy *study = lc_study_new(inputs, options, report, stop, error);
    if (!study)
        return NULL;
    json_t *traits = json_array();
    for (size_t t = 0; t < study->n_traits; t++)
        json_array_append_new(traits, json_string(study->traits[t].column->name));
    lc_parameter_settle(request->parameters, "traits", traits);
    return study;
}

LcStudy *lc_study_from_request(LcRequest *request, LcUsualModel usual, LcReport *report,
                               const LcStop *stop, GError **error)
{
    json_t *parameters = request->parameters;
    g_auto(LcStudyInputs) inputs = {.network =
                                        lc_request_read(request, "network", 0, report, error)};
    if (!lc_read_cohort(request, report, &inputs, error) ||
        (!inputs.variant_genes &&
         !lc_check_builds_by_ends(request, "genotypes",
                                  LC_POSITIONS_OF(inputs.genotypes, n_variants), inputs.genes,
                                  error)))
        return NULL;
    if (inputs.network && !isnan(inputs.network->usual_min_score))
        lc_parameter_settle(parameters, "min_score", json_real(inputs.network->usual_min_score));
    settle_model(parameters, usual, inputs.genotypes, report);
    LcStudyOptions options = read_options(request, usual);
    options.window.upstream = options.window.downstream = lc_integer_at(parameters, "window");
    options.min_score = lc_parameter_number(parameters, "min_score");
    options.hops = (unsigned)lc_integer_at(parameters, "hops");
    options.lone_genes = lc_flag_at(parameters, "lone_genes");
    return make_study(request, &inputs, &options, report, stop, error);
}

LcStudy *lc_study_of_genes(LcRequest *request, LcStudyInputs *inputs, LcWindow window,
                           LcReport *report, const LcStop *stop, GError **error)
{
    LcUsualModel usual = {.has_kinship = true, .has_pcs = true};
    settle_model(request->parameters, usual, inputs->genotypes, report);
    LcStudyOptions options = read_options(request, usual);
    options.window = window;
    options.is_of_single_genes = true;
    return make_study(request, inputs, &options, report, stop, error);
}
