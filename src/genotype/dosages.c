/* The arithmetic on a block's dosages. */
#include "locinet/calls.h"

#include "locinet/processor.h"

#include <math.h>

LC_FOR_EACH_PROCESSOR
LcDosageSums lc_sum_dosages(const LcDosage *dosages, size_t n_samples)
{
    enum {
        BATCH = 1 << 14 /* few enough for 32 bits to hold each sum */
    };
    LcDosageSums sums = {0};
    LcDosage bits = 0;
    for (size_t first = 0; first < n_samples; first += BATCH) {
        uint32_t sum = 0, low_squares = 0, high_squares = 0;
        uint32_t n_called = 0;
        for (size_t i = first; i < MIN(first + BATCH, n_samples); i++) {
            LcDosage dosage = dosages[i] == LC_DOSAGE_MISSING ? 0 : dosages[i];
            uint32_t square = (uint32_t)dosage * dosage;
            n_called += dosages[i] != LC_DOSAGE_MISSING;
            bits |= dosage;
            sum += dosage;
            low_squares += square & UINT16_MAX;
            high_squares += square >> 16;
        }
        sums.n_called += n_called;
        sums.sum += sum;
        sums.squares += ((uint64_t)high_squares << 16) + low_squares;
    }
    sums.are_whole = bits % LC_DOSAGE_ONE == 0;
    return sums;
}

double lc_dosage_mean(LcDosageSums sums)
{
    return (double)sums.sum / MAX(sums.n_called, 1) / LC_DOSAGE_ONE;
}

/* The whole part of the mean is taken out in integers, so that nothing cancels in floating point.
 */
double lc_dosage_variance(LcDosageSums sums)
{
    uint64_t n = MAX(sums.n_called, 1), whole = sums.sum / n, rest = sums.sum % n;
    double squares = (double)(sums.squares - whole * (sums.sum + rest));
    return (squares - (double)(rest * rest) / (double)n) / (double)n / LC_DOSAGE_ONE /
           LC_DOSAGE_ONE;
}

double lc_dosage_minor_allele_frequency(LcDosageSums sums)
{
    uint64_t all = (uint64_t)sums.n_called * LC_DOSAGE_TWO;
    return (double)MIN(sums.sum, all - sums.sum) / (double)all;
}

double lc_imputation_quality(LcDosageSums sums)
{
    double mean = lc_dosage_mean(sums);
    return sums.are_whole ? 1 : lc_dosage_variance(sums) / (mean * (1 - mean / 2));
}

LC_FOR_EACH_PROCESSOR
static void standardize(const LcDosage *dosages, size_t count, LcDosageSums sums, float *values)
{
    double variance = lc_dosage_variance(sums), mean = lc_dosage_mean(sums) * LC_DOSAGE_ONE;
    /* A float could not hold a mean near 2 as precisely as a rare allele needs. */
    int32_t whole = (int32_t)mean;
    float rest = (float)(mean - whole);
    float scale = variance > 0 ? (float)(1 / (sqrt(variance) * LC_DOSAGE_ONE)) : 0;
    for (size_t i = 0; i < count; i++) {
        float is_called = (float)(dosages[i] != LC_DOSAGE_MISSING);
        values[i] = ((float)(dosages[i] - whole) - rest) * scale * is_called;
    }
}

void lc_calls_standardize_dosages(const LcCalls *calls, uint32_t variant, size_t first,
                                  size_t count, float *values)
{
    if (calls->dosages) {
        standardize(calls->dosages + variant * lc_padded_samples(calls->n_samples) + first, count,
                    calls->dosage_sums[variant], values);
        return;
    }
    const double *scores = calls->scores[variant].of;
    const float of[] = {(float)scores[0], (float)scores[1], (float)scores[2], (float)scores[3]};
    for (size_t i = 0; i < count; i++)
        values[i] = of[lc_call_at(lc_calls_row(calls, variant), first + i)];
}
