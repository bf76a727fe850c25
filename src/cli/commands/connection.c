#include "cli/commands/connection.h"

#include "cli/commands/interruption.h"
#include "cli/display/messages.h"
#include "cli/display/progress_bar.h"
#include "cli/display/terminal.h"

#include <errno.h>
#include <stdio.h>

enum {
    MAX_TOKEN_BYTES = 4096
};

const LcParameter lc_connection_options[] = {LC_CONNECTION_OPTIONS, {0}};

/* An empty variable counts as one that is not set. */
static const char *variable(const char *name)
{
    const char *value = g_getenv(name);
    return value && *value ? value : NULL;
}

const char *lc_setting(const json_t *options, const char *name, const char *variable_name)
{
    return lc_text_at(options, name) ? lc_text_at(options, name) : variable(variable_name);
}

bool lc_has_server(const json_t *options)
{
    return lc_setting(options, "server", "LOCINET_SERVER") != NULL;
}

/* The message leaves out the path, which by mistake may be the token itself. */
static char *read_token_file(const char *path, GError **error)
{
    FILE *file = fopen(path, "re");
    char text[MAX_TOKEN_BYTES + 1] = {0};
    bool is_read = file && (fread(text, 1, MAX_TOKEN_BYTES, file) > 0 || !ferror(file));
    if (!is_read)
        lc_fail(error, LC_ERROR_USAGE, "cannot read the token file: %s", g_strerror(errno));
    if (file)
        fclose(file);
    return is_read ? g_strdup(text) : NULL;
}

static char *find_token(const json_t *options, GError **error)
{
    if (variable("LOCINET_TOKEN") && !lc_text_at(options, "token_file"))
        return g_strdup(variable("LOCINET_TOKEN"));
    const char *path = lc_setting(options, "token_file", "LOCINET_TOKEN_FILE");
    if (path)
        return read_token_file(path, error);
    lc_fail(error, LC_ERROR_USAGE,
            "the server needs your token: set LOCINET_TOKEN, or give "
            "--token-file");
    return NULL;
}

static void show_note(const char *note)
{
    lc_print_message("note", note);
}

LcClient *lc_connect(const json_t *options, GError **error)
{
    if (!lc_has_server(options)) {
        lc_fail(error, LC_ERROR_USAGE, "this needs a server: give --server, or set LOCINET_SERVER");
        return NULL;
    }
    g_autofree char *token = find_token(options, error);
    if (!token)
        return NULL;
    bool is_quiet = lc_flag_at(options, "quiet");
    LcClientSettings settings = {
        .url = lc_setting(options, "server", "LOCINET_SERVER"),
        .token = g_strstrip(token),
        .ca_file = lc_setting(options, "ca_file", "LOCINET_CA_FILE"),
        .retry_seconds = lc_parameter_number(options, "retry_seconds"),
        .stop = lc_interruption(),
        .show_progress = !is_quiet && lc_has_terminal() ? lc_progress_bar_draw : NULL,
        .show_note = is_quiet ? NULL : show_note,
    };
    return lc_client_new(&settings, error);
}
