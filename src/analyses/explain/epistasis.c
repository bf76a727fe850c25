/* The product ab of two variants is never formed. A test needs only sums over the samples, such as
 * sum(a * by) and sum(a^2 * b^2). For a few variants b at a time, the rows b, by, b^2 and so on are
 * multiplied with the matrix of all earlier variants a, or of their squares. */
#include "analyses/explain/epistasis.h"

#include "locinet/call_products.h"
#include "locinet/memory.h"
#include "locinet/sets.h"
#include "study/carriers.h"

#include <cblas.h>
#include <math.h>

enum {
    UNIT_VARIANTS = LC_STRIP_WIDTH,
    RATIO_PAIRS = 48,
};

static const double SECONDS_FOR_A_SUM = 3e-11; /* for each sample */
static const double SECONDS_FOR_A_TEST = 6e-7;

/* The rows of a variant b are its values times each of these. */
enum {
    TIMES_ONE,
    TIMES_ITSELF,
    TIMES_RESPONSE,
    TIMES_BASIS, /* and on, for each row of the basis */
    N_SQUARE_ROWS = TIMES_RESPONSE,
};

typedef struct {
    LcVariantPair pair;
    LcTermTest test;
} Outcome;

typedef struct {
    size_t first, end;      /* the indexes of its variants b, which are the lanes of each strip */
    size_t n_padded;        /* variants a */
    LcPatterns *patterns;   /* of the variants up to `end` */
    LcStrip *values, *rows; /* for each sample: of the variants b, and one kind of their rows */
    LcStrip *sums;          /* for each kind of row, with each a */
    LcStrip *square_sums;   /* for the first N_SQUARE_ROWS kinds, with the square of each a */
} Unit;

static size_t count_pairs(size_t n_variants)
{
    return n_variants * (n_variants - 1) / 2;
}

static size_t count_paired(size_t n_variants, size_t max_pairs)
{
    return MIN(n_variants, (size_t)((1 + sqrt(1 + 8 * (double)max_pairs)) / 2));
}

static bool choose_response(LcEpistasis *epistasis, GError **error)
{
    const LcNullModel *mixed = epistasis->association->mixed;
    LcRegression *regression = &epistasis->regression;
    *regression = *epistasis->association->regression;
    int stride = (int)regression->design->stride;
    if (mixed) {
        regression->scale *= cblas_ddot(stride, regression->response, 1, mixed->decorrelated, 1);
        regression->response = mixed->decorrelated;
    }
    g_autofree double *values = LC_NEW(double, regression->design->stride, error);
    epistasis->with_response = LC_NEW(double, epistasis->n_variants, error);
    for (size_t v = 0; epistasis->with_response && v < epistasis->n_variants; v++) {
        lc_calls_standardize(regression->calls, epistasis->variants[v], 0, (size_t)stride, values);
        epistasis->with_response[v] = cblas_ddot(stride, values, 1, regression->response, 1);
    }
    return epistasis->with_response != NULL;
}

/* Writes the product of two of the paired variants, projected off both and the fixed effects, and
 * scaled to length 1. Returns false if nothing is left of it. `terms` has room for two columns. */
static bool residualize_product(const LcEpistasis *epistasis, size_t a, size_t b, LcDesign *terms,
                                double *values, double *product)
{
    const LcRegression *regression = &epistasis->regression;
    terms->rank = 0;
    for (size_t term = 0; term < 2; term++) {
        lc_calls_standardize(regression->calls, epistasis->variants[term ? b : a], 0, terms->stride,
                             values);
        for (size_t i = 0; i < terms->stride; i++)
            product[i] = term ? product[i] * values[i] : values[i];
        lc_design_project(regression->design, values);
        lc_design_add(terms, values);
    }
    return lc_design_residualize(regression->design, product) &&
           lc_design_residualize(terms, product);
}

/* Measures the ratio on some pairs. A product follows the kinship less than a variant does, but
 * wholly where samples are replicates of lines. */
