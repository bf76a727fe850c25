#include "request/panel_join.h"

#include "locinet/chromosomes.h"
#include "request/panel_ancestry.h"
#include "request/panel_bins.h"
#include "request/panel_overlap.h"

#include <math.h>

enum {
    EXAMPLES = 5,
    MAX_RESPELLED_NAMES = 300, /* further contigs meet the panel's only as they are spelled */
    SAMPLED_VARIANTS = 50000,  /* of the panel, whose frequencies the study is asked for */
    MATCHES_FOR_ONE_STRAY = 1000,
    MATCHES_FOR_ONE_MOVED = 5, /* by id; with more at other positions, the builds differ */
};

/* What is known of the row that holds one of the panel's variants: its LcAlleleFit, and these. Of
 * two rows, that with the greater mark keeps the variant. */
enum {
    BY_ID = 4,
    IS_CONTESTED = 8, /* by an equally good row with another value */
};

typedef enum {
    NOT_IN_PANEL,
    OFF_PANEL,
    OTHER_ALLELES,
    AMBIGUOUS,
    REPEATED,
    OTHER_BUILD,
    N_REASONS,
} Reason;

static const char *const REASONS[N_REASONS] = {
    [NOT_IN_PANEL] = "not_in_panel",
    [OFF_PANEL] = "on_chromosomes_not_in_panel",
    [OTHER_ALLELES] = "alleles_that_do_not_fit",
    [AMBIGUOUS] = "ambiguous_in_panel",
    [REPEATED] = "repeated_variants",
    [OTHER_BUILD] = "positions_on_another_build",
};

struct LcPanelJoin {
    const LcGenotypes *panel;
    const char *build;
    LcVariantFinder *finder;
    LcPanelBins *bins;
    uint32_t *first_spelling; /* of each chromosome, which is the one that its variants have */

    /* For each of the panel's variants. The marks are 0 between files. */
    float *chi_squares;
    uint8_t *marks;
};

/* The work on one file. */
typedef struct {
    LcPanelJoin *join;
    LcSumstats *study;
    LcReport *report;
    GArray *chromosomes;    /* of LcStudyChromosome, as LcOverlap has them */
    GArray *frequencies[2]; /* of LcStudyFrequency, from matches by id and by position */
    uint32_t *n_matched;    /* as LcOverlap has it */
    char *example_id;
    uint64_t n_dropped[N_REASONS];
    uint64_t n_in_place, n_moved; /* matches by id that have a position on both sides */
    uint32_t n_marked;
} Pass;

LcPanelJoin *lc_panel_join_new(const LcGenotypes *panel, const char *build, GError **error)
{
    g_autoptr(LcPanelJoin) join = g_new0(LcPanelJoin, 1);
    join->panel = panel;
    join->build = build;
    join->first_spelling = lc_chromosomes_match(panel->chromosomes, panel->chromosomes);
    return (join->finder = lc_variant_finder_new(panel, error)) &&
                   (join->bins = lc_panel_bins_new(panel, error)) &&
                   (join->chi_squares = LC_NEW(float, panel->n_variants, error)) &&
                   (join->marks = LC_NEW(uint8_t, panel->n_variants, error))
               ? g_steal_pointer(&join)
               : NULL;
}

void lc_panel_join_free(LcPanelJoin *join)
{
    if (!join)
        return;
    lc_variant_finder_free(join->finder);
    lc_panel_bins_free(join->bins);
    g_free(join->first_spelling);
    g_free(join->chi_squares);
    g_free(join->marks);
    g_free(join);
}

void lc_joined_file_free(LcJoinedFile *joined)
{
    if (!joined)
        return;
    g_free(joined->matches);
    g_array_unref(joined->chromosomes);
    g_clear_error(&joined->refusal);
    g_free(joined);
}

bool lc_joined_file_check(const LcJoinedFile *joined, GError **error)
{
    if (joined->refusal)
        g_propagate_error(error, g_error_copy(joined->refusal));
    return !joined->refusal;
}

static void clear_pass(Pass *pass)
{
    g_array_unref(pass->chromosomes);
    g_array_unref(pass->frequencies[0]);
    g_array_unref(pass->frequencies[1]);
    g_free(pass->n_matched);
    g_free(pass->example_id);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pass, clear_pass)

/* Millions of rows may be dropped, so all but the first few are counted here and reported later. */
static void drop_row(Pass *pass, Reason reason)
{
    const LcSoughtVariant *variant = &pass->study->variant;
    if (pass->n_dropped[reason]++ >= EXAMPLES)
        return;
    if (variant->id)
        lc_report_drop(pass->report, REASONS[reason], "%.60s", variant->id);
    else
        lc_report_drop(pass->report, REASONS[reason], "%.60s:%" G_GINT64_FORMAT,
                       lc_names_get(pass->study->chromosomes, variant->chromosome),
                       variant->position);
}

