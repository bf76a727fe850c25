/* The commands of `locinet`. Parsing, --help, completion and the manual all come from here. */
#pragma once

#include "cli/flags.h"

/* A table of these ends with an entry that has no name. */
typedef struct LcCommand LcCommand;
struct LcCommand {
    const char *name;
    const char *help;    /* one line */
    const char *details; /* optional: a paragraph */
    LcFlagTables flags;
    bool (*run)(const LcCommand *command, const LcFlags *flags, GError **error);
    const LcCommand *subcommands; /* in place of `flags` and `run` */
};

/* `locinet` itself, with all others as its subcommands. */
const LcCommand *lc_root_command(void);

/* Follows the words at the start of `*words` from the root as far as they name subcommands, and
 * moves `*words` past them. Appends the command's whole name, such as "locinet jobs show", to
 * `name`. Fails with LC_ERROR_USAGE for an unknown subcommand. */
const LcCommand *lc_command_find(char ***words, GString *name, GError **error);

/* `locinet TYPE --flags`: runs a job, and writes its result. */
LcCommand lc_job_command(const LcJobType *type);

LcCommand lc_inspect_command(void);
