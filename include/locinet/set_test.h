/* The test of one set of variants: a REML likelihood ratio test of one variance component, whose
 * covariance is the set's kernel. docs/methods.md defines it, and src/settest/set_test.c has a map
 * of the code.
 *
 * A response is a trait's residual, or a shuffle of one. All responses are tested together, because
 * they share most of the work. */
#pragma once

#include "locinet/calls.h"
#include "locinet/design.h"
#include "locinet/phase.h"
#include "locinet/set_size.h"
#include "locinet/whitener.h"

/* BLAS's indexes have 32 bits, which limits lc_test_kernel_size(). */
enum {
    LC_MAX_KERNEL_SIZE = 46000
};

typedef enum {
    LC_KERNEL_LINEAR,
    LC_KERNEL_POLY,
} LcKernelKind;

typedef struct {
    LcKernelKind kind;
    double poly_scale; /* s in (1 + s z'z)^2; NAN stands for 1 / (variants in the set) */
} LcKernel;

/* The data that all set tests of the same samples share: the calls, the fixed effects, the kernel
 * and the responses. Threads may share it. */
typedef struct LcTestContext LcTestContext;

/* `calls` and `design` must outlive the context. Set each response before the first test. */
LcTestContext *lc_test_context_new(const LcCalls *calls, const LcDesign *design, LcKernel kernel,
                                   size_t n_responses, GError **error);
void lc_test_context_free(LcTestContext *context);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcTestContext, lc_test_context_free)

/* Makes every test one of the kernel's whitened features, for which the design and the responses
 * have been whitened too. Call it before the first test. `whitener` must outlive the context. */
void lc_test_context_whiten(LcTestContext *context, const LcWhitener *whitener);

/* `residual` comes from lc_design_residualize(), or is all zeros, which gives a statistic of 0. */
void lc_test_context_set_response(LcTestContext *context, size_t response, const double *residual);

typedef struct {
    double lrt; /* the statistic, within 0.001 (1 + lrt) of the exact global maximum */
    double h2;  /* the set's share of the variance, at the maximum */
} LcFit;

/* One thread's working memory for tests. */
typedef struct LcSetTester LcSetTester;

LcSetTester *lc_set_tester_new(const LcTestContext *context);
void lc_set_tester_free(LcSetTester *tester);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcSetTester, lc_set_tester_free)

/* Tests the set of `n_variants` (one or more) rows of the context's calls, and writes one of `fits`
 * for each response. A fit's bits depend neither on the other responses nor on earlier tests.
 * LcSetSize defines `effective_size`. */
bool lc_set_test(LcSetTester *tester, const uint32_t *variants, size_t n_variants,
                 const LcStop *stop, LcFit *fits, double *effective_size,
                 GError **error) LC_MUST_CHECK;

/* The dimensions that decide the time and memory that a test takes. */
typedef struct {
    LcKernelKind kernel;
    size_t n_samples, n_variants, n_fixed_effects, n_responses;
    bool is_whitened;
} LcTestShape;

/* The number of rows of the test's Gram matrix: the number of samples or of the kernel's features,
 * whichever is smaller. */
size_t lc_test_kernel_size(LcTestShape shape);

/* Roughly how long the test takes on a current server's core. It does not depend on the processor
 * at hand, so that work can be cut into units by it. */
double lc_test_seconds(LcTestShape shape);

/* The most memory that a tester needs, for this test or one of fewer variants; and the memory of
 * the context. */
size_t lc_tester_bytes(LcTestShape shape);
size_t lc_test_context_bytes(LcTestShape shape);
