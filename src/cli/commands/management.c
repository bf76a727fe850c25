#include "cli/commands/management.h"

#include "client/records.h"

const LcParameter lc_list_options[] = {
    {"limit", LC_PARAMETER_INTEGER, "100", 1, 1e9, .help = "Show at most this many, newest first"},
    LC_FORMAT_OPTION,
    {0},
};

const LcParameter lc_sharing_options[] = {
    {"groups", LC_PARAMETER_LIST, .help = "With the members of these groups, and no others"},
    {"everyone", LC_PARAMETER_FLAG, "false", .help = "With every user of the server"},
    {"private", LC_PARAMETER_FLAG, "false", .help = "With nobody"},
    LC_FORMAT_OPTION,
    {0},
};

json_t *lc_ask_server(const LcFlags *flags, const char *method, const char *pattern,
                      const json_t *body, GError **error)
{
    g_autoptr(LcClient) client = lc_connect(flags->options, error);
    g_autofree char *path = lc_route_path(pattern, flags->operands[0]);
    LcClientRequest request = {method, path, .body = body};
    return client ? lc_client_call(client, &request, error) : NULL;
}

bool lc_print_paged_list(const LcFlags *flags, const char *path, const char *key,
                         const LcField *fields, GError **error)
{
    size_t most = (size_t)lc_integer_at(flags->options, "limit");
    g_autoptr(LcClient) client = lc_connect(flags->options, error);
    g_autoptr(json_t) list =
        client ? lc_client_list(client, path, key, json_copy(flags->parameters), most, error)
               : NULL;
    return list && lc_print_list(list, key, fields, flags->options, error);
}

json_t *lc_sharing_request(const json_t *options, GError **error)
{
    json_t *groups = json_object_get(options, "groups");
    bool is_open = lc_flag_at(options, "everyone");
    if (json_is_array(groups) + is_open + lc_flag_at(options, "private") != 1) {
        lc_fail(error, LC_ERROR_USAGE, "expected one of --groups, --everyone and --private");
        return NULL;
    }
    return json_is_array(groups) ? json_pack("{s:s, s:O}", "sharing", "groups", "groups", groups)
                                 : json_pack("{s:s}", "sharing", is_open ? "everyone" : "private");
}

bool lc_act_on_operands(const LcFlags *flags,
                        json_t *(*act)(LcClient *client, const char *operand, GError **error),
                        GError **error)
{
    g_autoptr(LcClient) client = lc_connect(flags->options, error);
    for (char **operand = flags->operands; client && *operand; operand++) {
        g_autoptr(json_t) answer = act(client, *operand, error);
        if (!answer) {
            g_prefix_error(error, "%s: ", *operand);
            return false;
        }
    }
    return client != NULL;
}

json_t *lc_operand_as_json(const char *word, GError **error)
{
    json_t *text = json_string(word);
    if (!text)
        lc_fail(error, LC_ERROR_USAGE, "'%s' is not UTF-8 text", word);
    return text;
}

json_t *lc_change_request(const char *field, const char *word, GError **error)
{
    json_t *value = lc_operand_as_json(word, error);
    return value ? json_pack("{s:o}", field, value) : NULL;
}
