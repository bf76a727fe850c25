/* The fixed effects of a model, kept as an orthonormal basis of the space that they span. */
#pragma once

#include "locinet/error.h"

typedef struct {
    size_t n_samples;
    size_t stride; /* lc_padded_samples() */
    size_t rank;
    double *basis; /* `rank` rows, the intercept first */
} LcDesign;

/* The intercept alone, with room for `max_columns` more. */
LcDesign *lc_design_new(size_t n_samples, size_t max_columns, GError **error);
void lc_design_free(LcDesign *design);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcDesign, lc_design_free)

/* Makes room for `n_columns` more than it has. */
bool lc_design_reserve(LcDesign *design, size_t n_columns, GError **error) LC_MUST_CHECK;

/* Adds a column of `n_samples` values. Returns false, and adds nothing, where the columns before it
 * explain it. */
bool lc_design_add(LcDesign *design, const double *column);

/* Projects `values` off the fixed effects and scales them to length 1, in place. Returns false
 * where nothing but rounding error is left of them. */
bool lc_design_residualize(const LcDesign *design, double *values);
