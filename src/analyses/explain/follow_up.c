#include "analyses/explain/follow_up.h"

/* Where one trait is meant, sets both `trait` and `traits`, so that it has the samples that it had
 * in the scan. */
static void settle_trait(const LcEarlierJob *scan, json_t *parameters)
{
    const json_t *traits = json_object_get(parameters, "traits");
    if (json_array_size(traits) == 1)
        lc_parameter_settle(parameters, "trait", json_incref(json_array_get(traits, 0)));
    json_t *trait = json_object_get(parameters, "trait");
    if (!json_is_string(trait))
        return;
    if (lc_flag_at(parameters, "complete_cases"))
        json_object_set(parameters, "traits", json_object_get(scan->parameters, "traits"));
    else
        json_object_set_new(parameters, "traits", json_pack("[O]", trait));
}

/* The trait's significant neighborhoods, or else its best. */
static bool choose_centers(const LcEarlierJob *scan, json_t *parameters, GError **error)
{
    enum {
        GENE,
        SIGNIFICANT
    };
    static const LcColumn COLUMNS[] = {{"gene", LC_CELL_TEXT}, {"significant", LC_CELL_FLAG}};
    const char *trait = lc_text_at(parameters, "trait");
    if (!trait)
        return lc_fail(error, LC_ERROR_USAGE,
                       "the scan has several traits, each with its own hits; name one as 'trait', "
                       "or give 'centers'");
    g_autoptr(LcTable) rows =
        LC_READ_ROWS(scan->result, LC_MAIN_TABLE, COLUMNS, LC_WHERE({"trait", trait}), error);
    if (!rows)
        return false;
    if (rows->n_rows == 0)
        return lc_fail(error, LC_ERROR_USAGE, "the scan has no trait '%.100s'", trait);
    json_t *centers = json_array();
    for (size_t r = 0; r < rows->n_rows; r++)
        if (lc_table_row(rows, r)[SIGNIFICANT].integer == 1)
            json_array_append_new(centers, json_string(lc_table_row(rows, r)[GENE].text));
    if (json_array_size(centers) == 0)
        json_array_append_new(centers, json_string(lc_table_row(rows, 0)[GENE].text));
    json_object_set_new(parameters, "centers", centers);
    return true;
}

static bool complete(const LcEarlierJob *scan, G_GNUC_UNUSED json_t *inputs, json_t *parameters,
                     GError **error)
{
    settle_trait(scan, parameters);
    return !json_is_null(json_object_get(parameters, "centers")) ||
           choose_centers(scan, parameters, error);
}

const LcFollowUp lc_explain_follow_up = {
    .name = "scan",
    .help = "Take the inputs, parameters and hits of this finished scan, where no flag gives them",
    .type = "scan",
    .noun = "scan",
    .use = "explained",
    .complete = complete,
};
