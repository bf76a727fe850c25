/* locinet: the command line. */
#include "cli/commands/commands.h"
#include "cli/commands/help.h"
#include "cli/display/messages.h"
#include "cli/display/output.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    EXIT_BAD_INPUT = 2
};

static int exit_status(const GError *error)
{
    bool is_bad_input = g_error_matches(error, LC_ERROR, LC_ERROR_USAGE) ||
                        g_error_matches(error, LC_ERROR, LC_ERROR_INPUT) ||
                        g_error_matches(error, LC_ERROR, LC_ERROR_LIMIT);
    return is_bad_input ? EXIT_BAD_INPUT : EXIT_FAILURE;
}

static bool run(const LcCommand *command, const char *name, char **words, GError **error)
{
    if (lc_asks_for_help(words)) {
        g_autoptr(GString) text = lc_help_text(command, name);
        return lc_output_write(NULL, text, error);
    }
    if (command->subcommands)
        return lc_fail(error, LC_ERROR_USAGE,
                       "expected a command before '%s'; '%s --help' lists them", *words, name);
    g_autoptr(LcFlags) flags = lc_flags_parse(&command->flags, words, error);
    return flags && command->run(command, flags, error);
}

int main(int argc, char **argv)
{
    char **words = argv + MIN(argc, 1);
    if (g_strcmp0(*words, "--version") == 0)
        *words = "version";
    if (g_strcmp0(*words, "--complete") == 0)
        return lc_complete(words + 1, NULL) ? EXIT_SUCCESS : EXIT_FAILURE;
    g_autoptr(GError) error = NULL;
    g_autoptr(GString) name = g_string_new(NULL);
    const LcCommand *command = lc_command_find(&words, name, &error);
    if (command && command->subcommands && !*words) {
        g_autoptr(GString) text = lc_help_text(command, name->str);
        fputs(text->str, stderr);
        return EXIT_BAD_INPUT;
    }
    if (command && run(command, name->str, words, &error))
        return EXIT_SUCCESS;
    lc_print_message("error", error->message);
    return exit_status(error);
}
