/* Seeded set tests of awkward shapes, and their answers by the textbook method. */
#pragma once

#include "settest/test_context.h"

enum {
    PROBLEM_RESPONSES = 5
};

typedef struct {
    LcCalls *calls;
    LcDesign *design;
    LcTestContext *context;
    uint32_t *variants; /* all of the calls' rows */
} Problem;

typedef struct {
    size_t min_samples, max_samples, min_variants, max_variants;
} ProblemSizes;

/* Room for the calls and the covariates, and no context yet. */
Problem problem_allocate(size_t n_samples, uint32_t n_variants, size_t max_covariates);

/* Draws the sizes within these limits, and with them rare and duplicated variants, LD, missing
 * calls, a few samples of another ancestry, covariates close to a variant, and traits from pure
 * noise to no noise at all. */
Problem problem_new(uint64_t seed, ProblemSizes sizes, LcKernelKind kernel);

/* Here the rare alleles, the missing calls and the trait all gather in the same few samples and
 * variants, and those samples may come at regular intervals. Up to 20 covariates need more samples
 * than that. */
Problem problem_new_lopsided(uint64_t seed, ProblemSizes sizes, LcKernelKind kernel);

void problem_clear(Problem *problem);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Problem, problem_clear)

/* The set of all the variants. */
LcSet problem_set(const Problem *problem);

/* Every LcSimd that can run here, natively or emulated. */
GPtrArray *problem_simds(void);

/* From the eigenvectors of the whole samples x samples kernel, and a fine search. Returns the
 * effective size. */
double problem_solve(const Problem *problem, LcFit fits[PROBLEM_RESPONSES]);
