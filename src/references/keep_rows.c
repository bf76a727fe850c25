#include "formats/lines.h"
#include "references/steps.h"

/* A copy of the field, or NULL where the line is too short. */
static char *field_at(const char *line, size_t index)
{
    for (; index > 0; index--, line++)
        if (!(line = strchr(line, '\t')))
            return NULL;
    return g_strndup(line, strcspn(line, "\t"));
}

bool lc_keep_rows(const LcFile *table, const char *column, const char *const *values, FILE *out,
                  GError **error)
{
    g_autoptr(LcLines) lines = lc_lines_open(table, error);
    if (!lines)
        return false;
    const char *header = lc_lines_next(lines);
    g_auto(GStrv) names = g_strsplit(header ? header : "", "\t", -1);
    size_t index = 0, n_kept = 0;
    while (names[index] && !g_str_equal(names[index], column))
        index++;
    if (!names[index])
        lc_lines_fail(lines, "expected a header with the column '%s', and tabs between", column);
    else
        fprintf(out, "%s\n", header);
    for (char *line; (line = lc_lines_next(lines));) {
        g_autofree char *value = field_at(line, index);
        if (value && g_strv_contains(values, value)) {
            fprintf(out, "%s\n", line);
            n_kept++;
        }
    }
    return lc_lines_finish(lines, error) &&
           (n_kept > 0 || lc_fail(error, LC_ERROR_INPUT, "no row of %s has '%s' in the column '%s'",
                                  table->name, values[0], column));
}
