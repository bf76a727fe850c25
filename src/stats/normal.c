/* The normal quantile has the rational approximations of Wichura (1988), Applied Statistics 37,
 * algorithm AS 241. */
#include "locinet/normal.h"

#include <glib.h>
#include <math.h>
#include <string.h>

enum {
    N_TERMS = 8,
    LAST_FITTED_ROOT = 27, /* of -ln p */
    ASYMPTOTIC_STEPS = 5,

    /* A bin is a float's exponent and the first ten bits of its fraction, from 2^-16 on. */
    BITS_WITHIN_BIN = 13,
    FIRST_BIN = (127 - 16) << 10,
};

/* Numerator and denominator, with the highest power first. */
typedef double Rational[2][N_TERMS];

static const Rational CENTER = {
    {2509.0809287301226727, 33430.575583588128105, 67265.770927008700853, 45921.953931549871457,
     13731.693765509461125, 1971.5909503065514427, 133.14166789178437745, 3.387132872796366608},
    {5226.495278852545925, 28729.085735721942674, 39307.89580009271061, 21213.794301586595867,
     5394.1960214247511077, 687.1870074920579083, 42.313330701600911252, 1}};
static const Rational NEAR_TAIL = {
    {7.7454501427834140764e-4, 0.0227238449892691845833, 0.24178072517745061177,
     1.27045825245236838258, 3.64784832476320460504, 5.7694972214606914055, 4.6303378461565452959,
     1.42343711074968357734},
    {1.05075007164441684324e-9, 5.475938084995344946e-4, 0.0151986665636164571966,
     0.14810397642748007459, 0.68976733498510000455, 1.6763848301838038494, 2.05319162663775882187,
     1}};
static const Rational FAR_TAIL = {
    {2.01033439929228813265e-7, 2.71155556874348757815e-5, 0.0012426609473880784386,
     0.026532189526576123093, 0.29656057182850489123, 1.7848265399172913358, 5.4637849111641143699,
     6.6579046435011037772},
    {2.04426310338993978564e-15, 1.4215117583164458887e-7, 1.8463183175100546818e-5,
     7.868691311456132591e-4, 0.0148753612908506148525, 0.13692988092273580531,
     0.59983220655588793769, 1}};

static const double LEAST_CENTRAL_P = 0.15;

static double evaluate(const Rational rational, double x)
{
    double numerator = 0, denominator = 0;
    for (size_t i = 0; i < N_TERMS; i++) {
        numerator = numerator * x + rational[0][i];
        denominator = denominator * x + rational[1][i];
    }
    return numerator / denominator;
}

static double in_center(double p)
{
    double from_median = 0.5 - p / 2;
    double z = from_median * evaluate(CENTER, 0.180625 - from_median * from_median);
    return z * z;
}

/* Solves P(Z > z) = exp(-x / 2) / sqrt(2 pi x) (1 - 1 / x + 3 / x^2) for x = z^2. */
static double beyond_fit(double log_tail)
{
    double x = -2 * log_tail;
    for (int step = 0; step < ASYMPTOTIC_STEPS; step++)
        x = -2 * log_tail - log(2 * G_PI * x) + 2 * log1p((3 / x - 1) / x);
    return x;
}

static double in_tail(double log_p)
{
    double log_tail = log_p - G_LN2, root = sqrt(-log_tail);
    if (root > LAST_FITTED_ROOT)
        return beyond_fit(log_tail);
    double z = root <= 5 ? evaluate(NEAR_TAIL, root - 1.6) : evaluate(FAR_TAIL, root - 5);
    return z * z;
}

double lc_chi_square_of_p(double p)
{
    return p >= LEAST_CENTRAL_P ? in_center(p) : in_tail(log(p));
}

double lc_chi_square_of_log_p(double log_p)
{
    return log_p >= log(LEAST_CENTRAL_P) ? in_center(exp(log_p)) : in_tail(log_p);
}

void lc_inflation_add(LcInflation *inflation, float chi_square)
{
    int32_t bits = 0;
    memcpy(&bits, &chi_square, sizeof bits);
    inflation
        ->bins[CLAMP((MAX(bits, 0) >> BITS_WITHIN_BIN) - FIRST_BIN, 0, LC_INFLATION_BINS - 1)]++;
    inflation->count++;
}

/* The middle of the bin of the value that has `rank` values before it. */
static double value_at(const LcInflation *inflation, uint64_t rank)
{
    uint32_t bin = 0;
    for (uint64_t seen = inflation->bins[0]; seen <= rank;)
        seen += inflation->bins[++bin];
    uint32_t bits = (FIRST_BIN + bin) << BITS_WITHIN_BIN | 1U << (BITS_WITHIN_BIN - 1);
    float value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

double lc_inflation_lambda(const LcInflation *inflation)
{
    uint64_t count = inflation->count;
    if (count == 0)
        return NAN;
    double median = (value_at(inflation, (count - 1) / 2) + value_at(inflation, count / 2)) / 2;
    return median / lc_chi_square_of_p(0.5);
}
