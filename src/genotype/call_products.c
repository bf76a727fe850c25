#include "locinet/call_products.h"

#include "locinet/memory.h"
#include "locinet/processor.h"

#include <string.h>

enum {
    N_CALLS = 4,
    TABLE_VARIANTS = 4,
    N_PAIR_PATTERNS = N_CALLS * N_CALLS,
    N_PATTERNS = N_PAIR_PATTERNS * N_PAIR_PATTERNS,
    N_TABLES = LC_PATTERN_VARIANTS / TABLE_VARIANTS,
};

#define INLINE G_ALWAYS_INLINE static inline

/* An LcStrip, as two vectors that each fit a register. */
typedef double Half __attribute__((vector_size(sizeof(LcStrip) / 2), may_alias));
typedef struct __attribute__((may_alias)) {
    Half low, high;
} Strip;

typedef struct {
    Strip of[N_PATTERNS];
    Strip spacer[5]; /* keeps the common patterns of all tables out of the same cache sets */
} Table;

struct LcPatterns {
    Table tables[N_TABLES];
    size_t n_samples, n_variants;
    LcCallScores *scores; /* zeros in the padding */
    /* For each group of LC_PATTERN_VARIANTS variants, a word for each sample. Byte t of the word is
     * the sample's pattern in table t. */
    uint32_t *words;
};

LcPatterns *lc_patterns_new(size_t n_samples, size_t max_variants, GError **error)
{
    size_t n_variants = lc_padded_variants(max_variants);
    g_autofree uint32_t *words = lc_allocate(n_variants, lc_calls_stride(n_samples), error);
    g_autofree LcCallScores *scores = LC_NEW(LcCallScores, n_variants, error);
    LcPatterns *patterns = LC_NEW(LcPatterns, 1, error);
    if (!patterns)
        return NULL;
    patterns->n_samples = n_samples;
    patterns->words = g_steal_pointer(&words);
    patterns->scores = g_steal_pointer(&scores);
    return patterns;
}

void lc_patterns_free(LcPatterns *patterns)
{
    if (!patterns)
        return;
    g_free(patterns->words);
    g_free(patterns->scores);
    g_free(patterns);
}

size_t lc_patterns_bytes(size_t n_samples, size_t max_variants)
{
    return sizeof(LcPatterns) +
           lc_padded_variants(max_variants) * (lc_calls_stride(n_samples) + sizeof(LcCallScores));
}

static uint32_t *words_from(const LcPatterns *patterns, size_t variant)
{
    return patterns->words + variant / LC_PATTERN_VARIANTS * lc_padded_samples(patterns->n_samples);
}

/* Transposes 16 x 16 calls, by exchanging the off-diagonal blocks of ever smaller squares. */
INLINE void transpose(uint32_t words[LC_PATTERN_VARIANTS])
{
    uint32_t mask = 0xffff;
#pragma GCC unroll 4
    for (unsigned side = LC_PATTERN_VARIANTS / 2; side > 0; side /= 2, mask ^= mask << 2 * side) {
#pragma GCC unroll 16
        for (unsigned row = 0; row < LC_PATTERN_VARIANTS; row++) {
            if (row & side)
                continue;
            uint32_t differing = (words[row] >> 2 * side ^ words[row + side]) & mask;
            words[row] ^= differing << 2 * side;
            words[row + side] ^= differing;
        }
    }
}

LC_FOR_EACH_PROCESSOR
void lc_patterns_fill(LcPatterns *patterns, const LcCalls *calls, const uint32_t *variants,
                      size_t count)
{
    patterns->n_variants = count;
    for (size_t first = 0; first < count; first += LC_PATTERN_VARIANTS) {
        const uint8_t *rows[LC_PATTERN_VARIANTS];
        for (size_t v = first; v < first + LC_PATTERN_VARIANTS; v++) {
            uint32_t variant = v >= count ? 0 : variants ? variants[v] : (uint32_t)v;
            rows[v - first] = lc_calls_row(calls, variant);
            patterns->scores[v] = v < count ? calls->scores[variant] : (LcCallScores){0};
        }
        uint32_t *words = words_from(patterns, first);
        for (size_t byte = 0; byte < calls->stride; byte += sizeof *words) {
            for (size_t v = 0; v < LC_PATTERN_VARIANTS; v++)
                memcpy(&words[v], rows[v] + byte, sizeof *words);
            transpose(words);
            words += LC_PATTERN_VARIANTS;
        }
    }
}

void lc_patterns_square(LcPatterns *patterns)
{
    for (size_t v = 0; v < patterns->n_variants; v++) {
        for (size_t call = 0; call < N_CALLS; call++)
            patterns->scores[v].of[call] *= patterns->scores[v].of[call];
    }
}

INLINE void add(Strip *sum, const Strip *term)
{
    sum->low += term->low;
    sum->high += term->high;
}

