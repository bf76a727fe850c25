#define LANES 8
#define TILE_ROWS 2
#define BYTE_RUN (LC_BYTE_LANE_SPAN / sizeof(Bytes))
#include "settest/simd_types.h"

#include <immintrin.h>

static inline Floats look_up(Floats table, Words indexes)
{
    return _mm256_permutevar_ps(table, (__m256i)indexes);
}

#define REPEATED(four) ((Floats)_mm256_set_m128(four, four))
#define EACH_FOUR(f) f(0), f(4)
#define FOLD(x)                                                                                    \
    (__builtin_shufflevector(x, x, 0, 1, 2, 3) + __builtin_shufflevector(x, x, 4, 5, 6, 7))

/* With an intrinsic for the addition, GCC copies each sum, and a tile runs out of registers. */
static inline Words multiply_shorts(Words sums, Words a, Words b)
{
    __asm__("vpaddd %1, %0, %0" : "+x"(sums) : "x"(_mm256_madd_epi16((__m256i)a, (__m256i)b)));
    return sums;
}

static inline Words multiply_bytes(Words sums, Words a, Words b)
{
    __asm__("vpaddw %1, %0, %0" : "+x"(sums) : "x"(_mm256_maddubs_epi16((__m256i)a, (__m256i)b)));
    return sums;
}

static inline Words scale_shorts(Words a, Words b)
{
    return (Words)_mm256_mulhrs_epi16((__m256i)a, (__m256i)b);
}

static inline Words widen(Words sums)
{
    KEEP(sums);
    return (Words)_mm256_madd_epi16((__m256i)sums, _mm256_set1_epi16(1));
}

#include "settest/simd_loops.h"

const LcSimd lc_avx2_simd = SIMD_TABLE("avx2");
