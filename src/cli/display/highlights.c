#include "cli/display/highlights.h"

#include "cli/display/text_table.h"
#include "result/table_format.h"

#include <math.h>

enum {
    MAX_TRAITS = 25
};

typedef struct {
    const char *trait; /* NULL in a job without traits */
    const json_t *report;
    json_t *top; /* its first row of the main table, or NULL */
} Line;

static const json_t *value_of(const Line *line, const LcHighlight *highlight)
{
    const json_t *section =
        highlight->section ? json_object_get(line->report, highlight->section) : line->report;
    const json_t *value = json_object_get(section, highlight->key);
    return json_is_number(value) ? value : NULL;
}

/* An object with the first row of each trait; without traits, under "". */
static json_t *top_rows(const LcTable *results)
{
    json_t *tops = json_object();
    bool has_traits = results && g_str_equal(results->columns[0].name, "trait");
    for (size_t r = 0; results && r < results->n_rows; r++) {
        const LcCell *row = lc_table_row(results, r);
        const char *trait = has_traits ? row[0].text : "";
        if (!json_object_get(tops, trait))
            json_object_set_new(tops, trait,
                                lc_row_to_json(results->columns, results->n_columns, row));
    }
    return tops;
}

static double p_of(const Line *line)
{
    const json_t *p = json_object_get(line->top, "p");
    return json_is_number(p) ? json_number_value(p) : INFINITY;
}

static int compare_p(const void *a, const void *b)
{
    return (p_of(a) > p_of(b)) - (p_of(a) < p_of(b));
}

/* The trait with the smallest p comes first. */
static GArray *gather_lines(const json_t *summary, const json_t *tops)
{
    GArray *lines = g_array_new(false, false, sizeof(Line));
    const char *trait = NULL;
    const json_t *report = NULL;
    json_object_foreach (json_object_get(summary, "traits"), trait, report)
        g_array_append_vals(lines, &(Line){trait, report, json_object_get(tops, trait)}, 1);
    if (lines->len == 0)
        g_array_append_vals(lines, &(Line){NULL, summary, json_object_get(tops, "")}, 1);
    g_array_sort(lines, compare_p);
    return lines;
}

/* The columns that have a value in any line. */
typedef struct {
    bool trait;
    GPtrArray *highlights;
    bool p;
    const char *id; /* the name of the main table's id column, or NULL */
} Shown;

static Shown choose_columns(const GArray *lines, const LcHighlight *highlights,
                            const LcTable *results)
{
    Shown shown = {g_array_index(lines, Line, 0).trait != NULL, g_ptr_array_new()};
    for (const LcHighlight *highlight = highlights; highlight && highlight->heading; highlight++) {
        bool has_value = false;
        for (guint i = 0; i < lines->len; i++)
            has_value |= value_of(&g_array_index(lines, Line, i), highlight) != NULL;
        if (has_value)
            g_ptr_array_add(shown.highlights, (LcHighlight *)highlight);
    }
    for (guint i = 0; i < lines->len; i++) {
        const Line *line = &g_array_index(lines, Line, i);
        shown.p |= isfinite(p_of(line));
        if (results && line->top)
            shown.id = results->columns[lc_id_column(results->columns, results->n_columns)].name;
    }
    return shown;
}

static void add_header(LcTextTable *table, const Shown *shown)
{
    lc_text_table_begin_row(table);
    if (shown->trait)
        lc_text_table_add_text(table, "trait");
    for (guint h = 0; h < shown->highlights->len; h++)
        lc_text_table_add_text(table, ((const LcHighlight *)shown->highlights->pdata[h])->heading);
    if (shown->p)
        lc_text_table_add_text(table, "top p");
    if (shown->id) {
        g_autofree char *heading = g_strconcat("top ", shown->id, NULL);
        lc_text_table_add_text(table, heading);
    }
}

static void add_number(LcTextTable *table, const json_t *value)
{
    g_autofree char *text = json_is_number(value) ? lc_number_text(value) : NULL;
    lc_text_table_add_number(table, text ? text : "-");
}

static void add_top(LcTextTable *table, const json_t *row, const char *id_column)
{
    const char *id = lc_text_at(row, id_column);
    const char *name = lc_text_at(row, json_object_get(row, "symbol") ? "symbol" : "name");
    g_autofree char *both =
        id && name && !g_str_equal(id, name) ? g_strdup_printf("%s (%s)", id, name) : g_strdup(id);
    lc_text_table_add_text(table, both ? both : "-");
}

static void add_line(LcTextTable *table, const Shown *shown, const Line *line)
{
    lc_text_table_begin_row(table);
    if (line->trait)
        lc_text_table_add_text(table, line->trait);
    for (guint h = 0; h < shown->highlights->len; h++)
        add_number(table, value_of(line, shown->highlights->pdata[h]));
    if (shown->p)
        add_number(table, json_object_get(line->top, "p"));
    if (shown->id)
        add_top(table, line->top, shown->id);
}

void lc_append_highlights(GString *out, const LcHighlight *highlights, const LcOutcome *outcome)
{
    const LcTable *results = outcome->tables->len > 0 ? outcome->tables->pdata[0] : NULL;
    g_autoptr(json_t) tops = top_rows(results);
    g_autoptr(GArray) lines = gather_lines(outcome->summary, tops);
    Shown shown = choose_columns(lines, highlights, results);
    g_autoptr(GPtrArray) shown_highlights = shown.highlights;
    if (!shown.trait && shown_highlights->len == 0 && !shown.id)
        return;
    g_autoptr(LcTextTable) table = lc_text_table_new();
    add_header(table, &shown);
    for (guint i = 0; i < MIN(lines->len, MAX_TRAITS); i++)
        add_line(table, &shown, &g_array_index(lines, Line, i));
    g_autoptr(GString) heading = g_string_new(results ? "Result" : "Plan");
    if (lines->len > MAX_TRAITS)
        g_string_append_printf(heading, " (the %s %d of %u traits)", shown.p ? "top" : "first",
                               MAX_TRAITS, lines->len);
    lc_text_table_append(table, heading->str, out);
}
