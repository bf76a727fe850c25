#include "server/service/labels.h"

#include "base/unicode.h"
#include "server/service/limits.h"

#include <string.h>

char *lc_label_normalize(const char *text)
{
    g_autofree char *composed = g_utf8_normalize(text, -1, G_NORMALIZE_NFC);
    const char *start = composed, *end = composed + strlen(composed);
    while (start < end && g_unichar_isspace(g_utf8_get_char(start)))
        start = g_utf8_next_char(start);
    while (start < end && g_unichar_isspace(g_utf8_get_char(g_utf8_prev_char(end))))
        end = g_utf8_prev_char(end);
    return g_strndup(start, (size_t)(end - start));
}

static bool refuse_length(GError **error)
{
    return lc_fail(error, LC_ERROR_USAGE, "name must have 1 to %d characters", LC_MAX_NAME_LENGTH);
}

bool lc_label_settle(json_t *fields, GError **error)
{
    const char *given = lc_text_at(fields, "name");
    if (!given)
        return true;
    if (strlen(given) > LC_MAX_LABEL_BYTES) /* normalizing takes quadratic time at worst */
        return refuse_length(error);
    g_autofree char *name = lc_label_normalize(given);
    bool is_blank = true;
    for (const char *c = name; *c; c = g_utf8_next_char(c)) {
        gunichar character = g_utf8_get_char(c);
        if (lc_is_control(character))
            return lc_fail(error, LC_ERROR_USAGE,
                           "name must be one line of text, but has the control character U+%04X",
                           character);
        is_blank &= g_unichar_iszerowidth(character) || g_unichar_isspace(character);
    }
    if (is_blank || g_utf8_strlen(name, -1) > LC_MAX_NAME_LENGTH)
        return refuse_length(error);
    json_object_set_new(fields, "name", json_string(name));
    return true;
}

bool lc_dataset_label_settle(json_t *fields, GError **error)
{
    if (!lc_label_settle(fields, error))
        return false;
    /* Clients take "." and ".." in a URL for relative paths. */
    const char *name = lc_text_at(fields, "name");
    return !name || !(strchr(name, '/') || g_str_equal(name, ".") || g_str_equal(name, "..")) ||
           lc_fail(error, LC_ERROR_USAGE,
                   "name is \"%s\", but a dataset's name cannot have a slash, or be . or ..", name);
}
