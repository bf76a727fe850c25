/* The test of one set of variants: the restricted likelihood ratio of a mixed model whose random
 * effect has the set's kernel. docs/methods.md defines it. */
#pragma once

#include "locinet/calls.h"
#include "locinet/design.h"
#include "locinet/phase.h"
#include "locinet/set_size.h"

/* LAPACK's indexes have 32 bits, which limits the smaller side of a set's samples x variants. */
enum {
    LC_MAX_KERNEL_SIZE = 46000
};

typedef enum {
    LC_KERNEL_LINEAR,
    LC_KERNEL_POLY,
} LcKernelKind;

typedef struct {
    LcKernelKind kind;
    double poly_scale; /* NAN stands for 1 / (variants in the set) */
} LcKernel;

/* What all tests of some samples have in common. Threads may share it. */
typedef struct LcModel LcModel;

/* `calls` and `design` must outlive the model. Set each response before the first test. */
LcModel *lc_model_new(const LcCalls *calls, const LcDesign *design, LcKernel kernel,
                      size_t n_responses, GError **error);
void lc_model_free(LcModel *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcModel, lc_model_free)

/* `residual` comes from lc_design_residualize(), or is all zeros, which fits as 0. */
void lc_model_set_response(LcModel *model, size_t response, const double *residual);

typedef struct {
    double lrt; /* within 0.001 (1 + lrt) of the exact global maximum */
    double h2;
} LcFit;

/* One thread's working memory for tests. */
typedef struct LcSetTester LcSetTester;

LcSetTester *lc_set_tester_new(const LcModel *model);
void lc_set_tester_free(LcSetTester *tester);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcSetTester, lc_set_tester_free)

/* Fits every response to the set of `n_variants` (one or more) rows of the model's calls. A fit's
 * bits depend neither on the other responses nor on earlier tests. LcSetSize defines
 * `effective_size`. */
bool lc_set_test(LcSetTester *tester, const uint32_t *variants, size_t n_variants,
                 const LcStop *stop, LcFit *fits, double *effective_size,
                 GError **error) LC_MUST_CHECK;

/* All that decides what a test costs. */
typedef struct {
    LcKernelKind kernel;
    size_t n_samples, n_variants, n_fixed_effects, n_responses;
} LcTestShape;

/* The order of the matrix that the test reduces. */
size_t lc_test_kernel_size(LcTestShape shape);

/* Roughly how long the test takes on a current server's core. It does not depend on the processor
 * at hand, so that work can be cut into units by it. */
double lc_test_seconds(LcTestShape shape);

/* The most memory that a tester needs for the test or for one of fewer variants, and the size of
 * the model. */
size_t lc_tester_bytes(LcTestShape shape);
size_t lc_model_bytes(LcTestShape shape);
