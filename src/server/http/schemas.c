#include "server/http/schemas.h"

#include "analyses/list.h"
#include "server/http/embedded.h"
#include "server/queue/job_record.h"
#include "server/queue/submission.h"

#include <math.h>

#define SCHEMAS "#/components/schemas/"

json_t *lc_schema_reference(const char *name)
{
    return json_pack("{s:s+}", "$ref", SCHEMAS, name);
}

json_t *lc_parameter_choices(const LcParameter *parameter)
{
    json_t *choices = json_array();
    for (const char *const *choice = parameter->choices; *choice; choice++)
        json_array_append_new(choices, json_string(*choice));
    return choices;
}

json_t *lc_kind_names(void)
{
    json_t *kinds = json_array();
    for (LcKind kind = 0; kind < LC_N_KINDS; kind++)
        json_array_append_new(kinds, json_string(lc_kind_name(kind)));
    return kinds;
}

/* NULL for an infinite bound, which leaves it out. */
static json_t *new_bound(const LcParameter *parameter, double bound)
{
    bool is_whole = parameter->type == LC_PARAMETER_INTEGER && fabs(bound) < (double)INT64_MAX;
    return is_whole ? json_integer((json_int_t)bound) : json_real(bound);
}

json_t *lc_parameter_schema(const LcParameter *parameter)
{
    static const char *const types[] = {
        [LC_PARAMETER_INTEGER] = "integer", [LC_PARAMETER_NUMBER] = "number",
        [LC_PARAMETER_FLAG] = "boolean",    [LC_PARAMETER_CHOICE] = "string",
        [LC_PARAMETER_TEXT] = "string",     [LC_PARAMETER_LIST] = "array",
    };
    json_t *fallback =
        parameter->fallback ? lc_parameter_parse(parameter, parameter->fallback, NULL) : NULL;
    json_t *schema = json_pack("{s:s, s:o*}", "type", types[parameter->type], "default", fallback);
    if (parameter->type == LC_PARAMETER_INTEGER || parameter->type == LC_PARAMETER_NUMBER) {
        json_object_set_new(schema, "minimum", new_bound(parameter, parameter->min));
        json_object_set_new(schema, "maximum", new_bound(parameter, parameter->max));
    }
    if (parameter->takes_integer)
        json_object_set_new(schema, "type", json_pack("[s, s]", "string", "integer"));
    if (parameter->type == LC_PARAMETER_CHOICE)
        json_object_set_new(schema, "enum", lc_parameter_choices(parameter));
    if (parameter->type == LC_PARAMETER_LIST)
        json_object_set_new(schema, "items", json_pack("{s:s}", "type", "string"));
    return schema;
}

/* An object with no other members than these. Takes over both arguments. */
static json_t *closed_object(json_t *properties, json_t *required)
{
    return json_pack("{s:s, s:o, s:o, s:b}", "type", "object", "properties", properties, "required",
                     required, "additionalProperties", false);
}

static json_t *parameters_schema(const LcParameter *table)
{
    json_t *properties = json_object();
    for (; table->name; table++) {
        json_t *schema = lc_parameter_schema(table);
        json_object_set_new(schema, "description", json_string(table->help));
        json_object_set_new(properties, table->name, schema);
    }
    return closed_object(properties, json_array());
}

static json_t *input_schema(const LcInput *input)
{
    const char *form = input->several ? "DatasetReferences" : "DatasetReference";
    json_t *schema = lc_schema_reference(lc_input_may_be_inline(input) ? "Variants" : form);
    json_object_set_new(schema, "description",
                        json_sprintf("%s (kind `%s`)", input->help, lc_kind_name(input->kind)));
    return schema;
}

/* Such as "FinishedScan", for the prefix "Finished" and the type "scan". Free it with g_free(). */
static char *schema_name(const char *prefix, const char *type, const char *suffix)
{
    return g_strdup_printf("%s%c%s%s", prefix, g_ascii_toupper(type[0]), type + 1, suffix);
}

