#include "request/panel_overlap.h"

#include "formats/variant_columns.h"
#include "locinet/builds.h"

#include <math.h>

enum {
    FEWEST_IN_SPAN = 100,        /* a span with fewer of the panel's variants proves nothing */
    AMPLE_FOR_CHROMOSOME = 2000, /* matches by id */

    /* Ids that meet the panel though their rows are on chromosomes that it lacks. */
    MOST_STRAYS = 20,
    ROWS_FOR_ONE_STRAY = 100,
};

static const double LEAST_SHARE = 0.1, USUAL_SHARE = 0.5, HIGH_SHARE = 0.8, MAX_BARREN_SHARE = 0.2;

/* One of the panel's chromosomes. */
typedef struct {
    bool is_shared;
    int64_t first, last;       /* the study's span on it */
    int64_t lowest, highest;   /* the panel's */
    uint64_t n_all, n_in_span; /* of the panel's variants */
} Stretch;

/* What the study and the panel have where both have anything. */
typedef struct {
    uint64_t n_study, n_panel, n_matched;
    uint32_t n_chromosomes;
    double bases;
} Sizes;

static bool names_chromosomes(const LcOverlap *overlap)
{
    return lc_names_count(overlap->chromosome_names) > 0;
}

static uint64_t count_study(const LcOverlap *overlap, Stretch *stretches)
{
    uint64_t count = 0;
    for (uint32_t i = 0; i <= lc_names_count(overlap->chromosome_names); i++) {
        const LcStudyChromosome *rows = &overlap->chromosomes[i];
        bool is_renamed = rows->n_by_id * ROWS_FOR_ONE_STRAY > rows->n_rows;
        if (!names_chromosomes(overlap) || is_renamed || rows->partner != LC_NONE)
            count += rows->n_rows;
        if (rows->partner == LC_NONE || rows->n_rows == 0)
            continue;
        Stretch *stretch = &stretches[rows->partner];
        stretch->first = stretch->is_shared ? MIN(stretch->first, rows->first) : rows->first;
        stretch->last = MAX(stretch->last, rows->last);
        stretch->is_shared = true;
    }
    return count;
}

static void count_panel(const LcOverlap *overlap, Stretch *stretches)
{
    const LcGenotypes *panel = overlap->panel;
    for (const LcVariant *variant = panel->variants; variant < panel->variants + panel->n_variants;
         variant++) {
        Stretch *stretch = &stretches[MIN(variant->chromosome, lc_names_count(panel->chromosomes))];
        int64_t position = variant->position;
        stretch->lowest = stretch->n_all++ ? MIN(stretch->lowest, position) : position;
        stretch->highest = MAX(stretch->highest, position);
        stretch->n_in_span += !stretch->last || overlap->is_on_other_build ||
                              (position >= stretch->first && position <= stretch->last);
    }
}

static Sizes measure(const LcOverlap *overlap)
{
    uint32_t n_stretches = lc_names_count(overlap->panel->chromosomes) + 1;
    g_autofree Stretch *stretches = g_new0(Stretch, n_stretches);
    Sizes sizes = {count_study(overlap, stretches)};
    count_panel(overlap, stretches);
    for (uint32_t i = 0; i < n_stretches; i++) {
        const Stretch *stretch = &stretches[i];
        if (!stretch->is_shared && overlap->n_matched[i] == 0)
            continue;
        sizes.n_panel += MAX(stretch->n_in_span, MIN(stretch->n_all, FEWEST_IN_SPAN));
        sizes.n_matched += overlap->n_matched[i];
        sizes.bases += (double)(stretch->highest - stretch->lowest + 1);
        sizes.n_chromosomes++;
    }
    return sizes;
}

static bool has_positions(const LcOverlap *overlap)
{
    for (uint32_t i = 0; i <= lc_names_count(overlap->chromosome_names); i++)
        if (overlap->chromosomes[i].last)
            return true;
    return false;
}

static bool shares_a_chromosome(const LcOverlap *overlap)
{
    for (uint32_t i = 0; i <= lc_names_count(overlap->chromosome_names); i++)
        if (overlap->chromosomes[i].partner != LC_NONE)
            return true;
    return false;
}

bool lc_overlap_is_elsewhere(const LcOverlap *overlap)
{
    uint64_t n_met = overlap->n_by_id + overlap->n_other_alleles + overlap->n_repeated;
    return !shares_a_chromosome(overlap) &&
           n_met <= MIN(MOST_STRAYS, overlap->n_rows / ROWS_FOR_ONE_STRAY);
}

static char *describe_builds(const LcOverlap *overlap)
{
    if (overlap->build && overlap->panel_build &&
        !lc_builds_agree(overlap->build, overlap->panel_build))
        return g_strdup_printf("the study is on the genome build %s and the panel on %s",
                               overlap->build, overlap->panel_build);
    if (overlap->is_on_other_build)
        return g_strdup("the study is on another genome build than the panel");
    if (overlap->barren_share > MAX_BARREN_SHARE && overlap->barren_share < 1 - LEAST_SHARE)
        return g_strdup("the positions meet only in some stretches, so the study seems to be on "
                        "another genome build");
    return g_strdup("the study seems to be on another genome build, or of another species");
}

