/* The sample Gram matrix by BLAS, in floats for the fast path and in doubles for the exact one. */
#pragma once

#include "settest/test_context.h"

/* The number of floats or doubles that `panel` and `work` must hold. */
size_t lc_sample_kernel_work(LcTestShape shape);

/* Each fills the lower triangle of the zeroed `matrix` with the dot products of the samples'
 * standardized calls. */
void lc_sample_products_float(const LcSet *set, float *matrix, size_t stride, float *panel);
void lc_sample_products_double(const LcSet *set, double *matrix, size_t stride, double *panel);

/* Each turns those dot products into the kernel, scales that to unit diagonal, whitens it in a
 * mixed model, and projects it off the fixed effects. It returns the Frobenius norm before the
 * projection, to which the rounding errors are proportional. */
double lc_sample_kernel_float(const LcSet *set, float *matrix, size_t stride, float *work);
double lc_sample_kernel_double(const LcSet *set, double *matrix, size_t stride, double *work);

/* The projection alone. */
void lc_sample_project_float(const LcSet *set, float *matrix, size_t stride, float *work);
