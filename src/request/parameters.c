#include "request/parameters.h"

#include "locinet/spelling.h"

#include <math.h>
#include <stdint.h>

/* Up to here a double holds every whole number. */
static const double LARGEST_EXACT_INTEGER = 0x1p53;

static char *describe_range(const char *noun, const LcParameter *parameter)
{
    if (parameter->max <= LARGEST_EXACT_INTEGER)
        return g_strdup_printf("%s from %.16g to %.16g", noun, parameter->min, parameter->max);
    if (parameter->min >= -LARGEST_EXACT_INTEGER)
        return g_strdup_printf("%s of at least %.16g", noun, parameter->min);
    return g_strdup(noun);
}

char *lc_parameter_describe(const LcParameter *parameter)
{
    switch (parameter->type) {
    case LC_PARAMETER_INTEGER:
        return describe_range("a whole number", parameter);
    case LC_PARAMETER_NUMBER:
        return describe_range("a number", parameter);
    case LC_PARAMETER_FLAG:
        return g_strdup("true or false");
    case LC_PARAMETER_CHOICE: {
        g_autofree char *choices = g_strjoinv(", ", (char **)parameter->choices);
        return g_strconcat("one of ", choices, NULL);
    }
    case LC_PARAMETER_TEXT:
        return g_strdup("a text that is not empty");
    case LC_PARAMETER_LIST:
        return g_strdup("a list of texts that are not empty");
    }
    g_assert_not_reached();
}

char *lc_flag_spelling(const char *name)
{
    return g_strdelimit(g_strconcat("--", name, NULL), "_", '-');
}

static bool is_in_range(const LcParameter *parameter, const json_t *value)
{
    double number = json_number_value(value);
    return json_is_number(value) && number >= parameter->min && number <= parameter->max;
}

static bool is_text(const json_t *value)
{
    return json_string_length(value) > 0;
}

/* Many JSON writers spell 300 as 300.0, and 100000 as 1e5. */
static json_t *as_integer(const json_t *value)
{
    if (json_is_integer(value))
        return json_integer(json_integer_value(value));
    double number = json_real_value(value);
    bool is_whole = number == floor(number) && fabs(number) <= LARGEST_EXACT_INTEGER;
    return is_whole ? json_integer((json_int_t)number) : NULL;
}

static json_t *as_choice(const char *const *choices, const json_t *value)
{
    for (; is_text(value) && *choices; choices++)
        if (g_ascii_strcasecmp(*choices, json_string_value(value)) == 0)
            return json_string(*choices);
    return NULL;
}

/* A lone text is a list of one, which is how R writes it. */
static json_t *as_list(const json_t *value)
{
    if (is_text(value))
        return json_pack("[o]", json_deep_copy(value));
    for (size_t i = 0; i < json_array_size(value); i++)
        if (!is_text(json_array_get(value, i)))
            return NULL;
    return json_is_array(value) ? json_deep_copy(value) : NULL;
}

/* A copy of `value` in the one form that job types see, or NULL if the parameter cannot take it. */
static json_t *normalized(const LcParameter *parameter, const json_t *value)
{
    switch (parameter->type) {
    case LC_PARAMETER_INTEGER:
        return is_in_range(parameter, value) ? as_integer(value) : NULL;
    case LC_PARAMETER_NUMBER:
        return is_in_range(parameter, value) ? json_real(json_number_value(value)) : NULL;
    case LC_PARAMETER_FLAG:
        return json_is_boolean(value) ? json_deep_copy(value) : NULL;
    case LC_PARAMETER_CHOICE:
        return as_choice(parameter->choices, value);
    case LC_PARAMETER_TEXT:
        if (parameter->takes_integer && json_is_number(value))
            return json_sprintf("%.15g", json_number_value(value));
        return is_text(value) ? json_deep_copy(value) : NULL;
    case LC_PARAMETER_LIST:
        return as_list(value);
    }
    g_assert_not_reached();
}

static json_t *refuse(const LcParameter *parameter, const char *name, const char *given,
                      GError **error)
{
    g_autofree char *expected = lc_parameter_describe(parameter);
    lc_fail(error, LC_ERROR_USAGE, "%s must be %s, not %.80s", name, expected, given);
    return NULL;
}

static json_t *parse_number(const char *text)
{
    gint64 integer = 0;
    if (g_ascii_string_to_signed(text, 10, INT64_MIN, INT64_MAX, &integer, NULL))
        return json_integer(integer);
    char *end = NULL;
    double number = g_ascii_strtod(text, &end);
    return end != text && *end == '\0' ? json_real(number) : NULL;
}

