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
        double rest = sum.rest_weight / (1 - 2 * at.s * sum.rest_weight);
        double slope = sum.rest_degrees * rest - x - 1 / at.s;
        double curvature = 2 * sum.rest_degrees * rest * rest + 1 / (at.s * at.s);
        for (size_t i = 0; i < sum.count; i++) {
            double term = sum.weights[i] / (1 - 2 * at.s * sum.weights[i]);
            slope += term;
            curvature += 2 * term * term;
        }
        at.width = 1 / sqrt(curvature);
        if (fabs(slope) * at.width < 0.02 || step == MAX_NEWTON_STEPS)
            return at;
        *(slope < 0 ? &low : &high) = at.s;
        double newton = at.s - slope / curvature;
        at.s = newton > low && newton < high ? newton : (low + high) / 2;
    }
}

/* ln M(s + offset) - ln M(s), for a real s and an offset above the real axis. It takes one
 * logarithm of a product. Each factor turns the product clockwise by less than half a turn, so
 * counting its passes over the negative real axis gives the right branch. */
static double complex log_mgf_ratio(LcChiSquareSum sum, double s, double complex offset)
{
    double real = 1, imaginary = 0;
    int turns = 0;
    for (size_t i = 0; i < sum.count; i++) {
        double scale = 2 * sum.weights[i] / (1 - 2 * s * sum.weights[i]);
        double a = 1 - scale * creal(offset), b = -scale * cimag(offset);
        double next = real * b + imaginary * a;
        turns += imaginary < 0 && next >= 0;
        real = real * a - imaginary * b;
        imaginary = next;
    }
    double complex rest = 1 - offset * (2 * sum.rest_weight / (1 - 2 * s * sum.rest_weight));
    double log_size = log(hypot(real, imaginary)) + sum.rest_degrees * log(cabs(rest));
    double angle = atan2(imaginary, real) - 2 * G_PI * turns + sum.rest_degrees * carg(rest);
    return -0.5 * (log_size + angle * I);
}

double lc_log_chi_square_sum_tail(LcChiSquareSum sum, double statistic)
{
    double largest = sum.rest_weight, mean = sum.rest_weight * sum.rest_degrees;
    for (size_t i = 0; i < sum.count; i++) {
        largest = MAX(largest, sum.weights[i]);
        mean += sum.weights[i];
    }
    if (statistic < 1e-14 * mean)
        return 0;
    /* Below the mean, the other tail is the small one, and its integral is the stable one. */
    gboolean is_upper = statistic >= mean;
    double degrees = (double)sum.count + sum.rest_degrees;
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
    double log_mgf = -0.5 * sum.rest_degrees * log1p(-2 * center.s * sum.rest_weight);
    for (size_t i = 0; i < sum.count; i++)
        log_mgf -= 0.5 * log1p(-2 * center.s * sum.weights[i]);
    double log_tail = log_mgf - center.s * statistic +
                      log(integral * STEP * center.width / (G_PI * fabs(center.s)));
    return is_upper ? log_tail : log1p(-exp(log_tail));
}
