/* For plain loops that gain from newer instructions. */
#pragma once

/* Compiles a function twice, and chooses at start-up. The clones do the same arithmetic in the same
 * order, so they give the same bits. Their resolver would run before the thread sanitizer is ready.
 */
#if defined(__x86_64__) && !defined(__SANITIZE_THREAD__) && !defined(__clang__)
#define LC_FOR_EACH_PROCESSOR __attribute__((target_clones("avx2", "default")))
#else
#define LC_FOR_EACH_PROCESSOR
#endif
