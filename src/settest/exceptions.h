/* Describes a variant that is in strong LD with the one before it by where they differ.
 *
 * With x_j the allele counts of variant j less 1, in which a missing call has the variant's mean,
 * such a follower is
 *
 *   x_j = slope_j x_(j-1) + e_j,
 *
 * and its exceptions e_j are a sparse vector. Any other variant is an anchor. In a cross, most
 * variants follow with a handful of recombinants. */
#pragma once

#include "settest/test_context.h"

#include <string.h>

/* The 32 calls from number 32 * index on. */
static inline uint64_t lc_call_word(const uint8_t *row, size_t index)
{
    uint64_t word = 0;
    memcpy(&word, row + index * sizeof word, sizeof word);
    return word;
}

/* The low bit of each call of a word that is missing, is padding, or is not as expected. If
 * `is_opposite`, the alleles of `expected` are exchanged first. */
static inline uint64_t lc_exceptions_among(uint64_t own, uint64_t expected, bool is_opposite)
{
    uint64_t homozygous = ~(expected ^ expected >> 1) & (is_opposite ? LC_LOW_BITS : 0);
    uint64_t differing = own ^ expected ^ homozygous ^ homozygous << 1;
    return (differing | differing >> 1 | (own & ~(own >> 1))) & LC_LOW_BITS;
}

typedef struct {
    /* For each variant. */
    int8_t *slopes; /* 1 or -1, or 0 for an anchor */
    float *offsets; /* the mean of x_j */
    double *sums;   /* of the entries that have been listed */
    size_t n_anchors;

    /* The weighted e_j over one block of samples. Those of variant j begin at starts[j]. */
    LcSparseEntry *entries;
    uint32_t *starts;
    LcCallPanel *panel;
} LcExceptions;

LcExceptions lc_exceptions_lay_out(LcTestShape shape, LcArena *arena);

/* Chooses the anchors, which are all variants unless `may_follow`. */
void lc_exceptions_start(LcExceptions *exceptions, const LcSet *set, bool may_follow);

/* Lists the e_j over the LC_BYTE_BLOCK_SAMPLES from `first` on, each entry times its sample's
 * weight. Returns false if they are so many that they do not fit. */
bool lc_exceptions_list(LcExceptions *exceptions, const LcSet *set, size_t first,
                        const float *weights);

/* Adds to entry l of row j of `sums` the dot product of the listed e_j with x_l less its mean. */
void lc_exceptions_add_dots(LcExceptions *exceptions, const LcSet *set, size_t first,
                            LcFloatRows sums);
