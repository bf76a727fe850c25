/* Comparing all pairs would take minutes in a biobank. So two samples are compared only if they
 * agree on all 32 calls of some word, which identical ones nearly always do in one of them. */
#include "locinet/identical.h"

#include "locinet/memory.h"

enum {
    WORDS = 16,
    WORD_VARIANTS = 32,
    VARIANTS = WORDS * WORD_VARIANTS,
    FEWEST_VARIANTS = 128,
    ROUNDS = 16, /* over the genome, each with up to VARIANTS candidates */
};
static const double MIN_FREQUENCY = 0.05, MAX_DIFFERING = 0.005;

typedef struct {
    uint64_t words[WORDS]; /* of calls; neighboring variants go to different words */
} Fingerprint;

/* Writes how many variants the fingerprints hold. */
static bool take_fingerprints(const LcGenotypes *genotypes, Fingerprint *prints, size_t *count,
                              const LcStop *stop, GError **error)
{
    size_t n_samples = genotypes->samples.count;
    g_autofree uint32_t *samples = LC_NEW(uint32_t, n_samples, error);
    for (uint32_t i = 0; samples && i < n_samples; i++)
        samples[i] = i;
    g_autoptr(LcBlockReader) reader =
        samples ? lc_block_reader_new((LcSampleSubset){genotypes, samples, n_samples}, 1, error)
                : NULL;
    uint32_t step = (genotypes->n_variants + VARIANTS - 1) / VARIANTS, n_rounds = MIN(step, ROUNDS);
    for (uint32_t round = 0; reader && round < n_rounds; round++) {
        for (uint32_t v = round * step / n_rounds; v < genotypes->n_variants && *count < VARIANTS;
             v += step) {
            const LcCalls *calls = lc_block_reader_read_unscored(reader, &v, 1, stop, error);
            if (!calls)
                return false;
            LcCallCounts counts = lc_count_calls(calls->packed, n_samples);
            if (!lc_calls_vary(counts) || lc_minor_allele_frequency(counts) < MIN_FREQUENCY)
                continue;
            for (size_t i = 0; i < n_samples; i++)
                prints[i].words[*count % WORDS] |= (uint64_t)lc_call_at(calls->packed, i)
                                                   << (2 * (*count / WORDS));
            ++*count;
        }
    }
    return reader != NULL;
}

static uint64_t missing_in(uint64_t word)
{
    return word & ~(word >> 1) & LC_LOW_BITS;
}

static bool are_identical(const Fingerprint *a, const Fingerprint *b, size_t n_variants)
{
    size_t n_compared = n_variants, n_differing = 0;
    for (size_t w = 0; w < WORDS; w++) {
        uint64_t missing = missing_in(a->words[w]) | missing_in(b->words[w]);
        uint64_t bits = a->words[w] ^ b->words[w];
        n_compared -= (size_t)__builtin_popcountll(missing);
        n_differing += (size_t)__builtin_popcountll((bits | bits >> 1) & LC_LOW_BITS & ~missing);
    }
    return 2 * n_compared > n_variants && (double)n_differing <= MAX_DIFFERING * (double)n_compared;
}

static uint32_t root_of(uint32_t *firsts, uint32_t sample)
{
    while (firsts[sample] != sample)
        sample = firsts[sample] = firsts[firsts[sample]];
    return sample;
}

uint32_t *lc_find_identical_samples(const LcGenotypes *genotypes, const LcStop *stop,
                                    GError **error)
{
    uint32_t n_samples = genotypes->samples.count;
    unsigned slot_bits = g_bit_storage(n_samples) + 2;
    size_t n_variants = 0;
    g_autofree Fingerprint *prints = LC_NEW(Fingerprint, n_samples, error);
    g_autofree uint32_t *latest = LC_NEW(uint32_t, (size_t)1 << slot_bits, error); /* by hash */
    g_autofree uint32_t *firsts = LC_NEW(uint32_t, n_samples, error);
    if (!firsts || !take_fingerprints(genotypes, prints, &n_variants, stop, error))
        return NULL;
    for (uint32_t i = 0; i < n_samples; i++)
        firsts[i] = i;
    for (size_t w = 0; w < WORDS && n_variants >= FEWEST_VARIANTS; w++) {
        if (!lc_may_continue(stop, error))
            return NULL;
        for (uint32_t i = 0; i < n_samples; i++) {
            uint32_t *slot = &latest[prints[i].words[w] * 0x9e3779b97f4a7c15 >> (64 - slot_bits)];
            if (are_identical(&prints[i], &prints[*slot], n_variants)) {
                uint32_t a = root_of(firsts, i), b = root_of(firsts, *slot);
                firsts[MAX(a, b)] = MIN(a, b);
            }
            *slot = i;
        }
    }
    for (uint32_t i = 0; i < n_samples; i++)
        firsts[i] = firsts[firsts[i]];
    return g_steal_pointer(&firsts);
}
