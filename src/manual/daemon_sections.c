#include "manual/sections.h"

#include "daemon/settings.h"
#include "manual/roff.h"
#include "server/slurm/slurm.h"

#include <string.h>

void lc_manual_daemon_flags(GString *page)
{
    g_autofree GOptionEntry *entries = lc_daemon_flags();
    for (const GOptionEntry *entry = entries; entry->long_name; entry++) {
        g_autofree char *flag = lc_flag_spelling(entry->long_name);
        lc_roff_term(g_string_append(page, ".TP\n"), flag, entry->arg_description);
        lc_roff_text(page, entry->description);
    }
}

/* The setting that a line such as "workers = 0" shows, or NULL. */
static const LcParameter *setting_of(const char *line)
{
    const char *equals = strstr(line, " =");
    g_autofree char *name = g_strndup(line, equals ? (size_t)(equals - line) : 0);
    const LcParameter *tables[] = {lc_server_settings(), lc_limit_parameters(),
                                   lc_slurm_settings()};
    const LcParameter *setting = NULL;
    for (size_t i = 0; !setting && i < G_N_ELEMENTS(tables); i++)
        setting = lc_parameter_find("setting", name, tables[i], NULL);
    return setting;
}

/* One without a default is shown by the file's `example`. */
static void add_setting(GString *page, const LcParameter *setting, const char *example)
{
    g_autofree char *line = g_strconcat(setting->name, " = ", setting->fallback, NULL);
    g_autofree char *allowed = lc_parameter_describe(setting);
    g_autofree char *range = g_strdup_printf("(%s)", allowed);
    if (setting->fallback)
        lc_roff_term(page, line, setting->type == LC_PARAMETER_TEXT ? NULL : range);
    else
        lc_roff_term(page, example, "(an example)");
}

/* A paragraph of the file: perhaps a group's name, then comments, then their settings. */
static void add_paragraph(GString *page, const char *paragraph)
{
    g_auto(GStrv) lines = g_strsplit(paragraph, "\n", -1);
    g_autoptr(GString) comments = g_string_new(NULL);
    size_t n_settings = 0;
    for (char **line = lines; *line; line++) {
        const char *text = *line + strspn(*line, "# ");
        const LcParameter *setting = setting_of(text);
        if (**line == '[')
            lc_roff_macro(page, "SS", *line);
        else if (setting)
            add_setting(g_string_append(page, n_settings++ ? ".TQ\n" : ".TP\n"), setting, text);
        else if (g_str_has_prefix(*line, "#  ")) /* an example in a group with free names */
            lc_roff_term(g_string_append(comments, ".br\n"), text, NULL);
        else if (*text)
            lc_roff_text(comments, text);
    }
    g_string_append(page, comments->str);
}

void lc_manual_settings(GString *page, const char *configuration)
{
    g_auto(GStrv) paragraphs = g_strsplit(strstr(configuration, "\n["), "\n\n", -1);
    for (char **paragraph = paragraphs; *paragraph; paragraph++)
        add_paragraph(page, *paragraph);
}
