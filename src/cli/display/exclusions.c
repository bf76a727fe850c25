#include "cli/display/exclusions.h"

#include "cli/display/text_table.h"

#include <string.h>

enum {
    EXAMPLE_BYTES = 36
};

/* What the readers of inputs leave out, and report as a plain number with no examples. */
static const char *const READER_COUNT_KEYS[] = {"edges_below_min_score", "edges_repeated",
                                                "repeated_links", NULL};

/* One line of the list. Several traits share a line, which then gives the range of their counts. */
typedef struct {
    char *label;
    int64_t least, most;
    const json_t *examples; /* may be NULL */
    const char *trait;      /* the first that it concerns, or NULL */
    size_t n_traits;
} Exclusion;

/* Where in the summary the search is, and the list that it adds to. */
typedef struct {
    GArray *exclusions;
    const char *const *count_keys; /* may be NULL */
    const char *trait;             /* or NULL */
    const char *subject;           /* such as the name of an input */
} Search;

static void clear_exclusion(void *exclusion)
{
    g_free(((Exclusion *)exclusion)->label);
}

static GArray *new_exclusions(void)
{
    GArray *exclusions = g_array_new(false, false, sizeof(Exclusion));
    g_array_set_clear_func(exclusions, clear_exclusion);
    return exclusions;
}

static void add_exclusion(Search search, const char *reason, int64_t count, const json_t *examples)
{
    if (count == 0)
        return;
    g_autofree char *keys = g_strdup_printf("%s: %s", search.subject, reason);
    g_autofree char *label = lc_key_in_words(keys);
    for (guint i = 0; i < search.exclusions->len; i++) {
        Exclusion *known = &g_array_index(search.exclusions, Exclusion, i);
        if (!g_str_equal(known->label, label) || !known->trait != !search.trait)
            continue;
        if (search.trait) {
            known->least = MIN(known->least, count);
            known->most = MAX(known->most, count);
            known->n_traits++;
        } else {
            known->least = known->most += count;
        }
        return;
    }
    Exclusion first = {g_steal_pointer(&label), count, count, examples, search.trait, 1};
    g_array_append_val(search.exclusions, first);
}

static void search_section(Search search, json_t *section)
{
    const char *key = NULL;
    json_t *member = NULL;
    json_object_foreach (section, key, member) {
        const json_t *examples = json_object_get(member, "examples");
        if (json_is_array(examples))
            add_exclusion(search, key, lc_integer_at(member, "count"), examples);
        else if (json_is_object(member))
            search_section(search, member);
        else if (g_strv_contains(READER_COUNT_KEYS, key) ||
                 (search.count_keys && g_strv_contains(search.count_keys, key)))
            add_exclusion(search, key, json_integer_value(member), NULL);
    }
}

/* Each member of `sections` is a subject of its own. */
static void search_subjects(Search search, json_t *sections)
{
    json_t *section = NULL;
    json_object_foreach (sections, search.subject, section)
        search_section(search, section);
}

static void add_row(LcTextTable *table, const Exclusion *exclusion, size_t n_traits)
{
    lc_text_table_begin_row(table);
    g_autofree char *least = lc_count_text(exclusion->least);
    g_autofree char *most = lc_count_text(exclusion->most);
    g_autofree char *range = g_strconcat(least, "-", most, NULL);
    lc_text_table_add_number(table, exclusion->least == exclusion->most ? most : range);

    g_autoptr(GString) label = g_string_new(exclusion->label);
    if (exclusion->trait && n_traits > 1 && exclusion->n_traits == 1)
        g_string_append_printf(label, " (%s)", exclusion->trait);
    else if (exclusion->trait && n_traits > 1)
        g_string_append_printf(label, " (each of %zu traits)", exclusion->n_traits);
    lc_text_table_add_text(table, label->str);

    g_autoptr(GString) examples = g_string_new(NULL);
    size_t n_shown = 0;
    for (; n_shown < json_array_size(exclusion->examples); n_shown++) {
        const char *example = json_string_value(json_array_get(exclusion->examples, n_shown));
        if (!example || (n_shown > 0 && examples->len + strlen(example) > EXAMPLE_BYTES))
            break;
        g_string_append_printf(examples, "%s%s", n_shown > 0 ? ", " : "", example);
    }
    if (n_shown > 0 && (int64_t)n_shown < exclusion->most)
        g_string_append(examples, ", ...");
    lc_text_table_add_text(table, examples->str);
}

static void append_list(GString *out, const char *heading, const GArray *exclusions,
                        size_t n_traits)
{
    g_autoptr(LcTextTable) table = lc_text_table_new();
    for (guint i = 0; i < exclusions->len; i++)
        add_row(table, &g_array_index(exclusions, Exclusion, i), n_traits);
    lc_text_table_append(table, heading, out);
}

void lc_append_exclusions(GString *out, const char *const *count_keys, const json_t *summary)
{
    g_autoptr(GArray) dropped = new_exclusions();
    g_autoptr(GArray) unmatched = new_exclusions(); /* these genes are kept */
    const char *key = NULL;
    json_t *section = NULL;
    json_object_foreach ((json_t *)summary, key, section) {
        if (g_str_equal(key, "traits")) {
            const char *trait = NULL;
            json_t *of_trait = NULL;
            json_object_foreach (section, trait, of_trait)
                search_subjects((Search){dropped, count_keys, trait}, of_trait);
        } else if (g_str_equal(key, "inputs")) {
            search_subjects((Search){dropped, count_keys}, section);
        } else if (g_str_equal(key, "gene_matching")) {
            search_subjects((Search){unmatched, count_keys}, section);
        } else {
            search_section((Search){dropped, count_keys, .subject = key}, section);
        }
    }
    append_list(out, "Dropped", dropped, json_object_size(json_object_get(summary, "traits")));
    append_list(out, "Unmatched genes", unmatched, 0);
}
