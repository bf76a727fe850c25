/* An *allowance* bounds the heap of work whose size is not known ahead, such as planning a job.
 *
 * While a thread has one, all that it allocates and frees is counted, in whichever library. The
 * count is checked before each allocation of locinet/memory.h and in lc_may_continue(). So large
 * blocks are refused before they exist, and many small ones soon after. */
#pragma once

#include "locinet/error.h"

#include <stdint.h>

/* What a thread may hold beyond its grant. */
#define LC_ALLOWANCE_SLACK ((size_t)1000000)

/* Its maker fills the first two members, and zeroes the rest. */
typedef struct {
    /* Called for leave to hold `bytes` in all. Once it has failed, so does every later check. */
    bool (*ask)(void *data, size_t bytes, GError **error);
    void *data;

    int64_t held;
    size_t peak; /* with the block that was refused, if one was */
    size_t granted;
    GError *refusal; /* for the maker to free */
} LcAllowance;

/* Gives this thread `allowance`, or none for NULL, and returns the one that it had. */
LcAllowance *lc_allowance_swap(LcAllowance *allowance);

/* Whether this thread may hold `bytes` more. Without an allowance it always may. */
bool lc_allowance_check(size_t bytes, GError **error) LC_MUST_CHECK;

/* What is counted against this thread's allowance. */
int64_t lc_allowance_held(void);

/* Counts memory that another thread has allocated, and that this one now keeps alive. */
void lc_allowance_count(int64_t bytes);
