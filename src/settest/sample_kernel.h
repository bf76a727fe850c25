/* A set's kernel over the samples, scaled to unit diagonal and projected off the fixed effects. */
#pragma once

#include "settest/test_context.h"

/* The room, in numbers, that any of these functions needs for its work. */
size_t lc_sample_kernel_work(LcTestShape shape);

/* Each fills the lower triangle of the zeroed `matrix` with the products of the samples'
 * standardized calls. */
void lc_sample_products_float(const LcSet *set, float *matrix, size_t stride, float *panel);
void lc_sample_products_double(const LcSet *set, double *matrix, size_t stride, double *panel);

/* Each turns those products into the kernel, and returns the Frobenius norm that it had before the
 * projection, which is what its rounding errors scale with. */
double lc_sample_kernel_float(const LcSet *set, float *matrix, size_t stride, float *work);
double lc_sample_kernel_double(const LcSet *set, double *matrix, size_t stride, double *work);
