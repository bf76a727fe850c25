/* The score is the sum over the samples of effect x (outcome - risk), scaled to variance 1. Its
 * tails come from its cumulant function K, by the formula of Lugannani and Rice (1980). */
#include "locinet/binary_score.h"

#include "locinet/memory.h"
#include "locinet/normal.h"
#include "locinet/padding.h"
#include "locinet/processor.h"

#include <math.h>

enum {
    LANES = 8,
    MAX_STEPS = 60,
};

typedef float Floats __attribute__((vector_size(LANES * sizeof(float)), aligned(4), may_alias));
typedef int32_t Bits __attribute__((vector_size(sizeof(Floats))));

/* No z^2 is lowered to less than this, so that most variants need no saddlepoint. It is where, to
 * first order, excess kurtosis begins to make the two tails heavier than the normal ones. */
static const double PLAIN_CHI_SQUARE = 3;
/* Where effect x z is below this, a sample's share of K is its series up to the fourth power. */
static const double SERIES_REACH = 0.25;
/* Tilts beyond this many times z are out of that series' reach. */
static const double MAX_TILT_PER_Z = 4;
/* The tilt stops where a typical carrier's log odds are about this. Further on, the score nears the
 * end of its range, where the formula fails, and which a mixed model's z can even pass. */
static const double MAX_LOG_ODDS = 2;
/* The least risk (1 - risk), which keeps the powers of an effect within a float. */
static const double MIN_VARIANCE = 1e-8;

struct LcBinaryScorer {
    size_t n_padded;
    double max_log_odds_ratio;
    double *risks;
    /* Of each sample's outcome. */
    float *inverse_deviations, *skewnesses, *kurtoses;
};

/* Sums over a row: three cumulants, and the variance weighted by the size of the effect. */
typedef struct {
    double second, third, fourth, size;
} Sums;

typedef struct {
    double effect, risk;
} Carrier;

typedef struct {
    Carrier *carriers;
    size_t n_carriers;
    Sums others;
    double typical_effect, max_tilt;
} Score;

typedef struct {
    double value, slope, curvature;
} Cumulant;

LcBinaryScorer *lc_binary_scorer_new(const double *risks, size_t n_samples, GError **error)
{
    g_autoptr(LcBinaryScorer) scorer = g_new0(LcBinaryScorer, 1);
    scorer->n_padded = lc_padded_samples(n_samples);
    scorer->risks = LC_NEW(double, scorer->n_padded, error);
    scorer->inverse_deviations = LC_NEW(float, scorer->n_padded, error);
    scorer->skewnesses = LC_NEW(float, scorer->n_padded, error);
    scorer->kurtoses = LC_NEW(float, scorer->n_padded, error);
    if (!scorer->kurtoses)
        return NULL;
    double total_variance = 0;
    for (size_t i = 0; i < n_samples; i++) {
        double risk = CLAMP(risks[i], MIN_VARIANCE, 1 - MIN_VARIANCE), variance = risk * (1 - risk);
        scorer->risks[i] = risk;
        scorer->inverse_deviations[i] = (float)(1 / sqrt(variance));
        scorer->skewnesses[i] = (float)((1 - 2 * risk) / sqrt(variance));
        scorer->kurtoses[i] = (float)(1 / variance - 6);
        total_variance += variance;
    }
    scorer->max_log_odds_ratio = MAX_LOG_ODDS - log(total_variance / (double)n_samples);
    return g_steal_pointer(&scorer);
}

void lc_binary_scorer_free(LcBinaryScorer *scorer)
{
    if (!scorer)
        return;
    g_free(scorer->risks);
    g_free(scorer->inverse_deviations);
    g_free(scorer->skewnesses);
    g_free(scorer->kurtoses);
    g_free(scorer);
}

/* Over the samples whose effect is at most `limit` in size. Returns how many the others are. */
LC_FOR_EACH_PROCESSOR
static size_t sum_row(const LcBinaryScorer *scorer, const float *row, float limit, Sums *sums)
{
    Floats second = {0}, third = {0}, fourth = {0}, size = {0};
    Bits n_summed = {0};
    for (size_t i = 0; i < scorer->n_padded; i += LANES) {
        Floats x = *(const Floats *)(row + i);
        Floats effect =
            (Floats)((Bits)x & INT32_MAX) * *(const Floats *)(scorer->inverse_deviations + i);
        Bits is_summed = effect <= limit;
        n_summed -= is_summed;
        Floats square = (Floats)((Bits)(x * x) & is_summed);
        second += square;
        third += square * x * *(const Floats *)(scorer->skewnesses + i);
        fourth += square * square * *(const Floats *)(scorer->kurtoses + i);
        size += square * effect;
    }
    size_t n_others = scorer->n_padded;
    *sums = (Sums){0};
    for (size_t lane = 0; lane < LANES; lane++) {
        sums->second += second[lane];
        sums->third += third[lane];
        sums->fourth += fourth[lane];
        sums->size += size[lane];
        n_others -= (size_t)n_summed[lane];
    }
    return n_others;
}

