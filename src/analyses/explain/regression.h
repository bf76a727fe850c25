/* What the analyses of an explanation share: one trait, its fixed effects and some variants.
 *
 * To "residualize" a column is to replace it with its residual from the fixed effects. */
#pragma once

#include "locinet/calls.h"
#include "locinet/design.h"

#include <math.h>

typedef struct {
    const LcCalls *calls;
    const LcDesign *design;
    const double *response; /* the residualized trait, scaled to length 1; padded */
    double scale;           /* its length before scaling */
} LcRegression;

/* A column counts as explained by others where they leave less than this of its sum of squares. */
#define LC_EXPLAINED 1e-9

/* Floating-point operations a second, for estimates. */
#define LC_REGRESSION_FLOPS 3e10

/* The t test of one term of a model. All NAN where the term cannot be tested. */
typedef struct {
    double beta, se, t, p;
} LcTermTest;

#define LC_NO_TEST ((LcTermTest){NAN, NAN, NAN, NAN})

/* For a term x and the response y, after the model's other terms are projected out of both. */
typedef struct {
    double term, both, response; /* x'x, x'y and y'y */
    size_t n_terms;              /* beside the fixed effects, counting x */
} LcTermSums;

/* `beta` is the change in the trait, in its own units, for a change of `step` in the term. */
LcTermTest lc_test_term(const LcRegression *regression, LcTermSums sums, double step);

/* The indexes of the tests by falling |t|, with untestable terms last. Free it with g_free(). */
uint32_t *lc_order_tests(const LcTermTest *tests, size_t count, GError **error);

/* For each place of that `order`, the Benjamini-Hochberg q-value among the tests that were made, or
 * else NAN. Free it with g_free(). */
double *lc_adjust_tests(const LcTermTest *tests, const uint32_t *order, size_t count,
                        GError **error);
