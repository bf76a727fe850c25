#include "settest/simd.h"

#include "locinet/random.h"

const LcSimd *const *lc_supported_simds(void)
{
#ifdef __x86_64__
    static const LcSimd *const simds[] = {&lc_avx512_vnni_simd, &lc_avx2_simd, &lc_portable_simd,
                                          NULL};
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma"))
        return simds + 2;
    bool has_vnni = __builtin_cpu_supports("avx512vnni") && __builtin_cpu_supports("avx512vl") &&
                    __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw");
    return has_vnni ? simds : simds + 1;
#else
    static const LcSimd *const simds[] = {&lc_portable_simd, NULL};
    return simds;
#endif
}

const LcSimd *lc_chosen_simd(void)
{
    const char *wanted = g_getenv("LOCINET_ISA");
    const LcSimd *const *simd = lc_supported_simds();
    while (wanted && *wanted && *simd && !g_str_equal((*simd)->name, wanted))
        simd++;
    return *simd;
}

void lc_fill_dither(float *dither)
{
    LcRandom random = lc_random_new(0, "dither", 0);
    for (size_t i = 0; i < LC_DITHER_SIZE; i++)
        dither[i] = (float)(0.9999 * (lc_random_uniform(&random) - 0.5));
}

void lc_mirror_lower_triangle(LcFloatRows rows, size_t size)
{
    /* A cache line's width of columns at a time. */
    for (size_t first = 0; first < size; first += LC_MATRIX_PADDING) {
        for (size_t j = 0; j < MIN(first + LC_MATRIX_PADDING, size); j++) {
            for (size_t i = MAX(first, j + 1); i < MIN(first + LC_MATRIX_PADDING, size); i++)
                lc_row(rows, j)[i] = lc_row(rows, i)[j];
        }
    }
}
