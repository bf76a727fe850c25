#include "study/carriers.h"

#include "locinet/memory.h"
#include "locinet/processor.h"

#include <math.h>
#include <string.h>

static const LcGenotypeCall CALLED[] = {LC_CALL_ZERO, LC_CALL_ONE, LC_CALL_TWO};

enum {
    N_CALLED = G_N_ELEMENTS(CALLED)
};

static LcGenotypeCall most_common_call(LcCallCounts counts)
{
    LcGenotypeCall most = CALLED[0];
    for (size_t c = 1; c < N_CALLED; c++)
        most = counts.of[CALLED[c]] > counts.of[most] ? CALLED[c] : most;
    return most;
}

uint32_t lc_count_carriers(LcCallCounts counts)
{
    return counts.of[LC_CALL_ZERO] + counts.of[LC_CALL_ONE] + counts.of[LC_CALL_TWO] -
           counts.of[most_common_call(counts)];
}

double lc_effective_carriers(const LcCalls *block, uint32_t variant)
{
    const LcDosage *dosages = block->dosages + variant * lc_padded_samples(block->n_samples);
    LcDosageSums sums = block->dosage_sums[variant];
    LcDosage least = LC_DOSAGE_TWO, most = 0;
    for (size_t i = 0; i < block->n_samples; i++) {
        if (dosages[i] == LC_DOSAGE_MISSING)
            continue;
        least = MIN(least, dosages[i]);
        most = MAX(most, dosages[i]);
    }
    double mean = lc_dosage_mean(sums);
    double farthest =
        fmax((double)most / LC_DOSAGE_ONE - mean, mean - (double)least / LC_DOSAGE_ONE);
    return sums.n_called * lc_dosage_variance(sums) / (farthest * farthest);
}

/* The low bit of each call in the word at `bytes` that is `call`. */
static inline uint64_t match_calls(const uint8_t *bytes, LcGenotypeCall call)
{
    uint64_t word = 0;
    memcpy(&word, bytes, sizeof word);
    word ^= LC_LOW_BITS * call;
    return ~(word | word >> 1) & LC_LOW_BITS;
}

/* This and the next count no further than they must, which for common variants is a word or two. */
static size_t count_differences(const uint8_t *row, const uint8_t *other, size_t stride,
                                bool is_flipped, size_t enough)
{
    size_t count = 0;
    for (size_t at = 0; at < stride && count < enough; at += sizeof(uint64_t)) {
        uint64_t same =
            (match_calls(row + at, LC_CALL_MISSING) & match_calls(other + at, LC_CALL_MISSING));
        for (size_t c = 0; c < N_CALLED; c++)
            same |= match_calls(row + at, CALLED[c]) &
                    match_calls(other + at, CALLED[is_flipped ? N_CALLED - 1 - c : c]);
        count += (size_t)__builtin_popcountll(same ^ LC_LOW_BITS);
    }
    return count;
}

static inline bool occur_together(const LcCalls *calls, uint32_t a, LcGenotypeCall call_a,
                                  uint32_t b, LcGenotypeCall call_b, size_t min_count)
{
    const uint8_t *row_a = lc_calls_row(calls, a), *row_b = lc_calls_row(calls, b);
    size_t count = 0;
    for (size_t at = 0; at < calls->stride && count < min_count; at += sizeof(uint64_t))
        count += (size_t)__builtin_popcountll(match_calls(row_a + at, call_a) &
                                              match_calls(row_b + at, call_b));
    return count >= min_count;
}

bool lc_nearly_copies(const LcCalls *conditions, const uint8_t *row, size_t min_count)
{
    size_t fewest = min_count;
    for (uint32_t c = 0; c < conditions->n_variants; c++)
        for (int is_flipped = 0; is_flipped <= 1; is_flipped++)
            fewest = MIN(fewest, count_differences(row, lc_calls_row(conditions, c),
                                                   conditions->stride, is_flipped, fewest));
    return fewest > 0 && fewest < min_count;
}

LC_FOR_EACH_PROCESSOR
bool lc_pair_has_carriers(const LcCalls *calls, uint32_t a, uint32_t b, size_t min_count)
{
    unsigned partners[N_CALLED] = {0}; /* for each call of a, a bit for each of b */
    for (size_t i = 0; i < N_CALLED; i++) {
        for (size_t j = 0; j < N_CALLED; j++)
            partners[i] |= (unsigned)occur_together(calls, a, CALLED[i], b, CALLED[j], min_count)
                           << j;
        for (size_t before = 0; before < i; before++)
            if (__builtin_popcount(partners[before] & partners[i]) >= 2)
                return true;
    }
    return false;
}

/* Adds the carriers of the block's first variant to the set `carriers`. */
static void gather_carriers(const LcCalls *block, GHashTable *carriers)
{
    LcGenotypeCall common = most_common_call(lc_count_calls(block->packed, block->n_samples));
    for (size_t i = 0; i < block->n_samples; i++) {
        LcGenotypeCall call = lc_call_at(block->packed, i);
        if (call != common && call != LC_CALL_MISSING)
            g_hash_table_add(carriers, GSIZE_TO_POINTER(i));
    }
}

static bool has_common_variant(const LcGeneMap *map, const LcSampleGroup *group, uint32_t gene)
{
    for (size_t i = 0; i < lc_gene_n_variants(map, gene); i++) {
        uint32_t variant = lc_gene_variant(map, gene, i);
        if (group->is_usable[variant] && !group->is_rare[variant])
            return true;
    }
    return false;
}

bool *lc_find_rare_genes(const LcStudy *study, const LcSampleGroup *group, GError **error)
{
    const LcGeneMap *map = study->map;
    g_autoptr(GHashTable) carriers = g_hash_table_new(NULL, NULL);
    g_autoptr(LcBlockReader) reader = lc_block_reader_new(group->samples, 1, error);
    g_autofree bool *is_rare_gene = LC_NEW(bool, map->genes->count, error);
    for (uint32_t gene = 0; is_rare_gene && gene < map->genes->count; gene++) {
        is_rare_gene[gene] = !has_common_variant(map, group, gene);
        g_hash_table_remove_all(carriers);
        for (size_t i = 0; is_rare_gene[gene] && i < lc_gene_n_variants(map, gene); i++) {
            uint32_t variant = lc_gene_variant(map, gene, i);
            if (!group->is_usable[variant])
                continue;
            const LcCalls *block =
                lc_block_reader_read_unscored(reader, &variant, 1, study->stop, error);
            if (!block)
                return NULL;
            gather_carriers(block, carriers);
            is_rare_gene[gene] = g_hash_table_size(carriers) < study->options.min_carriers;
        }
    }
    return g_steal_pointer(&is_rare_gene);
}