static void drop_match(Pass *pass, Reason reason, uint32_t variant)
{
    if (pass->n_dropped[reason]++ >= EXAMPLES)
        return;
    g_autoptr(GString) name = g_string_new(NULL);
    lc_report_drop(pass->report, REASONS[reason], "%.60s",
                   lc_variant_name(pass->join->panel, variant, name));
}

/* What a name means depends on the others, so each new one is matched together with those. */
static void add_chromosomes(Pass *pass)
{
    const LcNames *names = pass->study->chromosomes, *known = pass->join->panel->chromosomes;
    g_autofree uint32_t *partners =
        lc_names_count(names) <= MAX_RESPELLED_NAMES ? lc_chromosomes_match(names, known) : NULL;
    for (uint32_t i = pass->chromosomes->len - 1; i < lc_names_count(names); i++) {
        uint32_t partner = partners ? partners[i] : lc_names_find(known, lc_names_get(names, i));
        LcStudyChromosome added = {partner == LC_NONE ? LC_NONE
                                                      : pass->join->first_spelling[partner]};
        g_array_append_val(pass->chromosomes, added);
    }
}

static LcStudyChromosome *count_row(Pass *pass, const LcSoughtVariant *variant)
{
    uint32_t index = variant->chromosome + 1; /* 0 for LC_NONE */
    if (index >= pass->chromosomes->len)
        add_chromosomes(pass);
    LcStudyChromosome *chromosome = &g_array_index(pass->chromosomes, LcStudyChromosome, index);
    chromosome->n_rows++;
    if (variant->position) {
        chromosome->first =
            MIN(chromosome->last ? chromosome->first : INT64_MAX, variant->position);
        chromosome->last = MAX(chromosome->last, variant->position);
    }
    if (!pass->example_id)
        pass->example_id = g_strdup(variant->id);
    return chromosome;
}

static void sample_frequency(Pass *pass, LcFound found)
{
    if (found.variant % (pass->join->panel->n_variants / SAMPLED_VARIANTS + 1) != 0)
        return;
    LcStudyFrequency sample = {found.variant, lc_sumstats_frequency(pass->study)};
    if (!isnan(sample.frequency))
        g_array_append_val(pass->frequencies[found.kind == LC_FOUND_BY_POSITION], sample);
}

/* The outcome does not depend on the order of the rows. */
static void claim(Pass *pass, LcFound found)
{
    uint8_t *held = &pass->join->marks[found.variant];
    float *chi_square = &pass->join->chi_squares[found.variant];
    unsigned mark = found.fit | (found.kind == LC_FOUND_BY_ID ? BY_ID : 0U);
    unsigned rival = *held & (IS_CONTESTED - 1U);
    if (rival) {
        drop_row(pass, REPEATED);
    } else {
        pass->n_marked++;
        sample_frequency(pass, found);
    }
    if (mark > rival) {
        *held = (uint8_t)mark;
        *chi_square = pass->study->chi_square;
    } else if (mark == rival && *chi_square != pass->study->chi_square) {
        *held |= IS_CONTESTED;
    }
}

static void join_row(Pass *pass)
{
    LcSoughtVariant sought = pass->study->variant;
    LcStudyChromosome *chromosome = count_row(pass, &sought);
    bool is_off_panel = sought.chromosome != LC_NONE && chromosome->partner == LC_NONE;
    sought.chromosome = chromosome->partner;
    lc_panel_bin_at(pass->join->bins, sought.chromosome, sought.position)->n_study++;
    LcFound found = lc_variant_finder_find(pass->join->finder, &sought);
    if (found.kind == LC_FOUND_BY_ID) {
        int64_t position = pass->join->panel->variants[found.variant].position;
        chromosome->n_by_id++;
        pass->n_in_place += sought.position == position && position > 0;
        pass->n_moved += sought.position != position && sought.position && position > 0;
    }
    if (found.kind == LC_FOUND_BY_ID || found.kind == LC_FOUND_BY_POSITION)
        claim(pass, found);
    else if (found.kind == LC_FOUND_NOTHING)
        drop_row(pass, is_off_panel ? OFF_PANEL : NOT_IN_PANEL);
    else
        drop_row(pass, found.kind == LC_FOUND_SEVERAL ? AMBIGUOUS : OTHER_ALLELES);
}

