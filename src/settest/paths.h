/* The two ways to compute a set test. Each has one of `fits` for each response, and works only on
 * those whose `lrt` is NAN. */
#pragma once

#include "settest/test_context.h"

/* Leaves `lrt` NAN where its error bound is too wide. `*precision` comes in as the lowest that may
 * be used, and goes out as the one that was. */
bool lc_fast_path(const LcSet *set, LcGramPrecision *precision, LcArena *arena, LcFit *fits,
                  double *effective_size, GError **error) LC_MUST_CHECK;

/* Leaves no `lrt` NAN. */
bool lc_exact_path(const LcSet *set, LcArena *arena, LcFit *fits, GError **error) LC_MUST_CHECK;

/* The size of the arena that each needs. */
size_t lc_fast_path_bytes(LcTestShape shape);
size_t lc_exact_path_bytes(LcTestShape shape);
