#include "cli/display/highlights.h"

#include "cli/display/text_table.h"
#include "result/table_format.h"

#include <math.h>

enum {
    MAX_TRAITS = 25
};

/* Each is `section.key` in a trait's part of the summary or, without traits, in the summary. A
 * figure that the job does not report is left out. */
static const struct {
    const char *heading;
    const char *section; /* or NULL */
    const char *key;
} FIGURES[] = {
    {"samples", "samples", "used"},
    {"variants", "variants", "used"},
    {"PCs", "fixed_effects", "principal_components"},
    {"neighborhoods", "sets", "tested"},
    {"lambda", NULL, "lambda"},
    {"significant", "significant", "neighborhoods"},
    {"genes", "neighborhoods", "genes"},
    {"tested", "single_variants", "tested"},
    {"in Lasso", "lasso", "variants"},
    {"CV R2", "lasso", "cv_r2"},
    {"variants", "query", "variants"},
    {"linked", "query", "linked_variants"},
    {"loci", "query", "loci"},
    {"pathways", "pathways", "tested"},
    {"significant", "pathways", "significant"},
};

typedef struct {
    const char *trait; /* NULL in a job without traits */
    const json_t *report;
    json_t *top; /* its first row of the main table, or NULL */
} Line;

static const json_t *figure_of(const Line *line, size_t figure)
{
    const char *section = FIGURES[figure].section;
    const json_t *value = json_object_get(
        section ? json_object_get(line->report, section) : line->report, FIGURES[figure].key);
    return json_is_number(value) ? value : NULL;
}

/* An object with the first row of each trait; without traits, under "". */
static json_t *top_rows(const LcTable *table)
{
    json_t *tops = json_object();
    bool has_traits = table && g_str_equal(table->columns[0].name, "trait");
    for (size_t r = 0; table && r < table->n_rows; r++) {
        const LcCell *row = lc_table_row(table, r);
        const char *trait = has_traits ? row[0].text : "";
        if (!json_object_get(tops, trait))
            json_object_set_new(tops, trait, lc_row_to_json(table->columns, table->n_columns, row));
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

/* Which columns have a value in any line. */
typedef struct {
    bool figures[G_N_ELEMENTS(FIGURES)];
    bool p;
    const char *id; /* the name of the main table's id column, or NULL */
} Shown;

static Shown choose_columns(const GArray *lines, const LcTable *table)
{
    Shown shown = {0};
    for (guint i = 0; i < lines->len; i++) {
        const Line *line = &g_array_index(lines, Line, i);
        for (size_t f = 0; f < G_N_ELEMENTS(FIGURES); f++)
            shown.figures[f] |= figure_of(line, f) != NULL;
        shown.p |= isfinite(p_of(line));
        if (line->top)
            shown.id = table->columns[lc_id_column(table->columns, table->n_columns)].name;
    }
    return shown;
}

static void add_header(LcTextTable *grid, const Shown *shown, bool has_traits)
{
    lc_text_table_begin_row(grid);
    if (has_traits)
        lc_text_table_add_text(grid, "trait");
    for (size_t f = 0; f < G_N_ELEMENTS(FIGURES); f++)
        if (shown->figures[f])
            lc_text_table_add_text(grid, FIGURES[f].heading);
    if (shown->p)
        lc_text_table_add_text(grid, "top p");
    if (shown->id) {
        g_autofree char *heading = g_strconcat("top ", shown->id, NULL);
        lc_text_table_add_text(grid, heading);
    }
}

static void add_figure(LcTextTable *grid, const json_t *value)
{
    g_autofree char *text = json_is_number(value) ? lc_number_text(value) : NULL;
    lc_text_table_add_number(grid, text ? text : "-");
}

static void add_top(LcTextTable *grid, const json_t *row, const char *id_column)
{
    const char *id = lc_text_at(row, id_column);
    const char *name = lc_text_at(row, json_object_get(row, "symbol") ? "symbol" : "name");
    g_autofree char *both =
        id && name && !g_str_equal(id, name) ? g_strdup_printf("%s (%s)", id, name) : g_strdup(id);
    lc_text_table_add_text(grid, both ? both : "-");
}

static void add_line(LcTextTable *grid, const Shown *shown, const Line *line)
{
    lc_text_table_begin_row(grid);
    if (line->trait)
        lc_text_table_add_text(grid, line->trait);
    for (size_t f = 0; f < G_N_ELEMENTS(FIGURES); f++)
        if (shown->figures[f])
            add_figure(grid, figure_of(line, f));
    if (shown->p)
        add_figure(grid, json_object_get(line->top, "p"));
    if (shown->id)
        add_top(grid, line->top, shown->id);
}

void lc_append_highlights(GString *out, const LcOutcome *outcome)
{
    const LcTable *table = outcome->tables->len > 0 ? outcome->tables->pdata[0] : NULL;
    g_autoptr(json_t) tops = top_rows(table);
    g_autoptr(GArray) lines = gather_lines(outcome->summary, tops);
    Shown shown = choose_columns(lines, table);
    g_autoptr(LcTextTable) grid = lc_text_table_new();
    add_header(grid, &shown, g_array_index(lines, Line, 0).trait != NULL);
    for (guint i = 0; i < MIN(lines->len, MAX_TRAITS); i++)
        add_line(grid, &shown, &g_array_index(lines, Line, i));
    g_autoptr(GString) heading = g_string_new(table ? "Result" : "Plan");
    if (lines->len > MAX_TRAITS)
        g_string_append_printf(heading, " (the %s %d of %u traits)", shown.p ? "top" : "first",
                               MAX_TRAITS, lines->len);
    lc_text_table_append(grid, heading->str, out);
}
