/* The texts of --help. */
#pragma once

#include "cli/commands/commands.h"

/* Of the command whose whole name is `name`: its usage, and its subcommands or flags. */
GString *lc_help_text(const LcCommand *command, const char *name);

/* What follows a command's name in its usage, such as "ID [FLAGS]". Free it with g_free(). */
char *lc_help_arguments(const LcCommand *command);

/* What stands for the value of a flag, such as "FILE..." or "N". */
const char *lc_input_placeholder(const LcInput *input);
const char *lc_parameter_placeholder(const LcParameter *parameter);

/* The range and the default, where there are any. Free the list with g_strfreev(). */
char **lc_parameter_notes(const LcParameter *parameter);
