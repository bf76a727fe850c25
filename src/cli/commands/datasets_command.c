#include "cli/commands/management.h"
#include "client/records.h"
#include "client/uploads.h"

static char *describe_size(const json_t *files)
{
    double total = 0;
    for (size_t i = 0; i < json_array_size(files); i++)
        total += (double)lc_integer_at(json_array_get(files, i), "size");
    g_autoptr(json_t) size = json_real(total);
    return lc_describe_bytes(size);
}

static char *describe_names(const json_t *files)
{
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(files); i++) {
        const char *name = lc_text_at(json_array_get(files, i), "name");
        g_string_append_printf(text, "%s%s", i > 0 ? ", " : "", name ? name : "-");
    }
    return g_string_free(text, text->len == 0);
}

static const LcField LIST_FIELDS[] = {
    {"name"},
    {"kind"},
    {"build"},
    {"owner"},
    {"sharing"},
    {"status"},
    {"size", "files", .describe = describe_size},
    {"created", "created_at", .describe = lc_describe_time},
    {0},
};

static const LcField FIELDS[] = {
    {"id"},
    {"name"},
    {"kind"},
    {"build"},
    {"owner"},
    {"sharing"},
    {"groups"},
    {"status"},
    {"files", .describe = describe_names},
    {"size", "files", .describe = describe_size},
    {"created", "created_at", .describe = lc_describe_time},
    {"error", "detail", "error"},
    {0},
};

static bool print(const json_t *dataset, const LcFlags *flags, GError **error)
{
    static const char *const SECTIONS[] = {"summary", NULL};
    return dataset && lc_print_record(dataset, FIELDS, SECTIONS, flags->options, error);
}

static bool list(const LcCommand *self G_GNUC_UNUSED, const LcFlags *flags, GError **error)
{
    return lc_print_paged_list(flags, "/v1/datasets", "datasets", LIST_FIELDS, error);
}

static bool show(const LcCommand *self G_GNUC_UNUSED, const LcFlags *flags, GError **error)
{
    g_autoptr(LcClient) client = lc_connect(flags->options, error);
    g_autoptr(json_t) dataset =
        client ? lc_client_find_dataset(client, flags->operands[0], error) : NULL;
    return print(dataset, flags, error);
}

static bool read_kind(const LcFlags *flags, LcKind *kind, GError **error)
{
    const char *name = lc_text_at(flags->parameters, "kind");
    return name ? lc_kind_parse(name, kind, error)
                : lc_fail(error, LC_ERROR_USAGE,
                          "--kind is missing; `locinet inspect FILE...` tells a file's kind");
}

/* Takes over `dataset`, which is NULL if it could not be made. */
static bool conclude_import(LcClient *client, json_t *dataset, const LcFlags *flags, GError **error)
{
    g_autoptr(json_t) created = dataset;
    if (!created || lc_flag_at(flags->options, "detach"))
        return print(created, flags, error);
    g_autoptr(json_t) ready = lc_client_await_dataset(client, created, error);
    return print(ready, flags, error);
}

static bool upload(const LcCommand *self G_GNUC_UNUSED, const LcFlags *flags, GError **error)
{
    LcKind kind = 0;
    if (!read_kind(flags, &kind, error))
        return false;
    g_autoptr(LcDataset) dataset = lc_dataset_new(kind, lc_text_at(flags->parameters, "build"));
    for (char **path = flags->operands + 1; *path; path++)
        if (!lc_dataset_add_path(dataset, *path, error))
            return false;
    g_autoptr(LcClient) client = lc_connect(flags->options, error);
    return client &&
           conclude_import(client, lc_client_upload(client, flags->operands[0], dataset, error),
                           flags, error);
}

static bool add(const LcCommand *self G_GNUC_UNUSED, const LcFlags *flags, GError **error)
{
    LcKind kind = 0;
    g_autoptr(json_t) body = json_copy(flags->parameters);
    json_t *paths = json_array();
    json_object_set_new(body, "paths", paths);
    if (!read_kind(flags, &kind, error) ||
        json_object_set_new(body, "name", lc_operand_as_json(flags->operands[0], error)) != 0)
        return false;
    for (char **path = flags->operands + 1; *path; path++)
        if (json_array_append_new(paths, lc_operand_as_json(*path, error)) != 0)
            return false;
    g_autoptr(LcClient) client = lc_connect(flags->options, error);
    LcClientRequest request = {"POST", "/v1/datasets", .body = body};
    return client && conclude_import(client, lc_client_call(client, &request, error), flags, error);
}

