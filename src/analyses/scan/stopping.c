#include "analyses/scan/stopping.h"

#include "locinet/memory.h"
#include "locinet/pvalues.h"

#include <math.h>

static const double Z = 2.326; /* each bound holds with probability 0.99 */

/* Until the usual permutations are done, each wave fits the null's tails anew, which can lower a
 * small p by about this factor beyond the chance of the count. */
static const double REFITTING_FACTOR = 4;

/* A trait with many hits needs no more permutations than give this many null values at the
 * threshold of significance. The threshold is then known to about a quarter. */
static const double ENOUGH_AT_THRESHOLD = 20;

struct LcStopping {
    size_t n_traits;
    double fdr, trait_fdr;
    bool *is_seen;
    double *simes_p[LC_N_BOUNDS];
    double *max_q[LC_N_BOUNDS]; /* as lc_hierarchical_fdr() gives it for those */
};

LcStopping *lc_stopping_new(size_t n_traits, double fdr, double trait_fdr)
{
    LcStopping *stopping = g_new(LcStopping, 1);
    *stopping = (LcStopping){n_traits, fdr, trait_fdr, g_new0(bool, n_traits)};
    for (LcBound bound = 0; bound < LC_N_BOUNDS; bound++) {
        stopping->simes_p[bound] = g_new(double, n_traits);
        stopping->max_q[bound] = g_new(double, n_traits);
        for (size_t t = 0; t < n_traits; t++)
            stopping->simes_p[bound][t] = 1;
    }
    return stopping;
}

void lc_stopping_free(LcStopping *stopping)
{
    if (!stopping)
        return;
    g_free(stopping->is_seen);
    for (LcBound bound = 0; bound < LC_N_BOUNDS; bound++) {
        g_free(stopping->simes_p[bound]);
        g_free(stopping->max_q[bound]);
    }
    g_free(stopping);
}

void lc_stopping_close(LcStopping *stopping, size_t trait, double simes_p)
{
    stopping->is_seen[trait] = true;
    for (LcBound bound = 0; bound < LC_N_BOUNDS; bound++)
        stopping->simes_p[bound][trait] = simes_p;
}

/* At best, the traits still to come have hits somewhat more often than those so far may have. */
static void foresee(LcStopping *stopping)
{
    static const double BENEFIT_OF_DOUBT = 2; /* traits with hits that count as seen */
    double *low = stopping->simes_p[LC_LOW];
    double n_seen = BENEFIT_OF_DOUBT, n_hopeful = BENEFIT_OF_DOUBT, n_to_come = 0;
    for (size_t t = 0; t < stopping->n_traits; t++) {
        n_seen += stopping->is_seen[t];
        n_hopeful += stopping->is_seen[t] && low[t] <= stopping->trait_fdr;
        n_to_come += !stopping->is_seen[t];
    }
    double n_hits = n_to_come * n_hopeful / n_seen;
    for (size_t t = 0; t < stopping->n_traits; t++)
        if (!stopping->is_seen[t])
            low[t] = n_hits-- > 0 ? 0 : 1;
}

/* The level at which a trait with a lone hit is selected and its hit is significant. */
static double lone_level(size_t n_selected, size_t n_traits, double fdr, double trait_fdr)
{
    return (n_traits > 1 ? fmin(fdr, trait_fdr) : fdr) * (double)n_selected / (double)n_traits;
}

double lc_permutations_for_lone_hit(size_t n_traits, size_t n_sets, double fdr, double trait_fdr)
{
    return ceil(1 / lone_level(1, n_traits, fdr, trait_fdr) - 1 / (double)n_sets);
}

/* Overlapping sets pass a threshold together, so null values come in clumps. This is their size:
 * the variance of a permutation's count over its mean, and 1 where they come singly. */
static double clump_size(LcExceedances found, size_t n_permutations)
{
    double count = (double)found.count;
    return count > 0 ? fmax(1, found.squares / count - count / (double)n_permutations) : 1;
}

/* A threshold that few permutations have reached may have larger clumps than were seen, but hardly
 * larger than the highest threshold that is reached once in a permutation. */
static double likely_clump_size(const LcExceedances *counts, size_t n_sets, size_t n_permutations)
{
    const LcExceedances *highest = NULL;
    for (const LcExceedances *found = counts; found < counts + n_sets; found++)
        if (found->count >= n_permutations && (!highest || found->count < highest->count))
            highest = found;
    return highest ? clump_size(*highest, n_permutations) : 1;
}

/* The quantile of a gamma distribution at the normal score `z`, after Wilson and Hilferty. It gives
 * the confidence bounds of a Poisson count. */
