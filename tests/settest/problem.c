#include "problem.h"

#include "locinet/random.h"

#include <lapacke.h>
#include <math.h>
#include <string.h>

static const double COMMON_FREQUENCY = 0.3;

static double draw_normal(LcRandom *random)
{
    double radius = sqrt(-2 * log(1 - lc_random_uniform(random)));
    return radius * cos(2 * G_PI * lc_random_uniform(random));
}

static size_t draw_size(LcRandom *random, size_t low, size_t high)
{
    return (size_t)((double)low * pow((double)(high + 1) / (double)low, lc_random_uniform(random)));
}

static double draw_one_of(LcRandom *random, double a, double b, double c, double d)
{
    return (double[]){a, b, c, d}[lc_random_below(random, 4)];
}

static void set_call(uint8_t *row, size_t sample, LcGenotypeCall call)
{
    unsigned shift = 2 * (unsigned)(sample % 4);
    row[sample / 4] = (uint8_t)((row[sample / 4] & ~(3U << shift)) | (unsigned)call << shift);
}

typedef struct {
    double frequency, missing, ld;
    bool is_inbred;
    size_t n_strangers; /* the first samples, who share most alleles that others lack */
} Genetics;

static LcGenotypeCall draw_call(LcRandom *random, Genetics genetics, double frequency)
{
    if (lc_random_uniform(random) < genetics.missing)
        return LC_CALL_MISSING;
    int copies = lc_random_uniform(random) < frequency;
    copies += genetics.is_inbred ? copies : lc_random_uniform(random) < frequency;
    return (LcGenotypeCall[]){LC_CALL_ZERO, LC_CALL_ONE, LC_CALL_TWO}[copies];
}

/* Makes the calls vary, and scores them. */
static void finish_variant(LcRandom *random, LcCalls *calls, uint32_t variant)
{
    uint8_t *row = lc_calls_row(calls, variant);
    if (!lc_calls_vary(lc_count_calls(row, calls->n_samples))) {
        size_t carrier = lc_random_below(random, calls->n_samples);
        set_call(row, carrier, LC_CALL_ONE);
        set_call(row, carrier > 0 ? carrier - 1 : 1, LC_CALL_ZERO);
    }
    calls->scores[variant] = lc_call_scores(lc_count_calls(row, calls->n_samples));
}

static void draw_variant(LcRandom *random, Genetics genetics, LcCalls *calls, uint32_t variant)
{
    uint8_t *row = lc_calls_row(calls, variant);
    memset(row, 0x55, calls->stride);
    double frequency = genetics.frequency * (0.2 + 0.8 * lc_random_uniform(random));
    bool is_linked = variant > 0 && lc_random_below(random, 8) > 0;
    for (size_t i = 0; i < calls->n_samples; i++) {
        bool is_copied = is_linked && lc_random_uniform(random) < genetics.ld;
        set_call(row, i,
                 is_copied
                     ? lc_call_at(row - calls->stride, i)
                     : draw_call(random, genetics, i < genetics.n_strangers ? 0.95 : frequency));
    }
    finish_variant(random, calls, variant);
}

static double score(const LcCalls *calls, uint32_t variant, size_t sample)
{
    return calls->scores[variant].of[lc_call_at(lc_calls_row(calls, variant), sample)];
}

/* Noise of the given size, plus the effects of a few variants or of all. */
static void draw_trait(LcRandom *random, const LcCalls *calls, double noise, double *values)
{
    for (size_t i = 0; i < calls->n_samples; i++)
        values[i] = noise * draw_normal(random);
    size_t n_causal = lc_random_below(random, 2) ? 1 : calls->n_variants;
    for (size_t c = 0; c < n_causal; c++) {
        uint32_t variant = (uint32_t)lc_random_below(random, calls->n_variants);
        double effect = draw_normal(random) / sqrt((double)n_causal);
        for (size_t i = 0; i < calls->n_samples; i++)
            values[i] += effect * score(calls, variant, i);
    }
}

static void draw_responses(LcRandom *random, Problem *problem, double *values)
{
    double n = (double)problem->calls->n_samples;
    double noises[PROBLEM_RESPONSES] = {1e9, sqrt(n) / 3, 2, 0.3,
                                        draw_one_of(random, 0, 1e-3, 0.03, 0.1)};
    for (size_t r = 0; r < PROBLEM_RESPONSES; r++) {
        draw_trait(random, problem->calls, noises[r], values);
        values[0] += lc_random_below(random, 4) == 0 ? 20 * noises[r] : 0;
        double threshold = values[1];
        bool is_binary = lc_random_below(random, 4) == 0;
        for (size_t i = 0; is_binary && i < problem->calls->n_samples; i++)
            values[i] = values[i] > threshold;
        while (!lc_design_residualize(problem->design, values))
            draw_trait(random, problem->calls, 1, values);
        lc_test_context_set_response(problem->context, r, values);
    }
}

