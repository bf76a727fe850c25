/* One phase tests the genes in genome order. A gene's LD spectrum is nearly all of the work, and
 * traits that have the same variants in the gene share it. */
#include "analyses/genes/panel_tests.h"

#include "locinet/ld_spectrum.h"
#include "locinet/memory.h"

#include <math.h>
#include <string.h>

static const double UNIT_SECONDS = 0.05;
static const double TAIL_SECONDS = 1e-5;

struct LcPanelTests {
    LcGeneStudy *study;
    LcSampleSubset samples;
    GArray *unit_ends;  /* of uint32_t: the end of each unit's run of the study's genes */
    uint32_t *n_merged; /* for each trait, how many of its scores are complete */
    bool has_started;
};

/* A unit's output has one for each of its genes and each trait. */
typedef struct {
    double log_p, effective_size, statistic; /* all 0 where the trait does not test the gene */
} Outcome;

void lc_panel_tests_free(LcPanelTests *tests)
{
    if (!tests)
        return;
    g_free(tests->n_merged);
    g_array_unref(tests->unit_ends);
    g_free(tests);
}

/* Cuts the genes into units, and returns the seconds that all take. Traits with as many variants in
 * a gene as the trait before them are taken to share its spectrum. */
static double cut_units(LcPanelTests *tests)
{
    const LcGeneStudy *study = tests->study;
    g_autofree uint32_t *next = g_new0(uint32_t, study->traits->len);
    double total = 0, in_unit = 0;
    for (uint32_t end = 1; end <= study->genes->len; end++) {
        uint32_t gene = g_array_index(study->genes, uint32_t, end - 1);
        size_t n_before = 0;
        for (guint t = 0; t < study->traits->len; t++) {
            if (next[t] == study->scored[t].count || study->scored[t].scores[next[t]].gene != gene)
                continue;
            size_t n_variants = (size_t)study->scored[t].scores[next[t]++].n_variants;
            in_unit +=
                TAIL_SECONDS + (n_variants == n_before
                                    ? 0
                                    : lc_ld_spectrum_seconds(tests->samples.count, n_variants));
            n_before = n_variants;
        }
        if (in_unit >= UNIT_SECONDS || end == study->genes->len) {
            g_array_append_val(tests->unit_ends, end);
            total += in_unit;
            in_unit = 0;
        }
    }
    return total;
}

LcPanelTests *lc_panel_tests_new(LcGeneStudy *study, LcEstimate *estimate)
{
    LcPanelTests *tests = g_new(LcPanelTests, 1);
    *tests = (LcPanelTests){study, lc_gene_trait(study, 0)->samples,
                            g_array_new(false, false, sizeof(uint32_t)),
                            g_new0(uint32_t, study->traits->len)};
    size_t variant_bytes = lc_calls_stride(tests->samples.count) + sizeof(LcCallScores) +
                           lc_dosage_bytes(tests->samples);
    *estimate = (LcEstimate){
        .seconds = cut_units(tests),
        .thread_bytes = lc_ld_spectrum_bytes(tests->samples.count, study->max_variants) +
                        study->max_variants * variant_bytes,
        .advice = "use fewer traits in one job, a smaller 'window', or 'min_maf'",
    };
    return tests;
}

typedef struct {
    LcBlockReader *reader;
    LcLdSpectrum *spectrum;
    uint32_t *variants, *others; /* two traits' variants in one gene */
} Scratch;

static void free_scratch(void *data)
{
    Scratch *scratch = data;
    lc_block_reader_free(scratch->reader);
    lc_ld_spectrum_free(scratch->spectrum);
    g_free(scratch->variants);
    g_free(scratch->others);
    g_free(scratch);
}

