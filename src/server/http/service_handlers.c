#include "server/http/handlers.h"

#include "analyses/list.h"
#include "server/http/schemas.h"
#include "server/queue/job_record.h"

bool lc_handle_health(LcCall *call, GError **error G_GNUC_UNUSED)
{
    return lc_call_answer_json(call, json_pack("{s:s}", "status", "ok"));
}

static json_t *describe_inputs(const LcInput *input)
{
    json_t *inputs = json_array();
    for (; input->name; input++)
        json_array_append_new(inputs,
                              json_pack("{s:s, s:s, s:b, s:b, s:b, s:s?}", "name", input->name,
                                        "kind", lc_kind_name(input->kind), "required",
                                        input->required, "several", input->several, "inline",
                                        lc_input_may_be_inline(input), "help", input->help));
    return inputs;
}

static json_t *describe_parameter(const LcParameter *parameter)
{
    static const char *const types[] = {
        [LC_PARAMETER_INTEGER] = "integer", [LC_PARAMETER_NUMBER] = "number",
        [LC_PARAMETER_FLAG] = "flag",       [LC_PARAMETER_CHOICE] = "choice",
        [LC_PARAMETER_TEXT] = "text",       [LC_PARAMETER_LIST] = "list",
    };
    json_t *fallback =
        parameter->fallback ? lc_parameter_parse(parameter, parameter->fallback, NULL) : NULL;
    json_t *entry = json_pack("{s:s, s:s, s:o?, s:s?}", "name", parameter->name, "type",
                              types[parameter->type], "default", fallback, "help", parameter->help);
    if (parameter->type == LC_PARAMETER_INTEGER || parameter->type == LC_PARAMETER_NUMBER) {
        /* json_real() gives NULL for an infinite bound, which leaves it out. */
        json_object_set_new(entry, "min", json_real(parameter->min));
        json_object_set_new(entry, "max", json_real(parameter->max));
    }
    if (parameter->type == LC_PARAMETER_CHOICE)
        json_object_set_new(entry, "choices", lc_parameter_choices(parameter));
    return entry;
}

static json_t *describe_job_type(const LcJobType *type)
{
    json_t *parameters = json_array();
    for (const LcParameter *parameter = type->parameters; parameter->name; parameter++)
        json_array_append_new(parameters, describe_parameter(parameter));
    return json_pack("{s:s, s:s?, s:o, s:o}", "name", type->name, "help", type->help, "inputs",
                     describe_inputs(type->inputs), "parameters", parameters);
}

bool lc_handle_service_info(LcCall *call, GError **error G_GNUC_UNUSED)
{
    json_t *types = json_array();
    for (const LcJobType *const *type = lc_job_types(); *type; type++)
        json_array_append_new(types, describe_job_type(*type));
    return lc_call_answer_json(
        call, json_pack("{s:s, s:s, s:o, s:o, s:o}", "name", "locinet", "version", LOCINET_VERSION,
                        "limits", lc_limits_to_json(&call->api->limits), "dataset_kinds",
                        lc_kind_names(), "job_types", types));
}
