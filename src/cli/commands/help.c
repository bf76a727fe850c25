#include "cli/commands/help.h"

#include "cli/display/wrap.h"

#include <string.h>

enum {
    EXPLANATION_COLUMN = 28,
    LONGEST_SHORT_NOTE = 60,
};

static const char *const PLACEHOLDERS[] = {
    [LC_PARAMETER_INTEGER] = "N",   [LC_PARAMETER_NUMBER] = "X",  [LC_PARAMETER_FLAG] = "",
    [LC_PARAMETER_CHOICE] = "NAME", [LC_PARAMETER_TEXT] = "TEXT", [LC_PARAMETER_LIST] = "A,B",
};

const char *lc_input_placeholder(const LcInput *input)
{
    return input->several ? "FILE..." : "FILE";
}

const char *lc_parameter_placeholder(const LcParameter *parameter)
{
    return parameter->placeholder ? parameter->placeholder : PLACEHOLDERS[parameter->type];
}

char **lc_parameter_notes(const LcParameter *parameter)
{
    char **notes = g_new0(char *, 3), **next = notes;
    if (parameter->type == LC_PARAMETER_INTEGER || parameter->type == LC_PARAMETER_NUMBER ||
        parameter->type == LC_PARAMETER_CHOICE) {
        g_autofree char *allowed = lc_parameter_describe(parameter);
        *next++ = g_strdup_printf("(%s)", allowed);
    }
    if (parameter->fallback && !g_str_equal(parameter->fallback, "false"))
        *next = g_strdup_printf("[default: %s]", parameter->fallback);
    return notes;
}

char *lc_help_arguments(const LcCommand *command)
{
    if (command->subcommands)
        return g_strdup("COMMAND [FLAGS]");
    const LcFlagTables *tables = &command->flags;
    GString *text = g_string_new(tables->operands);
    for (const LcInput *input = tables->inputs; input && input->name; input++) {
        g_autofree char *flag = lc_flag_spelling(input->name);
        if (input->required)
            g_string_append_printf(text, " %s FILE", flag);
    }
    if (tables->options || tables->server)
        g_string_append(text, " [FLAGS]");
    return g_strchug(g_string_free(text, false));
}

static void add_words(GString *text, const char *sentences, int indent)
{
    g_auto(GStrv) words = g_strsplit(sentences, " ", -1);
    for (char **word = words; *word; word++)
        lc_append_wrapped(text, *word, indent);
}

/* A short note is not broken over two lines. `notes` may be NULL. */
static void add_entry(GString *text, const char *term, const char *explanation, char **notes)
{
    g_string_append_printf(text, "  %-*s ", EXPLANATION_COLUMN - 4, term);
    add_words(text, explanation, EXPLANATION_COLUMN);
    for (; notes && *notes; notes++) {
        if (strlen(*notes) > LONGEST_SHORT_NOTE)
            add_words(text, *notes, EXPLANATION_COLUMN);
        else
            lc_append_wrapped(text, *notes, EXPLANATION_COLUMN);
    }
    g_string_append_c(text, '\n');
}

static void add_inputs(GString *text, const LcInput *inputs)
{
    if (!inputs || !inputs->name)
        return;
    g_string_append(text, "\nInputs:\n");
    for (const LcInput *input = inputs; input->name; input++) {
        g_autofree char *flag = lc_flag_spelling(input->name);
        g_autofree char *term = g_strconcat(flag, " ", lc_input_placeholder(input), NULL);
        add_entry(text, term, input->help, input->required ? (char *[]){"[required]", NULL} : NULL);
    }
}

static void add_parameters(GString *text, const char *heading, const LcParameter *table)
{
    if (!table || !table->name)
        return;
    g_string_append_printf(text, "\n%s:\n", heading);
    for (const LcParameter *parameter = table; parameter->name; parameter++) {
        g_autofree char *flag = lc_flag_spelling(parameter->name);
        g_autofree char *term = g_strconcat(flag, " ", lc_parameter_placeholder(parameter), NULL);
        g_auto(GStrv) notes = lc_parameter_notes(parameter);
        add_entry(text, term, parameter->help, notes);
    }
}

GString *lc_help_text(const LcCommand *command, const char *name)
{
    g_autofree char *arguments = lc_help_arguments(command);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "Usage: %s%s%s\n\n%s.", name, *arguments ? " " : "", arguments,
                    command->help);
    if (command->details)
        add_words(text, command->details, 0);
    g_string_append(text, command->subcommands ? "\n\nCommands:\n" : "\n");
    for (const LcCommand *each = command->subcommands; each && each->name; each++)
        add_entry(text, each->name, each->help, NULL);
    add_inputs(text, command->flags.inputs);
    add_parameters(text, "Parameters", command->flags.parameters);
    add_parameters(text, "Options", command->flags.options);
    add_parameters(text, "Server", command->flags.server);
    return text;
}
