/* Seeded set tests of awkward shapes, and their answer by the textbook route. */
#pragma once

#include "stats/model.h"

enum {
    PROBLEM_RESPONSES = 5
};

typedef struct {
    LcCalls *calls;
    LcDesign *design;
    LcModel *model;
    uint32_t *variants; /* all of the calls' rows */
} Problem;

/* Draws the sizes up to these limits, and with them rare and duplicated variants, linkage, missing
 * calls, covariates close to a variant, and traits from pure noise to no noise at all. */
Problem problem_new(uint64_t seed, size_t max_samples, size_t max_variants, LcKernelKind kernel);
void problem_clear(Problem *problem);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Problem, problem_clear)

/* From the eigenvectors of the whole samples x samples kernel, and a fine search. Returns the
 * breadth. */
double problem_solve(const Problem *problem, LcFit fits[PROBLEM_RESPONSES]);
