#include "model/ancestry.h"

#include "locinet/memory.h"
#include "locinet/random.h"

#include <cblas.h>
#include <string.h>

/* An axis counts if it has this share of the genotypes' variance in each half of the genome, and if
 * the half that it was last fitted to does not show it far more strongly than the other. */
static const double MIN_VARIANCE_SHARE = 0.01, MAX_IMBALANCE = 4;

static const LcFoldSet HALVES[] = {0x5555555555555555, ~(LcFoldSet)0x5555555555555555};

struct LcAncestry {
    LcKinship *kinship;
    LcDesign *design;
    size_t n_passes;
    /* LC_MAX_ANCESTRY_AXES rows each. The last two passes multiply the same `vectors`. */
    double *vectors, *products[2];
};

LcAncestry *lc_ancestry_new(LcKinship *kinship, LcDesign *design, uint64_t seed, GError **error)
{
    size_t size = LC_MAX_ANCESTRY_AXES * design->stride;
    double *rows = LC_NEW(double, 3 * size, error);
    if (!rows)
        return NULL;
    LcAncestry ancestry = {kinship, design, 0, rows, {rows + size, rows + 2 * size}};
    LcRandom random = lc_random_new(seed, "ancestry", 0);
    for (size_t i = 0; i < size; i++)
        ancestry.products[1][i] =
            i % design->stride < design->n_samples ? lc_random_uniform(&random) - 0.5 : 0;
    return g_memdup2(&ancestry, sizeof ancestry);
}

void lc_ancestry_free(LcAncestry *ancestry)
{
    if (!ancestry)
        return;
    g_free(ancestry->vectors);
    g_free(ancestry);
}

/* Sets the vectors to an orthonormal basis of `rows`, off the fixed effects. */
static void orthonormalize(const LcAncestry *ancestry, double *rows)
{
    const LcDesign *design = ancestry->design;
    LcDesign basis = {design->n_samples, design->stride, 0, ancestry->vectors};
    for (size_t axis = 0; axis < LC_MAX_ANCESTRY_AXES; axis++) {
        lc_design_project(design, rows + axis * design->stride);
        lc_design_add(&basis, rows + axis * design->stride);
    }
    memset(basis.basis + basis.rank * basis.stride, 0,
           (LC_MAX_ANCESTRY_AXES - basis.rank) * basis.stride * sizeof(double));
}

static bool add_axes(const LcAncestry *ancestry, GError **error)
{
    LcDesign *design = ancestry->design;
    int n = (int)design->n_samples;
    if (!lc_design_reserve(design, LC_MAX_ANCESTRY_AXES, error))
        return false;
    for (size_t at = 0; at < LC_MAX_ANCESTRY_AXES * design->stride; at += design->stride) {
        double *first = ancestry->products[0] + at, *second = ancestry->products[1] + at;
        double other = cblas_ddot(n, ancestry->vectors + at, 1, first, 1);
        double fitted = cblas_ddot(n, ancestry->vectors + at, 1, second, 1);
        if (MIN(other, fitted) < MIN_VARIANCE_SHARE * n || fitted > MAX_IMBALANCE * other)
            continue;
        cblas_daxpy(n, 1, second, 1, first, 1);
        lc_design_add(design, first);
    }
    return true;
}

bool lc_ancestry_next_phase(LcAncestry *ancestry, LcPhase *phase, GError **error)
{
    if (ancestry->n_passes == LC_ANCESTRY_PASSES)
        return add_axes(ancestry, error);
    size_t half = ancestry->n_passes++ % 2;
    if (ancestry->n_passes < LC_ANCESTRY_PASSES)
        orthonormalize(ancestry, ancestry->products[1 - half]);
    LcFoldSet left_out[LC_MAX_ANCESTRY_AXES];
    for (size_t axis = 0; axis < LC_MAX_ANCESTRY_AXES; axis++)
        left_out[axis] = HALVES[half];
    memcpy(ancestry->products[half], ancestry->vectors,
           LC_MAX_ANCESTRY_AXES * ancestry->design->stride * sizeof(double));
    if (!lc_kinship_multiply(ancestry->kinship, ancestry->products[half], LC_MAX_ANCESTRY_AXES,
                             left_out, phase, error))
        return false;
    phase->share = 1.0 / LC_ANCESTRY_PASSES;
    return true;
}
