#define LANES 16
#define TILE_ROWS 4
#define BYTE_RUN (LC_BYTE_BLOCK_SAMPLES / sizeof(Bytes))
#include "settest/simd_types.h"

/* The tests also build this file for processors that lack the instructions. */
#ifdef LC_EMULATE_AVX512
#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512/broadcast.h>
#include <simde/x86/avx512/dpbusd.h>
#include <simde/x86/avx512/dpwssd.h>
#include <simde/x86/avx512/mulhrs.h>
#include <simde/x86/avx512/permutexvar.h>
#define lc_avx512_vnni_simd lc_emulated_vnni_simd
/* SIMDe has only the slower instruction, which picks from the whole vector. */
#define _mm512_permutevar_ps(table, indexes) _mm512_permutexvar_ps(indexes, table)
#else
#include <immintrin.h>
#endif

static inline Floats look_up(Floats table, Words indexes)
{
    return (Floats)_mm512_permutevar_ps((__m512)table, (__m512i)indexes);
}

#define REPEATED(four) ((Floats)_mm512_broadcast_f32x4(four))
#define EACH_FOUR(f) f(0), f(4), f(8), f(12)
#define FOLD(x)                                                                                    \
    ((__builtin_shufflevector(x, x, 0, 1, 2, 3) + __builtin_shufflevector(x, x, 4, 5, 6, 7)) +     \
     (__builtin_shufflevector(x, x, 8, 9, 10, 11) +                                                \
      __builtin_shufflevector(x, x, 12, 13, 14, 15)))

static inline Words multiply_shorts(Words sums, Words a, Words b)
{
    return (Words)_mm512_dpwssd_epi32((__m512i)sums, (__m512i)a, (__m512i)b);
}

static inline Words multiply_bytes(Words sums, Words a, Words b)
{
    return (Words)_mm512_dpbusd_epi32((__m512i)sums, (__m512i)a, (__m512i)b);
}

static inline Words scale_shorts(Words a, Words b)
{
    return (Words)_mm512_mulhrs_epi16((__m512i)a, (__m512i)b);
}

static inline Words widen(Words sums)
{
    return sums;
}

#include "settest/simd_loops.h"

const LcSimd lc_avx512_vnni_simd = SIMD_TABLE("avx512-vnni");
