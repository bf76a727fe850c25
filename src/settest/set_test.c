#include "settest/test_context.h"

#include "locinet/memory.h"
#include "locinet/random.h"
#include "settest/byte_gram.h"
#include "settest/kernel_features.h"

#include <math.h>

struct LcSetTester {
    const LcTestContext *context;
    LcArena arena;
};

static void fill_dither(LcTestContext *context)
{
    LcRandom random = lc_random_new(0, "dither", 0);
    for (size_t i = 0; i < G_N_ELEMENTS(context->dither); i++)
        context->dither[i] = (float)(0.9999 * (lc_random_uniform(&random) - 0.5));
}

static double find_max_leverage(const LcDesign *design)
{
    double largest = 0;
    for (size_t i = 0; i < design->n_samples; i++) {
        double leverage = 0;
        for (size_t d = 0; d < design->rank; d++)
            leverage += pow(design->basis[d * design->stride + i], 2);
        largest = fmax(largest, leverage);
    }
    return largest;
}

LcTestContext *lc_test_context_new(const LcCalls *calls, const LcDesign *design, LcKernel kernel,
                                   size_t n_responses, GError **error)
{
    g_autoptr(LcTestContext) context = g_new0(LcTestContext, 1);
    context->code = lc_vector_code();
    context->calls = calls;
    context->design = design;
    context->kernel = kernel;
    context->n_responses = n_responses;
    context->n_directions = lc_round_up(design->rank + n_responses, LC_DOT_GROUP);
    context->directions = LC_NEW(double, context->n_directions * design->stride, error);
    context->float_directions = LC_NEW(float, context->n_directions * design->stride, error);
    if (!context->float_directions)
        return NULL;
    for (size_t i = 0; i < design->rank * design->stride; i++) {
        context->directions[i] = design->basis[i];
        context->float_directions[i] = (float)design->basis[i];
    }
    context->max_leverage = find_max_leverage(design);
    lc_byte_factor_table_fill(&context->byte_factors);
    fill_dither(context);
    return g_steal_pointer(&context);
}

void lc_test_context_free(LcTestContext *context)
{
    if (!context)
        return;
    g_free(context->directions);
    g_free(context->float_directions);
    g_free(context);
}

void lc_test_context_set_response(LcTestContext *context, size_t response, const double *residual)
{
    size_t start = (context->design->rank + response) * context->design->stride;
    for (size_t i = 0; i < context->design->n_samples; i++) {
        context->directions[start + i] = residual[i];
        context->float_directions[start + i] = (float)residual[i];
    }
}

LcSetTester *lc_set_tester_new(const LcTestContext *context)
{
    LcSetTester *tester = g_new0(LcSetTester, 1);
    tester->context = context;
    return tester;
}

void lc_set_tester_free(LcSetTester *tester)
{
    if (!tester)
        return;
    lc_arena_clear(&tester->arena);
    g_free(tester);
}

LcSet lc_set_of(const LcTestContext *context, const uint32_t *variants, size_t n_variants)
{
    LcTestShape shape = {
        .kernel = context->kernel.kind,
        .n_samples = context->design->n_samples,
        .n_variants = n_variants,
        .n_fixed_effects = context->design->rank,
        .n_responses = context->n_responses,
    };
    return (LcSet){.context = context, .variants = variants, .shape = shape};
}

static bool any_unsettled(const LcFit *fits, size_t count)
{
    for (size_t r = 0; r < count; r++) {
        if (isnan(fits[r].lrt))
            return true;
    }
    return false;
}

bool lc_set_test(LcSetTester *tester, const uint32_t *variants, size_t n_variants,
                 const LcStop *stop, LcFit *fits, double *effective_size, GError **error)
{
    LcSet set = lc_set_of(tester->context, variants, n_variants);
    set.stop = stop;
    if (lc_test_kernel_size(set.shape) > LC_MAX_KERNEL_SIZE)
        return lc_fail(error, LC_ERROR_LIMIT,
                       "a set of %zu variants over %zu samples needs a matrix of more than %d rows",
                       n_variants, set.shape.n_samples, LC_MAX_KERNEL_SIZE);
    for (size_t r = 0; r < set.shape.n_responses; r++)
        fits[r].lrt = NAN;
    LcGramPrecision precision = LC_GRAM_BYTES;
    if (!lc_fast_route(&set, &precision, &tester->arena, fits, effective_size, error))
        return false;
    /* The effective size stays that of the first route, since the others depend on the responses.
     */
    if (precision == LC_GRAM_BYTES && any_unsettled(fits, set.shape.n_responses) &&
        !lc_fast_route(&set, &(LcGramPrecision){LC_GRAM_SHORTS}, &tester->arena, fits, &(double){0},
                       error))
        return false;
    return !any_unsettled(fits, set.shape.n_responses) ||
           lc_exact_route(&set, &tester->arena, fits, error);
}

double lc_test_seconds(LcTestShape shape)
{
    double n = (double)shape.n_samples;
    double k = (double)shape.n_variants;
    double size = (double)lc_test_kernel_size(shape);
    double responses = (double)shape.n_responses;
    double directions = responses + (double)shape.n_fixed_effects;
    double product = lc_byte_gram_suits(shape) ? 4e-12 : 7e-12;
    double forming = lc_is_over_samples(shape)
                         ? n * n * (9e-12 * k + 1e-9)
                         : n * (size * (product * size + 3e-11 * directions + 2e-10) + 3e-9);
    double reducing = size * (size * (1.8e-11 * size + 3e-9) + 2e-7);
    double fitting = responses * (size * (1e-10 * size + 8e-8) + 2e-6);
    return forming + reducing + fitting;
}

static size_t most_of_routes(LcTestShape shape)
{
    return MAX(lc_fast_route_bytes(shape), lc_exact_route_bytes(shape));
}

/* Only a matrix over the features comes with a row for each response, so the last set that has one
 * can need more than any larger set. */
size_t lc_tester_bytes(LcTestShape shape)
{
    LcTestShape smaller = shape;
    smaller.n_variants = MIN(shape.n_variants, shape.n_samples);
    while (smaller.n_variants > 0 && lc_is_over_samples(smaller))
        smaller.n_variants--;
    return MAX(most_of_routes(shape), most_of_routes(smaller));
}

size_t lc_test_context_bytes(LcTestShape shape)
{
    return (shape.n_fixed_effects + shape.n_responses + LC_DOT_GROUP) *
           lc_padded_samples(shape.n_samples) * (sizeof(double) + sizeof(float));
}
