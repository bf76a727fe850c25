#include "settest/sample_kernel.h"

#include "settest/kernel_features.h"
#include "settest/rank_update.h"

#include <cblas.h>
#include <math.h>

enum {
    PANEL_VARIANTS = 256,
    WHITENED_AT_ONCE = 256, /* rows or columns, between two looks at `stop` */
};

size_t lc_sample_kernel_work(LcTestShape shape)
{
    size_t rank = shape.n_fixed_effects;
    size_t n_rows = shape.is_whitened ? shape.n_samples : rank;
    return MAX(PANEL_VARIANTS, n_rows) * lc_padded_samples(shape.n_samples) + rank * rank;
}

static void standardize_float(const LcTestContext *context, uint32_t variant, float *row)
{
    const LcCalls *calls = context->calls;
    size_t padded = lc_padded_samples(calls->n_samples);
    for (size_t i = 0; i < padded; i++)
        row[i] = 1;
    context->simd->expand(lc_calls_row(calls, variant), &calls->scores[variant], row, padded, row);
}

static void standardize_double(const LcTestContext *context, uint32_t variant, double *row)
{
    lc_calls_standardize(context->calls, variant, 0, context->design->stride, row);
}

#define REAL float
#define NAMED(name) name##_float
#define BLAS(name) cblas_s##name
#define SAMPLE_VECTORS float_sample_vectors
#include "settest/sample_kernel_body.h"

#define REAL double
#define NAMED(name) name##_double
#define BLAS(name) cblas_d##name
#define SAMPLE_VECTORS sample_vectors
#include "settest/sample_kernel_body.h" // NOLINT(readability-duplicate-include)

void lc_sample_project_float(const LcSet *set, float *matrix, size_t stride, float *work)
{
    project_float(set, matrix, stride, work);
}
