/* Function multiversioning, for plain C loops that gain from AVX2. */
#pragma once

/* Compiles a function with and without AVX2, and chooses at start-up. Both versions do the same
 * arithmetic in the same order, so they give the same bits. It is off under ThreadSanitizer,
 * because the choice would be made before the sanitizer is ready. */
#if defined(__x86_64__) && !defined(__SANITIZE_THREAD__) && !defined(__clang__)
#define LC_FOR_EACH_PROCESSOR __attribute__((target_clones("avx2", "default")))
#else
#define LC_FOR_EACH_PROCESSOR
#endif
