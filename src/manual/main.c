/* make-manual TEMPLATE CONFIGURATION: prints a manual page. Only the build runs it. */
#include "cli/display/messages.h"
#include "cli/display/output.h"
#include "manual/sections.h"

#include <stdlib.h>

static void add_line(GString *page, const char *line, const char *configuration)
{
    if (g_str_equal(line, "@CONNECTION_OPTIONS@"))
        lc_manual_connection_options(page);
    else if (g_str_equal(line, "@COMMANDS@"))
        lc_manual_commands(page);
    else if (g_str_equal(line, "@DAEMON_FLAGS@"))
        lc_manual_daemon_flags(page);
    else if (g_str_equal(line, "@SETTINGS@"))
        lc_manual_settings(page, configuration);
    else if (*line)
        g_string_append_printf(page, "%s\n", line);
}

static bool print_page(char **paths, GError **error)
{
    g_autofree char *template = NULL;
    g_autofree char *configuration = NULL;
    if (g_strv_length(paths) != 2)
        return lc_fail(error, LC_ERROR_USAGE, "expected a template and the configuration file");
    if (!g_file_get_contents(paths[0], &template, NULL, error) ||
        !g_file_get_contents(paths[1], &configuration, NULL, error))
        return false;
    g_autoptr(GString) page = g_string_new(NULL);
    g_auto(GStrv) lines = g_strsplit(template, "\n", -1);
    for (char **line = lines; *line; line++)
        add_line(page, *line, configuration);
    g_string_replace(page, "@VERSION@", LOCINET_VERSION, 0);
    return lc_output_write(NULL, page, error);
}

int main(int argc G_GNUC_UNUSED, char **argv)
{
    g_autoptr(GError) error = NULL;
    if (print_page(argv + 1, &error))
        return EXIT_SUCCESS;
    lc_print_message("error", error->message);
    return EXIT_FAILURE;
}