static double gamma_quantile(double shape, double z)
{
    double root = shape > 0 ? fmax(1 - 1 / (9 * shape) + z / (3 * sqrt(shape)), 0) : 0;
    return shape * root * root * root;
}

/* Writes the sets' q at each bound, one bound after the other. `p` is room for the sets. */
static void bound_q(const LcExceedances *counts, LcWaveEnd wave, double *p, double *q)
{
    size_t n_sets = wave.n_sets, n_permutations = wave.n_permutations;
    double slack = n_permutations < wave.usual ? REFITTING_FACTOR : 1;
    double n_null = (double)n_sets * (double)n_permutations;
    double likely_clump = likely_clump_size(counts, n_sets, n_permutations);
    for (LcBound bound = 0; bound < LC_N_BOUNDS; bound++) {
        for (size_t set = 0; set < n_sets; set++) {
            double count = (double)counts[set].count;
            double clump = clump_size(counts[set], n_permutations);
            if (bound == LC_HIGH && counts[set].count < n_permutations)
                clump = fmax(clump, likely_clump);
            p[set] = bound == LC_LOW ? clump * gamma_quantile(count / clump, -Z) / n_null / slack
                     : bound == LC_HIGH
                         ? clump * gamma_quantile(count / clump + 1, Z) / n_null
                         : lc_empirical_p(counts[set].count, n_sets * n_permutations);
        }
        lc_benjamini_hochberg(p, n_sets, q + bound * n_sets);
    }
}

static size_t count_at_most(const double *values, size_t count, double limit)
{
    size_t n_within = 0;
    for (size_t i = 0; i < count; i++)
        n_within += values[i] <= limit;
    return n_within;
}

static double smallest(const double *values, size_t count)
{
    double least = 1;
    for (size_t i = 0; i < count; i++)
        least = fmin(least, values[i]);
    return least;
}

/* The permutations that an unsettled trait needs, by the present estimates of all traits. */
static double count_needed(const LcStopping *stopping, size_t trait, size_t n_selected,
                           size_t n_significant)
{
    n_selected += stopping->max_q[LC_ESTIMATE][trait] < 0;
    double level = lone_level(n_selected, stopping->n_traits, stopping->fdr, stopping->trait_fdr);
    return fmin(1, ENOUGH_AT_THRESHOLD / (double)MAX(n_significant, 1)) / level;
}

bool lc_stopping_decide(LcStopping *stopping, LcCandidate *candidates, size_t n_candidates,
                        LcWaveEnd wave, GError **error)
{
    size_t n_sets = wave.n_sets, stride = LC_N_BOUNDS * n_sets;
    g_autofree double *p = LC_NEW(double, n_sets, error);
    g_autofree double *q = LC_NEW(double, stride *n_candidates, error);
    if (!q)
        return false;
    for (size_t c = 0; c < n_candidates; c++) {
        bound_q(candidates[c].counts, wave, p, q + c * stride);
        stopping->is_seen[candidates[c].trait] = true;
        for (LcBound bound = 0; bound < LC_N_BOUNDS; bound++)
            stopping->simes_p[bound][candidates[c].trait] =
                smallest(q + c * stride + bound * n_sets, n_sets);
    }
    foresee(stopping);
    for (LcBound bound = 0; bound < LC_N_BOUNDS; bound++)
        lc_hierarchical_fdr(stopping->simes_p[bound], stopping->n_traits, stopping->fdr,
                            stopping->trait_fdr, stopping->max_q[bound]);
    size_t n_selected =
        stopping->n_traits - count_at_most(stopping->max_q[LC_ESTIMATE], stopping->n_traits, -1);
    for (size_t c = 0; c < n_candidates; c++) {
        size_t trait = candidates[c].trait, n_significant[LC_N_BOUNDS];
        for (LcBound bound = 0; bound < LC_N_BOUNDS; bound++)
            n_significant[bound] = count_at_most(q + c * stride + bound * n_sets, n_sets,
                                                 stopping->max_q[bound][trait]);
        bool is_settled = n_significant[LC_LOW] == n_significant[LC_ESTIMATE] &&
                          n_significant[LC_HIGH] == n_significant[LC_ESTIMATE];
        double needed = count_needed(stopping, trait, n_selected, n_significant[LC_ESTIMATE]);
        candidates[c].goes_on = !is_settled && wave.n_permutations < wave.most &&
                                (double)wave.n_permutations < fmax((double)wave.usual, needed);
        if (!candidates[c].goes_on)
            lc_stopping_close(stopping, trait, stopping->simes_p[LC_ESTIMATE][trait]);
    }
    return true;
}
