#include "analyses/genes/stretches.h"

#include "locinet/ld_spectrum.h"
#include "locinet/memory.h"
#include "locinet/normal.h"
#include "model/variant_scores.h"

#include <math.h>
#include <stdlib.h>

/* A stretch has at most this many variants, counting each gene's anew, unless it is one gene. */
enum {
    STRETCH_VARIANTS = 768
};

/* In place of a z^2, for a variant that the fixed effects explain. */
static const float EXPLAINED = -1;

struct LcStretches {
    LcGeneStudy *study;
    size_t trait;
    LcScoreModel *model;
    GArray *ends;       /* of uint32_t: the end of each stretch's run of the trait's scores */
    float *chi_squares; /* of each genotyped variant; the trait's own are being read meanwhile */
};

/* A unit's output is one of these for each of its genes, and then the next for each variant. */
typedef struct {
    double log_p, effective_size, statistic;
} GeneOutcome;

typedef struct {
    uint32_t variant;
    float chi_square;
} VariantOutcome;

static size_t most_variants(const LcGeneStudy *study)
{
    return MAX(STRETCH_VARIANTS, study->max_variants);
}

LcStretches *lc_stretches_new(LcGeneStudy *study, size_t trait, const LcNullModel *model,
                              GError **error)
{
    uint32_t n_variants = study->map->genotypes->n_variants;
    LcStretches *stretches = g_new(LcStretches, 1);
    *stretches = (LcStretches){study, trait, lc_score_model_new(model, error),
                               g_array_new(false, false, sizeof(uint32_t))};
    stretches->chi_squares = LC_NEW(float, n_variants, error);
    if (!stretches->chi_squares) {
        lc_stretches_free(stretches);
        return NULL;
    }
    for (uint32_t v = 0; v < n_variants; v++)
        stretches->chi_squares[v] = NAN;
    const LcScoredTrait *scored = &study->scored[trait];
    double size = 0;
    for (uint32_t end = 1; end <= scored->count; end++) {
        size += scored->scores[end - 1].n_variants;
        if (end == scored->count || size + scored->scores[end].n_variants > STRETCH_VARIANTS) {
            g_array_append_val(stretches->ends, end);
            size = 0;
        }
    }
    return stretches;
}

void lc_stretches_free(LcStretches *stretches)
{
    if (!stretches)
        return;
    lc_score_model_free(stretches->model);
    g_array_unref(stretches->ends);
    g_free(stretches->chi_squares);
    g_free(stretches);
}

typedef struct {
    LcBlockReader *reader;
    LcScorer *scorer;
    LcLdSpectrum *spectrum;
    uint32_t *variants; /* the stretch's, increasing */
    uint32_t n_variants;
    uint32_t *members; /* one gene's */
} Scratch;

static void free_scratch(void *data)
{
    Scratch *scratch = data;
    lc_block_reader_free(scratch->reader);
    lc_scorer_free(scratch->scorer);
    lc_ld_spectrum_free(scratch->spectrum);
    g_free(scratch->variants);
    g_free(scratch->members);
    g_free(scratch);
}

static void *new_scratch(const void *context, GError **error)
{
    const LcStretches *stretches = context;
    const LcGeneStudy *study = stretches->study;
    size_t most = most_variants(study);
    Scratch *scratch = g_new0(Scratch, 1);
    scratch->spectrum = lc_ld_spectrum_new();
    scratch->reader =
        lc_block_reader_new(lc_gene_trait(study, stretches->trait)->samples, (uint32_t)most, error);
    scratch->scorer = lc_scorer_new(stretches->model, most, error);
    scratch->variants = LC_NEW(uint32_t, most + study->max_mapped, error);
    scratch->members = LC_NEW(uint32_t, study->max_mapped, error);
    if (!scratch->members)
        g_clear_pointer(&scratch, free_scratch);
    return scratch;
}

static LcSpan genes_of(const LcStretches *stretches, size_t unit)
{
    uint32_t first = unit > 0 ? g_array_index(stretches->ends, uint32_t, unit - 1) : 0;
    return (LcSpan){first, g_array_index(stretches->ends, uint32_t, unit) - first};
}

static uint32_t list_variants(const LcStretches *stretches, size_t score, uint32_t *variants)
{
    uint32_t gene = stretches->study->scored[stretches->trait].scores[score].gene;
    return lc_gene_variants_of_trait(stretches->study, stretches->trait, gene, variants);
}

static const LcVariantScore *score_stretch(const LcStretches *stretches, Scratch *scratch,
                                           LcSpan genes, const LcStop *stop, GError **error)
{
    size_t count = 0;
    for (size_t g = genes.first; g < genes.first + genes.count; g++)
        count += list_variants(stretches, g, scratch->variants + count);
    scratch->n_variants = (uint32_t)lc_sort_distinct(scratch->variants, count);
    const LcCalls *calls = lc_block_reader_read_dosages(scratch->reader, scratch->variants,
                                                        scratch->n_variants, stop, error);
    return calls ? lc_score_variants(scratch->scorer, calls, scratch->variants, stop, error) : NULL;
}

/* `members` comes with the gene's `count` variants. A gene that the fixed effects explain wholly
 * gets p = 1. */
