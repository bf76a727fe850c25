#include "manual/sections.h"

#include "cli/commands/connection.h"
#include "cli/commands/help.h"
#include "manual/roff.h"

/* Many commands share flags, and each is explained only where it first comes. */
typedef struct {
    GString *page;
    GHashTable *explained; /* each flag with its help */
    GString *repeated;     /* of the present command */
} Writer;

static void add_entry(GString *page, const char *name, const char *placeholder, const char *help)
{
    g_autofree char *flag = lc_flag_spelling(name);
    lc_roff_term(g_string_append(page, ".TP\n"), flag, placeholder);
    lc_roff_text(page, help);
}

static void add_parameter(GString *page, const LcParameter *parameter)
{
    add_entry(page, parameter->name, lc_parameter_placeholder(parameter), parameter->help);
    g_auto(GStrv) notes = lc_parameter_notes(parameter);
    for (char **note = notes; *note; note++)
        lc_roff_text(page, *note);
}

void lc_manual_connection_options(GString *page)
{
    for (const LcParameter *option = lc_connection_options; option->name; option++)
        add_parameter(page, option);
}

static bool is_new(const Writer *writer, const char *name, const char *help)
{
    if (g_hash_table_add(writer->explained, g_strconcat(name, " ", help, NULL)))
        return true;
    g_autofree char *flag = lc_flag_spelling(name);
    g_string_append_printf(writer->repeated, "%s %s", writer->repeated->len ? "," : "", flag);
    return false;
}

static void add_parameters(const Writer *writer, const LcParameter *table)
{
    for (; table && table->name; table++)
        if (!lc_parameter_find("option", table->name, lc_connection_options, NULL) &&
            is_new(writer, table->name, table->help))
            add_parameter(writer->page, table);
}

static void add_flags(const Writer *writer, const LcFlagTables *tables)
{
    g_string_truncate(writer->repeated, 0);
    for (const LcInput *input = tables->inputs; input && input->name; input++)
        if (is_new(writer, input->name, input->help))
            add_entry(writer->page, input->name, lc_input_placeholder(input), input->help);
    add_parameters(writer, tables->parameters);
    add_parameters(writer, tables->options);
    add_parameters(writer, tables->server);
    if (writer->repeated->len > 0)
        lc_roff_text(g_string_append(writer->page, ".PP\n"),
                     g_string_prepend(writer->repeated, "As above:")->str);
}

static void add_subcommands(const Writer *writer, const LcCommand *parent, const char *parent_name)
{
    for (const LcCommand *command = parent->subcommands; command && command->name; command++) {
        g_autofree char *name = g_strconcat(parent_name, " ", command->name, NULL);
        g_autofree char *arguments = lc_help_arguments(command);
        g_autofree char *usage = g_strconcat(name, " ", arguments, NULL);
        g_autofree char *purpose = g_strconcat(command->help, ".", NULL);
        lc_roff_macro(writer->page, "SS", g_strchomp(usage));
        lc_roff_text(writer->page, purpose);
        if (command->details)
            lc_roff_text(writer->page, command->details);
        add_flags(writer, &command->flags);
        add_subcommands(writer, command, name);
    }
}

void lc_manual_commands(GString *page)
{
    g_autoptr(GHashTable) explained = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GString) repeated = g_string_new(NULL);
    const LcCommand *root = lc_root_command();
    add_subcommands(&(Writer){page, explained, repeated}, root, root->name);
}
