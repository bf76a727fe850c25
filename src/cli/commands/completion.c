/* The shells' scripts in etc/completion ask the program itself what may be typed next. */
#include "cli/commands/commands.h"

#include "cli/display/output.h"

#include <string.h>

#define ASK_FOR_FILES ":files\n"

typedef struct {
    const char *typed; /* of the word that is being completed */
    GString *lines;
} Offers;

static void offer(const Offers *offers, const char *word, const char *help)
{
    if (g_str_has_prefix(word, offers->typed))
        g_string_append_printf(offers->lines, "%s\t%s\n", word, help);
}

static void offer_flag(const Offers *offers, const char *name, const char *help)
{
    g_autofree char *flag = lc_flag_spelling(name);
    offer(offers, flag, help);
}

static void offer_flags(const Offers *offers, const LcFlagTables *tables)
{
    for (const LcInput *input = tables->inputs; input && input->name; input++)
        offer_flag(offers, input->name, input->help);
    const LcParameter *all[] = {tables->parameters, tables->options, tables->server};
    for (size_t t = 0; t < G_N_ELEMENTS(all); t++)
        for (const LcParameter *entry = all[t]; entry && entry->name; entry++)
            offer_flag(offers, entry->name, entry->help);
    offer_flag(offers, "help", "Show the flags");
}

static bool stands_for_path(const char *placeholder)
{
    return placeholder && (strstr(placeholder, "FILE") || strstr(placeholder, "FOLDER") ||
                           strstr(placeholder, "DIR"));
}

static void offer_values(const Offers *offers, const LcParameter *parameter)
{
    for (const char *const *choice = parameter->choices; choice && *choice; choice++)
        offer(offers, *choice, "");
    if (stands_for_path(parameter->placeholder))
        g_string_append(offers->lines, ASK_FOR_FILES);
}

static const LcParameter *find_parameter(const LcFlagTables *tables, const char *name)
{
    const LcParameter *all[] = {tables->parameters, tables->options, tables->server};
    const LcParameter *found = NULL;
    for (size_t t = 0; !found && t < G_N_ELEMENTS(all); t++)
        found = all[t] ? lc_parameter_find("flag", name, all[t], NULL) : NULL;
    return found;
}

/* `words` are those between the command's name and the one that is being completed. */
static void offer_arguments(const Offers *offers, const LcFlagTables *tables, char **words)
{
    const char *last_flag = NULL;
    size_t n_values = 0;
    for (; *words; words++) {
        bool is_flag = g_str_has_prefix(*words, "--");
        last_flag = is_flag ? *words : last_flag;
        n_values = is_flag ? strchr(*words, '=') != NULL : n_values + 1;
    }
    g_autofree char *name =
        last_flag ? g_strndup(last_flag + 2, strcspn(last_flag + 2, "=")) : NULL;
    const LcParameter *parameter =
        name ? find_parameter(tables, g_strdelimit(name, "-", '_')) : NULL;
    bool follows_input = name && !parameter;
    if (parameter && parameter->type != LC_PARAMETER_FLAG && n_values == 0)
        offer_values(offers, parameter);
    else if (*offers->typed != '-' && (follows_input || stands_for_path(tables->operands)))
        g_string_append(offers->lines, ASK_FOR_FILES);
    else if (*offers->typed == '-' || !tables->operands)
        offer_flags(offers, tables);
}

static void offer_next(const Offers *offers, char **words)
{
    bool is_for_help = g_strcmp0(*words, "help") == 0;
    words += is_for_help;
    g_autoptr(GString) name = g_string_new(NULL);
    const LcCommand *command = lc_command_find(&words, name, NULL);
    if (!command)
        return;
    for (const LcCommand *each = command->subcommands; !*words && each && each->name; each++)
        offer(offers, each->name, each->help);
    if (!command->subcommands && !is_for_help)
        offer_arguments(offers, &command->flags, words);
}

bool lc_complete(char **words, GError **error)
{
    g_auto(GStrv) before = g_strdupv(words);
    guint n_words = g_strv_length(before);
    g_autofree char *typed = n_words > 0 ? g_steal_pointer(&before[n_words - 1]) : g_strdup("");
    g_autoptr(GString) lines = g_string_new(NULL);
    offer_next(&(Offers){typed, lines}, before);
    return lc_output_write(NULL, lines, error);
}
