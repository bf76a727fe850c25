#include "locinet/report.h"

#include "base/json.h"

#include <math.h>

enum {
    MAX_EXAMPLES = 5
};

struct LcReport {
    json_t *summary;
    json_t *warnings;
    GHashTable *sections;
};

static LcReport *new_section(json_t *summary, json_t *warnings)
{
    LcReport *report = g_new(LcReport, 1);
    report->summary = summary;
    report->warnings = warnings;
    report->sections =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)lc_report_free);
    return report;
}

LcReport *lc_report_new(void)
{
    return new_section(json_object(), json_array());
}

void lc_report_free(LcReport *report)
{
    if (!report)
        return;
    g_hash_table_unref(report->sections);
    json_decref(report->summary);
    json_decref(report->warnings);
    g_free(report);
}

/* jansson drops a string that is not UTF-8 without a word. */
static json_t *text_value(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string(valid);
}

static json_t *member(json_t *object, const char *key, json_t *(*make)(void))
{
    json_t *found = json_object_get(object, key);
    if (found)
        return found;
    json_object_set_new(object, key, make());
    return json_object_get(object, key);
}

LcReport *lc_report_section(LcReport *report, const char *key)
{
    LcReport *section = g_hash_table_lookup(report->sections, key);
    if (section)
        return section;
    g_autofree char *valid_key = g_utf8_make_valid(key, -1);
    json_t *replayed = json_object_get(report->summary, valid_key);
    section = new_section(json_is_object(replayed) ? json_incref(replayed) : json_object(),
                          json_incref(report->warnings));
    json_object_set(report->summary, valid_key, section->summary);
    g_hash_table_insert(report->sections, g_strdup(key), section);
    return section;
}

LcReport *lc_input_report(LcReport *report, const char *input)
{
    return lc_report_section(lc_report_section(report, "inputs"), input);
}

void lc_report_include(LcReport *report, const LcReport *other)
{
    json_object_update_new(report->summary, json_deep_copy(other->summary));
}

void lc_report_count(LcReport *report, const char *key, uint64_t count)
{
    json_object_set_new(report->summary, key, json_integer((json_int_t)count));
}

void lc_report_flag(LcReport *report, const char *key, bool flag)
{
    json_object_set_new(report->summary, key, json_boolean(flag));
}

void lc_report_number(LcReport *report, const char *key, double number)
{
    json_object_set_new(report->summary, key, isfinite(number) ? json_real(number) : json_null());
}

void lc_report_text(LcReport *report, const char *key, const char *text)
{
    json_object_set_new(report->summary, key, text ? text_value(text) : json_null());
}

void lc_report_append(LcReport *report, const char *key, const char *text)
{
    json_array_append_new(member(report->summary, key, json_array), text_value(text));
}

void lc_report_append_list(LcReport *report, const char *key, const char *const *texts,
                           size_t count)
{
    json_t *lists = member(report->summary, key, json_array);
    if (count == 0)
        return;
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, text_value(texts[i]));
    json_array_append_new(lists, list);
}

static json_t *new_tally(void)
{
    return json_pack("{s:i, s:[]}", "count", 0, "examples");
}

static json_t *add_to_tally(LcReport *report, const char *reason, uint64_t count)
{
    json_t *tally = member(member(report->summary, "dropped", json_object), reason, new_tally);
    json_t *total = json_object_get(tally, "count");
    json_integer_set(total, json_integer_value(total) + (json_int_t)count);
    return tally;
}

void lc_report_drop_more(LcReport *report, const char *reason, uint64_t count)
{
    if (count > 0)
        add_to_tally(report, reason, count);
}

void lc_report_drop(LcReport *report, const char *reason, const char *example_format, ...)
{
    json_t *tally = add_to_tally(report, reason, 1);
    if (lc_integer_at(tally, "count") > MAX_EXAMPLES)
        return;
    va_list arguments;
    va_start(arguments, example_format);
    g_autofree char *example = g_strdup_vprintf(example_format, arguments);
    va_end(arguments);
    json_array_append_new(json_object_get(tally, "examples"), text_value(example));
}

uint64_t lc_report_dropped(const LcReport *report, const char *reason)
{
    const json_t *tally = json_object_get(json_object_get(report->summary, "dropped"), reason);
    return (uint64_t)lc_integer_at(tally, "count");
}

void lc_report_warn(LcReport *report, const char *code, const char *detail_format, ...)
{
    va_list arguments;
    va_start(arguments, detail_format);
    g_autofree char *detail = g_strdup_vprintf(detail_format, arguments);
    va_end(arguments);
    json_t *warning = json_pack("{s:s, s:o}", "code", code, "detail", text_value(detail));
    bool is_new = true;
    for (size_t i = 0; is_new && i < json_array_size(report->warnings); i++)
        is_new = !json_equal(warning, json_array_get(report->warnings, i));
    if (is_new)
        json_array_append(report->warnings, warning);
    json_decref(warning);
}

json_t *lc_report_summary(const LcReport *report)
{
    return report->summary;
}

json_t *lc_report_warnings(const LcReport *report)
{
    return report->warnings;
}

json_t *lc_report_record(const LcReport *report)
{
    return json_pack("{s:o, s:o}", "summary", json_deep_copy(report->summary), "warnings",
                     json_deep_copy(report->warnings));
}

void lc_report_replay(LcReport *report, const json_t *record)
{
    json_t *summary = json_deep_copy(json_object_get(record, "summary"));
    json_object_update_recursive(report->summary, summary);
    json_decref(summary);
    const json_t *warnings = json_object_get(record, "warnings");
    for (size_t i = 0; i < json_array_size(warnings); i++) {
        const json_t *warning = json_array_get(warnings, i);
        lc_report_warn(report, lc_text_at(warning, "code"), "%s", lc_text_at(warning, "detail"));
    }
}
