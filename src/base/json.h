/* Reading the members of JSON objects. A member that is absent counts as one of another type. */
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

/* The text under `key`, or NULL. */
static inline const char *lc_text_at(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

/* The integer under `key`, or 0. */
static inline int64_t lc_integer_at(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

/* The integer or real under `key`, or 0. */
static inline double lc_number_at(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

/* Whether `key` holds true. */
static inline bool lc_flag_at(const json_t *object, const char *key)
{
    return json_is_true(json_object_get(object, key));
}

/* Whether the text under `key` is `text`. */
static inline bool lc_text_is(const json_t *object, const char *key, const char *text)
{
    return g_strcmp0(lc_text_at(object, key), text) == 0;
}