Problem problem_allocate(size_t n_samples, uint32_t n_variants, size_t max_covariates)
{
    Problem problem = {.calls = lc_calls_new(n_samples, n_variants, NULL),
                       .design = lc_design_new(n_samples, max_covariates, NULL),
                       .variants = g_new(uint32_t, n_variants)};
    for (uint32_t variant = 0; variant < n_variants; variant++)
        problem.variants[variant] = variant;
    return problem;
}

Problem problem_new(uint64_t seed, ProblemSizes sizes, LcKernelKind kernel)
{
    LcRandom random = lc_random_new(seed, "problem", 0);
    size_t n_samples = draw_size(&random, sizes.min_samples, sizes.max_samples);
    uint32_t n_variants = (uint32_t)draw_size(&random, sizes.min_variants, sizes.max_variants);
    Genetics genetics = {0};
    genetics.frequency = draw_one_of(&random, 0.5, 0.5, 0.05, 0.002);
    genetics.missing = draw_one_of(&random, 0, 0, 0.02, 0.6);
    if (n_samples > 1000 && seed % 3 == 0)
        genetics.missing = 1e-5 * (double)n_samples; /* near the limit of byte_gram.c */
    genetics.ld = draw_one_of(&random, 0, 0.8, 0.995, 1);
    genetics.is_inbred = lc_random_below(&random, 3) == 0;
    genetics.n_strangers = (size_t)draw_one_of(&random, 0, 0, 0, (double)draw_size(&random, 1, 30));

    Problem problem = problem_allocate(n_samples, n_variants, 3);
    for (uint32_t variant = 0; variant < n_variants; variant++)
        draw_variant(&random, genetics, problem.calls, variant);
    g_autofree double *values = g_new0(double, n_samples);
    for (uint64_t left = lc_random_below(&random, 4); left > 0; left--) {
        draw_trait(&random, problem.calls, draw_one_of(&random, 0, 0.1, 3, 1e9), values);
        lc_design_add(problem.design, values);
    }
    LcKernel chosen = {kernel, draw_one_of(&random, NAN, NAN, 1, 0.01)};
    problem.context =
        lc_test_context_new(problem.calls, problem.design, chosen, PROBLEM_RESPONSES, NULL);
    draw_responses(&random, &problem, values);
    return problem;
}

/* A few samples and variants differ from all others. */
typedef struct {
    size_t period, n_odd_samples; /* the first of those whose index the period divides */
    uint32_t odd_variant, n_odd_variants;
    double frequency;       /* of the odd variants in the other samples */
    double odd_frequency;   /* of the odd variants in the odd samples */
    double variant_missing; /* of the odd variants' calls */
    double sample_missing;  /* of the odd samples' other calls */
    double ld;
    bool is_inbred;
} Oddity;

static bool is_odd_sample(Oddity oddity, size_t sample)
{
    return sample % oddity.period == 0 && sample / oddity.period < oddity.n_odd_samples;
}

static Oddity draw_oddity(LcRandom *random, size_t n_samples, uint32_t n_variants)
{
    Oddity oddity = {.period = (size_t)draw_one_of(random, 1, 8, 55, 144)};
    oddity.n_odd_samples = draw_size(random, 1, MAX(1, n_samples / MAX(2, oddity.period)));
    oddity.n_odd_variants = (uint32_t)draw_size(random, 1, n_variants);
    oddity.odd_variant = (uint32_t)lc_random_below(random, n_variants - oddity.n_odd_variants + 1);
    oddity.frequency = draw_one_of(random, 0, 0, 0.01, COMMON_FREQUENCY);
    oddity.odd_frequency = draw_one_of(random, 0.1, 0.5, 1, 1);
    oddity.variant_missing = draw_one_of(random, 0, 0.002, 0.05, 0.7);
    oddity.sample_missing = draw_one_of(random, 0, 0.1, 0.7, 1);
    oddity.ld = draw_one_of(random, 0, 0, 0.9, 1);
    oddity.is_inbred = lc_random_below(random, 3) == 0;
    return oddity;
}

