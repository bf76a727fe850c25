/* The upper tail of a sum of independent draws from a list of values, by the saddlepoint
 * approximation of Lugannani and Rice (1980). What it needs of the cumulant function K depends only
 * on the mean of the draws, so one table serves sums of any number of them. */
#pragma once

#include "locinet/error.h"

enum {
    LC_SADDLEPOINT_NODES = 256
};

typedef struct {
    double mean;       /* K'(s) */
    double root;       /* sign(s) sqrt(2 (s K'(s) - K(s))) */
    double slope;      /* of the root against the mean */
    double correction; /* 1 / (s sqrt(K''(s))) - 1 / root */
} LcSaddlepointNode;

/* It holds no pointer, so it can be part of a unit's output. */
typedef struct {
    size_t n_values, n_nodes;
    LcSaddlepointNode nodes[LC_SADDLEPOINT_NODES]; /* by increasing mean */
} LcSaddlepoint;

/* The `count` values have mean 0 and variance 1. */
bool lc_saddlepoint_init(LcSaddlepoint *saddlepoint, const double *values, size_t count,
                         GError **error) LC_MUST_CHECK;

/* P(the sum of `n_draws` >= total). It is never less than the chance of drawing the largest value
 * every time, nor than 1e-300. Where most values are nearly equal, it is only rough. */
double lc_saddlepoint_tail(const LcSaddlepoint *saddlepoint, size_t n_draws, double total);
