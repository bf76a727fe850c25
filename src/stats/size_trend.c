#include "stats/size_trend.h"

#include <float.h>
#include <math.h>

/* Each measure's variance is raised by a share, since without LD the two say nearly the same, and
 * by a constant, since all sets of a bin may have one size. */
static const double RIDGE_SHARE = 0.01, RIDGE_VARIANCE = 1e-6;

void lc_size_trend_add(LcSizeTrend *trend, LcSetSize size, float statistic)
{
    const double values[3] = {size.effective_size, logf((float)size.n_variants), sqrtf(statistic)};
    double steps[3];
    double weight = 1 / ++trend->count;
    for (int i = 0; i < 3; i++) { /* Welford's update */
        steps[i] = values[i] - trend->means[i];
        trend->means[i] += steps[i] * weight;
    }
    for (int i = 0; i < 2; i++)
        for (int j = i; j < 3; j++)
            trend->products[i][j] += steps[i] * (values[j] - trend->means[j]);
}

void lc_size_trend_fit(LcSizeTrend *trend)
{
    const double *first = trend->products[0], *second = trend->products[1];
    double floor = RIDGE_VARIANCE * (1 + trend->count);
    double a = (1 + RIDGE_SHARE) * first[0] + floor, b = first[1];
    double c = (1 + RIDGE_SHARE) * second[1] + floor;
    trend->slopes[0] = (c * first[2] - b * second[2]) / (a * c - b * b);
    trend->slopes[1] = (a * second[2] - b * first[2]) / (a * c - b * b);
}

float lc_without_size_trend(const LcSizeTrend *trend, LcSetSize size, float statistic)
{
    double root = sqrt((double)statistic) -
                  trend->slopes[0] * (size.effective_size - trend->means[0]) -
                  trend->slopes[1] * (logf((float)size.n_variants) - trend->means[1]);
    return root > 0 ? fmaxf((float)(root * root), FLT_MIN) : FLT_MIN;
}
