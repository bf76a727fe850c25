#define LANES 8
#define TILE_ROWS 2
#include "stats/vector_types.h"

#include <immintrin.h>

static inline Floats look_up(Floats table, Words indexes)
{
    return _mm256_permutevar_ps(table, (__m256i)indexes);
}

static inline Four fold(Floats x)
{
    return __builtin_shufflevector(x, x, 0, 1, 2, 3) + __builtin_shufflevector(x, x, 4, 5, 6, 7);
}

static inline Words multiply_pairs(Words sums, Words a, Words b)
{
    return sums + (Words)_mm256_madd_epi16((__m256i)a, (__m256i)b);
}

#include "stats/vector_loops.h"

const LcVectorCode lc_avx2_code = VECTOR_CODE("avx2");
