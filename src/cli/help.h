/* The texts of --help. */
#pragma once

#include "cli/flags.h"

/* Appends `term` and, in a column of its own, `explanation`. */
void lc_help_entry(GString *text, const char *term, const char *explanation);

/* Prints the usage of `locinet COMMAND`, and each of its flags. */
bool lc_help_print(const char *command, const char *purpose, const LcFlagTables *tables,
                   GError **error);
