#include "cli/commands/remote_run.h"

#include "cli/commands/connection.h"
#include "cli/commands/following.h"
#include "cli/commands/interruption.h"
#include "cli/display/listing.h"
#include "client/records.h"
#include "client/uploads.h"
#include "locinet/builds.h"
#include "references/manifest.h"
#include "request/reference.h"

static const LcParameter OPTIONS[] = {
    LC_CONNECTION_OPTIONS,
    {"name", LC_PARAMETER_TEXT, .placeholder = "NAME", .help = "A name for the job on the server"},
    {"detach", LC_PARAMETER_FLAG, "false", .help = "Print the job's id, and do not wait for it"},
};

const LcParameter *lc_remote_options(const LcJobType *type)
{
    GArray *options = g_array_new(true, false, sizeof(LcParameter));
    g_array_append_vals(options, OPTIONS, G_N_ELEMENTS(OPTIONS));
    if (type->follow_up) {
        LcParameter earlier_job = {type->follow_up->name, LC_PARAMETER_TEXT, .placeholder = "ID",
                                   .help = type->follow_up->help};
        g_array_append_val(options, earlier_job);
    }
    return (void *)g_array_free(options, false);
}

/* The id of the finished job that this one is to build on, or NULL. */
static const char *earlier_job_id(const LcJobType *type, const json_t *options)
{
    return type->follow_up ? lc_text_at(options, type->follow_up->name) : NULL;
}

static bool is_given(const json_t *options, const char *name)
{
    return lc_text_at(options, name) || lc_flag_at(options, name);
}

bool lc_wants_remote_run(const LcJobType *type, const LcFlags *flags)
{
    const json_t *options = flags->options;
    return lc_has_server(options) || is_given(options, "detach") || earlier_job_id(type, options);
}

/* The reference that the server is to use, or NULL. The files of a manifest are sent like others.
 */
static const char *published_reference(const json_t *options)
{
    const char *word = lc_text_at(options, "reference");
    return word && !lc_names_manifest_file(word) ? word : NULL;
}

/* What can be told without the server, so that a mistake costs no upload. */
static bool prepare(LcJobInputs *inputs, const LcFlags *flags, GError **error)
{
    static const char *const NEED_A_RESULT[] = {"output", "tables", "detail", "plots", "dry_run"};
    const json_t *options = flags->options;
    for (size_t i = 0; is_given(options, "detach") && i < G_N_ELEMENTS(NEED_A_RESULT); i++) {
        g_autofree char *flag = lc_flag_spelling(NEED_A_RESULT[i]);
        if (is_given(options, NEED_A_RESULT[i]))
            return lc_fail(error, LC_ERROR_USAGE, "%s does not go with --detach", flag);
    }
    if (published_reference(options)) {
        g_autoptr(json_t) declined = lc_declined_inputs(options, error);
        g_autoptr(LcJob) job = declined ? lc_job_new(inputs->type, flags->parameters, error) : NULL;
        return job != NULL;
    }
    if (!lc_job_inputs_fill(inputs, options, error))
        return false;
    if (earlier_job_id(inputs->type, options))
        return true;
    g_autoptr(LcJob) job = lc_job_with_inputs(inputs, flags->parameters, error);
    return job != NULL;
}

/* --build is only held against a stored dataset, and does not correct it. */
static bool check_named(const LcGivenInput *given, const json_t *dataset, GError **error)
{
    const char *kind = lc_kind_name(given->input->kind);
    const char *build = lc_text_at(dataset, "build"), *stated = given->dataset->build;
    if (!lc_text_is(dataset, "kind", kind))
        return lc_fail(error, LC_ERROR_USAGE, "the dataset %s is not of the kind '%s'",
                       given->on_server, kind);
    if (build && stated && !lc_builds_agree(build, stated))
        return lc_fail(error, LC_ERROR_INPUT, "the dataset %s is on the genome build %s, not %s",
                       given->on_server, build, stated);
    return true;
}

static json_t *find_named(LcClient *client, const LcGivenInput *given, GError **error)
{
    g_autoptr(json_t) dataset = lc_client_find_dataset(client, given->on_server, error);
    if (dataset && check_named(given, dataset, error))
        return g_steal_pointer(&dataset);
    g_autofree char *flag = lc_flag_spelling(given->input->name);
    g_prefix_error(error, "%s: ", flag);
    return NULL;
}

/* The server would say so too, but only after the uploads. */
static bool check_is_published(LcClient *client, const json_t *options, GError **error)
{
    const char *name = published_reference(options);
    g_autoptr(json_t) list = name ? lc_client_get(client, "/v1/references", NULL, error) : NULL;
    g_autoptr(json_t) found =
        list ? lc_reference_among_published(json_object_get(list, "references"), name, error)
             : NULL;
    return !name || found;
}

