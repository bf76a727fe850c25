/* The inner loops of the set test, as a table of functions for each instruction set.
 *
 * They are written once, in the loops_*.h files, and each simd_*.c file compiles them for its
 * instructions. Every array is aligned to a cache line, and every count of samples is a multiple of
 * LC_SAMPLE_PADDING. */
#pragma once

#include "locinet/calls.h"

enum {
    LC_BLOCK_COLUMNS = 1024, /* handled at a time, so that a few rows stay in the L1 cache */
    LC_ROW_GROUP = 4,        /* rows are handled in groups of this many, padded with zeros */
    LC_DOT_GROUP = 2,        /* the same, for the `others` of add_dots() */
    LC_DITHER_OFFSETS = 512,
    LC_DITHER_SIZE = LC_BLOCK_COLUMNS + LC_DITHER_OFFSETS,
    LC_MATRIX_PADDING = 16,
    LC_BANDWIDTH = LC_ROW_GROUP, /* the diagonals that a reduced matrix has below its main one */
    LC_BAND_ENTRIES = LC_BANDWIDTH + 1,
    LC_POINT_GROUP = 8, /* the number of grid points is a multiple of this */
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

/* The packed calls of a group of variants, and for each variant a value for each LcGenotypeCall. */
typedef struct {
    const uint8_t *calls[LC_ROW_GROUP];
    _Alignas(16) float values[LC_ROW_GROUP][4];
} LcCallGroup;

/* Rows of 16-bit integers, two to a word, over one block of columns. */
typedef struct {
    int32_t *words; /* in an order that depends on the instruction set */
    float *steps;   /* each row's quantization step: the value of the integer 1 */
    size_t n_rows;
    size_t n_columns;   /* a multiple of LC_SAMPLE_PADDING */
    const LcStop *stop; /* ends the rows' products with each other early; may be NULL */
} LcShortRows;

enum {
    LC_BYTE_BLOCK_SAMPLES = 2048,
    LC_BYTE_PADDING = 256, /* samples are padded to the calls that the widest vector holds */
    LC_BYTE_STARTS = 32,   /* the most `starts` that a row has in any instruction set */
    /* AVX2 sums products of bytes in 16 lanes of 16 bits, and widens the sums after each span of
     * 512 samples. Sample i goes to lane i / 8 % 16, so a lane sums 32 samples of a span. */
    LC_BYTE_LANES = 16,
    LC_BYTE_LANE_SPAN = 512,
    LC_MAX_BYTE_WEIGHT = INT8_MAX * INT8_MAX,
};

typedef struct {
    int8_t left, right; /* of all pairs with the same product, the closest */
} LcByteFactors;

typedef struct {
    /* around[w][0] has the largest product that is at most w, and around[w][1] the smallest that is
     * above w. The two products differ by at most 1 + w / 64. */
    LcByteFactors around[LC_MAX_BYTE_WEIGHT][2];
} LcByteFactorTable;

/* The samples' integer weights, and the two factors of each at the sample's lc_byte_place(). */
typedef struct {
    float *products;
    int8_t *left_factors, *right_factors;
} LcRoundedWeights;

/* Over the weights that are not 0: sums and maxima of their relative errors, the largest variance
 * that one was drawn with, and the sum of (left / right + right / left) / 2. */
typedef struct {
    float count, sum, squares, max, max_variance, imbalance;
} LcRoundingSums;

/* What a variant's missing calls stand for. */
typedef struct {
    float offset; /* the mean allele count, less 1 */
    uint32_t seed;
} LcImputation;

/* A row's dot products: of `left` less the left factors with the right factors, and of `right` with
 * the left factors. They differ only by the rounding of missing calls. */
typedef struct {
    int32_t left, right;
} LcByteSums;

/* Rows of weighted allele counts, one for each variant, over one block of samples. A sample's
 * weight is its left factor times its right factor. For a count c, `left` holds c times the left
 * factor, and `right` holds c - 1 times the right factor. */
typedef struct {
    const int8_t *left_factors, *right_factors;
    uint8_t *left;
    int8_t *right;
    int32_t *starts; /* the initial values of the sums; see fill_bytes() in loops_bytes.h */
    size_t n_rows;
    size_t n_samples;
    const LcStop *stop; /* as in LcShortRows */
} LcByteRows;

enum {
    LC_WORD_CALLS = 16,
    LC_PANEL_WORDS = 4,
    LC_PANEL_VARIANTS = LC_PANEL_WORDS * LC_WORD_CALLS,
};

/* The calls of a few variants over one block of samples, by sample: words[w][lc_panel_place(i)] has
 * sample i's calls of LC_WORD_CALLS variants. */
typedef struct {
    uint32_t words[LC_PANEL_WORDS][LC_BYTE_BLOCK_SAMPLES];
    float offsets[LC_PANEL_VARIANTS]; /* each variant's mean allele count, less 1 */
    size_t n_words;
} LcCallPanel;

/* One of the few entries of a vector over the samples that are not 0. */
typedef struct {
    uint32_t place; /* in an LcCallPanel */
    float value;
} LcSparseEntry;

/* The factorization L D L' of T + I / g, for a band matrix T and the g of each grid point. */
typedef struct {
    size_t n_points;
    const double *inverse_g;
    /* Indexed by lc_band_factor(). LC_BANDWIDTH rows of zeros come before the first row. */
    double *entries;
} LcBandFactors;

typedef struct {
    const char *name;
    size_t vector_bytes;
    bool has_narrow_sums; /* of products of bytes; see LC_BYTE_LANES */

    /* Adds to each sample's entry of `sums` the values of its calls at the group's variants. */
    void (*add_values)(const LcCallGroup *group, size_t n_samples, float *sums);

    /* Writes each sample's standardized call times its weight. `weights` may be NULL or `row`. */
    void (*expand)(const uint8_t *calls, const LcCallScores *scores, const float *weights,
                   size_t n_samples, float *row);

    /* Adds to entry r of row o of `dots` the dot product of row r of `group`, which has
     * LC_ROW_GROUP rows, and row o of `others`. The rows have `count` values. */
    void (*add_dots)(LcFloatRows group, LcFloatRows others, size_t n_others, size_t count,
                     LcFloatRows dots);

    /* expand() for a group of variants, and add_dots() with the first LC_DOT_GROUP of `others`,
     * with the same bits as those. It writes `rows`, which are `n_samples` apart, unless that is
     * NULL. */
    void (*expand_and_add_dots)(const LcCallGroup *group, const float *weights, LcFloatRows others,
                                size_t n_samples, float *rows, LcFloatRows dots);

    /* x'y, and y += factor * x. `count` is a multiple of LC_MATRIX_PADDING. */
    float (*dot)(const float *x, const float *y, size_t count);
    void (*add_scaled)(float factor, const float *x, size_t count, float *y);

    /* The next eight are NULL in the portable table, where BLAS is faster. */

    /* Quantizes `values` into one of the `rows`, with the smallest step at which the sums of
     * products cannot overflow. `dither` is added before rounding. It is uniform on (-0.5, 0.5) and
     * need not be aligned; it makes the errors independent even where there are few distinct
     * values. */
    void (*fill_shorts)(const float *values, const float *dither, size_t row, LcShortRows *rows);

    /* Adds the dot products of all pairs of rows to `gram`. */
    void (*add_short_products)(const LcShortRows *rows, LcSymmetric gram);

    /* Adds to entry r of row l of `sums` the dot product of row l of `left` and row r of `right`.
     * If `right` is triangular, its row r is 0 after column r, which saves time. */
    void (*add_short_cross_products)(const LcShortRows *left, const LcShortRows *right,
                                     bool is_triangular, LcFloatRows sums);

    /* Rounds each `scale` times scales[i]^2 to one of the two nearest products of bytes, at random
     * and without bias, so that samples of equal weight get independent errors. Pads the factors
     * with zeros to a multiple of LC_BYTE_PADDING. */
    LcRoundingSums (*round_weights)(const LcByteFactorTable *table, const float *scales,
                                    float scale, size_t n_samples, LcRoundedWeights rounded);

    /* Writes one of the `rows` from packed calls. A missing call gets the mean count, which each
     * side rounds at random and without bias, or the count 1 if `missing` is NULL. */
    LcByteSums (*fill_bytes)(const uint8_t *calls, const LcImputation *missing, size_t row,
                             const LcByteRows *rows);

    /* For all pairs of rows, adds the dot product of the one's (`left` - left factors) and the
     * other's `right` to `gram`, whose entries hold 32-bit integers here. With narrow sums, no
     * weight may exceed INT16_MAX / 4, and those of one lane in one span may add up to INT16_MAX at
     * most. */
    void (*add_byte_products)(const LcByteRows *rows, LcSymmetric gram);

    /* Writes one of a panel's `words`, for a multiple of LC_BYTE_PADDING samples. */
    void (*transpose_calls)(const uint8_t *const calls[LC_WORD_CALLS], size_t n_samples,
                            uint32_t *words);

    /* Adds to each variant's entry of `sums` the dot product of a sparse vector with its allele
     * counts less their mean, which is 0 for a missing call. */
    void (*add_sparse_dots)(const LcCallPanel *panel, const LcSparseEntry *entries, size_t count,
                            float *sums);

    /* Reduces `matrix` to a band with the same eigenvalues. Writes `band` in the layout of
     * LcLikelihood, with its rows padded to a multiple of LC_ROW_GROUP, and overwrites `matrix`
     * with the Householder vectors. `work` has lc_reduction_work() floats. Ends early, with nothing
     * of use, once `stop` is set.
     *
     * Fixed point is faster, but adds an error E. It may be used while the largest entry exceeds
     * `least`, which is INFINITY unless the matrix is semidefinite to far less than that. Returns
     * the standard deviation of x'Ex for a unit vector. */
    float (*reduce_to_band)(LcSymmetric matrix, float least, float *work, const LcStop *stop,
                            double *band);

    /* With the reduction written as band = H' matrix H, these multiply a padded vector by H' and by
     * H. `reflectors` is the overwritten matrix. */
    void (*to_band_basis)(LcSymmetric reflectors, float *vector);
    void (*from_band_basis)(LcSymmetric reflectors, float *vector);

    /* Computes the rows of `factors` in [from, to). For each, with D its pivot at a grid point, it
     * multiplies that point's entry of `products` by 1 / (g D), and makes its entry of `signs`
     * negative if D is. */
    void (*factor_rows)(const double *band, size_t from, size_t to, LcBandFactors factors,
                        double *products, int64_t *signs);

    /* Writes b' (T + I / g)^-1 b at each point. */
    void (*solve_band)(LcBandFactors factors, const double *b, size_t size, double *forms);
} LcSimd;

extern const LcSimd lc_portable_simd;
extern const LcSimd lc_avx2_simd;
extern const LcSimd lc_avx512_vnni_simd;

/* The tables that this processor can run, the fastest first; ends with NULL. */
const LcSimd *const *lc_supported_simds(void);

/* The one that LOCINET_ISA names, or else the fastest; NULL if the name is none of them. */
const LcSimd *lc_chosen_simd(void);

/* Writes LC_DITHER_SIZE values for fill_shorts(), the same every time. */
void lc_fill_dither(float *dither);

/* The part of those that one row takes. */
static inline const float *lc_row_dither(const float *dither, size_t row)
{
    return dither + row * 8 % LC_DITHER_OFFSETS;
}

static inline size_t lc_round_up(size_t count, size_t multiple)
{
    return (count + multiple - 1) / multiple * multiple;
}

/* Of the reduction's working rows, for a matrix with this stride. Long rows begin just over half a
 * page apart, so that a range of columns of all of them spreads evenly over the L1 cache. */
static inline size_t lc_reduction_stride(size_t stride)
{
    return stride < 512 ? stride : lc_round_up(stride + 480, 1024) - 480;
}

static inline size_t lc_reduction_work(size_t stride)
{
    return lc_reduction_stride(stride) * (8 * LC_ROW_GROUP + 1);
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

void lc_mirror_lower_triangle(LcFloatRows rows, size_t size);

/* A sample's position in a row of bytes. One vector of packed calls is unpacked to four vectors, of
 * which the first has the first call of every byte, the second the second, and so on. */
static inline size_t lc_byte_place(size_t vector_bytes, size_t sample)
{
    size_t within = sample & (4 * vector_bytes - 1);
    return sample - within + sample % 4 * vector_bytes + within / 4;
}

static inline uint32_t lc_panel_place(uint32_t sample)
{
    return sample % LC_WORD_CALLS * (LC_BYTE_BLOCK_SAMPLES / LC_WORD_CALLS) +
           sample / LC_WORD_CALLS;
}

/* An array over the grid's points: of 1 / D[row] for entry 0, and else of L[row][row - entry]. */
static inline double *lc_band_factor(LcBandFactors factors, ptrdiff_t row, size_t entry)
{
    return factors.entries +
           ((size_t)(row + LC_BANDWIDTH) * LC_BAND_ENTRIES + entry) * factors.n_points;
}
