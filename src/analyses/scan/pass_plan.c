#include "analyses/scan/pass_plan.h"

#include "locinet/null_pool.h"
#include "model/kinship.h"

#include <math.h>

enum {
    STATISTICS_BYTES = 160 << 20,
    RESPONSES_BYTES = 96 << 20
};
static const double COUNTING_SECONDS = 2e-7; /* for each statistic */

LcTestShape lc_pass_shape(const LcRounds *rounds, size_t n_variants, size_t n_responses)
{
    return (LcTestShape){rounds->options.kernel.kind,
                         rounds->group->samples.count,
                         n_variants,
                         rounds->group->n_fixed_effects,
                         n_responses,
                         lc_is_whitened(rounds->study, rounds->group)};
}

size_t lc_rounds_held(const LcRounds *rounds)
{
    return 1 + MIN(rounds->n_permutations, 2 * (size_t)LC_USUAL_PERMUTATIONS);
}

static size_t most_responses(const LcRounds *rounds)
{
    return 1 + RESPONSES_BYTES / (lc_test_context_bytes(lc_pass_shape(rounds, 0, 1)) -
                                  lc_test_context_bytes(lc_pass_shape(rounds, 0, 0)));
}

size_t lc_batch_size(const LcRounds *rounds, size_t first_trait)
{
    if (rounds->study->options.has_kinship)
        return 1;
    size_t trait_bytes = lc_rounds_held(rounds) * rounds->tested->n_genes * sizeof(float);
    return MIN(rounds->group->traits->len - first_trait,
               MIN(1 + STATISTICS_BYTES / trait_bytes, most_responses(rounds)));
}

LcPass lc_plan_pass(const LcRounds *rounds, size_t n_traits, size_t first_round, size_t last_round)
{
    size_t n_rounds = last_round + 1 - first_round;
    g_assert(n_traits > 0);
    if (rounds->is_competitive)
        return (LcPass){n_traits, first_round, n_rounds, 1};
    return (LcPass){n_traits, first_round, 1, MIN(n_rounds, most_responses(rounds) / n_traits)};
}

/* The most responses that one of the group's passes has. */
static size_t widest_pass(const LcRounds *rounds)
{
    size_t n_shuffles =
        rounds->is_competitive ? 1 : 1 + MIN(rounds->n_permutations, LC_USUAL_PERMUTATIONS);
    return MIN(lc_batch_size(rounds, 0) * n_shuffles, most_responses(rounds));
}

static double seconds_of_sets(const LcRounds *rounds, const uint32_t *sizes, size_t n_responses)
{
    double seconds = rounds->gathering_seconds;
    for (uint32_t set = 0; set < rounds->tested->n_genes; set++)
        seconds += lc_test_seconds(lc_pass_shape(rounds, sizes[set], n_responses));
    return seconds;
}

LcRoundCost lc_round_cost(const LcRounds *rounds)
{
    size_t most = MAX(widest_pass(rounds), 2);
    double permuted = seconds_of_sets(rounds, rounds->n_null_variants, 1);
    double response =
        (seconds_of_sets(rounds, rounds->n_null_variants, most) - permuted) / (double)(most - 1);
    return (LcRoundCost){rounds, fmax(seconds_of_sets(rounds, rounds->n_variants, 1) - response, 0),
                         fmax(permuted - response, 0),
                         response + COUNTING_SECONDS * rounds->tested->n_genes};
}

double lc_rounds_seconds(LcRoundCost cost, double n_traits, size_t first_round, size_t last_round)
{
    double n_rounds = (double)(last_round + 1 - first_round);
    double responses = n_rounds * n_traits * cost.response;
    if (!cost.rounds->is_competitive)
        return responses +
               ceil(n_rounds * n_traits / (double)most_responses(cost.rounds)) * cost.observed;
    return responses + n_rounds * cost.permuted +
           (first_round == 0 ? cost.observed - cost.permuted : 0);
}

/* The share of traits that go on after so many permutations, if one in twenty has a hit. A trait
 * without one stops when a few permutations have beaten its top set. */
