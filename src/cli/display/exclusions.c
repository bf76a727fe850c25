#include "cli/display/exclusions.h"

#include "cli/display/text_table.h"

#include <string.h>

enum {
    EXAMPLE_BYTES = 36
};

/* Losses that a report gives as a bare count. */
static const char *const BARE_COUNTS[] = {"edges_below_min_score", "edges_repeated",
                                          "repeated_links",        "explained_by_fixed_effects",
                                          "pairs_untestable",      NULL};

typedef struct {
    char *label;
    int64_t least, most;
    const json_t *examples; /* may be NULL */
    const char *trait;      /* the first that it concerns, or NULL */
    size_t n_traits;
} Drop;

/* Where in the summary the search is. */
typedef struct {
    GArray *drops;
    const char *subject;
    const char *trait; /* or NULL */
} Place;

static void clear_drop(void *drop)
{
    g_free(((Drop *)drop)->label);
}

static Drop *find_drop(const Place *place, const char *label)
{
    for (guint i = 0; i < place->drops->len; i++) {
        Drop *drop = &g_array_index(place->drops, Drop, i);
        if (g_str_equal(drop->label, label) && !drop->trait == !place->trait)
            return drop;
    }
    return NULL;
}

static void note(const Place *place, const char *reason, int64_t count, const json_t *examples)
{
    if (count == 0)
        return;
    g_autofree char *keys = g_strdup_printf("%s: %s", place->subject, reason);
    g_autofree char *label = lc_key_in_words(keys);
    Drop *drop = find_drop(place, label);
    if (!drop) {
        Drop first = {g_steal_pointer(&label), count, count, examples, place->trait, 1};
        g_array_append_val(place->drops, first);
    } else if (place->trait) {
        drop->least = MIN(drop->least, count);
        drop->most = MAX(drop->most, count);
        drop->n_traits++;
    } else {
        drop->least = drop->most += count;
    }
}

static void search(const Place *place, json_t *section)
{
    const char *key = NULL;
    json_t *member = NULL;
    json_object_foreach (section, key, member) {
        const json_t *examples = json_object_get(member, "examples");
        if (json_is_array(examples))
            note(place, key, lc_integer_at(member, "count"), examples);
        else if (json_is_object(member))
            search(place, member);
        else if (g_strv_contains(BARE_COUNTS, key))
            note(place, key, json_integer_value(member), NULL);
    }
}

/* Each member of `parts` is a subject, such as an input. */
static void search_parts(GArray *drops, json_t *parts, const char *trait)
{
    const char *key = NULL;
    json_t *part = NULL;
    json_object_foreach (parts, key, part)
        search(&(Place){drops, key, trait}, part);
}

static void search_traits(GArray *drops, json_t *traits)
{
    const char *trait = NULL;
    json_t *parts = NULL;
    json_object_foreach (traits, trait, parts)
        search_parts(drops, parts, trait);
}

static void add_count(LcTextTable *grid, const Drop *drop)
{
    g_autofree char *least = lc_count_text(drop->least);
    g_autofree char *most = lc_count_text(drop->most);
    g_autofree char *range = g_strconcat(least, "-", most, NULL);
    lc_text_table_add_number(grid, drop->least == drop->most ? most : range);
}

static void add_label(LcTextTable *grid, const Drop *drop, size_t n_traits)
{
    g_autoptr(GString) label = g_string_new(drop->label);
    if (drop->trait && n_traits > 1 && drop->n_traits == 1)
        g_string_append_printf(label, " (%s)", drop->trait);
    else if (drop->trait && n_traits > 1)
        g_string_append_printf(label, " (each of %zu traits)", drop->n_traits);
    lc_text_table_add_text(grid, label->str);
}

static void add_examples(LcTextTable *grid, const Drop *drop)
{
    g_autoptr(GString) text = g_string_new(NULL);
    size_t n_shown = 0;
    for (; n_shown < json_array_size(drop->examples); n_shown++) {
        const char *example = json_string_value(json_array_get(drop->examples, n_shown));
        if (!example || (n_shown > 0 && text->len + strlen(example) > EXAMPLE_BYTES))
            break;
        g_string_append_printf(text, "%s%s", n_shown > 0 ? ", " : "", example);
    }
    if (n_shown > 0 && (int64_t)n_shown < drop->most)
        g_string_append(text, ", ...");
    lc_text_table_add_text(grid, text->str);
}

static GArray *new_drops(void)
{
    GArray *drops = g_array_new(false, false, sizeof(Drop));
    g_array_set_clear_func(drops, clear_drop);
    return drops;
}

static void append_drops(GString *out, const char *heading, const GArray *drops, size_t n_traits)
{
    g_autoptr(LcTextTable) grid = lc_text_table_new();
    for (guint i = 0; i < drops->len; i++) {
        const Drop *drop = &g_array_index(drops, Drop, i);
        lc_text_table_begin_row(grid);
        add_count(grid, drop);
        add_label(grid, drop, n_traits);
        add_examples(grid, drop);
    }
    lc_text_table_append(grid, heading, out);
}

void lc_append_exclusions(GString *out, const json_t *summary)
{
    g_autoptr(GArray) dropped = new_drops();
    g_autoptr(GArray) unmatched = new_drops(); /* these are kept */
    const char *key = NULL;
    json_t *section = NULL;
    json_object_foreach ((json_t *)summary, key, section) {
        if (g_str_equal(key, "traits"))
            search_traits(dropped, section);
        else if (g_str_equal(key, "inputs"))
            search_parts(dropped, section, NULL);
        else if (g_str_equal(key, "gene_matching"))
            search_parts(unmatched, section, NULL);
        else
            search(&(Place){dropped, key}, section);
    }
    append_drops(out, "Dropped", dropped, json_object_size(json_object_get(summary, "traits")));
    append_drops(out, "Unmatched genes", unmatched, 0);
}
