#include "store/redaction.h"

#include "jobs/dataset.h"

#include <string.h>

#define WITHHELD "[withheld]"

/* How a message cites a file: in quotes, or as the number that a column "holds". */
#define CITATION "(?<!\\w)'(.*?)'(?!\\w)|(?<= holds )-?\\d\\S*"

bool lc_holds_samples(const json_t *dataset)
{
    return lc_text_is(dataset, "kind", lc_kind_name(LC_KIND_GENOTYPES)) ||
           lc_text_is(dataset, "kind", lc_kind_name(LC_KIND_TABLE));
}

/* Adds the keys in `value` to the set `words` and, `with_texts`, its texts too. */
static void gather_words(json_t *value, bool with_texts, json_t *words)
{
    if (with_texts && json_is_string(value))
        json_object_set_new(words, json_string_value(value), json_true());
    for (size_t i = 0; i < json_array_size(value); i++)
        gather_words(json_array_get(value, i), with_texts, words);
    const char *key = NULL;
    json_t *member = NULL;
    json_object_foreach (value, key, member) {
        json_object_set_new(words, key, json_true());
        gather_words(member, with_texts, words);
    }
}

static gboolean replace_citation(const GMatchInfo *match, GString *out, void *harmless_words)
{
    g_autofree char *whole = g_match_info_fetch(match, 0);
    g_autofree char *quoted = g_match_info_fetch(match, 1);
    g_string_append(out, quoted && json_object_get(harmless_words, quoted) ? whole : WITHHELD);
    return false;
}

/* All that a message cites is withheld unless it is known to be harmless, so that a new message is
 * safe too. */
static void redact_detail(json_t *message, const GRegex *citation, json_t *harmless_words)
{
    const char *detail = lc_text_at(message, "detail");
    if (!detail)
        return;
    g_autofree char *redacted =
        g_regex_replace_eval(citation, detail, -1, 0, 0, replace_citation, harmless_words, NULL);
    json_object_set_new(message, "detail", json_string(redacted ? redacted : WITHHELD));
}

static void redact_messages(json_t *account)
{
    json_t *warnings = json_object_get(account, "warnings");
    json_t *error = json_object_get(account, "error");
    if (json_array_size(warnings) == 0 && !json_is_object(error))
        return;
    /* The names of columns are keys of the summary. */
    g_autoptr(json_t) harmless_words = json_object();
    gather_words(account, false, harmless_words);
    gather_words(json_object_get(account, "parameters"), true, harmless_words);
    g_autoptr(GRegex) citation = g_regex_new(CITATION, G_REGEX_DOTALL, 0, NULL);
    for (size_t i = 0; i < json_array_size(warnings); i++)
        redact_detail(json_array_get(warnings, i), citation, harmless_words);
    redact_detail(error, citation, harmless_words);
}

/* A category among the fixed effects is named `COLUMN=VALUE`. */
static void redact_categories(json_t *value)
{
    const char *text = json_string_value(value);
    if (text && strchr(text, '=')) {
        g_autofree char *redacted =
            g_strdup_printf("%.*s=" WITHHELD, (int)strcspn(text, "="), text);
        json_string_set(value, redacted);
    }
    for (size_t i = 0; i < json_array_size(value); i++)
        redact_categories(json_array_get(value, i));
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at))
        redact_categories(json_object_iter_value(at));
}

static void redact_section(json_t *section, bool is_about_samples)
{
    if (is_about_samples)
        json_array_clear(json_object_get(section, "examples"));
    const char *key = NULL;
    json_t *member = NULL;
    json_object_foreach (section, key, member) {
        if (g_str_equal(key, "fixed_effects"))
            redact_categories(member);
        redact_section(member, is_about_samples || g_str_has_prefix(key, "samples"));
    }
}

void lc_redact_samples(json_t *account)
{
    redact_messages(account);
    redact_section(json_object_get(account, "summary"), false);
}

static void reset(json_t *record, const char *key, json_t *blank)
{
    if (json_object_get(record, key))
        json_object_set(record, key, blank);
    json_decref(blank);
}

json_t *lc_redact(json_t *record)
{
    if (record && !lc_integer_at(record, "is_open")) {
        reset(record, "parameters", json_object());
        reset(record, "summary", json_null());
        reset(record, "warnings", json_array());
        reset(record, "provenance", json_null());
        reset(record, "error", json_null());
    }
    if (lc_integer_at(record, "hides_samples"))
        lc_redact_samples(record);
    json_object_del(record, "is_open");
    json_object_del(record, "hides_samples");
    return record;
}

json_t *lc_redact_page(json_t *page, const char *key)
{
    const json_t *records = json_object_get(page, key);
    for (size_t i = 0; i < json_array_size(records); i++)
        lc_redact(json_array_get(records, i));
    return page;
}
