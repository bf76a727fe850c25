#include "locinet/calls.h"

#include "locinet/memory.h"
#include "locinet/processor.h"

#include <math.h>
#include <string.h>

/* Calls are handled 32 at a time, as words in the machine's byte order. */
G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);

enum {
    CALLS_PER_WORD = 32,
    READ_BYTES = 1 << 18
};

/* Consecutive samples that a subset keeps. */
typedef struct {
    uint32_t first;
    uint32_t count; /* few enough for one unaligned word to hold them */
} Run;

enum {
    MAX_RUN = 28
};

struct LcBlockReader {
    const LcGenotypes *genotypes;
    LcCalls *block;
    uint32_t max_variants;
    size_t n_leading_bytes; /* whole words of the first samples, where none is left out */
    Run *runs;              /* of the other samples */
    size_t n_runs;
    size_t row_size; /* of all genotyped samples */
    size_t max_rows;
    uint8_t *buffer; /* for that many rows as the file has them */

    /* Made when dosages are first read. */
    LcDosage *dosages, *dosage_buffer;
    LcDosageSums *dosage_sums;
    size_t max_dosage_rows;
};

LcCalls *lc_calls_new(size_t n_samples, uint32_t n_variants, GError **error)
{
    g_autoptr(LcCalls) calls = g_new0(LcCalls, 1);
    calls->n_samples = n_samples;
    calls->n_variants = n_variants;
    calls->stride = lc_calls_stride(n_samples);
    size_t n_spare_rows = 1 + LC_CALLS_OVERREAD / MAX(calls->stride, 1);
    calls->packed = lc_allocate(n_variants + n_spare_rows, calls->stride, error);
    calls->scores = LC_NEW(LcCallScores, n_variants, error);
    return calls->scores ? g_steal_pointer(&calls) : NULL;
}

void lc_calls_free(LcCalls *calls)
{
    if (!calls)
        return;
    g_free(calls->packed);
    g_free(calls->scores);
    g_free(calls);
}

void lc_calls_standardize(const LcCalls *calls, uint32_t variant, size_t first, size_t count,
                          double *values)
{
    const uint8_t *row = lc_calls_row(calls, variant) + first / 4;
    LcCallScores scores = calls->scores[variant];
    for (size_t byte = 0; byte < count / 4; byte++) {
        for (size_t call = 0; call < 4; call++)
            values[4 * byte + call] = scores.of[row[byte] >> (2 * call) & 3];
    }
}

LcBlockReader *lc_block_reader_new(LcSampleSubset subset, uint32_t max_variants, GError **error)
{
    const uint32_t *samples = subset.indexes;
    size_t n_samples = subset.count;
    g_autoptr(LcBlockReader) reader = g_new0(LcBlockReader, 1);
    reader->genotypes = subset.genotypes;
    reader->max_variants = max_variants;
    reader->block = lc_calls_new(n_samples, max_variants, error);
    reader->row_size = lc_packed_size(subset.genotypes->samples.count);
    reader->max_rows = 1 + READ_BYTES / reader->row_size;
    reader->runs = LC_NEW(Run, n_samples, error);
    reader->buffer = LC_NEW(uint8_t, reader->max_rows * reader->row_size + sizeof(uint64_t), error);
    if (!reader->buffer)
        return NULL;
    size_t n_leading = 0;
    while (n_leading < n_samples && samples[n_leading] == n_leading)
        n_leading++;
    n_leading -= n_leading % CALLS_PER_WORD;
    reader->n_leading_bytes = n_leading / 4;
    for (size_t i = n_leading; i < n_samples; i++) {
        if (i == n_leading || samples[i] != samples[i - 1] + 1 ||
            reader->runs[reader->n_runs - 1].count == MAX_RUN)
            reader->runs[reader->n_runs++].first = samples[i];
        reader->runs[reader->n_runs - 1].count++;
    }
    return g_steal_pointer(&reader);
}

void lc_block_reader_free(LcBlockReader *reader)
{
    if (!reader)
        return;
    lc_calls_free(reader->block);
    g_free(reader->runs);
    g_free(reader->buffer);
    g_free(reader->dosages);
    g_free(reader->dosage_buffer);
    g_free(reader->dosage_sums);
    g_free(reader);
}

static uint64_t load_word(const uint8_t *bytes)
{
    uint64_t word = 0;
    memcpy(&word, bytes, sizeof word);
    return word;
}

