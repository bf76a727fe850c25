#include "cli/commands/job_inputs.h"
#include "cli/commands/management.h"
#include "cli/display/messages.h"
#include "cli/display/output.h"
#include "cli/display/progress_bar.h"
#include "cli/display/terminal.h"
#include "client/records.h"
#include "client/uploads.h"
#include "references/fetch.h"
#include "references/manifest.h"
#include "references/store.h"
#include "request/reference.h"

static char *describe_inputs(const json_t *inputs)
{
    GString *text = g_string_new(NULL);
    const char *input = NULL;
    const json_t *entry = NULL;
    json_object_foreach ((json_t *)inputs, input, entry)
        g_string_append_printf(text, "%s%s", text->len > 0 ? ", " : "", input);
    return g_string_free(text, text->len == 0);
}

static const LcField LIST_FIELDS[] = {
    {"name"}, {"species"}, {"build"}, {"ancestry"}, {"ready", .describe = describe_inputs}, {0},
};

static const LcField PUBLISHED_FIELDS[] = {
    {"name"}, {"species"}, {"build"}, {"ancestry"}, {"inputs", .describe = describe_inputs}, {0},
};

/* A copy of `reference` that has under `ready` the inputs which jobs can use, with their files. */
static json_t *with_state(const json_t *reference)
{
    json_t *copy = json_deep_copy(reference), *ready = json_object();
    const char *input = NULL;
    const json_t *entry = NULL;
    json_object_foreach (json_object_get(reference, "inputs"), input, entry) {
        g_autoptr(LcDataset) dataset = lc_reference_dataset(reference, input, NULL);
        json_t *files = dataset ? json_array() : NULL;
        for (size_t i = 0; dataset && i < dataset->n_files; i++)
            json_array_append_new(files, json_pack("{s:s, s:s?}", "path", dataset->files[i].path,
                                                   "sha256", dataset->files[i].sha256));
        json_object_set_new(ready, input, files);
    }
    json_object_set_new(copy, "ready", ready);
    return copy;
}

static bool list(const LcCommand *self G_GNUC_UNUSED, const LcFlags *flags, GError **error)
{
    if (lc_has_server(flags->options)) {
        g_autoptr(json_t) page = lc_ask_server(flags, "GET", "/v1/references", NULL, error);
        return page && lc_print_list(page, "references", PUBLISHED_FIELDS, flags->options, error);
    }
    g_autoptr(json_t) all = lc_manifests_built_in();
    for (size_t i = 0; i < json_array_size(all); i++)
        json_array_set_new(all, i, with_state(json_array_get(all, i)));
    g_autoptr(json_t) page =
        json_pack("{s:I, s:O}", "total", (json_int_t)json_array_size(all), "references", all);
    return lc_print_list(page, "references", LIST_FIELDS, flags->options, error);
}

static bool show(const LcCommand *self G_GNUC_UNUSED, const LcFlags *flags, GError **error)
{
    g_autoptr(json_t) reference = lc_manifest_find(flags->operands[0], error);
    g_autofree char *json = reference ? json_dumps(reference, JSON_INDENT(2)) : NULL;
    g_autoptr(GString) text = g_string_append_c(g_string_new(json), '\n');
    return reference && lc_output_write(NULL, text, error);
}

static void show_note(const char *note)
{
    lc_print_message("note", note);
}

/* The reference that `word` names, but for what --without lists, once it is ready. */
static json_t *fetch_one(const char *word, const json_t *options, GError **error)
{
    g_autoptr(json_t) declined = lc_declined_inputs(options, error);
    g_autoptr(json_t) reference = declined ? lc_manifest_find(word, error) : NULL;
    if (!reference)
        return NULL;
    const char *input = NULL;
    const json_t *value = NULL;
    json_object_foreach (declined, input, value)
        json_object_del(json_object_get(reference, "inputs"), input);
    bool is_quiet = lc_flag_at(options, "quiet");
    LcFetchSettings settings = {
        .mirror = lc_setting(options, "mirror", "LOCINET_MIRROR"),
        .follows_redirects = lc_flag_at(options, "follow_redirects"),
        .show_progress = !is_quiet && lc_has_terminal() ? lc_progress_bar_draw : NULL,
        .show_note = is_quiet ? NULL : show_note,
    };
    bool is_fetched = lc_fetch_reference(reference, &settings, error);
    lc_progress_bar_clear();
    return is_fetched ? g_steal_pointer(&reference) : NULL;
}

static bool fetch(const LcCommand *self G_GNUC_UNUSED, const LcFlags *flags, GError **error)
{
    g_autofree char *store = lc_references_folder();
    for (char **word = flags->operands; *word; word++) {
        g_autoptr(json_t) reference = fetch_one(*word, flags->options, error);
        if (!reference)
            return false;
        g_autofree char *note = g_strdup_printf("%s is ready, in %s", *word, store);
        if (!lc_flag_at(flags->options, "quiet"))
            show_note(note);
    }
    return true;
}

