/* No product is ever formed for a pair. Its sums over samples are products of two matrices: rows
 * made from a few variants b, and the values or the squares of all the variants a before them. */
#include "explain/epistasis.h"

#include "locinet/memory.h"
#include "locinet/sets.h"

#include <cblas.h>
#include <math.h>

enum {
    UNIT_VARIANTS = 8,
    TILE = 128, /* samples */
};

/* The rows of a variant b are its values times each of these. */
enum {
    TIMES_ONE,
    TIMES_ITSELF,
    TIMES_RESPONSE,
    TIMES_BASIS, /* and on, for each row of the basis */
    N_SQUARE_ROWS = TIMES_RESPONSE,
};

typedef struct {
    LcPair pair;
    LcTermTest test;
} Outcome;

typedef struct {
    size_t first, end; /* the places of its variants b */
    size_t n_rows;     /* of each */
    double *values;    /* a tile of the variants up to `end` */
    double *rows;
    double *sums;        /* for each a, with all rows */
    double *square_sums; /* for the square of each a, with the first N_SQUARE_ROWS kinds of rows */
} Unit;

static size_t count_pairs(size_t n_variants)
{
    return n_variants * (n_variants - 1) / 2;
}

static size_t count_paired(size_t n_variants, size_t max_pairs)
{
    return MIN(n_variants, (size_t)((1 + sqrt(1 + 8 * (double)max_pairs)) / 2));
}

LcEpistasis *lc_epistasis_new(const LcAssociation *association, size_t max_pairs, GError **error)
{
    size_t n_all = association->regression->calls->n_variants;
    size_t n_testable = 0;
    for (size_t v = 0; v < n_all; v++)
        n_testable += isnan(association->tests[v].t) ? 0 : 1;
    LcEpistasis *epistasis = g_new0(LcEpistasis, 1);
    epistasis->association = association;
    epistasis->n_variants = count_paired(n_testable, max_pairs);
    epistasis->n_unpaired = n_testable - epistasis->n_variants;
    epistasis->n_pairs = count_pairs(epistasis->n_variants);
    epistasis->variants = lc_order_tests(association->tests, n_all, error);
    epistasis->pairs = LC_NEW(LcPair, epistasis->n_pairs, error);
    epistasis->tests = LC_NEW(LcTermTest, epistasis->n_pairs, error);
    if (!epistasis->tests) {
        lc_epistasis_free(epistasis);
        return NULL;
    }
    lc_sort_distinct(epistasis->variants, epistasis->n_variants);
    return epistasis;
}

void lc_epistasis_free(LcEpistasis *epistasis)
{
    if (!epistasis)
        return;
    g_free(epistasis->variants);
    g_free(epistasis->pairs);
    g_free(epistasis->tests);
    g_free(epistasis);
}

/* The rows lie kind by kind, so that those for the squares come first. */
static size_t row_index(const Unit *unit, size_t kind, size_t b)
{
    return kind * UNIT_VARIANTS + b - unit->first;
}

static void make_rows(const LcRegression *regression, Unit *unit, size_t b, size_t first_sample,
                      size_t width)
{
    const LcDesign *design = regression->design;
    const double *values = unit->values + b * width;
    cblas_dcopy((int)width, values, 1, unit->rows + row_index(unit, TIMES_ONE, b) * TILE, 1);
    for (size_t kind = TIMES_ITSELF; kind < unit->n_rows; kind++) {
        const double *factors = values;
        if (kind == TIMES_RESPONSE)
            factors = regression->response + first_sample;
        else if (kind >= TIMES_BASIS)
            factors = design->basis + (kind - TIMES_BASIS) * design->stride + first_sample;
        double *row = unit->rows + row_index(unit, kind, b) * TILE;
        for (size_t i = 0; i < width; i++)
            row[i] = values[i] * factors[i];
    }
}

static void add_products(const Unit *unit, size_t n_kinds, size_t width, double *sums)
{
    int n_rows = (int)(n_kinds * UNIT_VARIANTS);
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, (int)unit->end, n_rows, (int)width, 1,
                unit->values, (int)width, unit->rows, TILE, 1, sums, n_rows);
}

static void add_tile(const LcEpistasis *epistasis, Unit *unit, size_t first_sample)
{
    const LcRegression *regression = epistasis->association->regression;
    size_t width = MIN(TILE, regression->design->stride - first_sample);
    for (size_t a = 0; a < unit->end; a++)
        lc_calls_standardize(regression->calls, epistasis->variants[a], first_sample, width,
                             unit->values + a * width);
    for (size_t b = unit->first; b < unit->end; b++)
        make_rows(regression, unit, b, first_sample, width);
    add_products(unit, unit->n_rows, width, unit->sums);
    for (size_t i = 0; i < unit->end * width; i++)
        unit->values[i] *= unit->values[i];
    add_products(unit, N_SQUARE_ROWS, width, unit->square_sums);
}

