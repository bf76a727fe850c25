#include "cli/display/report_printer.h"

#include "cli/display/terminal.h"
#include "cli/display/text_table.h"
#include "cli/display/wrap.h"

enum {
    INDENT = 2,
    MAX_LISTED = 8,
};

static void append_scalar(GString *text, const json_t *value)
{
    if (json_is_string(value))
        lc_append_plain(text, json_string_value(value));
    else if (json_is_integer(value))
        g_string_append_printf(text, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
    else if (json_is_real(value))
        g_string_append_printf(text, "%.5g", json_real_value(value));
    else
        g_string_append(text, json_is_true(value) ? "yes" : "no");
}

/* The first items of a list that has `total` of them. */
static void append_list(GString *text, const json_t *items, size_t total)
{
    size_t n_shown = MIN(json_array_size(items), MAX_LISTED);
    for (size_t i = 0; i < n_shown; i++) {
        g_string_append(text, i > 0 ? ", " : "");
        append_scalar(text, json_array_get(items, i));
    }
    if (total > n_shown)
        g_string_append_printf(text, " and %zu more", total - n_shown);
}

/* The members of `section` that are neither sections nor missing, run together on one line. */
static void append_facts(GString *text, json_t *section, int indent)
{
    const char *separator = "";
    const char *key = NULL;
    const json_t *value = NULL;
    json_object_foreach (section, key, value) {
        if (json_is_object(value) || json_is_null(value))
            continue;
        g_autofree char *name = lc_key_in_words(key);
        g_autoptr(GString) fact = g_string_new(NULL);
        lc_append_plain(fact, name);
        g_string_append_c(fact, ' ');
        if (json_is_array(value))
            append_list(fact, value, json_array_size(value));
        else
            append_scalar(fact, value);
        lc_append_wrapped(g_string_append(text, separator), fact->str, indent);
        separator = ";";
    }
    g_string_append_c(text, '\n');
}

static void append_dropped(GString *text, json_t *dropped, int indent)
{
    const char *key = NULL;
    const json_t *tally = NULL;
    json_object_foreach (dropped, key, tally) {
        g_autofree char *reason = lc_key_in_words(key);
        size_t count = (size_t)lc_integer_at(tally, "count");
        g_string_append_printf(text, "%*sdropped %zu, ", indent, "", count);
        lc_append_plain(text, reason);
        g_string_append(text, ": ");
        append_list(text, json_object_get(tally, "examples"), count);
        g_string_append_c(text, '\n');
    }
}

/* A column may be called "dropped" too. */
static bool is_dropped(const char *key, json_t *member)
{
    const json_t *first = json_object_iter_value(json_object_iter(member));
    return g_str_equal(key, "dropped") && json_object_get(first, "examples");
}

static void append_section(GString *text, const char *name, json_t *section, int indent)
{
    g_string_append_printf(text, "%*s", indent, "");
    lc_append_plain(text, name);
    g_string_append_c(text, ':');
    append_facts(text, section, indent + 2 * INDENT);
    const char *key = NULL;
    json_t *member = NULL;
    json_object_foreach (section, key, member) {
        if (is_dropped(key, member))
            append_dropped(text, member, indent + INDENT);
        else if (json_object_size(member) > 0)
            append_section(text, key, member, indent + INDENT);
    }
}

void lc_append_report(GString *text, const char *name, const json_t *summary)
{
    append_section(text, name, (json_t *)summary, 0);
}