static bool measure_variance_ratio(LcEpistasis *epistasis, GError **error)
{
    const LcNullModel *mixed = epistasis->association->mixed;
    epistasis->variance_ratio = 1;
    if (!mixed || !mixed->whitener || epistasis->n_pairs == 0)
        return true;
    g_autoptr(LcDesign) terms = lc_design_new_empty(mixed->design->n_samples, 2, error);
    g_autofree double *values = LC_NEW(double, mixed->design->stride, error);
    g_autofree double *product = LC_NEW(double, mixed->design->stride, error);
    if (!product)
        return false;
    LcRandom random = lc_random_new(0, "pairs", 0);
    double sum = 0, count = 0;
    for (size_t probe = 0; probe < RATIO_PAIRS; probe++) {
        size_t a = lc_random_below(&random, epistasis->n_variants);
        size_t b =
            (a + 1 + lc_random_below(&random, epistasis->n_variants - 1)) % epistasis->n_variants;
        if (!residualize_product(epistasis, a, b, terms, values, product))
            continue;
        if (!lc_whiten_vector(mixed->whitener, false, product, error))
            return false;
        sum += pow(lc_design_project(mixed->design, product), 2);
        count++;
    }
    /* The tests would otherwise take |Py|^2 / y'Py for the ratio. */
    if (count > 0)
        epistasis->variance_ratio =
            sum / count * pow(epistasis->regression.scale / mixed->residual_norms[0], 2);
    return true;
}

LcEpistasis *lc_epistasis_new(const LcAssociation *association, size_t max_pairs,
                              size_t min_carriers, GError **error)
{
    size_t n_all = association->regression->calls->n_variants;
    size_t n_testable = 0;
    for (size_t v = 0; v < n_all; v++)
        n_testable += isnan(association->tests[v].t) ? 0 : 1;
    LcEpistasis *epistasis = g_new0(LcEpistasis, 1);
    epistasis->association = association;
    epistasis->min_carriers = min_carriers;
    epistasis->n_variants = count_paired(n_testable, max_pairs);
    epistasis->n_unpaired = n_testable - epistasis->n_variants;
    epistasis->n_pairs = count_pairs(epistasis->n_variants);
    epistasis->variants = lc_order_tests(association->tests, n_all, error);
    epistasis->pairs = LC_NEW(LcVariantPair, epistasis->n_pairs, error);
    epistasis->tests = LC_NEW(LcTermTest, epistasis->n_pairs, error);
    if (epistasis->tests)
        lc_sort_distinct(epistasis->variants, epistasis->n_variants);
    if (!epistasis->tests || !choose_response(epistasis, error) ||
        !measure_variance_ratio(epistasis, error))
        g_clear_pointer(&epistasis, lc_epistasis_free);
    return epistasis;
}

void lc_epistasis_free(LcEpistasis *epistasis)
{
    if (!epistasis)
        return;
    g_free(epistasis->variants);
    g_free(epistasis->with_response);
    g_free(epistasis->pairs);
    g_free(epistasis->tests);
    g_free(epistasis);
}

static void fill_values(const LcEpistasis *epistasis, Unit *unit)
{
    const LcCalls *calls = epistasis->regression.calls;
    for (size_t i = 0; i < calls->n_samples; i++) {
        for (size_t b = unit->first; b < unit->end; b++) {
            uint32_t variant = epistasis->variants[b];
            unit->values[i].lane[b - unit->first] =
                calls->scores[variant].of[lc_call_at(lc_calls_row(calls, variant), i)];
        }
    }
}

static const LcStrip *make_rows(const LcRegression *regression, Unit *unit, size_t kind)
{
    if (kind == TIMES_ONE)
        return unit->values;
    const LcDesign *design = regression->design;
    const double *factors = kind < TIMES_BASIS
                                ? regression->response
                                : design->basis + (kind - TIMES_BASIS) * design->stride;
    for (size_t i = 0; i < design->n_samples; i++) {
        const double *values = unit->values[i].lane;
        for (size_t b = 0; b < UNIT_VARIANTS; b++)
            unit->rows[i].lane[b] = values[b] * (kind == TIMES_ITSELF ? values[b] : factors[i]);
    }
    return unit->rows;
}