/* Moves the matches that stand from the marks to `joined`. */
static void collect(Pass *pass, LcOverlap *overlap, LcJoinedFile *joined)
{
    LcPanelJoin *join = pass->join;
    uint32_t n_chromosomes = lc_names_count(join->panel->chromosomes);
    for (uint32_t variant = 0, n_left = pass->n_marked; n_left > 0; variant++) {
        uint8_t mark = join->marks[variant];
        if (!mark)
            continue;
        n_left--;
        join->marks[variant] = 0;
        if (mark & IS_CONTESTED || (!(mark & BY_ID) && overlap->is_on_other_build)) {
            drop_match(pass, mark & IS_CONTESTED ? REPEATED : OTHER_BUILD, variant);
            continue;
        }
        joined->matches[joined->count++] = (LcPanelMatch){
            variant, MIN(join->chi_squares[variant], pass->study->largest_chi_square)};
        const LcVariant *place = &join->panel->variants[variant];
        pass->n_matched[MIN(place->chromosome, n_chromosomes)]++;
        lc_panel_bin_at(join->bins, place->chromosome, place->position)->n_matched++;
        overlap->n_by_id += (mark & BY_ID) != 0;
    }
    overlap->n_by_position = joined->count - overlap->n_by_id;
    overlap->n_repeated = pass->n_dropped[REPEATED];
    overlap->barren_share = lc_panel_bins_take_barren_share(join->bins);
    for (uint32_t i = 0; i < n_chromosomes; i++)
        if (pass->n_matched[i] > joined->count / MATCHES_FOR_ONE_STRAY)
            g_array_append_val(joined->chromosomes, i);
}

static void report_matches(const Pass *pass, const LcOverlap *overlap)
{
    lc_report_count(pass->report, "matched_by_id", overlap->n_by_id);
    lc_report_count(pass->report, "matched_by_position", overlap->n_by_position);
    if (overlap->is_on_other_build)
        lc_report_flag(pass->report, "on_another_build", true);
    for (Reason reason = 0; reason < N_REASONS; reason++)
        lc_report_drop_more(pass->report, REASONS[reason],
                            MAX(pass->n_dropped[reason], EXAMPLES) - EXAMPLES);
}

/* A stray id or two among many matches by position show nothing. */
static bool is_on_other_build(const Pass *pass)
{
    return pass->n_moved * MATCHES_FOR_ONE_MOVED > pass->n_moved + pass->n_in_place &&
           pass->n_moved > pass->n_marked / MATCHES_FOR_ONE_STRAY;
}

static LcJoinedFile *conclude(Pass *pass, const char *build, GError **error)
{
    const LcSumstats *study = pass->study;
    const LcGenotypes *panel = pass->join->panel;
    LcOverlap overlap = {
        .name = study->rows->lines->name,
        .build = study->build ? study->build : build,
        .chromosome_names = study->chromosomes,
        .chromosomes = (const LcStudyChromosome *)pass->chromosomes->data,
        .example_id = pass->example_id,
        .panel = panel,
        .panel_build = pass->join->build,
        .n_matched = pass->n_matched,
        .n_rows = study->count,
        .n_other_alleles = pass->n_dropped[OTHER_ALLELES],
        .is_on_other_build = is_on_other_build(pass),
    };
    g_autoptr(LcJoinedFile) joined = g_new(LcJoinedFile, 1);
    *joined = (LcJoinedFile){
        .matches = LC_NEW(LcPanelMatch, pass->n_marked, error),
        .n_rows = study->count,
        .chromosomes = g_array_new(false, false, sizeof(uint32_t)),
        .names_chromosomes = lc_names_count(study->chromosomes) > 0,
    };
    if (!joined->matches)
        return NULL;
    collect(pass, &overlap, joined);
    report_matches(pass, &overlap);
    joined->is_elsewhere = lc_overlap_is_elsewhere(&overlap);
    if (joined->is_elsewhere) {
        joined->count = 0;
        g_array_set_size(joined->chromosomes, 0);
    }
    const GArray *frequencies = pass->frequencies[overlap.n_by_position > overlap.n_by_id];
    if (lc_overlap_check(&overlap, pass->report, &joined->refusal) &&
        !lc_compare_ancestry(panel, (const LcStudyFrequency *)frequencies->data, frequencies->len,
                             overlap.name, pass->report, error))
        return NULL;
    return g_steal_pointer(&joined);
}

LcJoinedFile *lc_panel_join_read(LcPanelJoin *join, LcSumstats *study, const char *build,
                                 LcReport *report, GError **error)
{
    g_auto(Pass) pass = {
        .join = join,
        .study = study,
        .report = report,
        .chromosomes = g_array_new(false, false, sizeof(LcStudyChromosome)),
        .frequencies = {g_array_new(false, false, sizeof(LcStudyFrequency)),
                        g_array_new(false, false, sizeof(LcStudyFrequency))},
        .n_matched = g_new0(uint32_t, lc_names_count(join->panel->chromosomes) + 1),
    };
    g_array_append_vals(pass.chromosomes, &(LcStudyChromosome){LC_NONE}, 1);
    while (lc_sumstats_next(study))
        join_row(&pass);
    add_chromosomes(&pass); /* those that only dropped rows have */
    return lc_sumstats_finish(study, error) ? conclude(&pass, build, error) : NULL;
}
