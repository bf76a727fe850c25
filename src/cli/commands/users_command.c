#include "cli/commands/management.h"

static char *describe_megabytes(const json_t *value)
{
    g_autoptr(json_t) bytes = json_real(json_number_value(value) * 1e6);
    return lc_describe_bytes(bytes);
}

/* clang-format off */
#define ACCOUNT \
    {"name"}, \
    {"admin"}, \
    {"disabled"}, \
    {"groups"}, \
    {"disk used", "disk_bytes", "usage", lc_describe_bytes}, \
    {"disk quota", "disk_mb", "quotas", describe_megabytes, .for_null = "unlimited"}, \
    {"jobs queued", "queued_jobs", "usage"}, \
    {"job quota", "queued_jobs", "quotas", .for_null = "unlimited"}
/* clang-format on */

static const LcField USER_COLUMNS[] = {ACCOUNT, {0}};

/* Only the caller's own record has the data roots. */
static const LcField USER_FIELDS[] = {ACCOUNT, {"data roots", "data_roots"}, {0}};

static const LcField TOKEN_FIELDS[] = {
    {"id"},
    {"label"},
    {"created", "created_at", .describe = lc_describe_time},
    {"expires", "expires_at", .describe = lc_describe_time},
    {0},
};

static const LcField GROUP_FIELDS[] = {{"name"}, {"members"}, {0}};

static const LcField EVENT_FIELDS[] = {
    {"time"},   {"user"},   {"address"}, {"for", "forwarded_for"}, {"action"}, {"object"},
    {"status"}, {"detail"}, {0},
};

static bool print_user(const LcFlags *flags, const char *method, const char *pattern,
                       const json_t *body, GError **error)
{
    g_autoptr(json_t) user = lc_ask_server(flags, method, pattern, body, error);
    return user && lc_print_record(user, USER_FIELDS, NULL, flags->options, error);
}

static bool print_list(const LcFlags *flags, const char *pattern, const char *key,
                       const LcField *fields, GError **error)
{
    g_autoptr(json_t) list = lc_ask_server(flags, "GET", pattern, NULL, error);
    return list && lc_print_list(list, key, fields, flags->options, error);
}

static bool print_new_token(const LcFlags *flags, const char *pattern, const json_t *body,
                            GError **error)
{
    g_autoptr(json_t) answer = lc_ask_server(flags, "POST", pattern, body, error);
    return answer && lc_print_member(answer, "token", flags->options, error);
}

static bool me(const LcCommand *self G_GNUC_UNUSED, const LcFlags *flags, GError **error)
{
    return print_user(flags, "GET", "/v1/me", NULL, error);
}

static bool list(const LcCommand *self G_GNUC_UNUSED, const LcFlags *flags, GError **error)
{
    return print_list(flags, "/v1/users", "users", USER_COLUMNS, error);
}

static bool show(const LcCommand *self G_GNUC_UNUSED, const LcFlags *flags, GError **error)
{
    return print_user(flags, "GET", "/v1/users/*", NULL, error);
}

/* Takes `flag` out of `body` and, if it was true, sets `field` to `value`, which it takes over. */
static bool replace_flag(json_t *body, const char *flag, const char *field, json_t *value,
                         GError **error)
{
    g_autoptr(json_t) owned = value;
    bool is_set = lc_flag_at(body, flag);
    json_object_del(body, flag);
    if (!is_set)
        return true;
    if (!json_object_get(body, field))
        return json_object_set(body, field, owned) == 0;
    g_autofree char *first = lc_flag_spelling(field);
    g_autofree char *second = lc_flag_spelling(flag);
    return lc_fail(error, LC_ERROR_USAGE, "%s does not go with %s", first, second);
}

/* The parameters as the API takes them. */
static json_t *user_body(const LcFlags *flags, GError **error)
{
    g_autoptr(json_t) body = json_copy(flags->parameters);
    bool is_valid = replace_flag(body, "no_groups", "groups", json_array(), error) &&
                    replace_flag(body, "unlimited_disk", "disk_mb", json_null(), error) &&
                    replace_flag(body, "unlimited_jobs", "queued_jobs", json_null(), error);
    return is_valid ? g_steal_pointer(&body) : NULL;
}

static bool add(const LcCommand *self G_GNUC_UNUSED, const LcFlags *flags, GError **error)
{
    g_autoptr(json_t) body = user_body(flags, error);
    return body &&
           json_object_set_new(body, "name", lc_operand_as_json(flags->operands[0], error)) == 0 &&
           print_new_token(flags, "/v1/users", body, error);
}

static bool change(const LcCommand *self G_GNUC_UNUSED, const LcFlags *flags, GError **error)
{
    g_autoptr(json_t) body = user_body(flags, error);
    if (!body)
        return false;
    if (json_object_size(body) == 0)
        return lc_fail(error, LC_ERROR_USAGE, "expected a flag for what to change; see --help");
    return print_user(flags, "PATCH", "/v1/users/*", body, error);
}

static bool remove_user(const LcCommand *self G_GNUC_UNUSED, const LcFlags *flags, GError **error)
{
    g_autoptr(json_t) answer = lc_ask_server(flags, "DELETE", "/v1/users/*", NULL, error);
    return answer != NULL;
}

static bool groups(const LcCommand *self G_GNUC_UNUSED, const LcFlags *flags, GError **error)
{
    return print_list(flags, "/v1/groups", "groups", GROUP_FIELDS, error);
}

