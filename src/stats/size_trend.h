/* How a set's statistic grows with its size, among sets of similar size.
 *
 * The largest sets are few and far apart, so even their bin holds a wide range of sizes, and under
 * a polygenic trait its largest would always stand out. The trend is the least-squares plane of the
 * statistic's square root, whose spread changes little with its mean, on the effective size and the
 * log of the number of variants. */
#pragma once

#include "locinet/set_size.h"

/* Starts as zeros. Index 0 is the effective size, 1 the log of the number of variants, and 2 the
 * root of the statistic. */
typedef struct {
    double count, means[3], products[2][3]; /* the last about the means */
    double slopes[2];
} LcSizeTrend;

void lc_size_trend_add(LcSizeTrend *trend, LcSetSize size, float statistic);

/* After the last set has been added. */
void lc_size_trend_fit(LcSizeTrend *trend);

/* What a positive statistic would be for a set of the mean size. It stays positive. */
float lc_without_size_trend(const LcSizeTrend *trend, LcSetSize size, float statistic);
