#include "daemon/settings.h"

#include "engine/resources.h"
#include "result/table_format.h"
#include "server/http/cors.h"
#include "server/http/openapi.h"
#include "server/service/fields.h"
#include "server/slurm/slurm.h"
#include "server/store/data_roots.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    STATE_DIR,
    LISTEN,
    WORKERS,
    N_FLAGS, /* the settings up to here are also flags */
    BEHIND_TLS_PROXY = N_FLAGS,
    TLS_CERTIFICATE,
    TLS_KEY,
    CORS_ORIGINS,
};

static const LcParameter server_settings[] = {
    [STATE_DIR] = {"state_dir", LC_PARAMETER_TEXT,
                   .help = "Where datasets, jobs and results are kept [~/.local/state/locinet]"},
    [LISTEN] = {"listen", LC_PARAMETER_TEXT, "127.0.0.1:8750",
                .help = "Where to listen; port 0 picks a free one [127.0.0.1:8750]"},
    [WORKERS] = {"workers", LC_PARAMETER_INTEGER, "0", 0, LC_MAX_WORKERS,
                 .help = "Threads that run jobs [one for each core]"},
    [BEHIND_TLS_PROXY] = {"behind_tls_proxy", LC_PARAMETER_FLAG, "false",
                          .help = "Allow an address other than loopback"},
    [TLS_CERTIFICATE] = {"tls_certificate", LC_PARAMETER_TEXT, .help = "A PEM file with the chain"},
    [TLS_KEY] = {"tls_key", LC_PARAMETER_TEXT, .help = "A PEM file with the certificate's key"},
    [CORS_ORIGINS] = {"cors_origins", LC_PARAMETER_TEXT, .help = "Sites that may call the API"},
    {NULL},
};

const LcParameter *lc_server_settings(void)
{
    return server_settings;
}

/* What the user gave, for each group of the file. */
typedef struct {
    json_t *server;
    json_t *limits;
    json_t *data_roots;
    json_t *slurm;
} Given;

/* `groups` is a list with commas. */
static bool add_data_root(const char *folder, const char *groups, const Given *given,
                          GError **error)
{
    static const LcParameter list = {"groups", LC_PARAMETER_LIST};
    json_t *names = *groups ? lc_parameter_parse(&list, groups, NULL) : json_array();
    return json_object_set_new(given->data_roots, folder, names) == 0 ||
           lc_fail(error, LC_ERROR_USAGE,
                   "the data root %s: expected a path in UTF-8, and names of groups with commas",
                   folder);
}

static bool set(const LcParameter *table, const char *key, const char *text, json_t *values,
                GError **error)
{
    const LcParameter *setting = lc_parameter_find("setting", key, table, error);
    return setting && lc_parse_field("setting", setting, text, values, error);
}

static bool read_setting(const char *group, const char *key, const char *text, const Given *given,
                         GError **error)
{
    if (g_str_equal(group, "data_roots"))
        return add_data_root(key, text, given, error);
    if (g_str_equal(group, "slurm"))
        return set(lc_slurm_settings(), key, text, given->slurm, error);
    if (g_str_equal(group, "limits"))
        return set(lc_limit_parameters(), key, text, given->limits, error);
    return set(server_settings, key, text, given->server, error);
}

static bool read_group(GKeyFile *file, const char *group, const Given *given, GError **error)
{
    static const char *const groups[] = {"server", "limits", "data_roots", "slurm", NULL};
    if (!lc_check_field("group", group, groups, error))
        return false;
    g_auto(GStrv) keys = g_key_file_get_keys(file, group, NULL, NULL);
    for (char **key = keys; *key; key++) {
        g_autofree char *text = g_key_file_get_value(file, group, *key, NULL);
        if (!read_setting(group, *key, g_strstrip(text), given, error))
            return false;
    }
    return true;
}

static bool read_file(const char *path, const Given *given, GError **error)
{
    g_autoptr(GKeyFile) file = g_key_file_new();
    g_autoptr(GError) cause = NULL;
    bool is_read = g_key_file_load_from_file(file, path, G_KEY_FILE_NONE, &cause);
    g_auto(GStrv) groups = g_key_file_get_groups(file, NULL);
    for (char **group = groups; is_read && *group; group++)
        is_read = read_group(file, *group, given, &cause);
    return is_read || lc_fail(error, LC_ERROR_USAGE, "%s: %s", path, cause->message);
}

typedef struct {
    char *config;
    char *backup;
    char **data_roots;
    char *values[N_FLAGS];
    gboolean wants_version, wants_openapi;
} Flags;