static const LcGivenInput *given_at(const LcJobInputs *inputs, size_t index)
{
    return &g_array_index(inputs->given, LcGivenInput, index);
}

/* The server's record of each given input. All that are named are found before the first upload. */
static json_t *provide_datasets(LcClient *client, const LcJobInputs *inputs, GError **error)
{
    g_autoptr(json_t) datasets = json_array();
    for (guint i = 0; i < inputs->given->len; i++) {
        const LcGivenInput *given = given_at(inputs, i);
        if (json_array_append_new(datasets, given->on_server ? find_named(client, given, error)
                                                             : json_null()) != 0)
            return NULL;
    }
    for (guint i = 0; i < inputs->given->len; i++) {
        const LcGivenInput *given = given_at(inputs, i);
        if (!given->on_server &&
            json_array_set_new(datasets, i, lc_client_provide(client, given->dataset, error)) != 0)
            return NULL;
    }
    return g_steal_pointer(&datasets);
}

static bool await_imports(LcClient *client, const json_t *datasets, GError **error)
{
    for (size_t i = 0; i < json_array_size(datasets); i++) {
        g_autoptr(json_t) ready =
            lc_client_await_dataset(client, json_array_get(datasets, i), error);
        if (!ready)
            return false;
    }
    return true;
}

static json_t *make_request(const LcJobInputs *inputs, const LcFlags *flags, const json_t *datasets)
{
    json_t *ids = json_object();
    const char *earlier = earlier_job_id(inputs->type, flags->options);
    if (earlier)
        json_object_set_new(ids, inputs->type->follow_up->name, json_string(earlier));
    for (guint i = 0; i < inputs->given->len; i++) {
        const LcInput *input = given_at(inputs, i)->input;
        json_t *id = json_object_get(json_array_get(datasets, i), "id");
        if (json_object_get(ids, input->name))
            json_array_append(json_object_get(ids, input->name), id);
        else
            json_object_set_new(ids, input->name, json_pack(input->several ? "[O]" : "O", id));
    }
    const char *reference = published_reference(flags->options), *declined_input = NULL;
    g_autoptr(json_t) declined = reference ? lc_declined_inputs(flags->options, NULL) : NULL;
    json_t *null = NULL;
    json_object_foreach (declined, declined_input, null) {
        if (lc_job_type_input(inputs->type, declined_input, NULL) &&
            !json_object_get(ids, declined_input))
            json_object_set(ids, declined_input, null);
    }
    return json_pack("{s:s, s:s*, s:s*, s:o, s:O}", "type", inputs->type->name, "name",
                     lc_text_at(flags->options, "name"), "reference", reference, "inputs", ids,
                     "parameters", flags->parameters);
}

static bool dry_run(LcClient *client, const json_t *body, const LcDelivery *delivery,
                    GError **error)
{
    g_autoptr(json_t) query = json_pack("{s:b}", "dry_run", true);
    LcClientRequest request = {"POST", "/v1/jobs", query, body, .is_repeatable = true};
    g_autoptr(json_t) plan = lc_client_call(client, &request, error);
    return plan && lc_deliver_record(client, plan, delivery, error);
}

static bool submit(LcClient *client, const json_t *body, const LcDelivery *delivery, GError **error)
{
    g_autofree char *key = g_uuid_string_random();
    LcClientRequest request = {"POST", "/v1/jobs", .body = body, .idempotency_key = key};
    /* From here on there may be a job, and its user must learn of it. */
    lc_catch_interruption();
    g_autoptr(json_t) job = lc_client_call(client, &request, error);
    const char *id = lc_text_at(job, "id");
    if (!id && atomic_load(lc_interruption()))
        lc_end_as_interrupted();
    if (!id)
        return job && lc_fail(error, LC_ERROR_SYSTEM, "the server gave the job no id");
    if (!is_given(delivery->options, "detach")) {
        lc_client_note(client, "submitted as job %s", id);
        return lc_follow(client, id, delivery, true, error);
    }
    return lc_print_member(job, "id", delivery->options, error);
}

bool lc_run_remotely(LcJobInputs *inputs, const LcFlags *flags, GError **error)
{
    const json_t *options = flags->options;
    LcDelivery delivery = {inputs->type, options, inputs->paths};
    bool is_dry_run = is_given(options, "dry_run");
    g_autoptr(LcClient) client = prepare(inputs, flags, error) ? lc_connect(options, error) : NULL;
    if (!client || (!is_dry_run && !lc_delivery_prepare(&delivery, error)))
        return false;
    g_autoptr(json_t) datasets =
        check_is_published(client, options, error) ? provide_datasets(client, inputs, error) : NULL;
    if (!datasets || (!is_given(options, "detach") && !await_imports(client, datasets, error)))
        return false;
    g_autoptr(json_t) body = make_request(inputs, flags, datasets);
    return is_dry_run ? dry_run(client, body, &delivery, error)
                      : submit(client, body, &delivery, error);
}
