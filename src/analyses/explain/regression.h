/* What the analyses of an explanation share: one trait, its fixed effects and some variants. */
#pragma once

#include "locinet/calls.h"
#include "locinet/design.h"

#include <math.h>

typedef struct {
    const LcCalls *calls;
    const LcDesign *design;
    double *response; /* the trait off the fixed effects, at length 1; padded */
    double scale;     /* the length that it had */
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

/* Sums of products of a term and the response, both off the other terms of the model. */
typedef struct {
    double term, both, response;
    size_t n_terms; /* beside the fixed effects, with this one */
} LcTermSums;

/* `step` is the change in the term that `beta` is the effect of. */
LcTermTest lc_test_term(const LcRegression *regression, LcTermSums sums, double step);

/* What one more copy of the counted allele adds to a variant's standardized value. */
static inline double lc_allele_step(const LcCalls *calls, uint32_t variant)
{
    return calls->scores[variant].of[LC_CALL_ONE] - calls->scores[variant].of[LC_CALL_ZERO];
}

/* The indexes of the tests from the largest |t| on, those not made last. Free it with g_free(). */
uint32_t *lc_order_tests(const LcTermTest *tests, size_t count, GError **error);

/* Benjamini-Hochberg q-values among the tests that were made, else NAN. Free it with g_free(). */
double *lc_adjust_tests(const LcTermTest *tests, size_t count, GError **error);
