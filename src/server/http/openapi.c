#include "server/http/openapi.h"

#include "server/http/routes.h"
#include "server/http/schemas.h"

#include <microhttpd.h>
#include <string.h>

static const char STATUSES[] =
    "An error, as in RFC 9457.\n\n"
    "- 400: malformed JSON or form, a key given twice, or a URL that is not UTF-8\n"
    "- 401: no token, or one that is wrong, revoked or expired\n"
    "- 403: an administrator's route, or a change to what is only shared with you\n"
    "- 404: it does not exist, or is someone else's and not shared with you\n"
    "- 405: another method; Allow lists those of the route\n"
    "- 409: a name is taken, a dataset is needed or not ready, or a job is in the wrong state\n"
    "- 413: the request is larger than a limit of /v1/service-info\n"
    "- 415: a new dataset that is neither a multipart form nor JSON\n"
    "- 422: a bad field, parameter or file, inputs that do not fit together, or too large a job\n"
    "- 429: the queue or your quota of it is full, or too many requests or dry runs\n"
    "- 500: a fault of the server's, which its log also has\n"
    "- 503: the server is stopping\n"
    "- 507: the server's disk or your quota of it is full";

/* The object under `key`, which is added if need be. */
static json_t *section(json_t *parent, const char *key)
{
    if (!json_object_get(parent, key))
        json_object_set_new(parent, key, json_object());
    return json_object_get(parent, key);
}

static void add_content(json_t *body, const char *media_type, const char *schema_name)
{
    json_t *schema =
        schema_name ? lc_schema_reference(schema_name) : json_pack("{s:s}", "type", "string");
    json_object_set_new(section(section(body, "content"), media_type), "schema", schema);
}

static void add_header(json_t *response, const char *name, const char *description)
{
    json_object_set_new(
        section(response, "headers"), name,
        json_pack("{s:s, s:{s:s}}", "description", description, "schema", "type", "string"));
}

/* `place` is "query" or "header". `table` may be NULL. */
static void add_parameters(json_t *parameters, const char *place, const LcParameter *table)
{
    for (; table && table->name; table++) {
        json_t *parameter =
            json_pack("{s:s, s:s, s:s, s:o}", "name", table->name, "in", place, "description",
                      table->help, "schema", lc_parameter_schema(table));
        if (table->type == LC_PARAMETER_LIST) /* sort=a,b and not sort=a&sort=b */
            json_object_set_new(parameter, "explode", json_false());
        json_array_append_new(parameters, parameter);
    }
}

static json_t *describe_parameters(const LcRoute *route)
{
    json_t *parameters = json_array();
    for (const char *brace = route->path; (brace = strchr(brace, '{')); brace++)
        json_array_append_new(parameters, json_pack("{s:s%, s:s, s:b, s:{s:s}}", "name", brace + 1,
                                                    strcspn(brace + 1, "}"), "in", "path",
                                                    "required", true, "schema", "type", "string"));
    add_parameters(parameters, "query", route->query);
    add_parameters(parameters, "header", route->headers);
    return parameters;
}

static json_t *describe_body(const LcRoute *route)
{
    if (route->body == LC_BODY_NONE)
        return NULL;
    json_t *body = json_pack("{s:b}", "required", true);
    if (route->body == LC_BODY_FORM)
        add_content(body, "multipart/form-data", "DatasetForm");
    if (route->takes)
        add_content(body, "application/json", route->takes);
    return body;
}

static json_t *describe_responses(const LcRoute *route)
{
    json_t *responses = json_object();
    for (const LcReply *reply = route->replies; reply && reply->status; reply++) {
        g_autofree char *status = g_strdup_printf("%u", reply->status);
        json_t *response = section(responses, status);
        json_object_set_new(response, "description",
                            json_string(MHD_get_reason_phrase_for(reply->status)));
        if (reply->status == MHD_HTTP_CREATED)
            add_header(response, MHD_HTTP_HEADER_LOCATION, "The path of what was created");
        if (reply->content && strchr(reply->content, '/'))
            add_content(response, reply->content, NULL);
        else if (reply->content)
            add_content(response, "application/json", reply->content);
    }
    json_object_set_new(responses, "4XX",
                        json_pack("{s:s}", "$ref", "#/components/responses/Problem"));
    json_object_set(responses, "5XX", json_object_get(responses, "4XX"));
    return responses;
}

/* What follows /v1/ where that is a collection, such as "jobs". */
static json_t *tag_of(const LcRoute *route)
{
    static const char *const collections[] = {"datasets", "jobs", "users", NULL};
    g_auto(GStrv) segments = g_strsplit(route->path, "/", -1);
    bool is_collection = g_strv_length(segments) > 2 && g_strv_contains(collections, segments[2]);
    return json_string(is_collection ? segments[2] : "service");
}

static json_t *describe_operation(const LcRoute *route)
{
    static const char *const access_notes[] = {
        [LC_ACCESS_ADMIN] = "Only for administrators.",
        [LC_ACCESS_MONITOR] =
            "Only for administrators, and members of the group `" LC_MONITOR_GROUP "`.",
        [LC_ACCESS_PUBLIC] = "Needs no token.",
    };
    const char *note = access_notes[route->access];
    g_autofree char *description = note && route->details
                                       ? g_strjoin(" ", note, route->details, NULL)
                                       : g_strdup(note ? note : route->details);
    return json_pack("{s:s*, s:s*, s:s*, s:[o], s:o*, s:o, s:o*, s:o}", "operationId",
                     route->operation, "summary", route->summary, "description", description,
                     "tags", tag_of(route), "security",
                     route->access == LC_ACCESS_PUBLIC ? json_array() : NULL, "parameters",
                     describe_parameters(route), "requestBody", describe_body(route), "responses",
                     describe_responses(route));
}

static void add_components(json_t *components)
{
    json_object_set_new(section(components, "securitySchemes"), "token",
                        json_pack("{s:s, s:s}", "type", "http", "scheme", "bearer"));
    json_t *problem = section(section(components, "responses"), "Problem");
    json_object_set_new(problem, "description", json_string(STATUSES));
    add_header(problem, MHD_HTTP_HEADER_RETRY_AFTER, "With 429 and 503: seconds until another try");
    add_content(problem, "application/problem+json", "Problem");
    json_object_set_new(components, "schemas", lc_schemas());
}

json_t *lc_openapi_document(const LcRoute *routes)
{
    json_t *info = json_pack(
        "{s:s, s:s, s:s, s:s, s:{s:s, s:s}}", "title", "locinet", "version", LOCINET_VERSION,
        "summary", "Jobs of network-based genetics, and their datasets and results", "description",
        "Ids are opaque. Times are RFC 3339, in UTC. Only a request that is not valid HTTP gets an "
        "error that is no Problem.",
        "license", "name", "MIT", "identifier", "MIT");
    json_t *document = json_pack("{s:s, s:o, s:[{s:s}], s:[{s:[]}]}", "openapi", "3.1.0", "info",
                                 info, "servers", "url", "/", "security", "token");
    for (const LcRoute *route = routes; route->method; route++) {
        g_autofree char *method = g_ascii_strdown(route->method, -1);
        json_object_set_new(section(section(document, "paths"), route->path), method,
                            describe_operation(route));
    }
    add_components(section(document, "components"));
    return document;
}
