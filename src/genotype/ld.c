/* A call is coded as -1, 0 or 1, so that every sum over samples is a count of bits. */
#include "locinet/ld.h"

#include "locinet/calls.h"
#include "locinet/memory.h"
#include "locinet/processor.h"

#include <string.h>

enum {
    SAMPLES_PER_GROUP = 64,
    N_SLOTS = LC_PRUNE_WINDOW + 1 /* the window and the candidate */
};
static const uint64_t LOW_BITS = 0x5555555555555555; /* also 32 missing calls */

/* Rounding must not decide a correlation that equals the threshold. */
static const double TIE_TOLERANCE = 1e-12;

/* One bit for each sample of a group. */
typedef struct {
    uint64_t called;
    uint64_t nonzero;
    uint64_t negative;
} Group;

typedef struct {
    Group *groups;
    double mean;
    double squares; /* about the mean */
    bool is_complete;
} Row;

struct LcPruner {
    size_t n_samples;
    size_t n_groups;
    double max_r2;
    Group *groups;
    Row rows[N_SLOTS]; /* a ring */
    size_t n_admitted;
};

static size_t count_groups(size_t n_samples)
{
    return (n_samples + SAMPLES_PER_GROUP - 1) / SAMPLES_PER_GROUP;
}

G_ALWAYS_INLINE static inline int64_t signed_count(uint64_t nonzero, uint64_t negative)
{
    return __builtin_popcountll(nonzero) - 2 * __builtin_popcountll(nonzero & negative);
}

/* The sum of the products of the centered calls. */
LC_FOR_EACH_PROCESSOR
static double covariation(const LcPruner *pruner, const Row *a, const Row *b)
{
    const Group *x = a->groups;
    const Group *y = b->groups;
    int64_t products = 0;
    for (size_t g = 0; g < pruner->n_groups; g++)
        products += signed_count(x[g].nonzero & y[g].nonzero, x[g].negative ^ y[g].negative);
    if (a->is_complete && b->is_complete)
        return (double)products - (double)pruner->n_samples * a->mean * b->mean;

    int64_t sum_a = 0;
    int64_t sum_b = 0;
    int64_t n_both = 0;
    for (size_t g = 0; g < pruner->n_groups; g++) {
        sum_a += signed_count(x[g].nonzero & y[g].called, x[g].negative);
        sum_b += signed_count(y[g].nonzero & x[g].called, y[g].negative);
        n_both += __builtin_popcountll(x[g].called & y[g].called);
    }
    return (double)products - b->mean * (double)sum_a - a->mean * (double)sum_b +
           (double)n_both * a->mean * b->mean;
}

LcPruner *lc_pruner_new(size_t n_samples, double max_r2, GError **error)
{
    g_autoptr(LcPruner) pruner = g_new0(LcPruner, 1);
    pruner->n_samples = n_samples;
    pruner->n_groups = count_groups(n_samples);
    pruner->max_r2 = max_r2;
    pruner->groups = LC_NEW(Group, N_SLOTS * pruner->n_groups, error);
    if (!pruner->groups)
        return NULL;
    for (size_t slot = 0; slot < N_SLOTS; slot++)
        pruner->rows[slot].groups = pruner->groups + slot * pruner->n_groups;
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
    pruner->n_admitted = 0;
}

/* Two words of calls are interleaved, since the order of the samples does not matter. */
static Group split_bits(const uint8_t *calls, size_t n_bytes)
{
    uint64_t words[2] = {LOW_BITS, LOW_BITS};
    memcpy(words, calls, MIN(n_bytes, sizeof words));
    uint64_t low = (words[0] & LOW_BITS) | (words[1] & LOW_BITS) << 1;
    uint64_t high = (words[0] >> 1 & LOW_BITS) | (words[1] & ~LOW_BITS);
    return (Group){.called = ~low | high, .nonzero = ~(low ^ high), .negative = high};
}

static void load_row(const LcPruner *pruner, const uint8_t *calls, Row *row)
{
    size_t stride = lc_calls_stride(pruner->n_samples);
    for (size_t g = 0; g < pruner->n_groups; g++) {
        size_t offset = g * SAMPLES_PER_GROUP / 4;
        row->groups[g] = split_bits(calls + offset, stride - offset);
    }
    LcCallCounts counts = lc_count_calls(calls, pruner->n_samples);
    double sum = (double)counts.of[LC_CALL_TWO] - counts.of[LC_CALL_ZERO];
    row->mean = sum / (double)(pruner->n_samples - counts.of[LC_CALL_MISSING]);
    row->squares = (double)counts.of[LC_CALL_TWO] + counts.of[LC_CALL_ZERO] - sum * row->mean;
    row->is_complete = counts.of[LC_CALL_MISSING] == 0;
}

bool lc_pruner_admit(LcPruner *pruner, const uint8_t *row)
{
    Row *candidate = &pruner->rows[pruner->n_admitted % N_SLOTS];
    load_row(pruner, row, candidate);
    /* The nearest rows come first, as the likeliest to refuse it. */
    for (size_t back = 1; back <= MIN(pruner->n_admitted, LC_PRUNE_WINDOW); back++) {
        const Row *admitted = &pruner->rows[(pruner->n_admitted - back) % N_SLOTS];
        double shared = covariation(pruner, candidate, admitted);
        double r2 = shared * shared / (candidate->squares * admitted->squares);
        if (r2 > pruner->max_r2 + TIE_TOLERANCE)
            return false;
    }
    pruner->n_admitted++;
    return true;
}
