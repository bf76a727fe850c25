#include "cli/display/summary.h"

#include "cli/display/exclusions.h"
#include "cli/display/highlights.h"
#include "cli/display/text_table.h"
#include "locinet/names.h"

#include <stdio.h>

/* What says how large an input is, in the order in which it is shown. */
static const struct {
    const char *key;
    const char *singular;
    bool adds_up; /* over several files */
} SIZES[] = {
    {"samples", "sample"},   {"columns", "column"},       {"sets", "set"},
    {"links", "link", true}, {"tissues", "tissue", true}, {"edges", "edge", true},
    {"nodes", "node"},       {"variants", "variant"},     {"genes", "gene"},
    {"aliases", "alias"},
};

static void append_fact(GString *facts, const char *fact)
{
    if (fact)
        g_string_append_printf(facts, "%s%s", facts->len > 0 ? ", " : "", fact);
}

static void append_size(GString *facts, size_t size, int64_t count)
{
    g_autofree char *number = lc_count_text(count);
    g_autofree char *fact =
        g_strconcat(number, " ", count == 1 ? SIZES[size].singular : SIZES[size].key, NULL);
    append_fact(facts, count > 0 ? fact : NULL);
}

/* Summary statistics may have several columns that could serve. */
static void append_columns(GString *facts, const json_t *report)
{
    static const char *const STATISTICS[] = {"p",      "neg_log10_p", "z",
                                             "effect", "odds_ratio",  "chi_square"};
    const json_t *columns = json_object_get(report, "columns");
    const char *id = lc_text_at(columns, "id"), *statistic = NULL;
    for (size_t i = 0; !statistic && i < G_N_ELEMENTS(STATISTICS); i++)
        statistic = lc_text_at(columns, STATISTICS[i]);
    if (id)
        g_string_append_printf(facts, ", ids from %s", id);
    if (statistic)
        g_string_append_printf(facts, ", p from %s", statistic);
}

static void append_dosages(GString *facts, const json_t *report)
{
    const char *field = lc_text_at(report, "read_from");
    if (lc_flag_at(report, "has_dosages"))
        append_fact(facts, lc_flag_at(report, "rounded_to_nearest_call")
                               ? "dosages rounded to the nearest call"
                               : "dosages");
    else if (field)
        g_string_append_printf(facts, ", calls from %s", field);
}

static void describe_one(GString *facts, const json_t *report)
{
    append_fact(facts, lc_text_at(report, "format"));
    append_fact(facts, lc_text_at(report, "build"));
    for (size_t size = 0; size < G_N_ELEMENTS(SIZES); size++)
        append_size(facts, size, lc_integer_at(report, SIZES[size].key));
    append_columns(facts, report);
    append_dosages(facts, report);
}

/* The files of summary statistics may differ in layout. */
static void append_column_choices(GString *facts, json_t *reports)
{
    g_autoptr(LcNames) choices = lc_names_new();
    const char *name = NULL;
    const json_t *report = NULL;
    json_object_foreach (reports, name, report) {
        g_autoptr(GString) choice = g_string_new(NULL);
        append_columns(choice, report);
        uint32_t n_known = lc_names_count(choices);
        if (choice->len > 0 && lc_names_add(choices, choice->str) == n_known)
            g_string_append_printf(facts, "%s%s", n_known ? "; or" : ",", choice->str + 1);
    }
}

static void describe_several(GString *facts, json_t *reports)
{
    g_string_printf(facts, "%zu files", json_object_size(reports));
    for (size_t size = 0; size < G_N_ELEMENTS(SIZES); size++) {
        int64_t total = 0;
        const char *name = NULL;
        const json_t *report = NULL;
        json_object_foreach (reports, name, report)
            total += lc_integer_at(report, SIZES[size].key);
        append_size(facts, size, SIZES[size].adds_up ? total : 0);
    }
    append_column_choices(facts, reports);
}

static void add_reference(LcTextTable *table, const json_t *reference)
{
    if (!reference)
        return;
    g_autoptr(GString) facts = g_string_new(NULL);
    append_fact(facts, lc_text_at(reference, "name"));
    append_fact(facts, lc_text_at(reference, "species"));
    append_fact(facts, lc_text_at(reference, "build"));
    if (json_object_get(json_object_get(reference, "inputs"), "panel"))
        append_fact(facts, lc_text_at(reference, "ancestry"));
    lc_text_table_begin_row(table);
    lc_text_table_add_text(table, "reference");
    lc_text_table_add_text(table, facts->str);
}

/* The provenance has the inputs in the job type's order, and a list for one that takes several. */
static void append_inputs(GString *out, const LcOutcome *outcome)
{
    g_autoptr(LcTextTable) table = lc_text_table_new();
    add_reference(table, json_object_get(outcome->provenance, "reference"));
    const char *input = NULL;
    const json_t *datasets = NULL;
    json_object_foreach (json_object_get(outcome->provenance, "inputs"), input, datasets) {
        json_t *report = json_object_get(json_object_get(outcome->summary, "inputs"), input);
        g_autoptr(GString) facts = g_string_new(NULL);
        if (json_array_size(datasets) > 1)
            describe_several(facts, report);
        else if (json_is_array(datasets))
            describe_one(facts, json_object_iter_value(json_object_iter(report)));
        else
            describe_one(facts, report);
        lc_text_table_begin_row(table);
        lc_text_table_add_text(table, input);
        lc_text_table_add_text(table, facts->str);
    }
    lc_text_table_append(table, "Read", out);
}

static void append_estimate(GString *out, const json_t *estimate)
{
    if (!estimate)
        return;
    g_autofree char *time = lc_duration_text(lc_parameter_number(estimate, "seconds"));
    g_autofree char *memory = lc_count_text(lc_integer_at(estimate, "memory_bytes") / 1000000 + 1);
    int n_threads = (int)lc_integer_at(estimate, "threads");
    g_string_append_printf(out, "Estimate\n  %s on %d thread%s, in %s MB of memory\n", time,
                           n_threads, n_threads == 1 ? "" : "s", memory);
    if (json_object_get(estimate, "max_seconds")) {
        g_autofree char *most = lc_duration_text(lc_number_at(estimate, "max_seconds"));
        g_string_append_printf(out, "  up to %s, where traits have hits\n", most);
    }
    g_string_append_c(out, '\n');
}

void lc_print_summary(const LcJobType *type, const LcOutcome *outcome)
{
    g_autoptr(GString) text = g_string_new(NULL);
    append_estimate(text, json_object_get(outcome->summary, "estimate"));
    lc_append_highlights(text, type ? type->highlights : NULL, outcome);
    append_inputs(text, outcome);
    lc_append_exclusions(text, type ? type->exclusion_counts : NULL, outcome->summary);
    g_string_append(text, "--format json gives the full account.\n");
    if (json_array_size(outcome->warnings) > 0)
        g_string_append_c(text, '\n');
    fputs(text->str, stderr);
}
