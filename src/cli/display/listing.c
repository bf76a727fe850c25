#include "cli/display/listing.h"

#include "cli/display/messages.h"
#include "cli/display/output.h"
#include "cli/display/report_printer.h"
#include "cli/display/terminal.h"
#include "cli/display/text_table.h"
#include "result/table_format.h"

const LcParameter lc_format_options[] = {LC_FORMAT_OPTION, {0}};

char *lc_describe_time(const json_t *value)
{
    g_autoptr(GDateTime) time =
        json_is_string(value) ? g_date_time_new_from_iso8601(json_string_value(value), NULL) : NULL;
    g_autoptr(GDateTime) local = time ? g_date_time_to_local(time) : NULL;
    return local ? g_date_time_format(local, "%F %R") : NULL;
}

char *lc_describe_bytes(const json_t *value)
{
    static const char *const UNITS[] = {"B", "kB", "MB", "GB", "TB"};
    double size = json_number_value(value);
    size_t unit = 0;
    for (; size >= 999.5 && unit + 1 < G_N_ELEMENTS(UNITS); unit++)
        size /= 1000;
    return g_strdup_printf("%.3g %s", size, UNITS[unit]);
}

static void append_value(GString *text, const json_t *value)
{
    if (json_is_string(value)) {
        g_string_append(text, json_string_value(value));
    } else if (json_is_boolean(value)) {
        g_string_append(text, json_is_true(value) ? "yes" : "no");
    } else if (json_is_array(value)) {
        for (size_t i = 0; i < json_array_size(value); i++)
            append_value(g_string_append(text, i > 0 ? ", " : ""), json_array_get(value, i));
    } else {
        lc_json_append(text, value);
    }
}

/* NULL where there is nothing to show. */
static char *field_text(const json_t *record, const LcField *field)
{
    const json_t *holder = field->section ? json_object_get(record, field->section) : record;
    const json_t *value = json_object_get(holder, field->key ? field->key : field->heading);
    if (!value)
        return NULL;
    if (json_is_null(value))
        return g_strdup(field->for_null);
    if (field->describe)
        return field->describe(value);
    GString *text = g_string_new(NULL);
    append_value(text, value);
    return g_string_free(text, text->len == 0);
}

static bool wants_json(const json_t *options)
{
    return lc_text_is(options, "format", "json");
}

static bool print_json(const json_t *value, GError **error)
{
    g_autofree char *json = lc_json_text(value);
    g_autoptr(GString) text = g_string_new(json);
    return lc_output_write(NULL, text, error);
}

static void add_line(LcTextTable *table, const json_t *record, const LcField *fields)
{
    lc_text_table_begin_row(table);
    for (const LcField *field = fields; field->heading; field++) {
        g_autofree char *text = field_text(record, field);
        lc_text_table_add_text(table, text ? text : "-");
    }
}

bool lc_print_list(const json_t *list, const char *key, const LcField *fields,
                   const json_t *options, GError **error)
{
    if (wants_json(options))
        return print_json(list, error);
    const json_t *records = json_object_get(list, key);
    g_autoptr(LcTextTable) table = lc_text_table_new();
    lc_text_table_begin_row(table);
    for (const LcField *field = fields; field->heading; field++)
        lc_text_table_add_text(table, field->heading);
    for (size_t i = 0; i < json_array_size(records); i++)
        add_line(table, json_array_get(records, i), fields);
    g_autoptr(GString) text = g_string_new(NULL);
    lc_text_table_append_rows(table, 0, text);
    if (!lc_output_write(NULL, text, error))
        return false;
    g_autofree char *total = lc_count_text(lc_integer_at(list, "total"));
    g_autofree char *note = g_strdup_printf("there are %s %s; --limit shows more", total, key);
    if (lc_integer_at(list, "total") > (int64_t)json_array_size(records))
        lc_print_message("note", note);
    return true;
}

bool lc_print_record(const json_t *record, const LcField *fields, const char *const *sections,
                     const json_t *options, GError **error)
{
    if (wants_json(options))
        return print_json(record, error);
    g_autoptr(LcTextTable) table = lc_text_table_new();
    for (const LcField *field = fields; field->heading; field++) {
        g_autofree char *value = field_text(record, field);
        if (!value)
            continue;
        lc_text_table_begin_row(table);
        lc_text_table_add_text(table, field->heading);
        lc_text_table_add_text(table, value);
    }
    g_autoptr(GString) text = g_string_new(NULL);
    lc_text_table_append_rows(table, 0, text);
    for (; sections && *sections; sections++) {
        const json_t *section = json_object_get(record, *sections);
        if (json_object_size(section) > 0)
            lc_append_report(g_string_append_c(text, '\n'), *sections, section);
    }
    bool is_written = lc_output_write(NULL, text, error);
    lc_print_warnings(json_object_get(record, "warnings"));
    return is_written;
}

bool lc_print_member(const json_t *record, const char *key, const json_t *options, GError **error)
{
    if (wants_json(options))
        return print_json(record, error);
    g_autoptr(GString) text = g_string_new(NULL);
    lc_append_plain(text, lc_text_at(record, key));
    return lc_output_write(NULL, g_string_append_c(text, '\n'), error);
}