/* `whole` has the sums of the whole row. The caller frees the carriers. */
static Score split_score(const LcBinaryScorer *scorer, const float *row, const Sums *whole,
                         double z)
{
    double variance = whole->second, deviation = sqrt(variance);
    Score score = {.typical_effect = whole->size / variance / deviation};
    score.max_tilt = fmin(MAX_TILT_PER_Z * z, scorer->max_log_odds_ratio / score.typical_effect);
    float limit = (float)(SERIES_REACH * deviation / fmin(z, score.max_tilt));
    size_t n_carriers = sum_row(scorer, row, limit, &score.others);
    score.others.second /= variance;
    score.others.third /= variance * deviation;
    score.others.fourth /= variance * variance;
    score.carriers = g_new0(Carrier, n_carriers);
    for (size_t i = 0; i < scorer->n_padded && score.n_carriers < n_carriers; i++) {
        float effect = row[i] * scorer->inverse_deviations[i];
        if (fabsf(effect) > limit)
            score.carriers[score.n_carriers++] = (Carrier){effect / deviation, scorer->risks[i]};
    }
    return score;
}

static Cumulant cumulant_at(const Score *score, double t)
{
    double second = score->others.second, third = score->others.third * t,
           fourth = score->others.fourth * t * t;
    Cumulant k = {t * t * (second / 2 + third / 6 + fourth / 24),
                  t * (second + third / 2 + fourth / 6), second + third + fourth / 2};
    for (size_t i = 0; i < score->n_carriers; i++) {
        double effect = score->carriers[i].effect, risk = score->carriers[i].risk;
        /* Both outcomes' weights are divided by the larger factor, which could overflow. */
        double shift = effect * t, factor = exp(-fabs(shift));
        double as_case = shift > 0 ? risk : risk * factor;
        double total = as_case + (shift > 0 ? (1 - risk) * factor : 1 - risk);
        double tilted = as_case / total;
        k.value += log(total) + (shift > 0 ? shift : 0) - shift * risk;
        k.slope += effect * (tilted - risk);
        k.curvature += effect * effect * tilted * (1 - tilted);
    }
    return k;
}

/* The t, of z's sign and at most the score's `max_tilt` in size, at which K' is nearest to z. */
static double find_tilt(const Score *score, double z, Cumulant *k)
{
    double sign = copysign(1, z), low = 0, high = INFINITY, t = fmin(fabs(z), score->max_tilt);
    for (int step = 0;; step++) {
        *k = cumulant_at(score, sign * t);
        double shortfall = sign * (z - k->slope);
        *(shortfall > 0 ? &low : &high) = t;
        double next = fmin(t + shortfall / k->curvature, score->max_tilt);
        if (fabs(next - t) <= 1e-5 * t || step == MAX_STEPS)
            return sign * t;
        t = next > low && next < high ? next : (low + fmin(high, score->max_tilt)) / 2;
    }
}

/* The normal distribution's upper tail over its density. */
static double mills_ratio(double x)
{
    if (x > 30)
        return (1 - 1 / (x * x)) / x;
    return sqrt(G_PI / 2) * erfc(x / G_SQRT2) * exp(x * x / 2);
}

/* ln of the chance of a score beyond z, on z's side. A score that equals z counts half. */
static double log_tail(const Score *score, double z)
{
    Cumulant k;
    double t = find_tilt(score, z, &k);
    double exponent = t * z - k.value;
    double root = sqrt(2 * (t * k.slope - k.value));
    /* This is |t| sqrt(K''), but for a score that moves in steps of one carrier. */
    double half_step = score->typical_effect / 2;
    double wald = tanh(fabs(t) * half_step) / half_step * sqrt(k.curvature);
    double factor = (mills_ratio(root) + 1 / wald - 1 / root) / sqrt(2 * G_PI);
    /* Half of Chernoff's bound is exact at the end of the range. The formula can go below 0 for
     * a lone carrier of very low risk. */
    return log(fmin(fmax(factor, 0.2 / (1 + wald)), 0.5)) - exponent;
}

static double saddlepoint_chi_square(const LcBinaryScorer *scorer, const float *row,
                                     const Sums *whole, double z)
{
    Score score = split_score(scorer, row, whole, z);
    double upper = log_tail(&score, z), lower = log_tail(&score, -z);
    g_free(score.carriers);
    return lc_chi_square_of_log_p(fmax(upper, lower) + log1p(exp(-fabs(upper - lower))));
}

/* A term whose mean and variance under the null are near those of a chi-square. Both parts are
 * fitted to simulated genes; tests/bench/kinship_calibration.py checks the result. */
static double term_of(double z, double chi_square, double kurtosis)
{
    /* A rare variant's few possible values vary too little, so moderate ones are lowered less. */
    double lowered = fmin(z * z, chi_square + 2.5 / fmax(chi_square, 1));
    /* What that takes from z^2 on average. The excess kurtosis is about 1 over the number of cases
     * that are expected among the carriers. */
    double mean_deficit = kurtosis > 0 ? kurtosis / (kurtosis + 13) : 0;
    return lowered + mean_deficit;
}

LcCorrectedScore lc_correct_binary_score(const LcBinaryScorer *scorer, const float *row, double z)
{
    Sums whole;
    sum_row(scorer, row, INFINITY, &whole);
    double chi_square = z * z;
    if (whole.second == 0)
        return (LcCorrectedScore){chi_square, chi_square};
    if (chi_square > PLAIN_CHI_SQUARE) {
        double corrected = saddlepoint_chi_square(scorer, row, &whole, fabs(z));
        chi_square = CLAMP(corrected, PLAIN_CHI_SQUARE, chi_square);
    }
    double kurtosis = whole.fourth / (whole.second * whole.second);
    return (LcCorrectedScore){chi_square, term_of(z, chi_square, kurtosis)};
}
