#include "analyses/genes/window.h"

#include "locinet/variants.h"

#include <math.h>

static const double MAX_WINDOW = 1e8;

static bool parse_bases(const char *text, int64_t *bases)
{
    char *end = NULL;
    double number = g_ascii_strtod(text, &end);
    g_autofree char *unit = g_strstrip(g_ascii_strdown(end, -1));
    double scale = g_str_equal(unit, "kb") ? 1e3 : g_str_equal(unit, "mb") ? 1e6 : 1;
    bool is_in_bases = *unit == '\0' || g_str_equal(unit, "bp");
    if (end == text || (scale == 1 && (!is_in_bases || number != floor(number))) ||
        !(number >= 0 && number * scale <= MAX_WINDOW))
        return false;
    *bases = llround(number * scale);
    return true;
}

bool lc_window_parse(const char *text, LcWindow *window, GError **error)
{
    if (g_regex_match_simple("^ *[0-9]{1,3}[,.][0-9]{3} *$", text, 0, 0))
        return lc_fail(error, LC_ERROR_USAGE,
                       "window: '%s' could be one number with a mark between its thousands; write "
                       "it as in 10000 or 10kb, and two sides as in 500bp,100bp",
                       text);
    g_auto(GStrv) sides = g_strsplit(text, ",", 2);
    *window = (LcWindow){0};
    if (sides[0] && parse_bases(sides[0], &window->upstream) &&
        parse_bases(sides[1] ? sides[1] : sides[0], &window->downstream))
        return true;
    return lc_fail(error, LC_ERROR_USAGE,
                   "window must be a number of bases up to %.0f, such as 10000 or 10kb, or two "
                   "for upstream and downstream, such as 35kb,10kb; not '%.80s'",
                   MAX_WINDOW, text);
}

static int compare_uint64(const void *left, const void *right)
{
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

int64_t lc_default_window(const LcGenes *genes)
{
    g_autoptr(GArray) midpoints = g_array_new(false, false, sizeof(LcSite));
    for (const LcGene *gene = genes->genes; gene < genes->genes + genes->count; gene++) {
        LcSite site = lc_site(gene->chromosome, (gene->start + gene->end) / 2);
        if (gene->chromosome != LC_NONE)
            g_array_append_val(midpoints, site);
    }
    g_array_sort(midpoints, compare_uint64);
    g_autoptr(GArray) distances = g_array_new(false, false, sizeof(uint64_t));
    for (guint i = 1; i < midpoints->len; i++) {
        LcSite site = g_array_index(midpoints, LcSite, i),
               before = g_array_index(midpoints, LcSite, i - 1);
        uint64_t distance = site - before;
        if (lc_site_chromosome(site) == lc_site_chromosome(before))
            g_array_append_val(distances, distance);
    }
    if (distances->len == 0)
        return LC_MAX_DEFAULT_WINDOW;
    g_array_sort(distances, compare_uint64);
    return (int64_t)MIN(g_array_index(distances, uint64_t, distances->len / 2) / 2,
                        LC_MAX_DEFAULT_WINDOW);
}
