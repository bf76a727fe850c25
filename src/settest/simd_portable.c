/* For any processor: the compiler picks the instructions, and BLAS multiplies the matrices. */
#define LANES 4
#include "settest/simd_types.h"

static inline Floats look_up(Floats table, Words indexes)
{
    return (Floats){table[indexes[0] & 3], table[indexes[1] & 3], table[indexes[2] & 3],
                    table[indexes[3] & 3]};
}

#define REPEATED(four) (four)
#define EACH_FOUR(f) f(0)
#define FOLD(x) (x)

#include "settest/simd_loops.h"

const LcSimd lc_portable_simd = SIMD_TABLE("blas");