static char *likely_cause(const LcOverlap *overlap, Sizes sizes)
{
    const LcGenotypes *panel = overlap->panel;
    const char *id = overlap->example_id, *panel_id = panel->variants[panel->n_variants / 2].id;
    uint64_t n_offered = sizes.n_panel ? MIN(sizes.n_study, sizes.n_panel) : sizes.n_study;
    if (!shares_a_chromosome(overlap) && names_chromosomes(overlap)) {
        g_autofree char *own = lc_names_abridge(overlap->chromosome_names);
        g_autofree char *others = lc_names_abridge(panel->chromosomes);
        return g_strdup_printf("the study's chromosomes (%s) are not the panel's (%s); give a "
                               "panel of the same species that has them",
                               own, others);
    }
    if (2 * overlap->n_repeated > n_offered)
        return g_strdup("most variants come several times with different values, as in a file of "
                        "several traits or tests; give a file for each");
    if (2 * overlap->n_other_alleles > n_offered)
        return g_strdup("most variants have other alleles than in the panel; check the columns of "
                        "alleles, and that both are of one species and genome build");
    /* The examples come last, since a server cuts a message off where it quotes another's panel. */
    if (!has_positions(overlap))
        return g_strdup_printf(
            "the study has no positions, and its ids are not the panel's; %s. The study has ids "
            "such as '%.40s', and the panel such as '%.40s'",
            lc_is_rsid(id) && lc_is_rsid(panel_id)
                ? "the two may be of different chromosomes or species"
                : "give a panel with that style of id, or name chrom_column and pos_column",
            id, panel_id);
    g_autofree char *builds = describe_builds(overlap);
    if (!id)
        return g_strdup_printf(
            "%s; the study has no ids, so give a panel of its build, or add rsIDs", builds);
    return g_strdup_printf(
        "%s; the study's ids are not the panel's, so give a panel of its build, or with its style "
        "of id. The study has ids such as '%.40s', and the panel such as '%.40s'",
        builds, id, panel_id);
}

static bool rests_on_positions(const LcOverlap *overlap)
{
    return overlap->n_by_position > overlap->n_by_id ||
           (overlap->example_id && lc_is_surely_coordinate(overlap->example_id) &&
            !overlap->is_on_other_build);
}

static bool is_enough(const LcOverlap *overlap, Sizes sizes, double share)
{
    if (lc_overlap_is_elsewhere(overlap) || sizes.n_matched == 0)
        return false;
    if (rests_on_positions(overlap)) {
        /* A position meets the denser set by chance as often as that has variants to a base. */
        double chance = (double)MAX(sizes.n_study, sizes.n_panel) / sizes.bases;
        /* And most chance meetings have other alleles. So do the further alleles of a sequenced
         * study, but then nearly all of the panel is matched too. */
        bool do_alleles_clash =
            share < HIGH_SHARE && 3 * overlap->n_other_alleles > sizes.n_matched;
        return share >= fmin(LEAST_SHARE + 2 * chance, USUAL_SHARE) && !do_alleles_clash &&
               overlap->barren_share <= MAX_BARREN_SHARE;
    }
    /* Without chromosomes, rows that lie beyond the panel's cannot be told from those that miss. */
    return share >= LEAST_SHARE ||
           (!names_chromosomes(overlap) &&
            sizes.n_matched >= (uint64_t)AMPLE_FOR_CHROMOSOME * sizes.n_chromosomes);
}

bool lc_overlap_check(const LcOverlap *overlap, LcReport *report, GError **error)
{
    Sizes sizes = measure(overlap);
    /* Either may be a subset of the other, as HapMap3 is of an imputed study. */
    uint64_t n_offered = MAX(MIN(sizes.n_study, sizes.n_panel), sizes.n_matched);
    double share = (double)sizes.n_matched / (double)MAX(n_offered, 1);
    lc_report_number(report, "share_matched", round(1e3 * share) / 1e3);
    if (is_enough(overlap, sizes, share)) {
        if (share < USUAL_SHARE)
            lc_report_warn(report, "few_variants_in_panel",
                           "only %ju variants of %s meet the panel, %.0f%% of those that could; a "
                           "panel with more of the study's variants would give more power",
                           (uintmax_t)sizes.n_matched, overlap->name, 100 * share);
        return true;
    }
    g_autofree char *cause = likely_cause(overlap, sizes);
    if (sizes.n_matched == 0)
        return lc_fail(error, LC_ERROR_INPUT, "no variant of %s meets the panel: %s", overlap->name,
                       cause);
    return lc_fail(error, LC_ERROR_INPUT,
                   "too few variants of %s meet the panel, %ju where %ju could: %s", overlap->name,
                   (uintmax_t)sizes.n_matched, (uintmax_t)n_offered, cause);
}
