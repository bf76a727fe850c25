#include "stats/reduce.h"

#include <math.h>
#include <string.h>

/* Squares of anything smaller are near the end of a float's range, and far below its noise. */
static const float NEGLIGIBLE_SQUARE = 1e-24F;

static void mirror_diagonal_blocks(LcSymmetric matrix)
{
    for (size_t i = 0; i < matrix.size; i++) {
        for (size_t j = i - i % LC_MATRIX_PADDING; j < i; j++)
            matrix.values[j * matrix.stride + i] = matrix.values[i * matrix.stride + j];
    }
}

/* Overwrites the first `count` values with the u for which I - uu' takes them to a multiple of the
 * last unit vector, and returns that multiple. The values after them are zero. */
static float make_reflector(const LcVectorCode *code, float *values, size_t count)
{
    size_t padded = lc_round_up(count, LC_MATRIX_PADDING);
    float square = code->dot(values, values, padded);
    if (square < NEGLIGIBLE_SQUARE) {
        memset(values, 0, count * sizeof *values);
        return 0;
    }
    float last = values[count - 1];
    float image = -copysignf(sqrtf(square), last);
    float scale = 1 / sqrtf(square - image * last);
    for (size_t j = 0; j < padded; j++)
        values[j] *= scale;
    values[count - 1] = (last - image) * scale;
    return image;
}

void lc_reduce(const LcVectorCode *code, LcSymmetric matrix, float *work, const LcStop *stop,
               LcTridiagonal *reduced)
{
    size_t padded_size = lc_round_up(matrix.size, LC_MATRIX_PADDING);
    memset(work, 0, LC_REDUCE_WORK * padded_size * sizeof *work);
    /* The matrix still lacks the last step's update, v w' + w v'. */
    float *v = work;
    float *w = v + padded_size;
    float *u = w + padded_size;
    float *product = u + padded_size;
    mirror_diagonal_blocks(matrix);
    for (size_t i = matrix.size - 1; lc_may_continue(stop, NULL); i--) {
        float *row = matrix.values + i * matrix.stride;
        size_t padded = lc_round_up(i + 1, LC_MATRIX_PADDING);
        code->add_scaled(-v[i], w, padded, row);
        code->add_scaled(-w[i], v, padded, row);
        reduced->diagonal[i] = row[i];
        if (i == 0)
            break;
        v[i] = w[i] = 0;
        memset(row + i, 0, (padded - i) * sizeof *row);
        reduced->off_diagonal[i - 1] = make_reflector(code, row, i);
        memcpy(u, row, padded * sizeof *u);

        code->update_and_multiply((LcSymmetric){matrix.values, i, matrix.stride}, v, w, u, product);
        memset(product + i, 0, (padded - i) * sizeof *product);
        code->add_scaled(-code->dot(u, product, padded) / 2, u, padded, product);
        float *spent[] = {v, w};
        v = u;
        w = product;
        u = spent[0];
        product = spent[1];
    }
}

void lc_reduce_vector(const LcVectorCode *code, LcSymmetric reflectors, float *vector)
{
    for (size_t i = reflectors.size - 1; i > 0; i--) {
        const float *u = reflectors.values + i * reflectors.stride;
        size_t padded = lc_round_up(i, LC_MATRIX_PADDING);
        code->add_scaled(-code->dot(u, vector, padded), u, padded, vector);
    }
}
