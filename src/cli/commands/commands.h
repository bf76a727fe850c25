/* The commands of `locinet`. Parsing, --help, completion and the manual all come from here. */
#pragma once

#include "cli/commands/flags.h"

/* A table of these ends with an entry that has no name. */
typedef struct LcCommand LcCommand;
struct LcCommand {
    const char *name;
    const char *help; /* one line */
    LcFlagTables flags;
    bool (*run)(const LcCommand *command, const LcFlags *flags, GError **error);
    const LcCommand *subcommands; /* in place of `flags` and `run` */
    const char *details;          /* optional: sentences that follow `help` */
};

/* `locinet` itself, with all others as its subcommands. */
const LcCommand *lc_root_command(void);

/* Follows the words at the start of `*words` from the root as far as they name subcommands, and
 * moves `*words` past them. Appends the command's whole name, such as "locinet jobs show", to
 * `name`. Fails with LC_ERROR_USAGE for an unknown subcommand. */
const LcCommand *lc_command_find(char ***words, GString *name, GError **error);

/* `locinet TYPE --flags`: runs a job, and writes its result. */
LcCommand lc_job_command(const LcJobType *type);

LcCommand lc_merge_command(void);
LcCommand lc_inspect_command(void);

extern const LcCommand lc_references_commands[];

/* The subcommands of those that manage a server. */
extern const LcCommand lc_jobs_commands[];
const LcCommand *lc_datasets_commands(void);
extern const LcCommand lc_users_commands[];

/* `locinet --complete WORD...`: prints what the last word may become, a line each with its help
 * after a tab; or `:files`, where the shell should offer those. */
bool lc_complete(char **words, GError **error);