/* The terms of a pair's model. */
enum {
    A,
    B,
    PRODUCT,
    RESPONSE,
    N_TERMS
};

/* Fills the upper triangle with the sums of products of the terms, off the fixed effects. Returns
 * the product's sum of squares before them. */
static double gather_sums(const LcEpistasis *epistasis, const Unit *unit, size_t a, size_t b,
                          double sums[N_TERMS][N_TERMS])
{
    const LcAssociation *association = epistasis->association;
    int rank = (int)association->regression->design->rank;
    const double *plain = unit->sums + a * unit->n_rows * UNIT_VARIANTS;
    const double *squared = unit->square_sums + a * N_SQUARE_ROWS * UNIT_VARIANTS;
    const double *of_product = plain + row_index(unit, TIMES_BASIS, b);
    const double *loadings[2];
    for (size_t term = A; term <= B; term++) {
        uint32_t variant = epistasis->variants[term == A ? a : b];
        loadings[term] = lc_association_loadings(association, variant);
        sums[term][term] = association->marginals[variant].squares;
        sums[term][RESPONSE] = association->marginals[variant].with_response;
    }
    size_t one = row_index(unit, TIMES_ONE, b);
    size_t itself = row_index(unit, TIMES_ITSELF, b);
    sums[A][B] = plain[one] - cblas_ddot(rank, loadings[A], 1, loadings[B], 1);
    sums[A][PRODUCT] = squared[one] - cblas_ddot(rank, loadings[A], 1, of_product, UNIT_VARIANTS);
    sums[B][PRODUCT] = plain[itself] - cblas_ddot(rank, loadings[B], 1, of_product, UNIT_VARIANTS);
    sums[PRODUCT][PRODUCT] =
        squared[itself] - cblas_ddot(rank, of_product, UNIT_VARIANTS, of_product, UNIT_VARIANTS);
    sums[PRODUCT][RESPONSE] = plain[row_index(unit, TIMES_RESPONSE, b)];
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
    const LcRegression *regression = epistasis->association->regression;
    double sums[N_TERMS][N_TERMS];
    double product_squares = gather_sums(epistasis, unit, a, b, sums);
    LcPair pair = {epistasis->variants[a], epistasis->variants[b],
                   .r2 = sums[A][B] * sums[A][B] / (sums[A][A] * sums[B][B])};
    if (pair.r2 > 1 - LC_EXPLAINED)
        return (Outcome){pair, LC_NO_TEST};
    eliminate(sums, A);
    eliminate(sums, B);
    if (sums[PRODUCT][PRODUCT] <= LC_EXPLAINED * product_squares)
        return (Outcome){pair, LC_NO_TEST};
    LcTermSums left = {sums[PRODUCT][PRODUCT], sums[PRODUCT][RESPONSE], sums[RESPONSE][RESPONSE],
                       .n_terms = 3};
    const LcCalls *calls = regression->calls;
    double step = lc_allele_step(calls, pair.a) * lc_allele_step(calls, pair.b);
    return (Outcome){pair, lc_test_term(regression, left, step)};
}

static void clear_unit(Unit *unit)
{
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
    const LcDesign *design = epistasis->association->regression->design;
    g_auto(Unit) unit = {
        .first = index * UNIT_VARIANTS,
        .end = MIN((index + 1) * UNIT_VARIANTS, epistasis->n_variants),
        .n_rows = TIMES_BASIS + design->rank,
    };
    size_t kind_bytes = UNIT_VARIANTS * sizeof(double);
    unit.values = lc_allocate(unit.end, TILE * sizeof(double), error);
    unit.rows = lc_allocate(TILE, unit.n_rows * kind_bytes, error);
    unit.sums = lc_allocate(unit.end, unit.n_rows * kind_bytes, error);
    unit.square_sums = lc_allocate(unit.end, N_SQUARE_ROWS * kind_bytes, error);
    g_autofree Outcome *outcomes = lc_allocate(unit.end, UNIT_VARIANTS * sizeof(Outcome), error);
    if (!outcomes)
        return NULL;
    for (size_t first_sample = 0; first_sample < design->stride; first_sample += TILE) {
        if (!lc_may_continue(stop, error))
            return NULL;
        add_tile(epistasis, &unit, first_sample);
    }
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
    double pair_flops = 3.0 * (double)(n_samples * n_kinds) + 2e4; /* the sums, and the p-value */
    size_t sorting_bytes = 6 * sizeof(double);
    return (LcEstimate){
        .seconds = (double)count_pairs(n_paired) * pair_flops / LC_REGRESSION_FLOPS,
        .shared_bytes = count_pairs(n_paired) * (sizeof(Outcome) + sorting_bytes),
        .thread_bytes = (n_paired + TILE) * (TILE + n_kinds * UNIT_VARIANTS) * sizeof(double),
    };
}