static bool test_gene(Scratch *scratch, const LcVariantScore *scores, uint32_t count,
                      const LcStop *stop, GeneOutcome *outcome, GError **error)
{
    size_t n_tested = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t *found = bsearch(&scratch->members[i], scratch->variants,
                                        scratch->n_variants, sizeof *found, lc_compare_uint32);
        uint32_t member = (uint32_t)(found - scratch->variants);
        outcome->statistic += scores[member].z2.term;
        if (scores[member].squares > 0)
            scratch->members[n_tested++] = member;
    }
    outcome->effective_size = 1;
    if (n_tested == 0)
        return true;
    LcVariantRows rows = lc_score_rows(scratch->scorer, scratch->members, n_tested);
    if (!lc_ld_spectrum_load_rows(scratch->spectrum, &rows, stop, error))
        return false;
    outcome->effective_size = lc_ld_spectrum_effective_size(scratch->spectrum);
    return lc_ld_spectrum_tail(scratch->spectrum, outcome->statistic, stop, &outcome->log_p, error);
}

static GBytes *run_unit(const void *context, void *data, size_t unit, const LcStop *stop,
                        GError **error)
{
    const LcStretches *stretches = context;
    Scratch *scratch = data;
    LcSpan genes = genes_of(stretches, unit);
    const LcVariantScore *scores = score_stretch(stretches, scratch, genes, stop, error);
    size_t size = genes.count * sizeof(GeneOutcome) + scratch->n_variants * sizeof(VariantOutcome);
    g_autofree GeneOutcome *outcomes = scores ? lc_allocate(size, 1, error) : NULL;
    if (!outcomes)
        return NULL;
    VariantOutcome *variants = (VariantOutcome *)(outcomes + genes.count);
    for (uint32_t v = 0; v < scratch->n_variants; v++)
        variants[v] =
            (VariantOutcome){scratch->variants[v],
                             scores[v].squares > 0 ? (float)scores[v].z2.chi_square : EXPLAINED};
    for (size_t g = 0; g < genes.count; g++) {
        uint32_t count = list_variants(stretches, genes.first + g, scratch->members);
        if (!test_gene(scratch, scores, count, stop, &outcomes[g], error))
            return NULL;
    }
    return g_bytes_new_take(g_steal_pointer(&outcomes), size);
}

static void merge(void *context, size_t unit, GBytes *output)
{
    LcStretches *stretches = context;
    LcSpan genes = genes_of(stretches, unit);
    size_t size = 0;
    const GeneOutcome *outcomes = g_bytes_get_data(output, &size);
    for (size_t g = 0; g < genes.count; g++) {
        LcGeneScore *score = &stretches->study->scored[stretches->trait].scores[genes.first + g];
        score->log_p = outcomes[g].log_p;
        score->effective_size = outcomes[g].effective_size;
        score->statistic = outcomes[g].statistic;
    }
    const VariantOutcome *variants = (const VariantOutcome *)(outcomes + genes.count);
    for (size_t v = 0; v < (size - genes.count * sizeof *outcomes) / sizeof *variants; v++)
        stretches->chi_squares[variants[v].variant] = variants[v].chi_square;
}

LcPhase lc_stretches_phase(LcStretches *stretches)
{
    return (LcPhase){
        .name = "testing genes",
        .n_units = stretches->ends->len,
        .context = stretches,
        .new_scratch = new_scratch,
        .free_scratch = free_scratch,
        .run_unit = run_unit,
        .merge = merge,
    };
}

void lc_stretches_conclude(LcStretches *stretches)
{
    const LcGeneTrait *trait = lc_gene_trait(stretches->study, stretches->trait);
    g_autofree LcInflation *inflation = g_new0(LcInflation, 1);
    uint64_t n_explained = 0;
    for (uint32_t v = 0; v < trait->samples.genotypes->n_variants; v++) {
        float chi_square = stretches->chi_squares[v];
        n_explained += chi_square == EXPLAINED;
        trait->chi_squares[v] = chi_square == EXPLAINED ? 0 : chi_square;
        if (chi_square >= 0)
            lc_inflation_add(inflation, chi_square);
    }
    lc_report_count(trait->report, "explained_by_fixed_effects", n_explained);
    lc_report_number(trait->report, "lambda",
                     inflation->count > 0 ? round(1e3 * lc_inflation_lambda(inflation)) / 1e3
                                          : NAN);
}

LcEstimate lc_stretches_estimate(const LcGeneStudy *study, size_t trait, const LcStudy *cohort,
                                 const LcSampleGroup *group)
{
    const LcScoredTrait *scored = &study->scored[trait];
    size_t n_samples = group->samples.count, n_variants = 0, most = most_variants(study);
    double ld_seconds = 0;
    for (const LcGeneScore *score = scored->scores; score < scored->scores + scored->count;
         score++) {
        n_variants += (size_t)score->n_variants;
        ld_seconds += lc_ld_spectrum_seconds(n_samples, (size_t)score->n_variants);
    }
    /* Genes that overlap share their scores, except across the ends of stretches. */
    size_t n_repeated = n_variants / STRETCH_VARIANTS * n_variants / MAX(scored->count, 1);
    size_t n_scored = MIN(n_variants, group->n_usable + n_repeated);
    LcEstimate estimate = lc_scoring_estimate(cohort, group, n_scored, most);
    estimate.seconds += ld_seconds;
    estimate.shared_bytes += study->map->genotypes->n_variants * sizeof(float);
    estimate.thread_bytes += lc_ld_spectrum_bytes(n_samples, study->max_variants) +
                             most * (lc_calls_stride(n_samples) + lc_dosage_bytes(group->samples));
    return estimate;
}
