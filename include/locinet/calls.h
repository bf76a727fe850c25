/* The one way in which analyses read genotypes: as blocks of variants, cut down to some samples and
 * still two bits a call, or 16 bits a dosage. */
#pragma once

#include "locinet/genotypes.h"
#include "locinet/padding.h"
#include "locinet/phase.h"

enum {
    LC_CALLS_OVERREAD = 64 /* bytes after any row that may be read, and ignored */
};

/* The low bit of each of the 32 calls in a word. As calls, they are all missing. */
#define LC_LOW_BITS UINT64_C(0x5555555555555555)

/* How many samples have each LcGenotypeCall. */
typedef struct {
    uint32_t of[4];
} LcCallCounts;

/* The standardized value of each LcGenotypeCall: mean 0 and variance 1 over the called samples, and
 * 0 for a missing call. */
typedef struct {
    double of[4];
    uint32_t n_missing;
} LcCallScores;

/* Sums over the samples whose dosage is not missing, in the steps of LcDosage. They are exact. */
typedef struct {
    uint32_t n_called;
    bool are_whole; /* each dosage is 0, 1 or 2 */
    uint64_t sum, squares;
} LcDosageSums;

/* A block of variants. */
typedef struct {
    size_t n_samples;
    uint32_t n_variants;
    size_t stride; /* bytes a variant */
    uint8_t *packed;
    LcCallScores *scores;

    /* Both are NULL, except from lc_block_reader_read_dosages(). */
    LcDosage *dosages; /* lc_padded_samples() a variant; the padding is missing */
    LcDosageSums *dosage_sums;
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

/* What one more copy of the counted allele adds to a variant's standardized value. */
static inline double lc_allele_step(const LcCalls *calls, uint32_t variant)
{
    return calls->scores[variant].of[LC_CALL_ONE] - calls->scores[variant].of[LC_CALL_ZERO];
}

/* Whether a variant has a dosage other than 0, 1 and 2, so that its calls cannot stand for it. */
static inline bool lc_has_fractions(const LcCalls *calls, size_t variant)
{
    return calls->dosages && !calls->dosage_sums[variant].are_whole;
}

/* Writes a variant's standardized values for `count` samples from `first` on. Both are multiples of
 * 4, and may reach into the padding. */
void lc_calls_standardize(const LcCalls *calls, uint32_t variant, size_t first, size_t count,
                          double *values);

/* Writes a variant's dosages for `count` samples from `first` on, with mean 0 and variance 1 over
 * the called samples, and 0 where they are missing or do not vary. Both are multiples of 32, and
 * may reach into the padding. In a block without dosages, the calls serve. */
void lc_calls_standardize_dosages(const LcCalls *calls, uint32_t variant, size_t first,
                                  size_t count, float *values);

/* Some of a cohort's samples. It owns nothing. */
typedef struct {
    const LcGenotypes *genotypes;
    const uint32_t *indexes; /* into the genotyped samples, increasing */
    size_t count;
} LcSampleSubset;

/* Reads block after block into the same memory. It serves one thread at a time. */
typedef struct LcBlockReader LcBlockReader;

/* A block holds at most `max_variants`. The genotypes must outlive the reader. */
LcBlockReader *lc_block_reader_new(LcSampleSubset subset, uint32_t max_variants, GError **error);
void lc_block_reader_free(LcBlockReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcBlockReader, lc_block_reader_free)

/* The block of these genotyped variants, which lasts until the next call. They may come in any
 * order, and are read fastest in that of the file. */
const LcCalls *lc_block_reader_read(LcBlockReader *reader, const uint32_t *variants, uint32_t count,
                                    const LcStop *stop, GError **error);

/* The same, but faster, since it leaves the block's `scores` undefined. */
const LcCalls *lc_block_reader_read_unscored(LcBlockReader *reader, const uint32_t *variants,
                                             uint32_t count, const LcStop *stop, GError **error);

/* lc_block_reader_read(), and the block also has dosages if the genotypes have them. They take
 * lc_dosage_bytes() a variant more. */
const LcCalls *lc_block_reader_read_dosages(LcBlockReader *reader, const uint32_t *variants,
                                            uint32_t count, const LcStop *stop, GError **error);

static inline size_t lc_dosage_bytes(LcSampleSubset samples)
{
    return samples.genotypes->read_dosages ? lc_padded_samples(samples.count) * sizeof(LcDosage)
                                           : 0;
}

/* A single block, which is the caller's. */
LcCalls *lc_read_block(LcSampleSubset samples, const uint32_t *variants, uint32_t count,
                       const LcStop *stop, GError **error);

LcCallCounts lc_count_calls(const uint8_t *row, size_t n_samples);

/* Whether the called samples differ at all. */
bool lc_calls_vary(LcCallCounts counts);

/* The frequency of the rarer allele among the called samples, of which there must be one. */
double lc_minor_allele_frequency(LcCallCounts counts);

/* All 0 where the calls do not vary. */
LcCallScores lc_call_scores(LcCallCounts counts);

LcDosageSums lc_sum_dosages(const LcDosage *dosages, size_t n_samples);

/* In copies of the counted allele, over the called samples. Both are 0 if there is none, and the
 * variance is exactly 0 if all are alike. */
double lc_dosage_mean(LcDosageSums sums);
double lc_dosage_variance(LcDosageSums sums);

/* There must be a called sample. */
double lc_dosage_minor_allele_frequency(LcDosageSums sums);

/* MaCH's r2: the variance of the dosages over 2p(1 - p), which true genotypes would have under
 * Hardy-Weinberg equilibrium. It is 1 for whole dosages, of which nothing is uncertain. */
double lc_imputation_quality(LcDosageSums sums);
