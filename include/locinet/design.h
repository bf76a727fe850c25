/* The design matrix of a model's fixed effects, kept as an orthonormal basis of its column
 * space. */
#pragma once

#include "locinet/error.h"

typedef struct {
    size_t n_samples;
    size_t stride; /* lc_padded_samples() */
    size_t rank;
    double *basis;      /* `rank` rows, `stride` apart */
    bool has_intercept; /* as the first row */
} LcDesign;

/* The intercept alone, with room for `max_columns` more. */
LcDesign *lc_design_new(size_t n_samples, size_t max_columns, GError **error);

/* The same without the intercept, for columns that have been weighted or whitened. */
LcDesign *lc_design_new_empty(size_t n_samples, size_t max_columns, GError **error);
void lc_design_free(LcDesign *design);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcDesign, lc_design_free)

/* Makes room for `n_columns` more than it has. */
bool lc_design_reserve(LcDesign *design, size_t n_columns, GError **error) LC_MUST_CHECK;

/* Adds a column of `n_samples` values, for which there must be room. Returns false, and adds
 * nothing, if it is collinear with the columns before it. */
bool lc_design_add(LcDesign *design, const double *column);

/* Replaces `values` with their least-squares residuals on the fixed effects, and returns the length
 * of those. */
double lc_design_project(const LcDesign *design, double *values);

/* The same, but more exact where the fixed effects explain nearly all, and scaled to length 1.
 * Returns false if the residuals are no more than rounding error. */
bool lc_design_residualize(const LcDesign *design, double *values);
