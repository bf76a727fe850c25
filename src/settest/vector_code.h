/* The inner loops of the set test.
 *
 * They are written once, in the loops_*.h files, and compiled for each instruction set. Every array
 * is aligned to a cache line, and every count of samples is a multiple of LC_SAMPLE_PADDING. */
#pragma once

#include "locinet/calls.h"

enum {
    LC_BLOCK_COLUMNS = 1024, /* handled at a time, so that a few rows stay in the first cache */
    LC_ROW_GROUP = 4,        /* rows of variants come in groups of this many, padded with zeros */
    LC_DOT_GROUP = 2,        /* and the rows that `add_dots` takes them against */
    LC_DITHER_OFFSETS = 512,
    LC_MATRIX_PADDING = 16,
    LC_BANDWIDTH = LC_ROW_GROUP, /* the diagonals that a reduced matrix has below its main one */
    LC_BAND_ENTRIES = LC_BANDWIDTH + 1,
    LC_POINT_GROUP = 8, /* values of g come in multiples of this many */
};

/* Rows of floats that are `stride` apart. */
typedef struct {
    float *values;
    size_t stride;
} LcFloatRows;

/* A symmetric matrix, of which row i holds columns 0 .. i. Both its rows and its columns are padded
 * with zeros to a multiple of LC_MATRIX_PADDING. */
typedef struct {
    float *values;
    size_t size;
    size_t stride;
} LcSymmetric;

/* A group of variants' calls, and what each LcGenotypeCall of each stands for. */
typedef struct {
    const uint8_t *calls[LC_ROW_GROUP];
    float values[LC_ROW_GROUP][4];
} LcScoredGroup;

/* Rows of 16-bit integers, two to a word, over one block of columns. */
typedef struct {
    int32_t *words; /* in an order that suits the code */
    float *steps;   /* what 1 stands for in each row */
    size_t n_rows;
    size_t n_columns; /* a multiple of LC_SAMPLE_PADDING */
} LcShortRows;

enum {
    LC_BYTE_BLOCK_SAMPLES = 2048,
    LC_BYTE_PADDING = 256, /* of samples: the calls in the widest vector */
    LC_BYTE_STARTS = 32,   /* the most `starts` that a row has in any code */
    /* AVX2 sums in 16 bits. Over each span of samples, eight at a time go to its lanes in turn. */
    LC_BYTE_LANES = 16,
    LC_BYTE_LANE_SPAN = 512,
};

/* Rows of bytes over one block of samples, each of which has a weight that is the product of two
 * factors. For a call of x copies, `left` holds x times the one, and `right` x - 1 times the other.
 * Samples stand at lc_byte_place(), and a group's rows take turns, a vector each. */
typedef struct {
    const int8_t *left_factors, *right_factors;
    uint8_t *left;
    int8_t *right;
    int32_t *starts; /* of the sums of products: a vector for each run of each row */
    size_t n_rows;
    size_t n_samples;
} LcByteRows;

/* The factors L D L' of T + I / g, for a band matrix T and several g. */
typedef struct {
    size_t n_points;
    const double *inverse_g;
    /* For each row, 1 / D and then the entries of L from the diagonal outward, each at all points.
     * LC_BANDWIDTH rows of zeros come before the first. */
    double *entries;
} LcBandFactors;

