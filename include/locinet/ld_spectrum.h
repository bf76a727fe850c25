/* The null distribution of the sum of z^2 over some variants. It is a sum of chi-squares whose
 * weights are the eigenvalues, or spectrum, of the variants' correlation matrix R. */
#pragma once

#include "locinet/variant_rows.h"

/* That of one set of variants at a time, in one thread's working memory. */
typedef struct LcLdSpectrum LcLdSpectrum;

LcLdSpectrum *lc_ld_spectrum_new(void);
void lc_ld_spectrum_free(LcLdSpectrum *spectrum);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcLdSpectrum, lc_ld_spectrum_free)

/* `calls` holds one or more variants, all of which vary. A missing call counts as the mean.
 * Dosages are used where the block has them. */
bool lc_ld_spectrum_load(LcLdSpectrum *spectrum, const LcCalls *calls, const LcStop *stop,
                         GError **error) LC_MUST_CHECK;

/* The same for rows of length 1, whose products are R. */
bool lc_ld_spectrum_load_rows(LcLdSpectrum *spectrum, const LcVariantRows *rows, const LcStop *stop,
                              GError **error) LC_MUST_CHECK;

/* (tr R)^2 / tr R^2 */
double lc_ld_spectrum_effective_size(const LcLdSpectrum *spectrum);

/* Writes ln p, for which log10 p is within 0.01 + 0.005 |log10 p| of the exact value. Its bits
 * depend only on the calls and the statistic. Further statistics mostly cost little. Fails only if
 * it is stopped, and the spectrum must then be loaded again. */
bool lc_ld_spectrum_tail(LcLdSpectrum *spectrum, double statistic, const LcStop *stop,
                         double *log_p, GError **error) LC_MUST_CHECK;

/* Roughly how long one test takes on a current server's core, whatever the processor at hand. */
double lc_ld_spectrum_seconds(size_t n_samples, size_t n_variants);

/* The most memory that it takes for this many variants or fewer. */
size_t lc_ld_spectrum_bytes(size_t n_samples, size_t n_variants);
