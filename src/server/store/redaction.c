#include "server/store/redaction.h"

#include "analyses/list.h"
#include "request/job_type.h"

#include <string.h>

#define WITHHELD "[withheld]"

/* Matches where a message may begin to quote a file: after "holds", or at any opening quote. Group
 * 1 has the quoted text if that is plainly one name. */
#define QUOTATION "(?<= holds )[-'\\d]|(?<!\\w)'(?:([^']*[^' ])'(?!\\w))?"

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

static void gather_vocabulary(const LcJobType *type, json_t *words)
{
    for (const LcInput *input = type->inputs; input->name; input++)
        json_object_set_new(words, input->name, json_true());
    for (const LcParameter *parameter = type->parameters; parameter->name; parameter++) {
        json_object_set_new(words, parameter->name, json_true());
        for (const char *const *choice = parameter->choices; choice && *choice; choice++)
            json_object_set_new(words, *choice, json_true());
    }
}

/* The set of what a message may quote: the program's own terms, what the job asked for, and the
 * names of columns, which are keys of the summary. */
static json_t *harmless_words_of(json_t *record)
{
    json_t *words = json_object();
    for (const LcJobType *const *type = lc_job_types(); *type; type++)
        gather_vocabulary(*type, words);
    gather_words(record, false, words);
    gather_words(json_object_get(record, "parameters"), true, words);
    gather_words(json_object_get(json_object_get(record, "provenance"), "parameters"), true, words);
    return words;
}

static void withhold_from(json_t *text, size_t start)
{
    g_autofree char *shortened =
        g_strdup_printf("%.*s" WITHHELD, (int)start, json_string_value(text));
    json_string_set(text, shortened);
}

/* A value may hold quotes itself, so where it ends cannot be told. The message is therefore cut off
 * at the first quotation that is not known to be harmless. */
static void redact_message(json_t *message, const GRegex *quotation, const json_t *harmless_words)
{
    json_t *detail = json_object_get(message, "detail");
    if (!json_is_string(detail))
        return;
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match(quotation, json_string_value(detail), 0, &match);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *quoted = g_match_info_fetch(match, 1);
        if (quoted && *quoted && json_object_get(harmless_words, quoted))
            continue;
        int start = 0;
        g_match_info_fetch_pos(match, 0, &start, NULL);
        withhold_from(detail, (size_t)start);
        return;
    }
}

static void redact_messages(json_t *record)
{
    json_t *warnings = json_object_get(record, "warnings");
    json_t *error = json_object_get(record, "error");
    if (json_array_size(warnings) == 0 && !json_is_object(error))
        return;
    g_autoptr(json_t) harmless_words = harmless_words_of(record);
    g_autoptr(GRegex) quotation = g_regex_new(QUOTATION, 0, 0, NULL);
    for (size_t i = 0; i < json_array_size(warnings); i++)
        redact_message(json_array_get(warnings, i), quotation, harmless_words);
    redact_message(error, quotation, harmless_words);
}

/* Only the texts under these keys are shown, so that a new one is withheld until it is listed.
 * Without `label_coded_1`, the sign of an effect could not be read. */
static void redact_text(json_t *text, const char *key)
{
    static const char *const HARMLESS[] = {
        "format",        "build",          "type",       "ids",   "joined_on",
        "label_coded_1", "centers",        "components", "genes", "files",
        "read_from",     "build_in_files", NULL};
    static const char *const FIXED_EFFECTS[] = {"used", "reference_levels", NULL};
    const char *category = strchr(json_string_value(text), '='); /* as in COLUMN=VALUE */
    if (!g_strv_contains(FIXED_EFFECTS, key) && !g_strv_contains(HARMLESS, key))
        withhold_from(text, 0);
    else if (g_strv_contains(FIXED_EFFECTS, key) && category)
        withhold_from(text, (size_t)(category + 1 - json_string_value(text)));
}

static void redact_member(json_t *value, const char *key)
{
    if (g_str_equal(key, "examples"))
        json_array_clear(value);
    if (json_is_string(value))
        redact_text(value, key);
    for (size_t i = 0; i < json_array_size(value); i++)
        redact_member(json_array_get(value, i), key);
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at))
        redact_member(json_object_iter_value(at), json_object_iter_key(at));
}

/* What a job read from its genes or its network, say, stays whole. */
static void redact_inputs(json_t *sections, const json_t *datasets)
{
    const char *input = NULL;
    json_t *section = NULL;
    json_object_foreach (sections, input, section) {
        const json_t *dataset = json_object_get(datasets, input);
        if (json_is_array(dataset)) /* all are of one kind */
            dataset = json_array_get(dataset, 0);
        if (!lc_text_at(dataset, "kind") || lc_holds_samples(dataset))
            redact_member(section, "");
    }
}

void lc_redact_samples(json_t *record)
{
    redact_messages(record);
    const json_t *datasets = json_object_get(json_object_get(record, "provenance"), "inputs");
    json_t *summary = json_object_get(record, "summary");
    if (json_object_get(summary, "columns_may_be_samples"))
        json_object_clear(json_object_get(summary, "by_column"));
    const char *key = NULL;
    json_t *member = NULL;
    json_object_foreach (summary, key, member) {
        if (g_str_equal(key, "inputs"))
            redact_inputs(member, datasets);
        else
            redact_member(member, key);
    }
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
