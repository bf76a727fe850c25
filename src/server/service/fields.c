#include "server/service/fields.h"

#include "locinet/spelling.h"

bool lc_check_field(const char *what, const char *name, const char *const *known, GError **error)
{
    if (g_strv_contains(known, name))
        return true;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (; *known; known++)
        g_ptr_array_add(names, (char *)*known);
    return lc_fail_unknown(error, what, name, names);
}

bool lc_parse_field(const char *what, const LcParameter *field, const char *text, json_t *values,
                    GError **error)
{
    if (json_object_set_new(values, field->name, lc_parameter_parse(field, text, NULL)) == 0)
        return true;
    g_autofree char *expected = lc_parameter_describe(field);
    return lc_fail(error, LC_ERROR_USAGE, "the %s '%s' must be %s, not '%.80s'", what, field->name,
                   expected, text);
}

const char *lc_require_text(const json_t *fields, const char *name, GError **error)
{
    const char *text = lc_text_at(fields, name);
    if (!text)
        lc_fail(error, LC_ERROR_USAGE, "the field '%s' is missing", name);
    return text;
}
