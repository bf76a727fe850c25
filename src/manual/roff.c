#include "manual/roff.h"

/* Hyphens and quotes stay ASCII, so that a flag can be searched for and pasted. */
static void append_escaped(GString *page, const char *text)
{
    static const char *const ESCAPES[128] = {
        ['\\'] = "\\e",  ['-'] = "\\-",   ['\''] = "\\(aq", ['"'] = "\\(dq",
        ['`'] = "\\(ga", ['^'] = "\\(ha", ['~'] = "\\(ti",
    };
    for (; *text; text++) {
        const char *escape = g_ascii_isprint(*text) ? ESCAPES[(unsigned char)*text] : NULL;
        if (escape)
            g_string_append(page, escape);
        else
            g_string_append_c(page, *text);
    }
}

void lc_roff_text(GString *page, const char *text)
{
    append_escaped(g_string_append(page, *text == '.' ? "\\&" : ""), text);
    g_string_append_c(page, '\n');
}

void lc_roff_macro(GString *page, const char *macro, const char *text)
{
    g_string_append_printf(page, ".%s \"", macro);
    append_escaped(page, text);
    g_string_append(page, "\"\n");
}

void lc_roff_term(GString *page, const char *name, const char *value)
{
    append_escaped(g_string_append(page, "\\fB"), name);
    if (value && *value)
        append_escaped(g_string_append(page, " \\fI"), value);
    g_string_append(page, "\\fR\n");
}
