/* The tail is the inverse Laplace transform of the moment generating function M:
 *
 *     P(sum > x) = 1 / (2 pi i) * integral of exp(f(s)) ds,  f(s) = ln M(s) - s x - ln s,
 *
 * along any upward path that crosses the real axis between 0 and M's first singularity. A path that
 * crosses left of 0 gives P - 1. Ours is a hyperbola through the saddlepoint of f. There the
 * integrand hardly oscillates and falls off fast, so about twenty points of the midpoint rule give
 * a small relative error, also far out in the tail. */
#include "locinet/chi_square_sum.h"

#include <complex.h>
#include <glib.h>
#include <math.h>

enum {
    MAX_NEWTON_STEPS = 200,
    MAX_POINTS = 80
};
static const double STEP = 0.25;       /* of the hyperbola's parameter */
static const double NEGLIGIBLE = 1e-6; /* a term's size, where the one at the saddlepoint is 1 */

typedef struct {
    double s;
    double width; /* 1 / sqrt(f''(s)) */
} Saddlepoint;

/* Solves f'(s) = 0 between `low` and `high`, where f' rises from negative to positive. Any s near
 * the root serves, since the integral does not depend on the path. */
static Saddlepoint find_saddlepoint(LcChiSquareSum sum, double x, double low, double high)
{
    Saddlepoint at = {(low + high) / 2};
    for (int step = 0;; step++) {
        double slope = -x - 1 / at.s, curvature = 1 / (at.s * at.s);
        for (const LcChiSquare *term = sum.terms; term < sum.terms + sum.count; term++) {
            double tilted = term->weight / (1 - 2 * at.s * term->weight);
            slope += term->degrees * tilted;
            curvature += 2 * term->degrees * tilted * tilted;
        }
        at.width = 1 / sqrt(curvature);
        if (fabs(slope) * at.width < 0.02 || step == MAX_NEWTON_STEPS)
            return at;
        *(slope < 0 ? &low : &high) = at.s;
        double newton = at.s - slope / curvature;
        at.s = newton > low && newton < high ? newton : (low + high) / 2;
    }
}

/* ln M(s + offset) - ln M(s), for a real s and an offset above the real axis. The terms of one
 * degree of freedom share one logarithm, of the product of their factors. Each factor turns that
 * clockwise by less than half a turn, so counting its passes over the negative axis gives the right
 * branch. */
static double complex log_mgf_ratio(LcChiSquareSum sum, double s, double complex offset)
{
    double real = 1, imaginary = 0, log_size = 0, angle = 0;
    for (const LcChiSquare *term = sum.terms; term < sum.terms + sum.count; term++) {
        double scale = 2 * term->weight / (1 - 2 * s * term->weight);
        double a = 1 - scale * creal(offset), b = -scale * cimag(offset);
        if (term->degrees != 1) {
            log_size += term->degrees * log(a * a + b * b) / 2;
            angle += term->degrees * atan2(b, a);
            continue;
        }
        double next = real * b + imaginary * a;
        angle -= imaginary < 0 && next >= 0 ? 2 * G_PI : 0;
        real = real * a - imaginary * b;
        imaginary = next;
    }
    return -0.5 * (log_size + log(hypot(real, imaginary)) + (angle + atan2(imaginary, real)) * I);
}

double lc_log_chi_square_sum_tail(LcChiSquareSum sum, double statistic)
{
    double largest = 0, mean = 0, degrees = 0;
    for (const LcChiSquare *term = sum.terms; term < sum.terms + sum.count; term++) {
        largest = MAX(largest, term->weight);
        mean += term->degrees * term->weight;
        degrees += term->degrees;
    }
    if (statistic < 1e-14 * mean)
        return 0;
    /* Below the mean, the other tail is the small one, and its integral is the stable one. */
    gboolean is_upper = statistic >= mean;
    Saddlepoint center = is_upper
                             ? find_saddlepoint(sum, statistic, 0, 0.5 / largest)
                             : find_saddlepoint(sum, statistic, -(degrees / 2 + 1) / statistic, 0);

    double integral = 0; /* of exp(f - f(center)), over the upper half of the hyperbola */
    for (int point = 0; point < MAX_POINTS; point++) {
        double rising = exp((point + 0.5) * STEP);
        double sinh_u = (rising - 1 / rising) / 2, cosh_u = (rising + 1 / rising) / 2;
        double complex offset = center.width * (0.5 * (cosh_u - 1) + sinh_u * I);
        double complex term = cexp(log_mgf_ratio(sum, center.s, offset) - offset * statistic) *
                              (0.5 * sinh_u + cosh_u * I) / (1 + offset / center.s);
        integral += cimag(term);
        if (fabs(creal(term)) + fabs(cimag(term)) < NEGLIGIBLE)
            break;
    }
    double log_mgf = 0;
    for (const LcChiSquare *term = sum.terms; term < sum.terms + sum.count; term++)
        log_mgf -= 0.5 * term->degrees * log1p(-2 * center.s * term->weight);
    double log_tail = log_mgf - center.s * statistic +
                      log(integral * STEP * center.width / (G_PI * fabs(center.s)));
    return is_upper ? log_tail : log1p(-exp(log_tail));
}
