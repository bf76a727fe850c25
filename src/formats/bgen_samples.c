/* The samples of a BGEN, which it may name itself, or leave to a .sample file. */
#include "formats/bgen.h"

#include "formats/fields.h"

static bool next_row(LcLines *lines, LcFields *fields)
{
    for (char *line; (line = lc_lines_next(lines));) {
        lc_fields_split(fields, line, lines->length, ' ');
        if (fields->count > 0)
            return true;
    }
    return false;
}

/* A .sample has a line of names and a line of types. Its ids are ID_1 and ID_2, or else its first
 * column alone. */
static bool read_list(LcCohort *cohort, const LcFile *file, GError **error)
{
    g_autoptr(LcLines) lines = lc_lines_open(file, error);
    g_auto(LcFields) fields = {0};
    if (!lines)
        return false;
    size_t n_columns = next_row(lines, &fields) ? fields.count : 0;
    bool has_families = n_columns > 1 && lc_is_named(fields.at[1], "id2|iid");
    if (!next_row(lines, &fields) || strcmp(fields.at[0], "0") != 0 ||
        (has_families && fields.count > 1 && strcmp(fields.at[1], "0") != 0))
        lc_lines_fail(lines, "expected a .sample's two first lines, such as `ID_1 ID_2 missing` "
                             "and `0 0 0`, separated by spaces");
    while (next_row(lines, &fields)) {
        if (fields.count != n_columns)
            lc_lines_fail(lines, "found %zu fields separated by spaces, where the header has %zu",
                          fields.count, n_columns);
        else if (!lc_cohort_add_sample(
                     cohort,
                     (LcSampleId){has_families ? fields.at[0] : NULL, fields.at[has_families]},
                     error))
            return false;
    }
    return lc_lines_finish(lines, error);
}

/* A .sample may rename the samples. But where it has the BGEN's own names in other places, it was
 * sorted or is of another file, and would give people each other's genotypes. */
static bool check_order(const LcSamples *samples, const GPtrArray *names, const LcFile *bgen,
                        const LcFile *list, GError **error)
{
    g_autoptr(LcNames) others = lc_names_new();
    g_autoptr(GPtrArray) unmatched = g_ptr_array_new();
    for (uint32_t i = 0; i < names->len; i++) {
        LcSampleId id = samples->ids[i];
        const char *family = id.family ? id.family : "0";
        g_autofree char *joined = g_strjoin("_", family, id.individual, NULL);
        g_autofree char *spaced = g_strjoin(" ", family, id.individual, NULL);
        const char *const spellings[] = {id.individual, joined, spaced, id.family, NULL};
        if (g_strv_contains(spellings, names->pdata[i]))
            continue;
        g_ptr_array_add(unmatched, names->pdata[i]);
        for (const char *const *spelling = spellings; *spelling; spelling++)
            lc_names_add(others, *spelling);
    }
    for (guint i = 0; i < unmatched->len; i++)
        if (lc_names_find(others, unmatched->pdata[i]) != LC_NONE)
            return lc_fail(error, LC_ERROR_INPUT,
                           "%s lists the samples in another order than %s itself does, as with "
                           "'%.60s'",
                           list->name, bgen->name, (char *)unmatched->pdata[i]);
    return true;
}

bool lc_bgen_add_samples(LcCohort *cohort, const LcFile *bgen, const LcFile *list,
                         const GPtrArray *names, size_t n_samples, GError **error)
{
    cohort->part = list ? list->name : bgen->name;
    if (!list && names->len < n_samples)
        return lc_fail(error, LC_ERROR_INPUT,
                       "%s does not name its samples, and comes without its .sample", bgen->name);
    for (guint i = 0; !list && i < names->len; i++)
        if (!lc_cohort_add_sample(cohort, (LcSampleId){.individual = names->pdata[i]}, error))
            return false;
    if (list && !read_list(cohort, list, error))
        return false;
    if (list && cohort->n_part_samples != n_samples)
        return lc_fail(error, LC_ERROR_INPUT,
                       "%s has %zu samples, but %s lists %u: the two files are not of one set",
                       bgen->name, n_samples, list->name, cohort->n_part_samples);
    return lc_cohort_end_samples(cohort, error) &&
           (!list || check_order(&cohort->genotypes->samples, names, bgen, list, error));
}