static bool multiply(const LcRegression *regression, Unit *unit, size_t n_kinds, LcStrip *sums,
                     const LcStop *stop, GError **error)
{
    for (size_t kind = 0; kind < n_kinds; kind++) {
        if (!lc_may_continue(stop, error))
            return false;
        lc_patterns_multiply(unit->patterns, make_rows(regression, unit, kind),
                             sums + kind * unit->n_padded);
    }
    return true;
}

static bool find_sums(const LcEpistasis *epistasis, Unit *unit, const LcStop *stop, GError **error)
{
    const LcRegression *regression = &epistasis->regression;
    size_t n_samples = regression->design->n_samples;
    size_t n_kinds = TIMES_BASIS + regression->design->rank;
    unit->patterns = lc_patterns_new(n_samples, unit->end, error);
    unit->values = LC_NEW(LcStrip, n_samples, error);
    unit->rows = LC_NEW(LcStrip, n_samples, error);
    unit->sums = lc_allocate(n_kinds, unit->n_padded * sizeof(LcStrip), error);
    unit->square_sums = lc_allocate(N_SQUARE_ROWS, unit->n_padded * sizeof(LcStrip), error);
    if (!unit->square_sums)
        return false;
    fill_values(epistasis, unit);
    lc_patterns_fill(unit->patterns, regression->calls, epistasis->variants, unit->end);
    if (!multiply(regression, unit, n_kinds, unit->sums, stop, error))
        return false;
    lc_patterns_square(unit->patterns);
    return multiply(regression, unit, N_SQUARE_ROWS, unit->square_sums, stop, error);
}

/* The terms of a pair's model. */
enum {
    A,
    B,
    PRODUCT,
    RESPONSE,
    N_TERMS
};

/* Fills the upper triangle with the sums of products of the residualized terms. Returns
 * the sum of squares of ab before it is residualized. */
static double gather_sums(const LcEpistasis *epistasis, const Unit *unit, size_t a, size_t b,
                          double sums[N_TERMS][N_TERMS])
{
    const LcAssociation *association = epistasis->association;
    int rank = (int)association->regression->design->rank;
    size_t kind = unit->n_padded * UNIT_VARIANTS; /* the distance between kinds of rows */
    const double *plain = &unit->sums[a].lane[b - unit->first];
    const double *squared = &unit->square_sums[a].lane[b - unit->first];
    const double *of_product = plain + TIMES_BASIS * kind;
    const double *loadings[2];
    for (size_t term = A; term <= B; term++) {
        uint32_t variant = epistasis->variants[term == A ? a : b];
        loadings[term] = lc_association_loadings(association, variant);
        sums[term][term] = association->marginals[variant].squares;
        sums[term][RESPONSE] = epistasis->with_response[term == A ? a : b];
    }
    size_t one = TIMES_ONE * kind;
    size_t itself = TIMES_ITSELF * kind;
    sums[A][B] = plain[one] - cblas_ddot(rank, loadings[A], 1, loadings[B], 1);
    sums[A][PRODUCT] = squared[one] - cblas_ddot(rank, loadings[A], 1, of_product, (int)kind);
    sums[B][PRODUCT] = plain[itself] - cblas_ddot(rank, loadings[B], 1, of_product, (int)kind);
    sums[PRODUCT][PRODUCT] =
        squared[itself] - cblas_ddot(rank, of_product, (int)kind, of_product, (int)kind);
    sums[PRODUCT][RESPONSE] = plain[TIMES_RESPONSE * kind];
    sums[RESPONSE][RESPONSE] = 1;
    return squared[itself];
}

/* Projects one term out of the terms after it. */
static void eliminate(double sums[N_TERMS][N_TERMS], size_t term)
{
    for (size_t i = term + 1; i < N_TERMS; i++) {
        for (size_t j = i; j < N_TERMS; j++)
            sums[i][j] -= sums[term][i] * sums[term][j] / sums[term][term];
    }
}

