#include "analyses/genes/window.h"

#include "locinet/variants.h"
#include "request/build_by_content.h"

#include <inttypes.h>
#include <math.h>

enum {
    MAX_DEFAULT_WINDOW = 10000,
    SMALL_WINDOW = 100
};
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

/* Half the median distance between the midpoints of neighboring genes. */
static int64_t default_window(const LcGenes *genes)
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
        return MAX_DEFAULT_WINDOW;
    g_array_sort(distances, compare_uint64);
    return (int64_t)MIN(g_array_index(distances, uint64_t, distances->len / 2) / 2,
                        MAX_DEFAULT_WINDOW);
}

static bool choose_window(LcRequest *request, const LcGenes *genes, LcReport *report,
                          LcWindow *window, GError **error)
{
    int64_t usual = default_window(genes);
    const char *given = lc_text_at(request->parameters, "window");
    *window = (LcWindow){usual, usual};
    if (!given) {
        lc_parameter_settle(request->parameters, "window", json_sprintf("%" PRId64, usual));
        return true;
    }
    if (!lc_window_parse(given, window, error))
        return false;
    /* MAGMA's windows are in kb, and its users bring them along. */
    int64_t wider = MAX(window->upstream, window->downstream);
    if (wider > 0 && wider <= SMALL_WINDOW && usual == MAX_DEFAULT_WINDOW && !strpbrk(given, "bB"))
        lc_report_warn(report, "window_in_bases",
                       "the window '%s' is in bases, which is tiny for this genome; for kilobases, "
                       "write as in 35kb,10kb",
                       given);
    return true;
}

bool lc_place_genes(LcRequest *request, const char *input, const LcGenotypes *genotypes,
                    const LcGenes *genes, LcReport *report, LcWindow *window, GError **error)
{
    return lc_check_builds_by_ends(request, input, LC_POSITIONS_OF(genotypes, n_variants), genes,
                                   error) &&
           choose_window(request, genes, report, window, error);
}
