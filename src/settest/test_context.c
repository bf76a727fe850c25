#include "settest/test_context.h"

#include "locinet/memory.h"

#include <math.h>

/* A sample's leverage is its diagonal entry of the hat matrix I - P. */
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
    context->simd = lc_chosen_simd();
    context->calls = calls;
    context->design = design;
    context->kernel = kernel;
    context->n_responses = n_responses;
    context->n_sample_vectors = lc_round_up(design->rank + n_responses, LC_DOT_GROUP);
    context->sample_vectors = LC_NEW(double, context->n_sample_vectors * design->stride, error);
    context->float_sample_vectors =
        LC_NEW(float, context->n_sample_vectors * design->stride, error);
    if (!context->float_sample_vectors)
        return NULL;
    for (size_t i = 0; i < design->rank * design->stride; i++) {
        context->sample_vectors[i] = design->basis[i];
        context->float_sample_vectors[i] = (float)design->basis[i];
    }
    context->max_leverage = find_max_leverage(design);
    lc_byte_factor_table_fill(&context->byte_factors);
    lc_fill_dither(context->dither);
    return g_steal_pointer(&context);
}

void lc_test_context_free(LcTestContext *context)
{
    if (!context)
        return;
    g_free(context->sample_vectors);
    g_free(context->float_sample_vectors);
    g_free(context);
}

void lc_test_context_whiten(LcTestContext *context, const LcWhitener *whitener)
{
    context->whitener = whitener;
}

void lc_test_context_set_response(LcTestContext *context, size_t response, const double *residual)
{
    size_t start = (context->design->rank + response) * context->design->stride;
    for (size_t i = 0; i < context->design->n_samples; i++) {
        context->sample_vectors[start + i] = residual[i];
        context->float_sample_vectors[start + i] = (float)residual[i];
    }
}

size_t lc_test_context_bytes(LcTestShape shape)
{
    return (shape.n_fixed_effects + shape.n_responses + LC_DOT_GROUP) *
           lc_padded_samples(shape.n_samples) * (sizeof(double) + sizeof(float));
}

LcSet lc_set_of(const LcTestContext *context, const uint32_t *variants, size_t n_variants)
{
    LcTestShape shape = {
        .kernel = context->kernel.kind,
        .n_samples = context->design->n_samples,
        .n_variants = n_variants,
        .n_fixed_effects = context->design->rank,
        .n_responses = context->n_responses,
        .is_whitened = context->whitener != NULL,
    };
    return (LcSet){.context = context, .variants = variants, .shape = shape};
}
