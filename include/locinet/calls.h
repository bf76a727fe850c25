/* The one way in which analyses read genotypes: as blocks of variants, cut down to some samples and
 * still two bits a call. */
#pragma once

#include "locinet/genotypes.h"
#include "locinet/padding.h"
#include "locinet/phase.h"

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

/* A block of variants. */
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
