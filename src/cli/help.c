#include "cli/help.h"

#include "cli/output.h"
#include "cli/wrap.h"

enum {
    EXPLANATION_COLUMN = 28
};

static const char *const PLACEHOLDERS[] = {
    [LC_PARAMETER_INTEGER] = "N",   [LC_PARAMETER_NUMBER] = "X",  [LC_PARAMETER_FLAG] = "",
    [LC_PARAMETER_CHOICE] = "NAME", [LC_PARAMETER_TEXT] = "TEXT", [LC_PARAMETER_LIST] = "A,B",
};

static void begin_entry(GString *text, const char *term, const char *explanation)
{
    g_string_append_printf(text, "  %-*s ", EXPLANATION_COLUMN - 4, term);
    g_auto(GStrv) words = g_strsplit(explanation, " ", -1);
    for (char **word = words; *word; word++)
        lc_append_wrapped(text, *word, EXPLANATION_COLUMN);
}

/* A note is not broken over two lines. */
static void add_note(GString *text, const char *opening, const char *note, const char *closing)
{
    g_autofree char *whole = g_strconcat(opening, note, closing, NULL);
    lc_append_wrapped(text, whole, EXPLANATION_COLUMN);
}

void lc_help_entry(GString *text, const char *term, const char *explanation)
{
    begin_entry(text, term, explanation);
    g_string_append_c(text, '\n');
}

static void add_inputs(GString *text, const LcInput *inputs)
{
    if (!inputs || !inputs->name)
        return;
    g_string_append(text, "\nInputs:\n");
    for (const LcInput *input = inputs; input->name; input++) {
        g_autofree char *flag = lc_flag_spelling(input->name);
        g_autofree char *term = g_strconcat(flag, input->several ? " FILE..." : " FILE", NULL);
        g_autofree char *explanation =
            g_strconcat(input->help, input->required ? " [required]" : "", NULL);
        lc_help_entry(text, term, explanation);
    }
}

static void add_parameter(GString *text, const LcParameter *parameter)
{
    g_autofree char *flag = lc_flag_spelling(parameter->name);
    const char *placeholder =
        parameter->placeholder ? parameter->placeholder : PLACEHOLDERS[parameter->type];
    g_autofree char *term = g_strconcat(flag, " ", placeholder, NULL);
    begin_entry(text, term, parameter->help);
    if (parameter->type == LC_PARAMETER_INTEGER || parameter->type == LC_PARAMETER_NUMBER ||
        parameter->type == LC_PARAMETER_CHOICE) {
        g_autofree char *allowed = lc_parameter_describe(parameter);
        add_note(text, "(", allowed, ")");
    }
    if (parameter->fallback && !g_str_equal(parameter->fallback, "false"))
        add_note(text, "[default: ", parameter->fallback, "]");
    g_string_append_c(text, '\n');
}

static void add_parameters(GString *text, const char *heading, const LcParameter *table)
{
    if (!table || !table->name)
        return;
    g_string_append_printf(text, "\n%s:\n", heading);
    for (const LcParameter *parameter = table; parameter->name; parameter++)
        add_parameter(text, parameter);
}

bool lc_help_print(const char *command, const char *purpose, const LcFlagTables *tables,
                   GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "Usage: locinet %s", command);
    for (const LcInput *input = tables->inputs; input && input->name; input++) {
        g_autofree char *flag = lc_flag_spelling(input->name);
        if (input->required)
            g_string_append_printf(text, " %s FILE", flag);
    }
    g_string_append_printf(text, " [FLAGS]\n\n%s\n", purpose);
    add_inputs(text, tables->inputs);
    add_parameters(text, "Parameters", tables->parameters);
    add_parameters(text, "Options", tables->options);
    return lc_output_write(NULL, text, error);
}