static double share_going_on(const LcRounds *rounds, size_t n_done)
{
    static const double WITH_HITS = 0.05, EVENTS_TO_STOP = 2.2;
    if (!rounds->options.has_waves)
        return 1;
    return n_done < LC_USUAL_PERMUTATIONS ? WITH_HITS + EVENTS_TO_STOP / (double)n_done
                                          : WITH_HITS * LC_USUAL_PERMUTATIONS / (double)n_done;
}

static double seconds_after(LcRoundCost cost, size_t n_traits, size_t end, bool do_all_go_on)
{
    const LcRounds *rounds = cost.rounds;
    size_t start = 0; /* of the wave that ends at `end` */
    while (lc_wave_end(rounds, start) < end)
        start = lc_wave_end(rounds, start);
    double share_so_far = start > 0 ? share_going_on(rounds, start) : 1;
    double seconds = 0;
    for (size_t done = end; done < rounds->n_permutations; done = lc_wave_end(rounds, done)) {
        double share = do_all_go_on ? 1 : share_going_on(rounds, done) / share_so_far;
        double chance = 1 - pow(1 - share, (double)n_traits); /* that any trait goes on */
        seconds += chance * lc_rounds_seconds(cost, share * (double)n_traits / chance, done + 1,
                                              lc_wave_end(rounds, done));
    }
    return seconds;
}

double lc_seconds_after_wave(LcRoundCost cost, size_t n_traits, size_t end)
{
    return seconds_after(cost, n_traits, end, false);
}

static double batch_seconds(LcRoundCost cost, size_t n_traits, bool do_all_go_on)
{
    size_t end = lc_wave_end(cost.rounds, 0);
    return lc_rounds_seconds(cost, (double)n_traits, 0, end) +
           seconds_after(cost, n_traits, end, do_all_go_on);
}

static double group_seconds(LcRoundCost cost, bool do_all_go_on)
{
    size_t size = lc_batch_size(cost.rounds, 0), n_traits = cost.rounds->group->traits->len;
    size_t n_full = n_traits / size;
    return (double)n_full * batch_seconds(cost, size, do_all_go_on) +
           (n_traits % size > 0 ? batch_seconds(cost, n_traits % size, do_all_go_on) : 0);
}

bool lc_batches_estimate(const LcRounds *rounds, LcEstimate *estimate, GError **error)
{
    size_t n_sets = rounds->tested->n_genes, n_traits = lc_batch_size(rounds, 0);
    size_t largest = 0;
    for (size_t set = 0; set < n_sets; set++)
        largest = MAX(largest, MAX(rounds->n_variants[set], rounds->n_null_variants[set]));
    LcTestShape shape = lc_pass_shape(rounds, largest, widest_pass(rounds));
    size_t pool_bytes =
        n_sets * (lc_rounds_held(rounds) * (sizeof(LcSetSize) + n_traits * sizeof(float)) +
                  n_traits * (sizeof(LcFit) + 4 * sizeof(LcExceedances)));
    LcRoundCost cost = lc_round_cost(rounds);
    double seconds = group_seconds(cost, false);
    *estimate = (LcEstimate){
        .seconds = seconds,
        .further_seconds = rounds->options.has_waves ? group_seconds(cost, true) - seconds : 0,
        .shared_bytes = lc_test_context_bytes(shape) + pool_bytes,
        .merge_shared_bytes = pool_bytes,
        .thread_bytes = lc_tester_bytes(shape),
        .advice = shape.kernel == LC_KERNEL_POLY
                      ? "the polynomial kernel of a large set needs a matrix of samples x samples, "
                        "so use the linear kernel, or fewer samples ('keep')"
                      : "make the largest sets smaller, with fewer 'hops', a higher 'min_score', a "
                        "smaller 'window', 'min_maf' or 'prune_r2'",
    };
    if (lc_test_kernel_size(shape) <= LC_MAX_KERNEL_SIZE)
        return true;
    return lc_fail(error, LC_ERROR_LIMIT,
                   "the largest set needs a matrix of %zu rows, or %.0f GB of memory a thread, but "
                   "the limit is %d rows; %s",
                   lc_test_kernel_size(shape), ceil((double)estimate->thread_bytes / 1e9),
                   LC_MAX_KERNEL_SIZE, estimate->advice);
}
