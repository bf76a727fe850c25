/* Reads all of a cohort as the variant filters do, and prints its mean allele frequency.
 *
 *     frequencies PATH
 */
#include "formats/readers.h"
#include "locinet/calls.h"

enum {
    BLOCK_BYTES = 1 << 18
};

static double frequency(const LcCalls *block, uint32_t variant)
{
    if (block->dosages)
        return lc_dosage_mean(block->dosage_sums[variant]) / 2;
    LcCallCounts counts = lc_count_calls(lc_calls_row(block, variant), block->n_samples);
    return (counts.of[LC_CALL_TWO] + counts.of[LC_CALL_ONE] / 2.0) /
           (double)MAX(block->n_samples - counts.of[LC_CALL_MISSING], 1);
}

static uint32_t *count_up(uint32_t count)
{
    uint32_t *numbers = g_new(uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        numbers[i] = i;
    return numbers;
}

int main(int argc, char **argv)
{
    g_assert_cmpint(argc, ==, 2);
    g_auto(GStrv) paths = lc_genotype_paths(argv[1]);
    g_autofree LcFile *files = g_new(LcFile, g_strv_length(paths));
    for (size_t i = 0; paths[i]; i++)
        files[i] = (LcFile){paths[i], paths[i]};
    g_autoptr(LcReport) report = lc_report_new();
    GError *error = NULL;
    g_autoptr(LcGenotypes) genotypes =
        lc_read_genotypes(files, g_strv_length(paths), report, &error);
    g_assert_no_error(error);
    g_autofree uint32_t *indexes = count_up(MAX(genotypes->samples.count, genotypes->n_variants));
    LcSampleSubset samples = {genotypes, indexes, genotypes->samples.count};
    uint32_t size =
        (uint32_t)(1 + BLOCK_BYTES / (lc_calls_stride(samples.count) + lc_dosage_bytes(samples)));
    g_autoptr(LcBlockReader) reader = lc_block_reader_new(samples, size, &error);
    double sum = 0;
    for (uint32_t first = 0; first < genotypes->n_variants; first += size) {
        const LcCalls *block = (genotypes->read_dosages ? lc_block_reader_read_dosages
                                                        : lc_block_reader_read_unscored)(
            reader, indexes + first, MIN(size, genotypes->n_variants - first), NULL, &error);
        g_assert_no_error(error);
        for (uint32_t j = 0; j < block->n_variants; j++)
            sum += frequency(block, j);
    }
    g_print("%.9g\n", sum / genotypes->n_variants);
    return 0;
}
