#include "request/reference.h"

#include "locinet/spelling.h"

#include <string.h>

typedef struct {
    const char *name;
    LcKind kind;
    const char *only_with, *never_with; /* optional: another input, which decides if it is of use */
} ReferenceInput;

static const ReferenceInput INPUTS[] = {
    {"genes", LC_KIND_GENES},
    {"network", LC_KIND_NETWORK},
    {"aliases", LC_KIND_ALIASES},
    {"pathways", LC_KIND_PATHWAYS},
    {"panel", LC_KIND_GENOTYPES, .only_with = "sumstats"},
    {"variant_ids", LC_KIND_VARIANT_IDS, .never_with = "query_genes"},
    {0},
};

static const char *const CREDITS[] = {"version", "licence", "citation", NULL};

bool lc_reference_input_kind(const char *input, LcKind *kind, GError **error)
{
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (const ReferenceInput *at = INPUTS; at->name; at++) {
        if (g_str_equal(input, at->name)) {
            *kind = at->kind;
            return true;
        }
        g_ptr_array_add(known, (char *)at->name);
    }
    return lc_fail_unknown(error, "reference input", input, known);
}

static bool is_text(const json_t *value)
{
    return json_string_length(value) > 0;
}

/* Allows `texts`, the one member `special`, and `others`. Both lists end with NULL. */
static bool check_fields(json_t *object, const char *const *texts, const char *special,
                         const char *const *others, GError **error)
{
    if (!json_is_object(object))
        return lc_fail(error, LC_ERROR_USAGE, "expected an object");
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    g_ptr_array_add(known, (char *)special);
    for (const char *const *name = texts; *name; name++)
        g_ptr_array_add(known, (char *)*name);
    for (const char *const *name = others; *name; name++)
        g_ptr_array_add(known, (char *)*name);
    const char *field = NULL;
    const json_t *value = NULL;
    json_object_foreach (object, field, value) {
        if (!g_ptr_array_find_with_equal_func(known, field, g_str_equal, NULL))
            return lc_fail_unknown(error, "field", field, known);
        if (g_strv_contains(texts, field) && !is_text(value))
            return lc_fail(error, LC_ERROR_USAGE, "'%s' must be a text", field);
    }
    return true;
}

static bool check_entry(json_t *entry, const char *const *other_fields, GError **error)
{
    const json_t *files = json_object_get(entry, "files");
    bool is_list = json_array_size(files) > 0;
    for (size_t i = 0; i < json_array_size(files); i++)
        is_list &= is_text(json_array_get(files, i));
    return check_fields(entry, CREDITS, "files", other_fields, error) &&
           (is_list ||
            lc_fail(error, LC_ERROR_USAGE, "'files' must be a list of addresses, or of paths"));
}

bool lc_reference_check(json_t *reference, const char *const *other_fields, GError **error)
{
    static const char *const TEXTS[] = {"name", "species", "build", "ancestry", NULL};
    if (!check_fields(reference, TEXTS, "inputs", (const char *const[]){NULL}, error))
        return false;
    json_t *inputs = json_object_get(reference, "inputs");
    const char *name = lc_text_at(reference, "name");
    if (!name || !lc_text_at(reference, "species") || !lc_text_at(reference, "build") ||
        json_object_size(inputs) == 0)
        return lc_fail(error, LC_ERROR_USAGE, "expected 'name', 'species', 'build' and 'inputs'");
    if (!g_regex_match_simple("^[A-Za-z0-9][A-Za-z0-9_.-]{0,63}\\z", name, 0, 0))
        return lc_fail(error, LC_ERROR_USAGE,
                       "'name' must be 1 to 64 letters, digits, dots, hyphens or underscores");
    const char *input = NULL;
    json_t *entry = NULL;
    json_object_foreach (inputs, input, entry) {
        if (!lc_reference_input_kind(input, &(LcKind){0}, error))
            return false;
        if (!check_entry(entry, other_fields, error)) {
            g_prefix_error(error, "%s: ", input);
            return false;
        }
    }
    return true;
}

json_t *lc_reference_among(const json_t *references, const char *name, GString *names)
{
    json_t *found = NULL;
    for (size_t i = 0; i < json_array_size(references); i++) {
        json_t *reference = json_array_get(references, i);
        const char *own = lc_text_at(reference, "name");
        if (!own)
            continue;
        g_autofree char *in_full = g_strjoin("-", own, lc_text_at(reference, "ancestry"), NULL);
        if (g_ascii_strcasecmp(name, own) == 0 ||
            (!found && g_ascii_strcasecmp(name, in_full) == 0))
            found = reference;
        g_string_append_printf(names, "%s%s", i > 0 ? ", " : "", own);
    }
    return json_incref(found);
}

json_t *lc_reference_among_published(const json_t *references, const char *name, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);
    json_t *found = lc_reference_among(references, name, names);
    if (!found)
        lc_fail(error, LC_ERROR_USAGE, "no reference '%.60s' is published on the server; %s%s",
                name, names->len ? "it has " : "an administrator can publish one", names->str);
    return found;
}

static json_t *credits_of(const json_t *entry)
{
    json_t *files = json_array(), *credits = json_pack("{s:o}", "files", files);
    const json_t *given = json_object_get(entry, "files");
    for (size_t i = 0; i < json_array_size(given); i++) {
        const char *file = json_string_value(json_array_get(given, i));
        json_array_append_new(files, json_string(*file == '/' ? strrchr(file, '/') + 1 : file));
    }
    for (const char *const *field = CREDITS; *field; field++)
        json_object_set_new(credits, *field, json_deep_copy(json_object_get(entry, *field)));
    return credits;
}

json_t *lc_reference_credits(const json_t *reference)
{
    json_t *copy = json_deep_copy(reference), *inputs = json_object_get(copy, "inputs");
    for (void *at = json_object_iter(inputs); at; at = json_object_iter_next(inputs, at))
        json_object_iter_set_new(inputs, at, credits_of(json_object_iter_value(at)));
    return copy;
}

static bool is_given(const json_t *given, const char *input)
{
    const json_t *value = json_object_get(given, input);
    return value && !json_is_null(value);
}

static bool is_wanted(const ReferenceInput *input, const LcJobType *type, const json_t *given)
{
    return lc_job_type_input(type, input->name, NULL) && !json_object_get(given, input->name) &&
           (!input->only_with || is_given(given, input->only_with)) &&
           (!input->never_with || !is_given(given, input->never_with));
}

json_t *lc_reference_for_job(const json_t *reference, const LcJobType *type, const json_t *given)
{
    json_t *used = lc_reference_credits(reference);
    for (const ReferenceInput *input = INPUTS; input->name; input++)
        if (!is_wanted(input, type, given))
            json_object_del(json_object_get(used, "inputs"), input->name);
    return used;
}
