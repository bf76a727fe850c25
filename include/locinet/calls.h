/* The calls that an analysis works on: its own samples and variants, still two bits each. */
#pragma once

#include "locinet/genotypes.h"
#include "locinet/padding.h"

enum {
    LC_CALLS_OVERREAD = 64 /* bytes after any row that may be read, and ignored */
};

/* How many samples have each LcGenotypeCall. */
typedef struct {
    uint32_t of[4];
} LcCallCounts;

/* The standardized value of each LcGenotypeCall: mean 0 and variance 1 over the called samples, and
 * 0 for a missing call. */
typedef struct {
    double of[4];
} LcCallScores;

typedef struct {
    size_t n_samples;
    uint32_t n_variants;
    size_t stride; /* bytes a variant */
    uint8_t *packed;
    LcCallScores *scores;
} LcCalls;

/* Room for the calls and scores, which the caller fills in. */
LcCalls *lc_calls_new(size_t n_samples, uint32_t n_variants, GError **error);
void lc_calls_free(LcCalls *calls);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcCalls, lc_calls_free)

static inline size_t lc_calls_stride(size_t n_samples)
{
    return lc_padded_samples(n_samples) / 4;
}

static inline uint8_t *lc_calls_row(const LcCalls *calls, uint32_t variant)
{
    return calls->packed + variant * calls->stride;
}

/* Writes a variant's standardized values for `count` samples from `first` on. Both are multiples of
 * 4, and may reach into the padding. */
void lc_calls_standardize(const LcCalls *calls, uint32_t variant, size_t first, size_t count,
                          double *values);

/* Reads the calls of some of a cohort's samples. */
typedef struct LcCallReader LcCallReader;

/* `samples` are increasing indexes into the genotyped samples. `genotypes` must outlive the reader,
 * which serves one thread at a time. */
LcCallReader *lc_call_reader_new(const LcGenotypes *genotypes, const uint32_t *samples,
                                 size_t n_samples, GError **error);
void lc_call_reader_free(LcCallReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcCallReader, lc_call_reader_free)

/* Writes a padded row, of lc_calls_stride() bytes, for each of `variants`. */
bool lc_call_reader_read(LcCallReader *reader, const uint32_t *variants, size_t count,
                         uint8_t *rows, GError **error) LC_MUST_CHECK;

LcCallCounts lc_count_calls(const uint8_t *row, size_t n_samples);

/* Whether the called samples differ at all. */
bool lc_calls_vary(LcCallCounts counts);

/* The frequency of the rarer allele among the called samples, of which there must be one. */
double lc_minor_allele_frequency(LcCallCounts counts);

/* All 0 where the calls do not vary. */
LcCallScores lc_call_scores(LcCallCounts counts);
