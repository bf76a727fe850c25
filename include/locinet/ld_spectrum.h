/* The null distribution of the sum of z^2 over some variants. It is a sum of chi-squares whose
 * weights are the eigenvalues of the variants' correlation matrix R. */
#pragma once

#include "locinet/calls.h"
#include "locinet/chi_square_sum.h"

typedef struct {
    /* A few terms that stand for all eigenvalues. Their
     * tail is within 0.01 + 0.005 |log10 p| of the exact one on the log10 scale. */
    LcChiSquareSum null;
    double effective_size; /* (tr R)^2 / tr R^2 */
} LcLdSpectrum;

/* One thread's working memory. */
typedef struct LcSpectrumSolver LcSpectrumSolver;

LcSpectrumSolver *lc_spectrum_solver_new(void);
void lc_spectrum_solver_free(LcSpectrumSolver *solver);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcSpectrumSolver, lc_spectrum_solver_free)

/* `calls` holds one or more variants, all of which vary. A missing call counts as the mean. The
 * spectrum depends on `calls` alone, and lasts until the solver's next use. */
bool lc_ld_spectrum(LcSpectrumSolver *solver, const LcCalls *calls, const LcStop *stop,
                    LcLdSpectrum *spectrum, GError **error) LC_MUST_CHECK;

/* Roughly how long that takes on a current server's core, whatever the processor at hand. */
double lc_ld_spectrum_seconds(size_t n_samples, size_t n_variants);

/* The most memory that a solver needs for this many variants or fewer. */
size_t lc_spectrum_solver_bytes(size_t n_samples, size_t n_variants);
