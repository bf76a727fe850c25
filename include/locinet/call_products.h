/* Products of a matrix Z of standardized calls, a row for each variant, with a few vectors at once,
 * in double precision.
 *
 * A sample's calls at four variants make one of 256 patterns. A lookup table with an entry for each
 * pattern turns four multiplications into one addition, and no call is ever unpacked to a
 * number. */
#pragma once

#include "locinet/calls.h"

enum {
    LC_STRIP_WIDTH = 8,
    LC_PATTERN_VARIANTS = 16, /* variants are taken this many at a time */
};

/* The entries of LC_STRIP_WIDTH vectors at one sample or variant, so that an array of strips is a
 * matrix with that many columns. Such an array must be aligned to a cache line. */
typedef struct {
    double lane[LC_STRIP_WIDTH];
} LcStrip;

/* Z, stored as each sample's patterns, and room for the tables. It serves one thread at a time. */
typedef struct LcPatterns LcPatterns;

static inline size_t lc_padded_variants(size_t count)
{
    return (count + LC_PATTERN_VARIANTS - 1) / LC_PATTERN_VARIANTS * LC_PATTERN_VARIANTS;
}

LcPatterns *lc_patterns_new(size_t n_samples, size_t max_variants, GError **error);
void lc_patterns_free(LcPatterns *patterns);

size_t lc_patterns_bytes(size_t n_samples, size_t max_variants);

/* Sets Z to `count` variants of `calls`: the listed ones, or the first ones if `variants` is
 * NULL. */
void lc_patterns_fill(LcPatterns *patterns, const LcCalls *calls, const uint32_t *variants,
                      size_t count);

/* Squares each entry of Z. */
void lc_patterns_square(LcPatterns *patterns);

/* of_variants = Z of_samples, followed by zeros up to lc_padded_variants(). */
void lc_patterns_multiply(LcPatterns *patterns, const LcStrip *of_samples, LcStrip *of_variants);

/* of_samples += Z' of_variants, for the samples from `first_sample` on. `of_variants` is padded as
 * above. */
void lc_patterns_add_transposed(LcPatterns *patterns, const LcStrip *of_variants,
                                size_t first_sample, LcStrip *of_samples);
