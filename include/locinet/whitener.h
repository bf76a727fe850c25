/* Whitening: a lower triangular matrix W that makes correlated samples independent, so that a mixed
 * model becomes an ordinary linear one in Wy, WX and Wg.
 *
 * With D a diagonal matrix of weights, K the kinship and LL' = I + tau DKD, it is W = L^-1 D. */
#pragma once

#include "locinet/kinship_matrix.h"

/* It is only read, so threads can share it. */
typedef struct LcWhitener LcWhitener;

/* `weights` is the diagonal of D, all positive. Takes about n^3 / 3 multiplications. */
LcWhitener *lc_whitener_new(const LcKinshipMatrix *kinship, const double *weights, double tau,
                            const LcStop *stop, GError **error);
void lc_whitener_free(LcWhitener *whitener);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcWhitener, lc_whitener_free)

LcEstimate lc_whitener_estimate(size_t n_samples);

/* W itself, with rows lc_padded_samples() apart. W' is above the diagonal. */
const float *lc_whitener_matrix(const LcWhitener *whitener);

/* W times a vector of ones, padded. */
const float *lc_whitened_ones(const LcWhitener *whitener);

/* tr (I + tau DKD)^-1 */
double lc_whitener_inverse_trace(const LcWhitener *whitener);

/* The most by which whitening can multiply a sum of squares. */
double lc_whitener_gain(const LcWhitener *whitener);

/* Replaces a padded row x with Wx, or with W'x, in single precision. */
bool lc_whiten_vector(const LcWhitener *whitener, bool is_transposed, double *vector,
                      GError **error) LC_MUST_CHECK;

enum {
    LC_WHITENED_GROUP = 4
};

/* Replaces each padded row x with Wx, with an error of about 1e-4 of the length of x. `rows` has
 * room for a multiple of LC_WHITENED_GROUP rows. Both it and `work` are aligned to a cache line.
 * Ends early, with nothing of use, once `stop` is set. */
void lc_whiten_rows(const LcWhitener *whitener, float *rows, size_t n_rows, void *work,
                    const LcStop *stop);

/* The same for the standardized dosages or calls of each variant, which it writes to `rows`. Rare
 * variants, and those in strong LD with the one before, take far less time. */
void lc_whiten_variants(const LcWhitener *whitener, const LcCalls *calls, float *rows, void *work,
                        const LcStop *stop);

/* The size of that `work`, and roughly the time for one row. */
size_t lc_whitening_bytes(void);
double lc_whitening_seconds(size_t n_samples);
