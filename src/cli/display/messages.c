#include "cli/display/messages.h"

#include "cli/display/progress_bar.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define BOLD "\033[1m"
#define NORMAL "\033[0m"

static void append_without_controls(GString *out, const char *text, const char *allowed)
{
    g_autofree char *valid = g_utf8_make_valid(text ? text : "", -1);
    for (const char *c = valid; *c; c = g_utf8_next_char(c)) {
        gunichar character = g_utf8_get_char(c);
        bool is_barred = g_unichar_iscntrl(character) && !strchr(allowed, *c);
        g_string_append_unichar(out, is_barred ? '?' : character);
    }
}

void lc_append_plain(GString *out, const char *text)
{
    append_without_controls(out, text, "");
}

void lc_append_plain_lines(GString *out, const char *text)
{
    append_without_controls(out, text, "\t\r\n");
}

bool lc_has_terminal(void)
{
    return isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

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
