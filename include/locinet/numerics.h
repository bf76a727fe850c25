/* Making the numerical libraries ready, and checking them on this processor. */
#pragma once

#include "locinet/error.h"

/* The addresses that OpenBLAS maps for each thread that is in it at once, and then keeps. */
#define LC_BLAS_BUFFER_BYTES ((size_t)129 << 20)

/* Call it once, before any thread starts. It stops BLAS from starting threads of its own, picks the
 * instruction set, and takes a few milliseconds to check that the two give the same result for a
 * small set test. A failure's message names the environment variable that works around it. */
bool lc_numerics_start(GError **error) LC_MUST_CHECK;

/* The instruction set in use: "avx512-vnni", "avx2" or "blas". LOCINET_ISA chooses another. */
const char *lc_numerics_isa(void);