/* None is required where a finished job can supply them. Adds the schema of that job's id. */
static json_t *inputs_schema(const LcJobType *type, json_t *schemas)
{
    const LcFollowUp *follow_up = type->follow_up;
    json_t *properties = json_object();
    json_t *required = json_array();
    if (follow_up) {
        g_autofree char *name = schema_name("Finished", follow_up->type, "");
        json_object_set_new(schemas, name,
                            json_pack("{s:s, s:s++}", "type", "string", "description",
                                      "The id of a ", follow_up->noun,
                                      ", in place of its inputs and parameters"));
        json_object_set_new(properties, follow_up->name, lc_schema_reference(name));
    }
    for (const LcInput *input = type->inputs; input->name; input++) {
        json_object_set_new(properties, input->name, input_schema(input));
        if (input->required && !follow_up)
            json_array_append_new(required, json_string(input->name));
    }
    return closed_object(properties, required);
}

static json_t *request_schema(const LcJobType *type, json_t *schemas)
{
    json_t *properties =
        json_pack("{s:{s:s, s:s}, s:o, s:o, s:o}", "type", "type", "string", "const", type->name,
                  "name", lc_schema_reference("JobName"), "inputs", inputs_schema(type, schemas),
                  "parameters", parameters_schema(type->parameters));
    json_object_set_new(properties, "reference", lc_schema_reference("ReferenceName"));
    json_t *schema = closed_object(properties, json_pack("[s, s]", "type", "inputs"));
    json_object_set_new(schema, "description", json_string(type->help));
    return schema;
}

/* A schema such as ScanRequest for each type, and JobRequest as the choice among them. */
static void add_job_requests(json_t *schemas)
{
    json_t *choices = json_array();
    json_t *mapping = json_object();
    for (const LcJobType *const *type = lc_job_types(); *type; type++) {
        g_autofree char *name = schema_name("", (*type)->name, "Request");
        json_object_set_new(schemas, name, request_schema(*type, schemas));
        json_array_append_new(choices, lc_schema_reference(name));
        json_object_set_new(mapping, (*type)->name, json_sprintf(SCHEMAS "%s", name));
    }
    json_object_set_new(schemas, "JobRequest",
                        json_pack("{s:o, s:{s:s, s:o}}", "oneOf", choices, "discriminator",
                                  "propertyName", "type", "mapping", mapping));
}

static void require_by_default(json_t *schema)
{
    json_t *properties = json_object_get(schema, "properties");
    if (properties && !json_object_get(schema, "required")) {
        json_t *names = json_array();
        for (void *at = json_object_iter(properties); at;
             at = json_object_iter_next(properties, at))
            json_array_append_new(names, json_string(json_object_iter_key(at)));
        json_object_set_new(schema, "required", names);
    }
    for (void *at = json_object_iter(schema); at; at = json_object_iter_next(schema, at))
        require_by_default(json_object_iter_value(at));
    for (size_t i = 0; i < json_array_size(schema); i++)
        require_by_default(json_array_get(schema, i));
}

/* Makes each schema whose name ends in "Detail" a form of RowDetail, ahead of the general one. */
static void list_details(json_t *schemas)
{
    json_t *forms = json_object_get(json_object_get(schemas, "RowDetail"), "anyOf");
    for (void *at = json_object_iter(schemas); at; at = json_object_iter_next(schemas, at)) {
        const char *name = json_object_iter_key(at);
        if (g_str_has_suffix(name, "Detail") && !g_str_equal(name, "RowDetail"))
            json_array_insert_new(forms, json_array_size(forms) - 1, lc_schema_reference(name));
    }
}

json_t *lc_schemas(void)
{
    json_t *schemas = json_object();
    for (const LcEmbeddedFile *file = lc_schema_files; file->name; file++) {
        g_autoptr(json_t) more = json_loadb(file->bytes, file->size, JSON_REJECT_DUPLICATES, NULL);
        g_assert(more);
        json_object_update_recursive(schemas, more);
    }
    list_details(schemas);
    require_by_default(schemas);
    json_object_set_new(schemas, "DatasetKind",
                        json_pack("{s:s, s:o}", "type", "string", "enum", lc_kind_names()));
    add_job_requests(schemas);
    return schemas;
}