/* The record of a dataset that has the input's files, and that every user may use. */
static json_t *share_input(LcClient *client, const json_t *reference, const char *input,
                           GError **error)
{
    g_autoptr(LcDataset) dataset = lc_reference_dataset(reference, input, error);
    const char *version =
        lc_text_at(json_object_get(json_object_get(reference, "inputs"), input), "version");
    g_autofree char *title =
        g_strjoin(", ", version ? version : input, lc_text_at(reference, "species"), NULL);
    g_autoptr(json_t) sent =
        dataset ? lc_client_upload_titled(client, title, dataset, error) : NULL;
    g_autoptr(json_t) ready = sent ? lc_client_await_dataset(client, sent, error) : NULL;
    if (!lc_text_at(ready, "id"))
        return g_steal_pointer(&ready);
    g_autofree char *path = lc_route_path("/v1/datasets/*", lc_text_at(ready, "id"));
    g_autoptr(json_t) change = json_pack("{s:s}", "sharing", "everyone");
    LcClientRequest request = {"PATCH", path, .body = change, .is_repeatable = true};
    return lc_client_call(client, &request, error);
}

static bool publish_one(LcClient *client, const json_t *reference, GError **error)
{
    g_autoptr(json_t) body = lc_reference_credits(reference);
    const char *input = NULL;
    json_t *entry = NULL;
    json_object_foreach (json_object_get(body, "inputs"), input, entry) {
        g_autoptr(json_t) dataset = share_input(client, reference, input, error);
        if (!dataset)
            return false;
        json_object_set(entry, "dataset", json_object_get(dataset, "id"));
    }
    LcClientRequest request = {"POST", "/v1/references", .body = body, .is_repeatable = true};
    g_autoptr(json_t) published = lc_client_call(client, &request, error);
    if (published)
        lc_client_note(client, "%s is published to all users", lc_text_at(reference, "name"));
    return published != NULL;
}

/* The server would refuse others too, but only once their files were shared with everyone. */
static bool check_is_administrator(LcClient *client, GError **error)
{
    g_autoptr(json_t) me = lc_client_get(client, "/v1/me", NULL, error);
    return me && (lc_flag_at(me, "admin") ||
                  lc_fail(error, LC_ERROR_SYSTEM, "only an administrator may publish a reference"));
}

static bool publish(const LcCommand *self G_GNUC_UNUSED, const LcFlags *flags, GError **error)
{
    g_autoptr(LcClient) client = lc_connect(flags->options, error);
    if (!client || !check_is_administrator(client, error))
        return false;
    for (char **word = flags->operands; *word; word++) {
        g_autoptr(json_t) reference = fetch_one(*word, flags->options, error);
        if (!reference || !publish_one(client, reference, error))
            return false;
    }
    return true;
}

static json_t *withdraw_one(LcClient *client, const char *name, GError **error)
{
    g_autofree char *path = lc_route_path("/v1/references/*", name);
    return lc_client_call(client, &(LcClientRequest){"DELETE", path}, error);
}

static bool withdraw(const LcCommand *self G_GNUC_UNUSED, const LcFlags *flags, GError **error)
{
    return lc_act_on_operands(flags, withdraw_one, error);
}

static const LcParameter FETCH_OPTIONS[] = {
    {"mirror", LC_PARAMETER_TEXT, .placeholder = "URL|FOLDER",
     .help = "Take each file from HOST/PATH below this; by default $LOCINET_MIRROR"},
    {"follow_redirects", LC_PARAMETER_FLAG, "false",
     .help = "Take a file from wherever its address leads, but never from HTTPS to HTTP"},
    LC_WITHOUT_OPTION,
    {"quiet", LC_PARAMETER_FLAG, "false", .help = "Show no progress"},
    {0},
};

const LcCommand lc_references_commands[] = {
    {"list", "List the references with the inputs that are fetched, or those of a server",
     LC_SERVER_FLAGS(.options = lc_format_options), list},
    {"show", "Print a reference's manifest: its addresses, versions, licences and citations",
     .flags.operands = "NAME", .run = show},
    {"fetch", "Download a reference's files, check them and index them",
     .flags = {.operands = "NAME...", .options = FETCH_OPTIONS}, fetch},
    {"publish", "For an administrator: fetch a reference, and give it to all users of a server",
     LC_SERVER_FLAGS(.operands = "NAME...", .options = FETCH_OPTIONS), publish},
    {"withdraw", "For an administrator: end that; its datasets stay",
     LC_SERVER_FLAGS(.operands = "NAME..."), withdraw},
    {0},
};
