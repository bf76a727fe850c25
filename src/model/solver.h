/* Solves Vx = r for several r at once, by conjugate gradients.
 *
 * V = I + tau A is the covariance of a trait's weighted residuals: A is DKD, for the weights D and
 * the kinship K, with the weighted fixed effects projected off both sides. So x is what the
 * literature calls Pr. */
#pragma once

#include "locinet/design.h"
#include "model/kinship.h"

typedef struct {
    LcKinship *kinship;
    const double *weights;  /* the diagonal of D; padded */
    const LcDesign *design; /* of D times the fixed effects */
    double tau;
} LcCovariance;

enum {
    LC_MAX_SOLVER_STEPS = 1000
};

typedef struct {
    double *residual; /* padded; the caller writes r here, projected off the design */
    double *solution; /* x */
    double squares;   /* r'r */

    /* The coefficients of each step, from which reml.h learns about other values of tau. */
    size_t n_steps;
    double alpha[LC_MAX_SOLVER_STEPS], beta[LC_MAX_SOLVER_STEPS];

    double *direction;
    double left; /* the residual's sum of squares */
} LcSystem;

typedef struct {
    LcCovariance covariance;
    double tolerance;
    size_t count;
    LcSystem *systems;
    LcFoldSet left_out[LC_MAX_KINSHIP_ROWS]; /* what each system's K lacks; the caller sets it */

    double *products; /* of the step that is under way, followed by all the systems' rows */
    size_t n_steps;
} LcSolver;

/* `count` is a multiple of LC_STRIP_WIDTH. A system is solved once its residual is shorter than
 * `tolerance` times r. What the covariance points to outlives the solver. */
LcSolver *lc_solver_new(LcCovariance covariance, size_t count, double tolerance, GError **error);
void lc_solver_free(LcSolver *solver);

/* Fills `phase`, or leaves it without a name once all systems are solved. */
bool lc_solver_next_phase(LcSolver *solver, const LcStop *stop, LcPhase *phase,
                          GError **error) LC_MUST_CHECK;

size_t lc_solver_bytes(size_t n_samples, size_t count);