static void select_samples(const LcBlockReader *reader, const uint8_t *all, uint8_t *row)
{
    row = mempcpy(row, all, reader->n_leading_bytes);
    uint64_t word = 0;
    unsigned filled = 0;
    for (const Run *run = reader->runs; run < reader->runs + reader->n_runs; run++) {
        unsigned n_bits = 2 * run->count;
        uint64_t bits = load_word(all + run->first / 4) >> (2 * (run->first % 4));
        bits &= (UINT64_C(1) << n_bits) - 1;
        word |= bits << filled;
        filled += n_bits;
        if (filled >= 64) {
            memcpy(row, &word, sizeof word);
            row += sizeof word;
            filled %= 64;
            word = bits >> (n_bits - filled);
        }
    }
    if (filled > 0) {
        word |= LC_LOW_BITS << filled;
        memcpy(row, &word, sizeof word);
    }
}

/* One read serves all the wanted variants that follow `next` closely in the file. */
static uint32_t end_of_read(const uint32_t *variants, uint32_t next, uint32_t count,
                            size_t max_rows, uint32_t max_step)
{
    uint32_t end = next + 1;
    while (end < count && variants[end] > variants[end - 1] &&
           variants[end] - variants[end - 1] <= max_step &&
           variants[end] - variants[next] < max_rows)
        end++;
    return end;
}

static const LcCalls *read_block(LcBlockReader *reader, const uint32_t *variants, uint32_t count,
                                 bool with_scores, const LcStop *stop, GError **error)
{
    const LcGenotypes *genotypes = reader->genotypes;
    LcCalls *block = reader->block;
    g_assert(count <= reader->max_variants);
    block->n_variants = count;
    block->dosages = NULL;
    block->dosage_sums = NULL;
    /* Calls that are made from dosages cost too much to read those between the wanted ones. */
    uint32_t max_step = genotypes->read_dosages ? 1 : UINT32_MAX;
    for (uint32_t next = 0; next < count;) {
        uint32_t first = variants[next];
        uint32_t end = end_of_read(variants, next, count, reader->max_rows, max_step);
        if (!lc_may_continue(stop, error) ||
            !genotypes->read_calls(genotypes->source, first, variants[end - 1] - first + 1,
                                   reader->buffer, error))
            return NULL;
        for (; next < end; next++) {
            uint8_t *row = lc_calls_row(block, next);
            select_samples(reader, reader->buffer + (variants[next] - first) * reader->row_size,
                           row);
            if (with_scores)
                block->scores[next] = lc_call_scores(lc_count_calls(row, block->n_samples));
        }
    }
    return block;
}

const LcCalls *lc_block_reader_read(LcBlockReader *reader, const uint32_t *variants, uint32_t count,
                                    const LcStop *stop, GError **error)
{
    return read_block(reader, variants, count, true, stop, error);
}

const LcCalls *lc_block_reader_read_unscored(LcBlockReader *reader, const uint32_t *variants,
                                             uint32_t count, const LcStop *stop, GError **error)
{
    return read_block(reader, variants, count, false, stop, error);
}

static bool make_room_for_dosages(LcBlockReader *reader, GError **error)
{
    size_t n_genotyped = reader->genotypes->samples.count;
    size_t n_padded = lc_padded_samples(reader->block->n_samples);
    reader->max_dosage_rows = 1 + READ_BYTES / (n_genotyped * sizeof(LcDosage));
    if (!reader->dosages)
        reader->dosages = LC_NEW(LcDosage, reader->max_variants * n_padded, error);
    if (!reader->dosage_sums)
        reader->dosage_sums = LC_NEW(LcDosageSums, reader->max_variants, error);
    if (!reader->dosage_buffer)
        reader->dosage_buffer =
            LC_NEW(LcDosage, reader->max_dosage_rows * n_genotyped + MAX_RUN, error);
    return reader->dosages && reader->dosage_sums && reader->dosage_buffer;
}

static void select_dosages(const LcBlockReader *reader, const LcDosage *all, LcDosage *row)
{
    LcDosage *end = row + lc_padded_samples(reader->block->n_samples);
    row = mempcpy(row, all, 4 * reader->n_leading_bytes * sizeof *row);
    for (const Run *run = reader->runs; run < reader->runs + reader->n_runs; run++) {
        /* A copy of a constant size needs no call. The next run overwrites the excess. */
        if (end - row >= MAX_RUN)
            memcpy(row, all + run->first, MAX_RUN * sizeof *row);
        else
            memcpy(row, all + run->first, run->count * sizeof *row);
        row += run->count;
    }
    while (row < end)
        *row++ = LC_DOSAGE_MISSING;
}