static json_t *parse_flag(const char *text)
{
    if (g_ascii_strcasecmp(text, "true") == 0)
        return json_true();
    return g_ascii_strcasecmp(text, "false") == 0 ? json_false() : NULL;
}

static json_t *parse_list(const char *text)
{
    if (*text == '\0' || !g_utf8_validate(text, -1, NULL))
        return NULL;
    json_t *list = json_array();
    g_auto(GStrv) items = g_strsplit(text, ",", -1);
    for (char **item = items; *item; item++)
        json_array_append_new(list, json_string(g_strstrip(*item)));
    return list;
}

static json_t *parse(LcParameterType type, const char *text)
{
    if (type == LC_PARAMETER_INTEGER || type == LC_PARAMETER_NUMBER)
        return parse_number(text);
    if (type == LC_PARAMETER_FLAG)
        return parse_flag(text);
    return type == LC_PARAMETER_LIST ? parse_list(text) : json_string(text);
}

json_t *lc_parameter_parse(const LcParameter *parameter, const char *text, GError **error)
{
    g_autoptr(json_t) parsed = parse(parameter->type, text);
    json_t *value = normalized(parameter, parsed);
    if (value)
        return value;
    g_autofree char *flag = lc_flag_spelling(parameter->name);
    g_autofree char *quoted = g_strdup_printf("'%s'", text);
    return refuse(parameter, flag, quoted, error);
}

static json_t *resolve(const LcParameter *parameter, const json_t *given, GError **error)
{
    if (!given || json_is_null(given))
        return parameter->fallback ? lc_parameter_parse(parameter, parameter->fallback, error)
                                   : json_null();
    json_t *value = normalized(parameter, given);
    if (value)
        return value;
    g_autofree char *name = g_strdup_printf("the parameter '%s'", parameter->name);
    g_autofree char *shown = json_dumps(given, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
    return refuse(parameter, name, shown, error);
}

const LcParameter *lc_parameter_find(const char *what, const char *name, const LcParameter *table,
                                     GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (; table->name; table++) {
        if (g_str_equal(table->name, name))
            return table;
        g_ptr_array_add(names, (char *)table->name);
    }
    lc_fail_unknown(error, what, name, names);
    return NULL;
}

static bool check_names(const LcParameter *table, const json_t *given, GError **error)
{
    const char *name = NULL;
    const json_t *value = NULL;
    json_object_foreach ((json_t *)given, name, value) {
        if (!lc_parameter_find("parameter", name, table, error))
            return false;
    }
    return true;
}

json_t *lc_parameters_resolve(const LcParameter *table, const json_t *given, GError **error)
{
    if (given && !json_is_null(given) && !json_is_object(given)) {
        lc_fail(error, LC_ERROR_USAGE, "'parameters' must be an object of names and values");
        return NULL;
    }
    if (!check_names(table, given, error))
        return NULL;
    g_autoptr(json_t) resolved = json_object();
    for (const LcParameter *parameter = table; parameter->name; parameter++) {
        json_t *value = resolve(parameter, json_object_get(given, parameter->name), error);
        if (!value)
            return NULL;
        json_object_set_new(resolved, parameter->name, value);
    }
    return g_steal_pointer(&resolved);
}

double lc_parameter_number(const json_t *parameters, const char *name)
{
    const json_t *value = json_object_get(parameters, name);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

char **lc_parameter_list(const json_t *parameters, const char *name)
{
    const json_t *list = json_object_get(parameters, name);
    if (!json_is_array(list))
        return NULL;
    char **texts = g_new0(char *, json_array_size(list) + 1);
    for (size_t i = 0; i < json_array_size(list); i++)
        texts[i] = g_strdup(json_string_value(json_array_get(list, i)));
    return texts;
}

unsigned lc_parameter_choice(const LcParameter *table, const json_t *parameters, const char *name)
{
    const char *const *choices = lc_parameter_find("parameter", name, table, NULL)->choices;
    unsigned index = 0;
    while (choices[index] && !lc_text_is(parameters, name, choices[index]))
        index++;
    return index;
}

bool lc_parameter_is_default(const LcParameter *table, const json_t *parameters, const char *name)
{
    const LcParameter *parameter = lc_parameter_find("parameter", name, table, NULL);
    g_autoptr(json_t) fallback = resolve(parameter, NULL, NULL);
    return json_equal(json_object_get(parameters, name), fallback);
}

void lc_parameter_settle(json_t *parameters, const char *name, json_t *value)
{
    if (json_is_null(json_object_get(parameters, name)))
        json_object_set(parameters, name, value);
    json_decref(value);
}
