/* Reading a command line by the tables that describe its flags. GLib's and glibc's parsers cannot
 * take the several words that a shell pattern puts after one flag. */
#pragma once

#include "request/job_type.h"

/* What a command takes. Any table may be NULL. */
typedef struct {
    const LcInput *inputs;
    const LcParameter *parameters; /* of the job */
    const LcParameter *options;    /* of the command */
    const LcParameter *server;     /* more options: those that concern a server */
    /* The words that belong to no flag, as a usage line shows them: "NAME [FILE...]". */
    const char *operands;
} LcFlagTables;

typedef struct {
    GHashTable *paths;  /* the name of each input that was given, to a GPtrArray of paths */
    json_t *parameters; /* those that were given */
    json_t *options;    /* all, with defaults filled in */
    char **operands;    /* ends with NULL */
} LcFlags;

/* Whether `--help` or `-h` is among the words. */
bool lc_asks_for_help(char **words);

/* A repeated input or list grows; of any other repeated flag the last counts. Where a
 * command takes operands, only an input takes more than one word. */
LcFlags *lc_flags_parse(const LcFlagTables *tables, char **words, GError **error);
void lc_flags_free(LcFlags *flags);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcFlags, lc_flags_free)
