/* A call is coded as its allele count less 1. That is -1, 0 or 1, so every sum over the samples is
 * a population count of bits. */
#include "locinet/ld.h"

#include "locinet/memory.h"
#include "locinet/processor.h"

#include <string.h>

enum {
    SAMPLES_PER_GROUP = 64,
    N_SLOTS = LC_PRUNE_WINDOW + 1 /* the window and the candidate */
};

/* Rounding must not decide a correlation that equals the threshold. */
static const double TIE_TOLERANCE = 1e-12;

/* The calls of 64 samples, as bit planes. `negative` has a meaning only where `nonzero` is set. */
typedef struct {
    uint64_t called;
    uint64_t nonzero;
    uint64_t negative;
} BitPlanes;

typedef struct {
    BitPlanes *groups;
    double mean;
    double squares; /* the sum of squared deviations from the mean */
    bool is_complete;
} Row;

struct LcPruner {
    size_t n_samples;
    double max_r2;
    BitPlanes *groups;
    Row rows[N_SLOTS]; /* a ring buffer */
    size_t n_kept;
};

static size_t count_groups(size_t n_samples)
{
    return (n_samples + SAMPLES_PER_GROUP - 1) / SAMPLES_PER_GROUP;
}

G_ALWAYS_INLINE static inline int64_t signed_count(uint64_t nonzero, uint64_t negative)
{
    return __builtin_popcountll(nonzero) - 2 * __builtin_popcountll(nonzero & negative);
}

/* The sum of (a - mean of a) (b - mean of b) over the samples that are called in both. */
LC_FOR_EACH_PROCESSOR
static double centered_dot(size_t n_samples, const Row *a, const Row *b)
{
    const BitPlanes *x = a->groups;
    const BitPlanes *y = b->groups;
    int64_t products = 0;
    for (size_t g = 0; g < count_groups(n_samples); g++)
        products += signed_count(x[g].nonzero & y[g].nonzero, x[g].negative ^ y[g].negative);
    if (a->is_complete && b->is_complete)
        return (double)products - (double)n_samples * a->mean * b->mean;

    int64_t sum_a = 0;
    int64_t sum_b = 0;
    int64_t n_both = 0;
    for (size_t g = 0; g < count_groups(n_samples); g++) {
        sum_a += signed_count(x[g].nonzero & y[g].called, x[g].negative);
        sum_b += signed_count(y[g].nonzero & x[g].called, y[g].negative);
        n_both += __builtin_popcountll(x[g].called & y[g].called);
    }
    return (double)products - b->mean * (double)sum_a - a->mean * (double)sum_b +
           (double)n_both * a->mean * b->mean;
}

static bool is_in_ld(size_t n_samples, const Row *a, const Row *b, double threshold)
{
    double dot = centered_dot(n_samples, a, b);
    return dot * dot / (a->squares * b->squares) > threshold + TIE_TOLERANCE;
}

LcPruner *lc_pruner_new(size_t n_samples, double max_r2, GError **error)
{
    g_autoptr(LcPruner) pruner = g_new0(LcPruner, 1);
    pruner->n_samples = n_samples;
    size_t n_groups = count_groups(n_samples);
    pruner->max_r2 = max_r2;
    pruner->groups = LC_NEW(BitPlanes, N_SLOTS * n_groups, error);
    if (!pruner->groups)
        return NULL;
    for (size_t slot = 0; slot < N_SLOTS; slot++)
        pruner->rows[slot].groups = pruner->groups + slot * n_groups;
    return g_steal_pointer(&pruner);
}

void lc_pruner_free(LcPruner *pruner)
{
    if (!pruner)
        return;
    g_free(pruner->groups);
    g_free(pruner);
}

void lc_pruner_reset(LcPruner *pruner)
{
    pruner->n_kept = 0;
}

/* Splits up to 64 packed calls into bit planes. This interleaves the samples of the two words,
 * which does no harm, since every row gets the same order. */
static BitPlanes split_bits(const uint8_t *calls, size_t n_bytes)
{
    uint64_t words[2] = {LC_LOW_BITS, LC_LOW_BITS};
    memcpy(words, calls, MIN(n_bytes, sizeof words));
    uint64_t low = (words[0] & LC_LOW_BITS) | (words[1] & LC_LOW_BITS) << 1;
    uint64_t high = (words[0] >> 1 & LC_LOW_BITS) | (words[1] & ~LC_LOW_BITS);
    return (BitPlanes){.called = ~low | high, .nonzero = ~(low ^ high), .negative = high};
}

static void load_row(size_t n_samples, const uint8_t *calls, Row *row)
{
    size_t stride = lc_calls_stride(n_samples);
    for (size_t g = 0; g < count_groups(n_samples); g++) {
        size_t offset = g * SAMPLES_PER_GROUP / 4;
        row->groups[g] = split_bits(calls + offset, stride - offset);
    }
    LcCallCounts counts = lc_count_calls(calls, n_samples);
    double sum = (double)counts.of[LC_CALL_TWO] - counts.of[LC_CALL_ZERO];
    row->mean = sum / (double)(n_samples - counts.of[LC_CALL_MISSING]);
    row->squares = (double)counts.of[LC_CALL_TWO] + counts.of[LC_CALL_ZERO] - sum * row->mean;
    row->is_complete = counts.of[LC_CALL_MISSING] == 0;
}

bool lc_pruner_admit(LcPruner *pruner, const uint8_t *row)
{
    Row *candidate = &pruner->rows[pruner->n_kept % N_SLOTS];
    load_row(pruner->n_samples, row, candidate);
    /* The nearest variants come first, since they are the likeliest to be in high LD with it. */
    for (size_t back = 1; back <= MIN(pruner->n_kept, LC_PRUNE_WINDOW); back++) {
        const Row *kept = &pruner->rows[(pruner->n_kept - back) % N_SLOTS];
        if (is_in_ld(pruner->n_samples, candidate, kept, pruner->max_r2))
            return false;
    }
    pruner->n_kept++;
    return true;
}

uint32_t *lc_ld_clump(const LcCalls *calls, double min_r2, const LcStop *stop, GError **error)
{
    size_t n_groups = count_groups(calls->n_samples);
    g_autofree BitPlanes *groups = lc_allocate(calls->n_variants, n_groups * sizeof *groups, error);
    g_autofree Row *rows = LC_NEW(Row, calls->n_variants, error);
    g_autofree uint32_t *leaders = LC_NEW(uint32_t, calls->n_variants, error);
    for (uint32_t v = 0; leaders && v < calls->n_variants; v++) {
        if (!lc_may_continue(stop, error))
            return NULL;
        rows[v].groups = groups + v * n_groups;
        load_row(calls->n_samples, lc_calls_row(calls, v), &rows[v]);
        uint32_t leader = 0;
        while (leader < v && (leaders[leader] != leader ||
                              !is_in_ld(calls->n_samples, &rows[v], &rows[leader], min_r2)))
            leader++;
        leaders[v] = leader;
    }
    return g_steal_pointer(&leaders);
}
