/* The last step of a large group's mixed model, as in BOLT-LMM and SAIGE.
 *
 * Without a matrix, g'Pg is taken as g'g times a variance ratio. That holds only for a variant that
 * is not in the kinship, nor in LD with one that is. So each fold of the genome is tested against a
 * model whose kinship leaves that fold out. */
#pragma once

#include "model/null_model.h"
#include "model/solver.h"

/* The systems to solve: `response` for each fold and for the whole genome, and sums of variants
 * with random signs for the variance ratios. */
LcSolver *lc_leave_out_solver(LcCovariance covariance, const double *response, uint64_t seed,
                              double tolerance, GError **error);

/* From that solver once it has run, sets the model's folds, residuals and variance ratios, and
 * writes the whole genome's Pr to `solution`. `scale` turns the response into the trait's units. */
bool lc_leave_out_conclude(const LcSolver *solver, double scale, LcNullModel *model,
                           double *solution, GError **error) LC_MUST_CHECK;
