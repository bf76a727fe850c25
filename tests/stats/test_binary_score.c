#include "locinet/binary_score.h"
#include "locinet/normal.h"

#include <math.h>

enum {
    N_SAMPLES = 4001,
    N_PADDED = 4032,
    MAX_CARRIERS = 200,
};

/* A variant that the first samples carry, in a model whose only fixed effect is the intercept. */
typedef struct {
    double risks[N_SAMPLES];
    float row[N_PADDED];
    size_t n_carriers;
    double mean, deviation; /* of the number of cases among the carriers */
} Variant;

/* The log odds lie evenly within `spread` of those of `risk`. */
static LcBinaryScorer *make_variant(Variant *variant, size_t n_carriers, double risk, double spread)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    *variant = (Variant){.n_carriers = n_carriers};
    double total = 0, carried = 0;
    for (size_t i = 0; i < N_SAMPLES; i++) {
        double odds = risk / (1 - risk) * exp(spread * g_rand_double_range(random, -1, 1));
        double own = variant->risks[i] = odds / (1 + odds);
        total += own * (1 - own);
        carried += i < n_carriers ? own * (1 - own) : 0;
        variant->mean += i < n_carriers ? own : 0;
    }
    variant->deviation = sqrt(carried);
    for (size_t i = 0; i < N_SAMPLES; i++) {
        double own = variant->risks[i];
        variant->row[i] = (float)(sqrt(own * (1 - own)) * ((i < n_carriers) - carried / total));
    }
    LcBinaryScorer *scorer = lc_binary_scorer_new(variant->risks, N_SAMPLES, NULL);
    g_assert_nonnull(scorer);
    return scorer;
}

static double z_of(const Variant *variant, size_t n_cases)
{
    return ((double)n_cases - variant->mean) / variant->deviation;
}

/* Of each number of cases among the carriers. `chances` starts zeroed. */
static void find_chances(const Variant *variant, double *chances)
{
    chances[0] = 1;
    for (size_t i = 0; i < variant->n_carriers; i++) {
        for (size_t k = i + 1; k > 0; k--)
            chances[k] += variant->risks[i] * (chances[k - 1] - chances[k]);
        chances[0] *= 1 - variant->risks[i];
    }
}

static void check_against_exact_chances(size_t n_carriers, double risk, double spread)
{
    g_autofree Variant *variant = g_new(Variant, 1);
    g_autoptr(LcBinaryScorer) scorer = make_variant(variant, n_carriers, risk, spread);
    double chances[MAX_CARRIERS + 1] = {0}, mean_term = 0;
    find_chances(variant, chances);
    for (size_t k = 0; k <= n_carriers; k++) {
        double z = z_of(variant, k), mid_p = chances[k] / 2;
        LcCorrectedScore score = lc_correct_binary_score(scorer, variant->row, z);
        mean_term += chances[k] * score.term;
        for (size_t other = 0; other <= n_carriers; other++)
            mid_p += fabs(z_of(variant, other)) > fabs(z) ? chances[other] : 0;
        /* With many cases among the carriers, their lack among the others counts too. */
        if (mid_p < 0.02 && k <= 20) {
            double exact = fmin(lc_chi_square_of_p(mid_p), z * z);
            g_assert_cmpfloat_with_epsilon(score.chi_square, exact, 0.5 + 0.03 * exact);
        }
    }
    g_assert_cmpfloat_with_epsilon(mean_term, 1, 0.2);
}

static void test_p_values_and_means_are_the_exact_ones(void)
{
    const size_t counts[] = {1, 2, 3, 5, 10, 20, 50, MAX_CARRIERS};
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) {
        check_against_exact_chances(counts[i], 0.005, 0);
        check_against_exact_chances(counts[i], 0.02, 0);
        check_against_exact_chances(counts[i], 0.02, 1.5);
    }
}

/* Also far beyond the z of a variant whose carriers are all cases. */
static void check_growth(size_t n_carriers, double risk, double spread)
{
    g_autofree Variant *variant = g_new(Variant, 1);
    g_autoptr(LcBinaryScorer) scorer = make_variant(variant, n_carriers, risk, spread);
    LcCorrectedScore last = lc_correct_binary_score(scorer, variant->row, 0);
    for (int step = 0; step < 300; step++) {
        double z = pow(1.015, step);
        LcCorrectedScore score = lc_correct_binary_score(scorer, variant->row, z);
        g_assert_cmpfloat(score.chi_square, <=, z * z);
        g_assert_cmpfloat(score.chi_square, >=, 0.99 * last.chi_square);
        g_assert_cmpfloat(score.chi_square, <=, 1.1 * last.chi_square + (step == 0));
        g_assert_cmpfloat(score.term, >=, score.chi_square);
        g_assert_cmpfloat(score.term, <=, score.chi_square + 2);
        last = score;
    }
}

static void test_scores_grow_with_z_and_without_jumps(void)
{
    const size_t counts[] = {1, 2, 7, 60, 2000};
    const double risks[] = {1e-12, 0.001, 0.02, 0.2, 0.5, 0.98};
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) {
        for (size_t j = 0; j < G_N_ELEMENTS(risks); j++) {
            check_growth(counts[i], risks[j], 0);
            check_growth(counts[i], risks[j], 4);
        }
    }
}

static void test_common_variants_of_a_balanced_trait_keep_their_score(void)
{
    g_autofree Variant *variant = g_new(Variant, 1);
    g_autoptr(LcBinaryScorer) scorer = make_variant(variant, 400, 0.5, 1);
    for (int z = -15; z <= 15; z++) {
        LcCorrectedScore score = lc_correct_binary_score(scorer, variant->row, z);
        g_assert_cmpfloat_with_epsilon(score.chi_square, z * z, 1e-9 + 0.002 * z * z);
        g_assert_cmpfloat_with_epsilon(score.term, z * z, 1e-9);
    }
}

static void test_the_scale_and_the_allele_do_not_matter(void)
{
    g_autofree Variant *variant = g_new(Variant, 1);
    g_autoptr(LcBinaryScorer) scorer = make_variant(variant, 12, 0.02, 1);
    LcCorrectedScore first = lc_correct_binary_score(scorer, variant->row, 6);
    const float factors[] = {-1e-6F, 1e12F};
    for (size_t k = 0; k < G_N_ELEMENTS(factors); k++) {
        for (size_t i = 0; i < N_SAMPLES; i++)
            variant->row[i] *= factors[k];
        LcCorrectedScore score = lc_correct_binary_score(scorer, variant->row, -6);
        g_assert_cmpfloat_with_epsilon(score.chi_square, first.chi_square, 1e-2);
        g_assert_cmpfloat_with_epsilon(score.term, first.term, 1e-2);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/binary_score/exact", test_p_values_and_means_are_the_exact_ones);
    g_test_add_func("/binary_score/growth", test_scores_grow_with_z_and_without_jumps);
    g_test_add_func("/binary_score/balanced",
                    test_common_variants_of_a_balanced_trait_keep_their_score);
    g_test_add_func("/binary_score/scale", test_the_scale_and_the_allele_do_not_matter);
    return g_test_run();
}
