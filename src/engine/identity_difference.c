#include "engine/identity_difference.h"

static char *find_difference(const char *path, json_t *value, json_t *expected);

// NOLINTNEXTLINE(misc-no-recursion): an identity is a few levels deep
static char *find_differing_member(const char *path, json_t *object, json_t *expected)
{
    g_autoptr(json_t) keys = json_copy(object);
    json_object_update_missing(keys, expected);
    for (void *at = json_object_iter(keys); at; at = json_object_iter_next(keys, at)) {
        const char *key = json_object_iter_key(at);
        g_autofree char *inner = g_strconcat(path, *path ? "." : "", key, NULL);
        char *found =
            find_difference(inner, json_object_get(object, key), json_object_get(expected, key));
        if (found)
            return found;
    }
    return NULL;
}

static char *to_text(const json_t *value)
{
    if (json_is_object(value))
        return g_strdup("given");
    return value ? json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15))
                 : g_strdup("absent");
}

// NOLINTNEXTLINE(misc-no-recursion)
static char *find_difference(const char *path, json_t *value, json_t *expected)
{
    if (json_equal(value, expected))
        return NULL;
    if (json_is_object(value) && json_is_object(expected))
        return find_differing_member(path, value, expected);
    bool are_alike = json_is_array(value) && json_array_size(value) == json_array_size(expected);
    for (size_t i = 0; are_alike && json_is_object(json_array_get(value, i)); i++) {
        const char *name = lc_text_at(json_array_get(expected, i), "name");
        g_autofree char *inner = g_strdup_printf("%s[%s]", path, name ? name : "");
        char *found = find_difference(inner, json_array_get(value, i), json_array_get(expected, i));
        if (found)
            return found;
    }
    g_autofree char *one = to_text(value);
    g_autofree char *other = to_text(expected);
    return g_strdup_printf("%s is %.200s, not %.200s", path, one, other);
}

/* The program is compared first, since another build may also have other default parameters. */
char *lc_identity_difference(const json_t *identity, const json_t *expected)
{
    g_autoptr(json_t) one = json_deep_copy(identity);
    g_autoptr(json_t) other = json_deep_copy(expected);
    char *found = find_difference("program", json_object_get(one, "program"),
                                  json_object_get(other, "program"));
    return found ? found : find_difference("", one, other);
}
