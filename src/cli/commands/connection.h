/* The server that a command line names. */
#pragma once

#include "client/client.h"
#include "request/parameters.h"

/* Entries for a command's table of options. */
/* clang-format off */
#define LC_CONNECTION_OPTIONS \
    {"server", LC_PARAMETER_TEXT, .placeholder = "URL", \
     .help = "The server's address; by default $LOCINET_SERVER"}, \
    {"token_file", LC_PARAMETER_TEXT, .placeholder = "FILE", \
     .help = "Read your token from this file; by default it is $LOCINET_TOKEN, or else in " \
             "$LOCINET_TOKEN_FILE"}, \
    {"ca_file", LC_PARAMETER_TEXT, .placeholder = "FILE", \
     .help = "Trust these certificate authorities in place of the system's; by default " \
             "$LOCINET_CA_FILE"}, \
    {"retry_seconds", LC_PARAMETER_NUMBER, "900", 0, 1e6, \
     .help = "How long to go on asking a server that is busy or has gone away"}
/* clang-format on */

/* Those entries as a table. */
extern const LcParameter lc_connection_options[];

/* Whether the options or the environment name a server. */
bool lc_has_server(const json_t *options);

/* Unless the option `quiet` is set, the client shows its notes and, on a terminal, its progress.
 * It stops at a Ctrl-C that interruption.h catches. */
LcClient *lc_connect(const json_t *options, GError **error);

/* The text of the option `name`, or else of an environment variable that is not empty; or NULL. */
const char *lc_setting(const json_t *options, const char *name, const char *variable_name);