static void *new_scratch(const void *context, GError **error)
{
    const LcPanelTests *tests = context;
    Scratch *scratch = g_new(Scratch, 1);
    scratch->spectrum = lc_ld_spectrum_new();
    scratch->reader = lc_block_reader_new(tests->samples, tests->study->max_variants, error);
    scratch->variants = LC_NEW(uint32_t, tests->study->max_mapped, error);
    scratch->others = LC_NEW(uint32_t, tests->study->max_mapped, error);
    if (!scratch->others)
        g_clear_pointer(&scratch, free_scratch);
    return scratch;
}

/* Fills the zeroed `outcomes`, one for each trait. */
static bool test_gene(const LcGeneStudy *study, Scratch *scratch, uint32_t gene, const LcStop *stop,
                      Outcome *outcomes, GError **error)
{
    for (guint t = 0; t < study->traits->len; t++) {
        uint32_t count = outcomes[t].effective_size > 0
                             ? 0
                             : lc_gene_variants_of_trait(study, t, gene, scratch->variants);
        if (count == 0)
            continue;
        const LcCalls *calls =
            lc_block_reader_read_dosages(scratch->reader, scratch->variants, count, stop, error);
        if (!calls || !lc_ld_spectrum_load(scratch->spectrum, calls, stop, error))
            return false;
        for (guint other = t; other < study->traits->len; other++) {
            if (other > t &&
                (outcomes[other].effective_size > 0 ||
                 lc_gene_variants_of_trait(study, other, gene, scratch->others) != count ||
                 memcmp(scratch->others, scratch->variants, count * sizeof(uint32_t)) != 0))
                continue;
            Outcome *outcome = &outcomes[other];
            for (uint32_t i = 0; i < count; i++)
                outcome->statistic +=
                    lc_gene_trait(study, other)->chi_squares[scratch->variants[i]];
            outcome->effective_size = lc_ld_spectrum_effective_size(scratch->spectrum);
            if (!lc_ld_spectrum_tail(scratch->spectrum, outcome->statistic, stop, &outcome->log_p,
                                     error))
                return false;
        }
    }
    return true;
}

static uint32_t unit_start(const LcPanelTests *tests, size_t unit)
{
    return unit > 0 ? g_array_index(tests->unit_ends, uint32_t, unit - 1) : 0;
}

static GBytes *run_unit(const void *context, void *scratch, size_t unit, const LcStop *stop,
                        GError **error)
{
    const LcPanelTests *tests = context;
    size_t n_traits = tests->study->traits->len;
    size_t first = unit_start(tests, unit), n_genes = unit_start(tests, unit + 1) - first;
    g_autofree Outcome *outcomes = LC_NEW(Outcome, (n_genes * n_traits), error);
    if (!outcomes)
        return NULL;
    for (size_t i = 0; i < n_genes; i++) {
        if (!test_gene(tests->study, scratch,
                       g_array_index(tests->study->genes, uint32_t, first + i), stop,
                       outcomes + i * n_traits, error))
            return NULL;
    }
    return g_bytes_new_take(g_steal_pointer(&outcomes), n_genes * n_traits * sizeof(Outcome));
}

static void merge(void *context, G_GNUC_UNUSED size_t unit, GBytes *output)
{
    LcPanelTests *tests = context;
    const Outcome *outcomes = g_bytes_get_data(output, NULL);
    for (size_t i = 0; i < g_bytes_get_size(output) / sizeof *outcomes; i++) {
        size_t t = i % tests->study->traits->len;
        if (outcomes[i].effective_size == 0)
            continue;
        LcGeneScore *score = &tests->study->scored[t].scores[tests->n_merged[t]++];
        score->statistic = outcomes[i].statistic;
        score->log_p = outcomes[i].log_p;
        score->effective_size = outcomes[i].effective_size;
    }
}

void lc_panel_tests_next_phase(LcPanelTests *tests, LcPhase *phase)
{
    if (!tests->has_started)
        *phase = (LcPhase){
            .name = "testing genes",
            .n_units = tests->unit_ends->len,
            .share = 1,
            .context = tests,
            .new_scratch = new_scratch,
            .free_scratch = free_scratch,
            .run_unit = run_unit,
            .merge = merge,
        };
    tests->has_started = true;
}