static void clear_flags(Flags *flags)
{
    g_free(flags->config);
    g_free(flags->backup);
    g_strfreev(flags->data_roots);
    for (size_t i = 0; i < N_FLAGS; i++)
        g_free(flags->values[i]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Flags, clear_flags)

/* Takes over `text`. */
static void print_and_end(char *text)
{
    bool is_printed = fputs(text, stdout) >= 0 && fflush(stdout) == 0;
    g_free(text);
    exit(is_printed ? EXIT_SUCCESS : EXIT_FAILURE);
}

static GOptionEntry *entries_for(Flags *flags)
{
    const GOptionArg text = G_OPTION_ARG_FILENAME; /* taken as it is, in any locale */
    const GOptionEntry entries[] = {
        {"config", 0, 0, text, &flags->config, "Read settings from this file", "FILE"},
        {"state-dir", 0, 0, text, &flags->values[STATE_DIR], server_settings[STATE_DIR].help,
         "DIR"},
        {"listen", 0, 0, text, &flags->values[LISTEN], server_settings[LISTEN].help, "HOST:PORT"},
        {"workers", 0, 0, text, &flags->values[WORKERS], server_settings[WORKERS].help, "N"},
        {"data-root", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &flags->data_roots,
         "Let every user make datasets of the files in this folder; may be repeated", "DIR"},
        {"backup", 0, 0, text, &flags->backup,
         "Copy the state folder to this new folder and end; the daemon may be running", "DIR"},
        {"openapi", 0, 0, G_OPTION_ARG_NONE, &flags->wants_openapi,
         "Print the API's OpenAPI document"},
        {"version", 0, 0, G_OPTION_ARG_NONE, &flags->wants_version, "Show the version"},
        {NULL},
    };
    return g_memdup2(entries, sizeof entries);
}

GOptionEntry *lc_daemon_flags(void)
{
    static Flags unused;
    return entries_for(&unused);
}

/* GLib's own would convert to the C locale, and so spoil the ellipsis in --help. */
static void print_unconverted(const char *text)
{
    (void)fputs(text, stdout);
}

static bool parse_flags(char **arguments, Flags *flags, GError **error)
{
    g_set_print_handler(print_unconverted);
    g_autofree GOptionEntry *entries = entries_for(flags);
    g_autoptr(GOptionContext) context = g_option_context_new("- serve locinet's jobs over HTTP");
    g_option_context_add_main_entries(context, entries, NULL);
    g_auto(GStrv) rest = g_strdupv(arguments);
    g_autoptr(GError) cause = NULL;
    if (!g_option_context_parse_strv(context, &rest, &cause))
        return lc_fail(error, LC_ERROR_USAGE, "%s; see --help", cause->message);
    if (rest[1])
        return lc_fail(error, LC_ERROR_USAGE, "unexpected argument '%s'; see --help", rest[1]);
    if (flags->wants_version)
        print_and_end(g_strdup("locinetd " LOCINET_VERSION "\n"));
    if (flags->wants_openapi) {
        json_t *document = lc_openapi_document(lc_routes());
        char *json = lc_json_text(document);
        json_decref(document);
        print_and_end(json);
    }
    return true;
}

static bool gather(const Flags *flags, const Given *given, GError **error)
{
    if (flags->config && !read_file(flags->config, given, error))
        return false;
    for (char **root = flags->data_roots; root && *root; root++)
        if (!add_data_root(*root, LC_EVERY_GROUP, given, error))
            return false;
    for (size_t i = 0; i < N_FLAGS; i++) {
        const LcParameter *setting = &server_settings[i];
        if (flags->values[i] &&
            json_object_set_new(given->server, setting->name,
                                lc_parameter_parse(setting, flags->values[i], error)) != 0)
            return false;
    }
    return true;
}

static bool read_network_settings(const json_t *server, LcSettings *settings, GError **error)
{
    settings->tls_certificate = g_strdup(lc_text_at(server, "tls_certificate"));
    settings->tls_key = g_strdup(lc_text_at(server, "tls_key"));
    if (!settings->tls_certificate != !settings->tls_key)
        return lc_fail(error, LC_ERROR_USAGE, "set both tls_certificate and tls_key, or neither");
    if (settings->is_behind_tls_proxy) /* all connections then come from its address */
        settings->limits.connections_per_address = settings->limits.connections;
    settings->cors_origins = lc_cors_parse_origins(lc_text_at(server, "cors_origins"), error);
    return settings->cors_origins != NULL;
}

LcSettings *lc_settings_read(char **arguments, GError **error)
{
    g_autoptr(json_t) given_server = json_object();
    g_autoptr(json_t) given_limits = json_object();
    g_autoptr(json_t) data_roots = json_object();
    g_autoptr(json_t) given_slurm = json_object();
    g_auto(Flags) flags = {NULL};
    if (!parse_flags(arguments, &flags, error) ||
        !gather(&flags, &(Given){given_server, given_limits, data_roots, given_slurm}, error))
        return NULL;
    g_autoptr(json_t) server = lc_parameters_resolve(server_settings, given_server, error);
    g_autoptr(json_t) limits =
        server ? lc_parameters_resolve(lc_limit_parameters(), given_limits, error) : NULL;
    json_t *slurm = limits ? lc_parameters_resolve(lc_slurm_settings(), given_slurm, error) : NULL;
    if (!slurm)
        return NULL;

    const char *state_dir = lc_text_at(server, "state_dir");
    g_autoptr(LcSettings) settings = g_new(LcSettings, 1);
    *settings = (LcSettings){
        .state_dir = state_dir ? g_strdup(state_dir)
                               : g_build_filename(g_get_user_state_dir(), "locinet", NULL),
        .backup = g_strdup(flags.backup),
        .listen = g_strdup(lc_text_at(server, "listen")),
        .n_workers = (unsigned)lc_integer_at(server, "workers"),
        .is_behind_tls_proxy = lc_flag_at(server, "behind_tls_proxy"),
        .data_roots = json_incref(data_roots),
        .slurm = slurm,
        .limits = lc_limits_from_json(limits),
    };
    return read_network_settings(server, settings, error) ? g_steal_pointer(&settings) : NULL;
}

void lc_settings_free(LcSettings *settings)
{
    if (!settings)
        return;
    g_free(settings->state_dir);
    g_free(settings->backup);
    g_free(settings->listen);
    g_free(settings->tls_certificate);
    g_free(settings->tls_key);
    g_strfreev(settings->cors_origins);
    json_decref(settings->data_roots);
    json_decref(settings->slurm);
    g_free(settings);
}