const LcCalls *lc_block_reader_read_dosages(LcBlockReader *reader, const uint32_t *variants,
                                            uint32_t count, const LcStop *stop, GError **error)
{
    const LcGenotypes *genotypes = reader->genotypes;
    if (!genotypes->read_dosages)
        return lc_block_reader_read(reader, variants, count, stop, error);
    g_assert(count <= reader->max_variants);
    if (!make_room_for_dosages(reader, error))
        return NULL;
    LcCalls *block = reader->block;
    size_t n_padded = lc_padded_samples(block->n_samples);
    block->n_variants = count;
    block->dosages = reader->dosages;
    block->dosage_sums = reader->dosage_sums;
    for (uint32_t next = 0; next < count;) {
        uint32_t end = end_of_read(variants, next, count, reader->max_dosage_rows, 1);
        const LcDosage *all = reader->dosage_buffer;
        if (!lc_may_continue(stop, error) ||
            !genotypes->read_dosages(genotypes->source, variants[next], end - next,
                                     reader->dosage_buffer, error))
            return NULL;
        for (; next < end; next++, all += genotypes->samples.count) {
            LcDosage *row = block->dosages + next * n_padded;
            uint8_t *calls = lc_calls_row(block, next);
            select_dosages(reader, all, row);
            block->dosage_sums[next] = lc_sum_dosages(row, n_padded);
            lc_nearest_calls(row, n_padded, calls);
            block->scores[next] = lc_call_scores(lc_count_calls(calls, block->n_samples));
        }
    }
    return block;
}

LcCalls *lc_read_block(LcSampleSubset samples, const uint32_t *variants, uint32_t count,
                       const LcStop *stop, GError **error)
{
    g_autoptr(LcBlockReader) reader = lc_block_reader_new(samples, count, error);
    if (!reader || !lc_block_reader_read(reader, variants, count, stop, error))
        return NULL;
    return g_steal_pointer(&reader->block);
}

LC_FOR_EACH_PROCESSOR
LcCallCounts lc_count_calls(const uint8_t *row, size_t n_samples)
{
    size_t n_words = lc_padded_samples(n_samples) / CALLS_PER_WORD;
    uint32_t n_low = 0, n_high = 0, n_both = 0;
    for (size_t w = 0; w < n_words; w++) {
        uint64_t word = load_word(row + w * sizeof word);
        n_low += (uint32_t)__builtin_popcountll(word & LC_LOW_BITS);
        n_high += (uint32_t)__builtin_popcountll(word & ~LC_LOW_BITS);
        n_both += (uint32_t)__builtin_popcountll(word & word >> 1 & LC_LOW_BITS);
    }
    uint32_t n_padding = (uint32_t)(n_words * CALLS_PER_WORD - n_samples);
    LcCallCounts counts = {0};
    counts.of[LC_CALL_ZERO] = n_both;
    counts.of[LC_CALL_ONE] = n_high - n_both;
    counts.of[LC_CALL_MISSING] = n_low - n_both - n_padding;
    counts.of[LC_CALL_TWO] = (uint32_t)n_samples - n_high - counts.of[LC_CALL_MISSING];
    return counts;
}

bool lc_calls_vary(LcCallCounts counts)
{
    int kinds =
        (counts.of[LC_CALL_TWO] > 0) + (counts.of[LC_CALL_ONE] > 0) + (counts.of[LC_CALL_ZERO] > 0);
    return kinds > 1;
}

static double count_called(LcCallCounts counts)
{
    return (double)counts.of[LC_CALL_TWO] + counts.of[LC_CALL_ONE] + counts.of[LC_CALL_ZERO];
}

double lc_minor_allele_frequency(LcCallCounts counts)
{
    double rarer = 2.0 * MIN(counts.of[LC_CALL_TWO], counts.of[LC_CALL_ZERO]);
    return (rarer + counts.of[LC_CALL_ONE]) / (2 * count_called(counts));
}

LcCallScores lc_call_scores(LcCallCounts counts)
{
    if (!lc_calls_vary(counts))
        return (LcCallScores){0};
    double mean = (2.0 * counts.of[LC_CALL_TWO] + counts.of[LC_CALL_ONE]) / count_called(counts);
    LcCallScores scores = {.n_missing = counts.of[LC_CALL_MISSING]};
    scores.of[LC_CALL_TWO] = 2 - mean;
    scores.of[LC_CALL_ONE] = 1 - mean;
    scores.of[LC_CALL_ZERO] = -mean;
    double squares = 0;
    for (int call = 0; call < 4; call++)
        squares += counts.of[call] * scores.of[call] * scores.of[call];
    for (int call = 0; call < 4; call++)
        scores.of[call] /= sqrt(squares / count_called(counts));
    return scores;
}
