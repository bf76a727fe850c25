#include "locinet/saddlepoint.h"

#include "locinet/memory.h"

#include <math.h>

static const double BINS_PER_UNIT = 32;
static const double MAX_TILT = 50;
/* The tilts are spaced evenly within this of 0, and geometrically beyond. */
static const double TILT_SCALE = 0.25;
/* Below this, the tilted distribution is its extreme value alone, up to rounding. */
static const double MIN_VARIANCE = 1e-10;
static const double SMALLEST_P = 1e-300;
/* Where the approximation holds, its correction leaves more than this of the normal tail. */
static const double MIN_CORRECTED_SHARE = 0.1;

typedef struct {
    double value, weight;
} Atom;

typedef struct {
    double count, sum, sum_of_squares; /* of the distances from the bin's lower edge */
} Bin;

/* Replaces the values in each narrow bin by two with the same mean and variance, so that the cost
 * of K does not grow with their number. The atoms' weights add up to 1. */
static Atom *condense(const double *values, size_t count, size_t *n_atoms, GError **error)
{
    double low = values[0], high = values[0];
    for (size_t i = 1; i < count; i++) {
        low = MIN(low, values[i]);
        high = MAX(high, values[i]);
    }
    size_t n_bins = (size_t)((high - low) * BINS_PER_UNIT) + 1;
    g_autofree Bin *bins = LC_NEW(Bin, n_bins, error);
    Atom *atoms = LC_NEW(Atom, 2 * n_bins, error);
    if (!atoms)
        return NULL;
    for (size_t i = 0; i < count; i++) {
        size_t b = (size_t)((values[i] - low) * BINS_PER_UNIT);
        double distance = values[i] - low - (double)b / BINS_PER_UNIT;
        bins[b] = (Bin){bins[b].count + 1, bins[b].sum + distance,
                        bins[b].sum_of_squares + distance * distance};
    }
    *n_atoms = 0;
    for (size_t b = 0; b < n_bins; b++) {
        if (bins[b].count == 0)
            continue;
        double mean = bins[b].sum / bins[b].count;
        double deviation = sqrt(fmax(bins[b].sum_of_squares / bins[b].count - mean * mean, 0));
        double center = low + (double)b / BINS_PER_UNIT + mean;
        double weight = bins[b].count / (double)count / 2;
        atoms[(*n_atoms)++] = (Atom){center - deviation, weight};
        atoms[(*n_atoms)++] = (Atom){center + deviation, weight};
    }
    return atoms;
}

/* False where the tilt `s` leaves no variance. */
static bool make_node(const Atom *atoms, size_t n_atoms, double s, LcSaddlepointNode *node)
{
    /* Moments about the end that the tilt favors neither overflow nor cancel. */
    double origin = atoms[s > 0 ? n_atoms - 1 : 0].value;
    double total = 0, first = 0, second = 0;
    for (const Atom *atom = atoms; atom < atoms + n_atoms; atom++) {
        double distance = atom->value - origin;
        double weight = atom->weight * exp(s * distance);
        total += weight;
        first += weight * distance;
        second += weight * distance * distance;
    }
    double shift = first / total, variance = second / total - shift * shift;
    if (variance < MIN_VARIANCE)
        return false;
    double root = copysign(sqrt(2 * (s * shift - log(total))), s);
    *node =
        (LcSaddlepointNode){origin + shift, root, s / root, 1 / (s * sqrt(variance)) - 1 / root};
    return true;
}

bool lc_saddlepoint_init(LcSaddlepoint *saddlepoint, const double *values, size_t count,
                         GError **error)
{
    size_t n_atoms = 0;
    g_autofree Atom *atoms = condense(values, count, &n_atoms, error);
    if (!atoms)
        return false;
    *saddlepoint = (LcSaddlepoint){.n_values = count};
    double reach = asinh(MAX_TILT / TILT_SCALE);
    /* With an even number of nodes no tilt is 0, where the correction would be 0 / 0. */
    for (int k = 0; k < LC_SADDLEPOINT_NODES; k++) {
        double s = TILT_SCALE * sinh(reach * (2.0 * k / (LC_SADDLEPOINT_NODES - 1) - 1));
        if (make_node(atoms, n_atoms, s, &saddlepoint->nodes[saddlepoint->n_nodes]))
            saddlepoint->n_nodes++;
    }
    return true;
}

/* The node at or before `mean`, which lies between the first and the last. */
static const LcSaddlepointNode *find_node(const LcSaddlepoint *saddlepoint, double mean)
{
    const LcSaddlepointNode *node = saddlepoint->nodes;
    for (size_t count = saddlepoint->n_nodes; count > 1; count -= count / 2)
        node += node[count / 2].mean <= mean ? count / 2 : 0;
    return node;
}

/* Chernoff's upper bound on the tail, at the tilt of `node`. */
static double bound_tail(const LcSaddlepointNode *node, double n, double mean)
{
    double tilt = node->slope * node->root;
    return exp(-n * (node->root * node->root / 2 + tilt * (mean - node->mean)));
}

double lc_saddlepoint_tail(const LcSaddlepoint *saddlepoint, size_t n_draws, double total)
{
    double n = (double)n_draws, mean = total / n;
    double least = exp(fmax(-n * log((double)saddlepoint->n_values), log(SMALLEST_P)));
    if (mean <= saddlepoint->nodes[0].mean)
        return 1;
    const LcSaddlepointNode *last = &saddlepoint->nodes[saddlepoint->n_nodes - 1];
    if (mean >= last->mean)
        return fmax(bound_tail(last, n, mean), least);
    const LcSaddlepointNode *a = find_node(saddlepoint, mean), *b = a + 1;
    double width = b->mean - a->mean, rise = b->root - a->root, t = (mean - a->mean) / width;
    /* A cubic Hermite curve, since an error in the root is multiplied by the number of draws. */
    double bend = (1 - t) * (a->slope * width - rise) - t * (b->slope * width - rise);
    double w = sqrt(n) * (a->root + t * rise + t * (1 - t) * bend);
    double correction = (a->correction + t * (b->correction - a->correction)) / sqrt(n);
    double normal_tail = erfc(w / M_SQRT2) / 2, chernoff = exp(-w * w / 2);
    double p = normal_tail + chernoff / sqrt(2 * M_PI) * correction;
    /* Where many values are nearly equal, the correction is far too large and can make p negative.
     * Below the mean, Chernoff's bound on the lower tail limits it. */
    p = fmax(p, fmax(MIN_CORRECTED_SHARE * normal_tail, w < 0 ? 1 - chernoff : 0));
    return CLAMP(p, least, 1);
}
