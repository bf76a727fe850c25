/* The entry to the set test. The files of this folder share these symbols:
 *
 *   n, d  the numbers of samples and of fixed effects
 *   V     the features, with a row of length 1 for each sample, such that the kernel is VV';
 *         in a mixed model, the whitener times that
 *   Q     an orthonormal basis of the fixed effects, as d rows
 *   P     I - Q'Q, the projection off the fixed effects
 *   C     QV
 *   A     PVV'P, the projected kernel
 *   r     a response, with Pr = r and length 1
 *   G     the smaller of two matrices that have the same nonzero eigenvalues: the feature Gram
 *         matrix V'PV = V'V - C'C, or the sample Gram matrix A
 *   b     V'r with the feature Gram matrix, and r with the sample Gram matrix
 *   T     G after an orthogonal change of basis that makes it a band matrix
 *   g     h2 / (1 - h2), the variance ratio
 *
 * A test first takes the fast path (fast_path.c):
 *
 *   1. Form G: feature_gram.c or sample_gram.c, from the features of kernel_features.c. The
 *      products are summed in 8-bit (byte_gram.c, sample_bytes.c) or 16-bit (short_gram.c)
 * integers.
 *   2. Reduce G to T, once for all responses: loops_reduction.h, loops_fixed_point.h.
 *   3. Maximize each response's restricted likelihood over g: likelihood.c.
 *   4. Accept the fit if rounding cannot have moved it too far: error_bound.c.
 *
 * A response whose fit is not accepted takes the fast path again, if it was in 8 bits or fixed
 * point, and then the exact path (exact_path.c), which does steps 1 to 3 in doubles. That is usual
 * only for nearly perfect fits, very rare variants, and sets that the fixed effects nearly explain.
 * simd.h lists the inner loops, and arena.h provides the working memory. */
#include "locinet/set_test.h"

#include "settest/byte_gram.h"
#include "settest/kernel_features.h"
#include "settest/paths.h"

#include <math.h>

struct LcSetTester {
    const LcTestContext *context;
    LcArena arena;
};

LcSetTester *lc_set_tester_new(const LcTestContext *context)
{
    LcSetTester *tester = g_new0(LcSetTester, 1);
    tester->context = context;
    return tester;
}

void lc_set_tester_free(LcSetTester *tester)
{
    if (!tester)
        return;
    lc_arena_clear(&tester->arena);
    g_free(tester);
}

static bool any_without_fit(const LcFit *fits, size_t count)
{
    for (size_t r = 0; r < count; r++) {
        if (isnan(fits[r].lrt))
            return true;
    }
    return false;
}

bool lc_set_test(LcSetTester *tester, const uint32_t *variants, size_t n_variants,
                 const LcStop *stop, LcFit *fits, double *effective_size, GError **error)
{
    LcSet set = lc_set_of(tester->context, variants, n_variants);
    set.stop = stop;
    if (lc_test_kernel_size(set.shape) > LC_MAX_KERNEL_SIZE)
        return lc_fail(error, LC_ERROR_LIMIT,
                       "a set of %zu variants over %zu samples needs a matrix of more than %d rows",
                       n_variants, set.shape.n_samples, LC_MAX_KERNEL_SIZE);
    for (size_t r = 0; r < set.shape.n_responses; r++)
        fits[r].lrt = NAN;
    LcGramPrecision precision = LC_GRAM_COARSE;
    if (!lc_fast_path(&set, &precision, &tester->arena, fits, effective_size, error))
        return false;
    /* The first attempt's effective size is kept. Whether there is a second depends on the
     * responses, and the size must not. */
    if (precision == LC_GRAM_COARSE && any_without_fit(fits, set.shape.n_responses) &&
        !lc_fast_path(&set, &(LcGramPrecision){LC_GRAM_FINE}, &tester->arena, fits, &(double){0},
                      error))
        return false;
    return !any_without_fit(fits, set.shape.n_responses) ||
           lc_exact_path(&set, &tester->arena, fits, error);
}

double lc_test_seconds(LcTestShape shape)
{
    /* The coefficients are seconds for each operation, between those of AVX2 and of VNNI. */
    double n = (double)shape.n_samples;
    double k = (double)shape.n_variants;
    double size = (double)lc_test_kernel_size(shape);
    double responses = (double)shape.n_responses;
    double vectors = responses + (double)shape.n_fixed_effects;
    double product = lc_byte_gram_suits(shape) ? 1.7e-12 : 3.5e-12;
    double forming = lc_uses_sample_gram(shape)
                         ? n * n * (3e-12 * k + 5e-10) + 4e-8 * k
                         : n * (size * (product * size + 1.7e-11 * vectors + 7e-11) + 1.2e-9);
    double reducing = size * (size * (6.5e-12 * size + 1.6e-9) + 9e-8);
    double fitting = responses * (size * (6e-11 * size + 5e-8) + 1.2e-6);
    double n_whitened = !shape.is_whitened ? 0 : lc_uses_sample_gram(shape) ? 4 * n : size + 4;
    return n_whitened * lc_whitening_seconds(shape.n_samples) + forming + reducing + fitting;
}

static size_t most_path_bytes(LcTestShape shape)
{
    return MAX(lc_fast_path_bytes(shape), lc_exact_path_bytes(shape));
}

/* Memory does not always grow with the set. The largest set with a feature Gram matrix can need
 * more than any set with a sample Gram matrix. */
size_t lc_tester_bytes(LcTestShape shape)
{
    LcTestShape smaller = shape;
    smaller.n_variants = MIN(shape.n_variants, shape.n_samples);
    while (smaller.n_variants > 0 && lc_uses_sample_gram(smaller))
        smaller.n_variants--;
    return MAX(most_path_bytes(shape), most_path_bytes(smaller));
}
