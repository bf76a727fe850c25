/* The inner loops of the set test, in single precision and 16-bit integers.
 *
 * They are written once, in vector_loops.h, and compiled for each instruction set. Every array is
 * aligned to a cache line, and every count of samples is a multiple of LC_SAMPLE_PADDING. */
#pragma once

#include "locinet/calls.h"

enum {
    LC_BLOCK_SAMPLES = 1024, /* handled at a time, so that a few rows stay in the first cache */
    LC_ROW_GROUP = 4,        /* rows of variants come in groups of this many, padded with zeros */
    LC_DOT_GROUP = 2,        /* and the rows that `add_dots` takes them against */
    LC_DITHER_OFFSETS = 512,
    LC_MATRIX_PADDING = 16,
};

/* A symmetric matrix, of which row i holds columns 0 .. i. Both its rows and its columns are padded
 * with zeros to a multiple of LC_MATRIX_PADDING. */
typedef struct {
    float *values;
    size_t size;
    size_t stride;
} LcSymmetric;

/* Rows of 16-bit integers, two to a word, over one block of samples. */
typedef struct {
    int32_t *words; /* in an order that suits the code */
    float *steps;   /* what 1 stands for in each row */
    size_t n_rows;
    size_t n_samples;
} LcIntegerRows;

typedef struct {
    const char *name;

    /* Adds the square of each sample's standardized call to `sums`. */
    void (*add_squares)(const uint8_t *calls, const LcCallScores *scores, size_t n_samples,
                        float *sums);

    /* Writes each sample's standardized call times its weight; `row` may be `weights`. */
    void (*expand)(const uint8_t *calls, const LcCallScores *scores, const float *weights,
                   size_t n_samples, float *row);

    /* Adds to dots[o * dots_stride + r] the product of row r of one group of `rows`, which follow
     * one another, and row o of `others`. */
    void (*add_dots)(const float *rows, const float *others, size_t n_others, size_t others_stride,
                     size_t n_samples, float *dots, size_t dots_stride);

    /* Rounds `values` to one of the `rows`, as finely as `add_gram` can take without overflow.
     * `dither` is uniform on (-0.5, 0.5) and need not be aligned; it makes the rounding errors
     * independent even where there are few distinct values. */
    void (*quantize)(const float *values, const float *dither, size_t row, LcIntegerRows *rows);

    /* Adds the products of all pairs of rows to `gram`. NULL where BLAS is faster. */
    void (*add_gram)(const LcIntegerRows *rows, LcSymmetric gram);

    /* One step of a Householder reduction, on the leading `size` rows and columns: subtracts
     * v w' + w v', then sets `product` to the new matrix times u. The three vectors are 0 from
     * `size` on, and the diagonal blocks of LC_MATRIX_PADDING hold both of their triangles. */
    void (*update_and_multiply)(LcSymmetric matrix, const float *v, const float *w, const float *u,
                                float *product);

    /* Over `count` values, a multiple of LC_MATRIX_PADDING. */
    float (*dot)(const float *x, const float *y, size_t count);
    void (*add_scaled)(float factor, const float *x, size_t count, float *y);
} LcVectorCode;

extern const LcVectorCode lc_portable_code;
extern const LcVectorCode lc_avx2_code;
extern const LcVectorCode lc_avx512_vnni_code;

/* The codes that this processor can run, the fastest first; ends with NULL. */
const LcVectorCode *const *lc_vector_codes(void);

/* The one that LOCINET_ISA names, or else the fastest; NULL if the name is none of them. */
const LcVectorCode *lc_vector_code(void);

static inline size_t lc_round_up(size_t count, size_t multiple)
{
    return (count + multiple - 1) / multiple * multiple;
}