static void draw_lopsided_variant(LcRandom *random, Oddity oddity, LcCalls *calls, uint32_t variant,
                                  LcGenotypeCall *haplotypes)
{
    uint8_t *row = lc_calls_row(calls, variant);
    memset(row, 0x55, calls->stride);
    bool is_odd = variant - oddity.odd_variant < oddity.n_odd_variants;
    bool is_linked = variant > 0 && lc_random_below(random, 16) > 0;
    Genetics genetics = {.is_inbred = oddity.is_inbred};
    for (size_t i = 0; i < calls->n_samples; i++) {
        if (!is_linked || lc_random_uniform(random) >= oddity.ld)
            haplotypes[i] = draw_call(random, genetics, COMMON_FREQUENCY);
        LcGenotypeCall call = haplotypes[i];
        if (is_odd && is_odd_sample(oddity, i))
            call = draw_call(random, genetics, oddity.odd_frequency);
        else if (is_odd && oddity.frequency < COMMON_FREQUENCY)
            call = draw_call(random, genetics, oddity.frequency);
        double missing =
            is_odd ? oddity.variant_missing : oddity.sample_missing * is_odd_sample(oddity, i);
        set_call(row, i, lc_random_uniform(random) < missing ? LC_CALL_MISSING : call);
    }
    finish_variant(random, calls, variant);
}

/* Noise of the given size, plus the effect of an odd variant, of its missing calls, of being an odd
 * sample, or of any variants. */
static void draw_lopsided_trait(LcRandom *random, Oddity oddity, const LcCalls *calls, double noise,
                                double *values)
{
    uint64_t cause = lc_random_below(random, 4);
    if (cause == 0) {
        draw_trait(random, calls, noise, values);
        return;
    }
    const uint8_t *row = lc_calls_row(calls, oddity.odd_variant);
    double odd_effect = sqrt((double)calls->n_samples / (double)oddity.n_odd_samples);
    for (size_t i = 0; i < calls->n_samples; i++) {
        values[i] = noise * draw_normal(random);
        if (cause == 1)
            values[i] += odd_effect * is_odd_sample(oddity, i);
        else
            values[i] += score(calls, oddity.odd_variant, i) +
                         (cause == 2 && lc_call_at(row, i) == LC_CALL_MISSING ? 3 : 0);
    }
}

Problem problem_new_lopsided(uint64_t seed, ProblemSizes sizes, LcKernelKind kernel)
{
    LcRandom random = lc_random_new(seed, "lopsided problem", 0);
    size_t n_samples = draw_size(&random, sizes.min_samples, sizes.max_samples);
    uint32_t n_variants = (uint32_t)draw_size(&random, sizes.min_variants, sizes.max_variants);
    size_t n_covariates = (size_t)draw_one_of(&random, 0, 0, 1, 20);
    Oddity oddity = draw_oddity(&random, n_samples, n_variants);
    Problem problem = problem_allocate(n_samples, n_variants, n_covariates);
    g_autofree LcGenotypeCall *haplotypes = g_new0(LcGenotypeCall, n_samples);
    for (uint32_t variant = 0; variant < n_variants; variant++)
        draw_lopsided_variant(&random, oddity, problem.calls, variant, haplotypes);
    g_autofree double *values = g_new0(double, n_samples);
    for (size_t c = 0; c < n_covariates; c++) {
        draw_lopsided_trait(&random, oddity, problem.calls, draw_one_of(&random, 0.1, 3, 30, 1e9),
                            values);
        lc_design_add(problem.design, values);
    }
    problem.context = lc_test_context_new(problem.calls, problem.design, (LcKernel){kernel, NAN},
                                          PROBLEM_RESPONSES, NULL);
    double root = sqrt((double)n_samples);
    double noises[PROBLEM_RESPONSES] = {root / 3, root / 6, root / 12, 1, 0.1};
    for (size_t r = 0; r < PROBLEM_RESPONSES; r++) {
        draw_lopsided_trait(&random, oddity, problem.calls, noises[r], values);
        g_assert_true(lc_design_residualize(problem.design, values));
        lc_test_context_set_response(problem.context, r, values);
    }
    return problem;
}

void problem_clear(Problem *problem)
{
    lc_test_context_free(problem->context);
    lc_design_free(problem->design);
    lc_calls_free(problem->calls);
    g_free(problem->variants);
}

LcSet problem_set(const Problem *problem)
{
    return lc_set_of(problem->context, problem->variants, problem->calls->n_variants);
}

#ifdef LC_EMULATE_AVX512
extern const LcSimd lc_emulated_vnni_simd;
#endif

GPtrArray *problem_simds(void)
{
    GPtrArray *simds = g_ptr_array_new();
    for (const LcSimd *const *simd = lc_supported_simds(); *simd; simd++)
        g_ptr_array_add(simds, (void *)*simd);
#ifdef LC_EMULATE_AVX512
    if (lc_supported_simds()[0] != &lc_avx512_vnni_simd)
        g_ptr_array_add(simds, (void *)&lc_emulated_vnni_simd);
#endif
    return simds;
}

