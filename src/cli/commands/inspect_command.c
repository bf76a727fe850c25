#include "cli/commands/commands.h"

#include "cli/display/messages.h"
#include "cli/display/output.h"
#include "cli/display/report_printer.h"
#include "request/inspection.h"
#include "result/table_format.h"

static const LcParameter OPTIONS[] = {
    {"format", LC_PARAMETER_CHOICE, "text", LC_CHOICES("text", "json"),
     .help = "The form of the report"},
    {0},
};

static GString *as_json(const LcReport *report)
{
    g_autoptr(json_t) whole = json_pack("{s:{}, s:{}}", "files", "fit");
    json_object_update(whole, lc_report_summary(report));
    json_object_set(whole, "warnings", lc_report_warnings(report));
    g_autofree char *text = lc_json_text(whole);
    return g_string_new(text);
}

static GString *as_text(const LcReport *report)
{
    GString *text = g_string_new(NULL);
    const char *part_name = NULL, *name = NULL;
    json_t *part = NULL, *section = NULL;
    json_object_foreach (lc_report_summary(report), part_name, part)
        json_object_foreach (part, name, section)
            lc_append_report(g_string_append(text, text->len ? "\n" : ""), name, section);
    return text;
}

static bool conclude(const LcInspection *inspection, const LcFlags *flags, GError **error)
{
    bool is_json = lc_text_is(flags->options, "format", "json");
    g_autoptr(GString) text = is_json ? as_json(inspection->report) : as_text(inspection->report);
    if (!lc_output_write(NULL, text, error))
        return false;
    if (!is_json)
        lc_print_warnings(lc_report_warnings(inspection->report));
    const GError *first = inspection->first_failure;
    if (inspection->n_failures > 1)
        return lc_fail(error, (LcErrorCode)first->code, "%s (and %zu more; see the report)",
                       first->message, inspection->n_failures - 1);
    return !first || lc_fail(error, (LcErrorCode)first->code, "%s", first->message);
}

static bool run(const LcCommand *command, const LcFlags *flags, GError **error)
{
    if (!*flags->operands && g_hash_table_size(flags->paths) == 0)
        return lc_fail(error, LC_ERROR_USAGE, "expected files: locinet inspect FILE...");
    g_autoptr(LcInspection) inspection = lc_inspection_new();
    for (char **file = flags->operands; *file; file++)
        lc_inspection_add(inspection, *file, NULL);
    for (const LcInput *input = command->flags.inputs; input->name; input++) {
        const GPtrArray *paths = g_hash_table_lookup(flags->paths, input->name);
        for (guint i = 0; paths && i < paths->len; i++)
            lc_inspection_add(inspection, paths->pdata[i], input->name);
    }
    lc_inspection_run(inspection);
    return conclude(inspection, flags, error);
}

LcCommand lc_inspect_command(void)
{
    static LcInput inputs[LC_N_KINDS + 1];
    for (LcKind kind = 0; kind < LC_N_KINDS; kind++)
        inputs[kind] =
            (LcInput){lc_kind_name(kind), kind, .several = true, .help = "Files of this kind"};
    return (LcCommand){
        "inspect",
        "Say what files hold, and how well they fit together",
        .details =
            "Files are read as an import reads them. The report says what each was taken for, and "
            "what was read and dropped. The flags name a file's kind where its content does not "
            "tell.",
        .flags = {.inputs = inputs, .options = OPTIONS, .operands = "[FILE...]"},
        .run = run,
    };
}
