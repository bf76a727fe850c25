#include "cli/display/terminal.h"

#include "base/unicode.h"

#include <string.h>
#include <unistd.h>

static void append_without_controls(GString *out, const char *text, const char *allowed)
{
    g_autofree char *valid = g_utf8_make_valid(text ? text : "", -1);
    for (const char *c = valid; *c; c = g_utf8_next_char(c)) {
        gunichar character = g_utf8_get_char(c);
        bool is_barred = lc_is_control(character) && !strchr(allowed, *c);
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
