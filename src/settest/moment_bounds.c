/* Each eigenvalue x gets the mass x, so that m[j] = tr R^(j + 1) is moment j of those masses. A
 * point x with the mass w is then a chi-square with the weight x and w / x degrees of freedom. */
#include "settest/moment_bounds.h"

#include <math.h>

/* The least variance of the masses, over their squared mean. */
static const double MIN_SPREAD = 0.01;

static LcChiSquare point(double x, double mass)
{
    return (LcChiSquare){x, mass / x};
}

bool lc_moment_bounds(const double traces[4], LcMomentBounds *bounds)
{
    const double *m = traces;
    double mean = m[1] / m[0], variance = m[2] / m[0] - mean * mean;
    if (!(variance > MIN_SPREAD * mean * mean))
        return false;
    /* Two points, at the roots of the quadratic that is orthogonal to 1 and x. */
    double third = m[3] / m[0] - 3 * mean * variance - mean * mean * mean;
    double middle = mean + third / (2 * variance), half = sqrt(pow(middle - mean, 2) + variance);
    double upper_mass = m[0] * (mean - (middle - half)) / (2 * half);
    bounds->lightest[0] = point(middle - half, m[0] - upper_mass);
    bounds->lightest[1] = point(middle + half, upper_mass);

    /* Three points: 0, an upper bound on all eigenvalues, and one between. A mass at 0 is a
     * constant, for which a tiny weight stands. */
    double top = pow(m[3], 0.25);
    double inner = (top * m[2] - m[3]) / (top * m[1] - m[2]);
    double inner_mass = (top * m[1] - m[2]) / (inner * (top - inner));
    double top_mass = (m[1] - inner_mass * inner) / top;
    bounds->heaviest[0] = point(1e-6 * inner, m[0] - inner_mass - top_mass);
    bounds->heaviest[1] = point(inner, inner_mass);
    bounds->heaviest[2] = point(top, top_mass);
    return middle > half && inner > 0 && inner < top && top_mass > 0 &&
           inner_mass + top_mass < m[0];
}