static double kernel_entry(const Problem *problem, size_t a, size_t b)
{
    const LcCalls *calls = problem->calls;
    LcKernel kernel = problem->context->kernel;
    double product = 0;
    for (uint32_t variant = 0; variant < calls->n_variants; variant++)
        product += score(calls, variant, a) * score(calls, variant, b);
    if (kernel.kind == LC_KERNEL_LINEAR)
        return product;
    return pow(
        1 + product * (isnan(kernel.poly_scale) ? 1.0 / calls->n_variants : kernel.poly_scale), 2);
}

/* Projects each row off the fixed effects, and transposes. */
static void project_rows(const LcDesign *design, double *matrix)
{
    size_t n = design->n_samples;
    for (size_t a = 0; a < n; a++) {
        for (size_t d = 0; d < design->rank; d++) {
            const double *basis = design->basis + d * design->stride;
            double along = 0;
            for (size_t b = 0; b < n; b++)
                along += matrix[a * n + b] * basis[b];
            for (size_t b = 0; b < n; b++)
                matrix[a * n + b] -= along * basis[b];
        }
    }
    for (size_t a = 0; a < n; a++) {
        for (size_t b = 0; b < a; b++) {
            double entry = matrix[a * n + b];
            matrix[a * n + b] = matrix[b * n + a];
            matrix[b * n + a] = entry;
        }
    }
}

static double *projected_kernel(const Problem *problem)
{
    size_t n = problem->calls->n_samples;
    size_t n_entries = n * n;
    double *matrix = g_new0(double, n_entries);
    g_autofree double *diagonal = g_new0(double, n);
    for (size_t a = 0; a < n; a++) {
        diagonal[a] = kernel_entry(problem, a, a);
        for (size_t b = 0; b <= a; b++) {
            double scale = sqrt(diagonal[a] * diagonal[b]);
            matrix[a * n + b] = scale > 0 ? kernel_entry(problem, a, b) / scale : 0;
            matrix[b * n + a] = matrix[a * n + b];
        }
    }
    project_rows(problem->design, matrix);
    project_rows(problem->design, matrix);
    return matrix;
}

static double gain(const LcDesign *design, const double *eigenvalues, const double *energy,
                   double g)
{
    double log_determinant = 0;
    double form = 0;
    for (size_t i = 0; i < design->n_samples; i++) {
        log_determinant += log1p(g * eigenvalues[i]);
        form += energy[i] / (1 + g * eigenvalues[i]);
    }
    return -log_determinant - (double)(design->n_samples - design->rank) * log(form);
}

static LcFit search(const LcDesign *design, const double *eigenvalues, const double *energy)
{
    enum {
        POINTS = 250,
        ZOOMS = 2
    };
    const double bound = log(0.99999 / (1 - 0.99999));
    double high = bound;
    double span = 28;
    LcFit best = {0};
    for (int zoom = 0; zoom < ZOOMS; zoom++) {
        double best_log_g = high;
        double best_gain = -INFINITY;
        for (int point = 0; point <= POINTS; point++) {
            double log_g = high - span * point / POINTS;
            double value = gain(design, eigenvalues, energy, exp(log_g));
            best_log_g = value > best_gain ? log_g : best_log_g;
            best_gain = fmax(value, best_gain);
        }
        if (best_gain > best.lrt)
            best = (LcFit){best_gain, 1 / (1 + exp(-best_log_g))};
        high = fmin(bound, best_log_g + span / POINTS);
        span *= 2.0 / POINTS;
    }
    return best;
}

double problem_solve(const Problem *problem, LcFit fits[PROBLEM_RESPONSES])
{
    const LcDesign *design = problem->design;
    size_t n = design->n_samples;
    g_autofree double *vectors = projected_kernel(problem);
    g_autofree double *eigenvalues = g_new0(double, n);
    g_autofree double *energy = g_new0(double, n);
    g_assert_cmpint(
        LAPACKE_dsyevd(LAPACK_COL_MAJOR, 'V', 'L', (int)n, vectors, (int)n, eigenvalues), ==, 0);
    for (size_t r = 0; r < PROBLEM_RESPONSES; r++) {
        const double *response =
            problem->context->sample_vectors + (design->rank + r) * design->stride;
        for (size_t e = 0; e < n; e++) {
            double along = 0;
            for (size_t i = 0; i < n; i++)
                along += vectors[e * n + i] * response[i];
            energy[e] = along * along;
        }
        fits[r] = search(design, eigenvalues, energy);
    }
    double effective_size = 0;
    for (size_t e = 0; e < n; e++)
        effective_size += log1p(100 * eigenvalues[e] / (double)n);
    return effective_size;
}