INLINE void add_scaled(Strip *sum, double factor, const Strip *term)
{
    sum->low += factor * term->low;
    sum->high += factor * term->high;
}

/* The standardized value of a variant's call in a pair pattern. That is half of a pattern: the
 * calls of an even variant and of the next. */
INLINE double score_in(const LcCallScores *scores, size_t variant, size_t pair_pattern)
{
    return scores[variant].of[variant % 2 == 0 ? pair_pattern % N_CALLS : pair_pattern / N_CALLS];
}

/* Given a table with the sum of the strips of the samples that have each pattern, writes the rows
 * of Z times those strips for the table's four variants. */
INLINE void read_table(const Table *table, const LcCallScores *scores, Strip *of_variants)
{
    Strip of_pairs[2][N_PAIR_PATTERNS] = {0};
    for (size_t high = 0; high < N_PAIR_PATTERNS; high++) {
        for (size_t low = 0; low < N_PAIR_PATTERNS; low++) {
            add(&of_pairs[0][low], &table->of[high * N_PAIR_PATTERNS + low]);
            add(&of_pairs[1][high], &table->of[high * N_PAIR_PATTERNS + low]);
        }
    }
    for (size_t v = 0; v < TABLE_VARIANTS; v++) {
        Strip sum = {0};
        for (size_t pattern = 0; pattern < N_PAIR_PATTERNS; pattern++)
            add_scaled(&sum, score_in(scores, v, pattern), &of_pairs[v / 2][pattern]);
        of_variants[v] = sum;
    }
}

LC_FOR_EACH_PROCESSOR
void lc_patterns_multiply(LcPatterns *patterns, const LcStrip *of_samples, LcStrip *of_variants)
{
    Table *tables = patterns->tables;
    for (size_t first = 0; first < patterns->n_variants; first += LC_PATTERN_VARIANTS) {
        const uint32_t *words = words_from(patterns, first);
        memset(tables, 0, sizeof patterns->tables);
        for (size_t sample = 0, end = patterns->n_samples; sample < end; sample++) {
            const Strip *next = (const Strip *)&of_samples[sample];
            Strip term = {next->low, next->high};
            uint32_t word = words[sample];
            for (size_t t = 0; t < N_TABLES; t++)
                add(&tables[t].of[word >> 8 * t & 0xff], &term);
        }
        for (size_t t = 0, v = first; t < N_TABLES; t++, v += TABLE_VARIANTS)
            read_table(&tables[t], patterns->scores + v, (Strip *)of_variants + v);
    }
}

/* Writes for each pattern what the table's four variants add to Z' of_variants at a sample with
 * that pattern. */
INLINE void write_table(Table *table, const LcCallScores *scores, const Strip *of_variants)
{
    Strip of_pairs[2][N_PAIR_PATTERNS];
    for (size_t v = 0; v < TABLE_VARIANTS; v += 2) {
#pragma GCC unroll 16
        for (size_t pattern = 0; pattern < N_PAIR_PATTERNS; pattern++) {
            Strip sum = {0};
            for (size_t variant = v; variant < v + 2; variant++)
                add_scaled(&sum, score_in(scores, variant, pattern), &of_variants[variant]);
            of_pairs[v / 2][pattern].low = sum.low;
            of_pairs[v / 2][pattern].high = sum.high;
        }
    }
    for (size_t high = 0; high < N_PAIR_PATTERNS; high++) {
        for (size_t low = 0; low < N_PAIR_PATTERNS; low++) {
            Strip *entry = &table->of[high * N_PAIR_PATTERNS + low];
            entry->low = of_pairs[0][low].low + of_pairs[1][high].low;
            entry->high = of_pairs[0][low].high + of_pairs[1][high].high;
        }
    }
}

LC_FOR_EACH_PROCESSOR
void lc_patterns_add_transposed(LcPatterns *patterns, const LcStrip *of_variants,
                                size_t first_sample, LcStrip *of_samples)
{
    Table *tables = patterns->tables;
    for (size_t first = 0; first < patterns->n_variants; first += LC_PATTERN_VARIANTS) {
        const uint32_t *words = words_from(patterns, first);
        for (size_t t = 0, v = first; t < N_TABLES; t++, v += TABLE_VARIANTS)
            write_table(&tables[t], patterns->scores + v, (const Strip *)of_variants + v);
        for (size_t sample = first_sample, end = patterns->n_samples; sample < end; sample++) {
            Strip sum = {tables[0].of[words[sample] & 0xff].low,
                         tables[0].of[words[sample] & 0xff].high};
            for (size_t t = 1; t < N_TABLES; t++)
                add(&sum, &tables[t].of[words[sample] >> 8 * t & 0xff]);
            add((Strip *)&of_samples[sample], &sum);
        }
    }
}
