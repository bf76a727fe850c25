/* locinet: the command line. */
#include "cli/commands.h"
#include "cli/help.h"
#include "cli/messages.h"
#include "cli/output.h"
#include "locinet/spelling.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    EXIT_BAD_INPUT = 2
};

/* Beside these, every job type is a command. */
typedef struct {
    const char *name;
    const char *help;
    bool (*run)(char **words, GError **error);
} Command;

static bool help(char **words, GError **error);
static bool version(char **words, GError **error);

static const Command COMMANDS[] = {
    {"inspect", "Say what files hold, and how well they fit together", lc_inspect_command},
    {"help", "Show this text or, with a command's name, its flags", help},
    {"version", "Show the version", version},
    {0},
};

static bool run(const char *name, char **words, GError **error)
{
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (const LcJobType *const *type = lc_job_types(); *type; type++) {
        if (g_str_equal(name, (*type)->name))
            return lc_job_command(*type, words, error);
        g_ptr_array_add(known, (char *)(*type)->name);
    }
    for (const Command *command = COMMANDS; command->name; command++) {
        if (g_str_equal(name, command->name))
            return command->run(words, error);
        g_ptr_array_add(known, (char *)command->name);
    }
    return lc_fail_unknown(error, "command", name, known);
}

static GString *overview(void)
{
    GString *text = g_string_new("Usage: locinet COMMAND [FLAGS]\n\n"
                                 "Network-based genetics. The commands are:\n");
    for (const LcJobType *const *type = lc_job_types(); *type; type++)
        lc_help_entry(text, (*type)->name, (*type)->help);
    for (const Command *command = COMMANDS; command->name; command++)
        lc_help_entry(text, command->name, command->help);
    return text;
}

static bool help(char **words, GError **error)
{
    if (*words && **words != '-')
        return run(*words, (char *[]){"--help", NULL}, error);
    g_autoptr(GString) text = overview();
    return lc_output_write(NULL, text, error);
}

static bool version(char **words G_GNUC_UNUSED, GError **error)
{
    g_autoptr(GString) text = g_string_new("locinet " LOCINET_VERSION "\n");
    return lc_output_write(NULL, text, error);
}

static const char *command_name(const char *word)
{
    if (g_str_equal(word, "--help") || g_str_equal(word, "-h"))
        return "help";
    return g_str_equal(word, "--version") ? "version" : word;
}

static int exit_status(const GError *error)
{
    bool is_bad_input = g_error_matches(error, LC_ERROR, LC_ERROR_USAGE) ||
                        g_error_matches(error, LC_ERROR, LC_ERROR_INPUT) ||
                        g_error_matches(error, LC_ERROR, LC_ERROR_LIMIT);
    return is_bad_input ? EXIT_BAD_INPUT : EXIT_FAILURE;
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        g_autoptr(GString) text = overview();
        fputs(text->str, stderr);
        return EXIT_BAD_INPUT;
    }
    g_autoptr(GError) error = NULL;
    if (run(command_name(argv[1]), argv + 2, &error))
        return EXIT_SUCCESS;
    lc_print_message("error", error->message);
    return exit_status(error);
}
