#include "engine/difference.h"

static char *find_difference(const char *place, json_t *value, json_t *usual);

// NOLINTNEXTLINE(misc-no-recursion): an identity is a few levels deep
static char *find_differing_member(const char *place, json_t *object, json_t *usual)
{
    g_autoptr(json_t) keys = json_copy(object);
    json_object_update_missing(keys, usual);
    for (void *at = json_object_iter(keys); at; at = json_object_iter_next(keys, at)) {
        const char *key = json_object_iter_key(at);
        g_autofree char *inner = g_strconcat(place, *place ? "." : "", key, NULL);
        char *found =
            find_difference(inner, json_object_get(object, key), json_object_get(usual, key));
        if (found)
            return found;
    }
    return NULL;
}

static char *spell(const json_t *value)
{
    if (json_is_object(value))
        return g_strdup("given");
    return value ? json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15))
                 : g_strdup("absent");
}

// NOLINTNEXTLINE(misc-no-recursion)
static char *find_difference(const char *place, json_t *value, json_t *usual)
{
    if (json_equal(value, usual))
        return NULL;
    if (json_is_object(value) && json_is_object(usual))
        return find_differing_member(place, value, usual);
    bool are_alike = json_is_array(value) && json_array_size(value) == json_array_size(usual);
    for (size_t i = 0; are_alike && json_is_object(json_array_get(value, i)); i++) {
        const char *name = lc_text_at(json_array_get(usual, i), "name");
        g_autofree char *inner = g_strdup_printf("%s[%s]", place, name ? name : "");
        char *found = find_difference(inner, json_array_get(value, i), json_array_get(usual, i));
        if (found)
            return found;
    }
    g_autofree char *one = spell(value);
    g_autofree char *other = spell(usual);
    return g_strdup_printf("%s is %.200s, not %.200s", place, one, other);
}

/* The program comes first, since another one may also fill in other defaults. */
char *lc_identity_difference(const json_t *identity, const json_t *usual)
{
    g_autoptr(json_t) one = json_deep_copy(identity);
    g_autoptr(json_t) other = json_deep_copy(usual);
    char *found = find_difference("program", json_object_get(one, "program"),
                                  json_object_get(other, "program"));
    return found ? found : find_difference("", one, other);
}