static json_t *change(LcClient *client, const char *method, const char *reference,
                      const json_t *body, GError **error)
{
    g_autofree char *path = lc_client_path_to_change(client, reference, error);
    LcClientRequest request = {method, path, .body = body};
    return path ? lc_client_call(client, &request, error) : NULL;
}

/* Takes over `changes`, which is NULL if they could not be made. */
static bool patch(const LcFlags *flags, json_t *changes, GError **error)
{
    g_autoptr(json_t) body = changes;
    g_autoptr(LcClient) client = body ? lc_connect(flags->options, error) : NULL;
    g_autoptr(json_t) dataset =
        client ? change(client, "PATCH", flags->operands[0], body, error) : NULL;
    return dataset && lc_print_record(dataset, FIELDS, NULL, flags->options, error);
}

static bool share(const LcCommand *self G_GNUC_UNUSED, const LcFlags *flags, GError **error)
{
    return patch(flags, lc_sharing_request(flags->options, error), error);
}

static bool rename_dataset(const LcCommand *self G_GNUC_UNUSED, const LcFlags *flags,
                           GError **error)
{
    return patch(flags, lc_change_request("name", flags->operands[1], error), error);
}

static bool set_build(const LcCommand *self G_GNUC_UNUSED, const LcFlags *flags, GError **error)
{
    return patch(flags, lc_change_request("build", flags->operands[1], error), error);
}

static json_t *delete_dataset(LcClient *client, const char *reference, GError **error)
{
    return change(client, "DELETE", reference, NULL, error);
}

static bool delete_all(const LcCommand *self G_GNUC_UNUSED, const LcFlags *flags, GError **error)
{
    return lc_act_on_operands(flags, delete_dataset, error);
}

static const char *kind_names[LC_N_KINDS + 1];

static const LcParameter FILTERS[] = {
    {"status", LC_PARAMETER_CHOICE, LC_CHOICES("importing", "ready", "failed"),
     .help = "Only those in this state"},
    {"kind", LC_PARAMETER_CHOICE, .choices = kind_names, .help = "Only those of this kind"},
    LC_OWNER_FILTERS,
    {0},
};

static const LcParameter DESCRIPTION[] = {
    {"kind", LC_PARAMETER_CHOICE, .choices = kind_names,
     .help = "What the files hold; required. Phenotypes and covariates are a table"},
    {"build", LC_PARAMETER_TEXT, .placeholder = "NAME",
     .help = "The genome build; by default what the files say"},
    {0},
};

static const LcParameter IMPORT_OPTIONS[] = {
    {"detach", LC_PARAMETER_FLAG, "false", .help = "Do not wait for the server to check the files"},
    {"quiet", LC_PARAMETER_FLAG, "false", .help = "Show no progress"},
    LC_FORMAT_OPTION,
    {0},
};

static const LcCommand COMMANDS[] = {
    {"list", "List your datasets, and those that are shared with you",
     LC_SERVER_FLAGS(.parameters = FILTERS, .options = lc_list_options), list},
    {"show", "Show a dataset, and what was read from its files",
     LC_SERVER_FLAGS(.operands = "NAME", .options = lc_format_options), show},
    {"upload", "Make a dataset of files on this machine",
     LC_SERVER_FLAGS(.operands = "NAME FILE...", .parameters = DESCRIPTION,
                     .options = IMPORT_OPTIONS),
     upload},
    {"add", "Make a dataset of files under one of the server's data roots",
     LC_SERVER_FLAGS(.operands = "NAME PATH...", .parameters = DESCRIPTION,
                     .options = IMPORT_OPTIONS),
     add},
    {"rename", "Give a dataset another name",
     LC_SERVER_FLAGS(.operands = "NAME NEW", .options = lc_format_options), rename_dataset},
    {"set-build", "Correct a dataset's genome build",
     LC_SERVER_FLAGS(.operands = "NAME BUILD", .options = lc_format_options), set_build},
    {"share", "Choose who may see and analyse a dataset",
     LC_SERVER_FLAGS(.operands = "NAME", .options = lc_sharing_options), share},
    {"delete", "Remove datasets; the results of their jobs stay",
     LC_SERVER_FLAGS(.operands = "NAME..."), delete_all},
    {0},
};

const LcCommand *lc_datasets_commands(void)
{
    for (LcKind kind = 0; kind < LC_N_KINDS; kind++)
        kind_names[kind] = lc_kind_name(kind);
    return COMMANDS;
}
