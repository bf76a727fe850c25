#include "cli/display/wrap.h"

#include <string.h>

enum {
    LINE_WIDTH = 100
};

void lc_append_wrapped(GString *text, const char *item, int indent)
{
    const char *newline = memrchr(text->str, '\n', text->len);
    size_t column = strlen(newline ? newline + 1 : text->str);
    if (column > (size_t)indent && column + 1 + strlen(item) > LINE_WIDTH)
        g_string_append_printf(text, "\n%*s%s", indent, "", item);
    else
        g_string_append_printf(text, " %s", item);
}