static bool audit(const LcCommand *self G_GNUC_UNUSED, const LcFlags *flags, GError **error)
{
    return lc_print_paged_list(flags, "/v1/audit", "events", EVENT_FIELDS, error);
}

static bool list_tokens(const LcCommand *self G_GNUC_UNUSED, const LcFlags *flags, GError **error)
{
    return print_list(flags, "/v1/users/*/tokens", "tokens", TOKEN_FIELDS, error);
}

static bool add_token(const LcCommand *self G_GNUC_UNUSED, const LcFlags *flags, GError **error)
{
    return print_new_token(flags, "/v1/users/*/tokens", flags->parameters, error);
}

static bool revoke_tokens(const LcCommand *self G_GNUC_UNUSED, const LcFlags *flags, GError **error)
{
    const char *user = flags->operands[0], *id = flags->operands[1];
    if (lc_flag_at(flags->options, "all") == (id != NULL))
        return lc_fail(error, LC_ERROR_USAGE, "expected either a token's id or --all");
    g_autofree char *path =
        lc_route_path(id ? "/v1/users/*/tokens/*" : "/v1/users/*/tokens", user, id);
    g_autoptr(LcClient) client = lc_connect(flags->options, error);
    g_autoptr(json_t) answer =
        client ? lc_client_call(client, &(LcClientRequest){"DELETE", path}, error) : NULL;
    return answer != NULL;
}

/* clang-format off */
#define RIGHTS \
    {"admin", LC_PARAMETER_FLAG, .help = "Whether the user is an administrator"}, \
    {"groups", LC_PARAMETER_LIST, .help = "All of the user's groups"}, \
    {"disk_mb", LC_PARAMETER_INTEGER, NULL, 0, 1e9, .help = "The quota of disk space"}, \
    {"queued_jobs", LC_PARAMETER_INTEGER, NULL, 0, 1e6, .help = "The quota of queued jobs"}, \
    {"unlimited_disk", LC_PARAMETER_FLAG, .help = "Have no quota of disk space"}, \
    {"unlimited_jobs", LC_PARAMETER_FLAG, .help = "Have no quota of queued jobs"}
#define EXPIRY \
    {"expires_in_days", LC_PARAMETER_NUMBER, NULL, 0, 36500, \
     .help = "How long the token lasts; by default until it is revoked"}
/* clang-format on */

static const LcParameter NEW_USER[] = {RIGHTS, EXPIRY, {0}};

static const LcParameter CHANGES[] = {
    RIGHTS,
    {"no_groups", LC_PARAMETER_FLAG, .help = "Take the user out of all groups"},
    {"disabled", LC_PARAMETER_FLAG, .help = "Whether the user's tokens are refused"},
    {0},
};

static const LcParameter NEW_TOKEN[] = {
    {"label", LC_PARAMETER_TEXT, .help = "What the token is for"},
    EXPIRY,
    {0},
};

static const LcParameter REVOKE_OPTIONS[] = {
    {"all", LC_PARAMETER_FLAG, "false", .help = "All of the user's tokens"},
    {0},
};

static const LcParameter EVENT_FILTERS[] = {
    {"user", LC_PARAMETER_TEXT, .placeholder = "NAME", .help = "Only what this user did"},
    {"kind", LC_PARAMETER_CHOICE, LC_CHOICES("change", "read", "refusal"),
     .help = "Only events of this kind"},
    {"object", LC_PARAMETER_TEXT, .placeholder = "ID",
     .help = "Only those about this dataset's or job's id, or this user"},
    {0},
};

static const LcCommand TOKEN_COMMANDS[] = {
    {"list", "List a user's tokens, by their ids",
     LC_SERVER_FLAGS(.operands = "USER", .options = lc_format_options), list_tokens},
    {"add", "Make a further token, and print it this once",
     LC_SERVER_FLAGS(.operands = "USER", .parameters = NEW_TOKEN, .options = lc_format_options),
     add_token},
    {"revoke", "End one of a user's tokens, or all",
     LC_SERVER_FLAGS(.operands = "USER [ID]", .options = REVOKE_OPTIONS), revoke_tokens},
    {0},
};

const LcCommand lc_users_commands[] = {
    {"me", "Show your name, groups, quotas and data roots",
     LC_SERVER_FLAGS(.options = lc_format_options), me},
    {"list", "List the users", LC_SERVER_FLAGS(.options = lc_format_options), list},
    {"show", "Show a user", LC_SERVER_FLAGS(.operands = "USER", .options = lc_format_options),
     show},
    {"add", "Add a user, and print their token this once",
     LC_SERVER_FLAGS(.operands = "USER", .parameters = NEW_USER, .options = lc_format_options),
     add},
    {"change", "Change a user's rights, groups or quotas",
     LC_SERVER_FLAGS(.operands = "USER", .parameters = CHANGES, .options = lc_format_options),
     change},
    {"remove", "Remove a user", LC_SERVER_FLAGS(.operands = "USER"), remove_user},
    {"tokens", "List, make and revoke a user's tokens", .subcommands = TOKEN_COMMANDS},
    {"groups", "List the groups with their members", LC_SERVER_FLAGS(.options = lc_format_options),
     groups},
    {"audit", "Show the audit log",
     LC_SERVER_FLAGS(.parameters = EVENT_FILTERS, .options = lc_list_options), audit},
    {0},
};
