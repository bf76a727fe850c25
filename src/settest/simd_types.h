/* Vectors of LANES lanes of 32 bits, in the notation that GCC and Clang share. */
#pragma once

#include <stdint.h>

#define VECTOR_OF(type) type __attribute__((vector_size(4 * LANES), may_alias))

typedef VECTOR_OF(float) Floats;
typedef VECTOR_OF(double) Doubles;
typedef VECTOR_OF(int8_t) Bytes;
typedef VECTOR_OF(int32_t) Words;
typedef VECTOR_OF(uint32_t) UnsignedWords;
typedef VECTOR_OF(int64_t) Longs;
typedef float Four __attribute__((vector_size(16), may_alias));
typedef int32_t FourWords __attribute__((vector_size(16), may_alias));

#define FLOATS_OF(x) __builtin_convertvector(x, Floats)

/* With AddressSanitizer's checks, unrolled loops take five times as long to compile. */
#ifdef __SANITIZE_ADDRESS__
#define UNROLLED
#else
#define UNROLLED _Pragma("GCC unroll 16")
#endif

#define INLINE static inline __attribute__((always_inline))

/* These make the compiler hold a value in a register, and not load or derive it again. */
#define KEEP_POINTER(x) __asm__ volatile("" : "+r"(x))
#if (LANES == 8 && defined(__AVX2__)) || (LANES == 16 && defined(__AVX512F__))
#define KEEP(x) __asm__("" : "+v"(x))
#else
#define KEEP(x) (void)(x)
#endif
