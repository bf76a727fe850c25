/* What the commands that manage a server have in common. Such a command's `parameters` are the
 * flags that go to the server as they are: a list's filters, or a record's fields. */
#pragma once

#include "cli/commands/commands.h"
#include "cli/commands/connection.h"
#include "cli/display/listing.h"

/* An LcFlagTables with these members, and the options of a connection. */
#define LC_SERVER_FLAGS(...) .flags = {__VA_ARGS__, .server = lc_connection_options}

/* Entries for the parameters of a list of jobs or datasets. */
/* clang-format off */
#define LC_OWNER_FILTERS \
    {"name", LC_PARAMETER_TEXT, .placeholder = "NAME", .help = "Only those of this name"}, \
    {"owner", LC_PARAMETER_TEXT, .placeholder = "USER", .help = "Only those of this user"}, \
    {"all", LC_PARAMETER_FLAG, .help = "For an administrator: also those that are not shared"}
/* clang-format on */

extern const LcParameter lc_list_options[];
extern const LcParameter lc_sharing_options[];

/* Connects, and makes one request. The first operand fills the `*` of `pattern`, if it has one. */
json_t *lc_ask_server(const LcFlags *flags, const char *method, const char *pattern,
                      const json_t *body, GError **error);

/* Prints a paged list, as the parameters and lc_list_options ask. */
bool lc_print_paged_list(const LcFlags *flags, const char *path, const char *key,
                         const LcField *fields, GError **error) LC_MUST_CHECK;

/* The body of the PATCH that lc_sharing_options ask for. */
json_t *lc_sharing_request(const json_t *options, GError **error);

/* Calls `act` for each operand, up to the first that fails. It returns the server's answer. */
bool lc_act_on_operands(const LcFlags *flags,
                        json_t *(*act)(LcClient *client, const char *operand, GError **error),
                        GError **error) LC_MUST_CHECK;

/* `word` as JSON; it fails with LC_ERROR_USAGE unless it is UTF-8. */
json_t *lc_operand_as_json(const char *word, GError **error);

/* The body of a PATCH that sets `field` to an operand. */
json_t *lc_change_request(const char *field, const char *word, GError **error);
