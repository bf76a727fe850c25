#include "cli/display/messages.h"

#include "cli/display/progress_bar.h"
#include "cli/display/terminal.h"

#include <stdio.h>

#define BOLD "\033[1m"
#define NORMAL "\033[0m"

void lc_print_message(const char *label, const char *message)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text,
                    lc_has_terminal() ? BOLD "locinet: %s:" NORMAL " " : "locinet: %s: ", label);
    lc_append_plain(text, message);
    lc_progress_bar_clear();
    fputs(g_string_append_c(text, '\n')->str, stderr);
}

void lc_print_warnings(const json_t *warnings)
{
    for (size_t i = 0; i < json_array_size(warnings); i++)
        lc_print_message("warning", lc_text_at(json_array_get(warnings, i), "detail"));
}