typedef struct {
    const char *name;
    size_t vector_bytes;

    /* Adds what each sample's calls in the group stand for to `sums`. */
    void (*add_values)(const LcScoredGroup *group, size_t n_samples, float *sums);

    /* Writes each sample's standardized call times its weight; `row` may be `weights`. */
    void (*expand)(const uint8_t *calls, const LcCallScores *scores, const float *weights,
                   size_t n_samples, float *row);

    /* Adds to entry r of row o of `dots` the product of row r of `group` and row o of `others`. */
    void (*add_dots)(LcFloatRows group, LcFloatRows others, size_t n_others, size_t count,
                     LcFloatRows dots);

    /* Over `count` values, a multiple of LC_MATRIX_PADDING. */
    float (*dot)(const float *x, const float *y, size_t count);
    void (*add_scaled)(float factor, const float *x, size_t count, float *y);

    /* The next five are NULL where BLAS is faster. */

    /* Rounds `values` to one of the `rows`, as finely as their products can take without overflow.
     * `dither` is uniform on (-0.5, 0.5) and need not be aligned; it makes the rounding errors
     * independent even where there are few distinct values. */
    void (*fill_shorts)(const float *values, const float *dither, size_t row, LcShortRows *rows);

    /* Adds the products of all pairs of rows to `gram`. */
    void (*add_short_products)(const LcShortRows *rows, LcSymmetric gram);

    /* Writes one of the `rows`, with 1 copy for a missing call. */
    void (*fill_bytes)(const uint8_t *calls, size_t row, const LcByteRows *rows);

    /* Writes the row's `starts`, and returns its product with the left factors. */
    int32_t (*finish_bytes)(size_t row, const LcByteRows *rows);

    /* For all pairs of rows, adds the sum of (left - left factor) x right to the 32-bit integer
     * that stands in the place of the float in `gram`. No weight may exceed INT16_MAX / 4, nor the
     * weights of a lane over a span add up to more than INT16_MAX. */
    void (*add_byte_products)(const LcByteRows *rows, LcSymmetric gram);

    /* Adds to each row r of `group` the sum of factors[t][r] times row t of `terms`. */
    void (*add_combination)(LcFloatRows terms, float factors[2 * LC_ROW_GROUP][LC_ROW_GROUP],
                            size_t count, LcFloatRows group);

    /* One step of a reduction, on the leading `size` rows and columns. `vectors` holds the groups
     * V, W, U and P. It subtracts V'W + W'V, and then adds U times the new matrix to P. U is 0 from
     * `size` on, and the diagonal blocks of LC_MATRIX_PADDING hold both of their triangles. */
    void (*update_and_multiply)(LcSymmetric matrix, LcFloatRows vectors);

    /* Factors one more row of `band`. At each point it multiplies `products` by 1 / (g D), and
     * makes `signs` negative if D is. */
    void (*factor_row)(const double *band, size_t row, LcBandFactors factors, double *products,
                       int64_t *signs);

    /* Writes b' (T + I / g)^-1 b at each point. */
    void (*solve_band)(LcBandFactors factors, const double *b, size_t size, double *forms);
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

static inline float *lc_row(LcFloatRows rows, size_t row)
{
    return rows.values + row * rows.stride;
}

/* The rows from `row` on, and their columns from `column` on. */
static inline LcFloatRows lc_rows_from(LcFloatRows rows, size_t row, size_t column)
{
    return (LcFloatRows){lc_row(rows, row) + column, rows.stride};
}

/* A vector of packed calls is unpacked to four, each with one call of every byte. */
static inline size_t lc_byte_place(size_t vector_bytes, size_t sample)
{
    size_t within = sample & (4 * vector_bytes - 1);
    return sample - within + sample % 4 * vector_bytes + within / 4;
}

/* Where a row has the byte of `place`. */
static inline size_t lc_byte_index(size_t vector_bytes, const LcByteRows *rows, size_t row,
                                   size_t place)
{
    size_t within = place & (vector_bytes - 1);
    return (row - row % LC_ROW_GROUP) * rows->n_samples + (place - within) * LC_ROW_GROUP +
           row % LC_ROW_GROUP * vector_bytes + within;
}

/* At all points: 1 / D of a row for entry 0, and else L at that distance from the diagonal. */
static inline double *lc_band_factor(LcBandFactors factors, ptrdiff_t row, size_t entry)
{
    return factors.entries +
           ((size_t)(row + LC_BANDWIDTH) * LC_BAND_ENTRIES + entry) * factors.n_points;
}