static Outcome test_pair(const LcEpistasis *epistasis, const Unit *unit, size_t a, size_t b)
{
    const LcRegression *regression = &epistasis->regression;
    double sums[N_TERMS][N_TERMS];
    double product_squares = gather_sums(epistasis, unit, a, b, sums);
    LcVariantPair pair = {epistasis->variants[a], epistasis->variants[b],
                          .r2 = sums[A][B] * sums[A][B] / (sums[A][A] * sums[B][B])};
    const LcCalls *calls = regression->calls;
    size_t min_carriers = epistasis->min_carriers;
    if (pair.r2 > 1 - LC_EXPLAINED ||
        (min_carriers > 1 && !lc_pair_has_carriers(calls, pair.a, pair.b, min_carriers)))
        return (Outcome){pair, LC_NO_TEST};
    eliminate(sums, A);
    eliminate(sums, B);
    if (sums[PRODUCT][PRODUCT] <= LC_EXPLAINED * product_squares)
        return (Outcome){pair, LC_NO_TEST};
    LcTermSums left = {epistasis->variance_ratio * sums[PRODUCT][PRODUCT], sums[PRODUCT][RESPONSE],
                       sums[RESPONSE][RESPONSE], .n_terms = 3};
    double step = lc_allele_step(calls, pair.a) * lc_allele_step(calls, pair.b);
    return (Outcome){pair, lc_test_term(regression, left, step)};
}

static void clear_unit(Unit *unit)
{
    lc_patterns_free(unit->patterns);
    g_free(unit->values);
    g_free(unit->rows);
    g_free(unit->sums);
    g_free(unit->square_sums);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Unit, clear_unit)

static GBytes *run_unit(const void *context, G_GNUC_UNUSED void *scratch, size_t index,
                        const LcStop *stop, GError **error)
{
    const LcEpistasis *epistasis = context;
    size_t end = MIN((index + 1) * UNIT_VARIANTS, epistasis->n_variants);
    g_auto(Unit) unit = {index * UNIT_VARIANTS, end, lc_padded_variants(end)};
    g_autofree Outcome *outcomes = lc_allocate(end, UNIT_VARIANTS * sizeof(Outcome), error);
    if (!outcomes || !find_sums(epistasis, &unit, stop, error))
        return NULL;
    size_t count = 0;
    for (size_t b = unit.first; b < unit.end; b++) {
        for (size_t a = 0; a < b; a++)
            outcomes[count++] = test_pair(epistasis, &unit, a, b);
    }
    return g_bytes_new_take(g_steal_pointer(&outcomes), count * sizeof(Outcome));
}

static void merge(void *context, size_t unit, GBytes *output)
{
    LcEpistasis *epistasis = context;
    const Outcome *outcomes = g_bytes_get_data(output, NULL);
    size_t first = count_pairs(unit * UNIT_VARIANTS);
    for (size_t i = 0; i < g_bytes_get_size(output) / sizeof *outcomes; i++) {
        epistasis->pairs[first + i] = outcomes[i].pair;
        epistasis->tests[first + i] = outcomes[i].test;
    }
}

LcPhase lc_epistasis_phase(LcEpistasis *epistasis)
{
    return (LcPhase){
        .name = "pairs of variants",
        .n_units = (epistasis->n_variants + UNIT_VARIANTS - 1) / UNIT_VARIANTS,
        .context = epistasis,
        .run_unit = run_unit,
        .merge = merge,
    };
}

LcEstimate lc_epistasis_estimate(size_t n_samples, size_t n_variants, size_t rank, size_t max_pairs)
{
    size_t n_paired = count_paired(n_variants, max_pairs);
    size_t n_kinds = TIMES_BASIS + rank + N_SQUARE_ROWS;
    double pair_seconds = (double)(n_samples * n_kinds) * SECONDS_FOR_A_SUM + SECONDS_FOR_A_TEST;
    size_t sorting_bytes = 6 * sizeof(double);
    return (LcEstimate){
        .seconds = (double)count_pairs(n_paired) * pair_seconds,
        .shared_bytes = count_pairs(n_paired) * (sizeof(Outcome) + sorting_bytes),
        .thread_bytes = lc_patterns_bytes(n_samples, n_paired) +
                        (2 * n_samples + n_kinds * n_paired) * sizeof(LcStrip),
    };
}
