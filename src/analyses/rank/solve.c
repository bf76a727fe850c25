/* Both solvers find y = source + (1 - c) T y by successive over-relaxation, which converges because
 * the weights behind T are symmetric. With a 1 at a pathway as the source, y is the influence of
 * each node on it. With the inflow over each node's strength, y times the strength is the walk. */
#include "analyses/rank/walk.h"

#include "locinet/memory.h"
#include "locinet/processor.h"

#include <math.h>

/* A solver stops when a sweep has moved less than this share of all probability. */
static const double WALK_TOLERANCE = 1e-13;
static const float INFLUENCE_TOLERANCE = 2e-5F;

enum {
    MAX_SWEEPS = 1000, /* the smallest restart needs a quarter of this */
    VECTOR_LANES = 8,
    N_VECTORS = LC_LANES / VECTOR_LANES,
};

typedef float Vector
    __attribute__((vector_size(VECTOR_LANES * sizeof(float)), aligned(sizeof(float)), may_alias));
typedef int32_t Bits __attribute__((vector_size(sizeof(Vector))));

/* The best factor for a bipartite graph, and close to the best for others. */
static double relaxation_for(double restart)
{
    return 2 / (1 + sqrt(1 - (1 - restart) * (1 - restart)));
}

/* Returns the probability that it moved. */
static double sweep_walk(const LcWalk *walk, double restart, const double *inflow, double *y)
{
    double relaxation = relaxation_for(restart);
    double moved = 0;
    for (uint32_t node = 0; node < walk->n_nodes; node++) {
        double sum = 0;
        for (size_t step = walk->offsets[node]; step < walk->offsets[node + 1]; step++)
            sum += walk->exact_weights[step] * y[walk->steps[step].node];
        double change = inflow[node] / walk->strength[node] + (1 - restart) * sum - y[node];
        y[node] += relaxation * change;
        moved += fabs(change) * walk->strength[node];
    }
    return moved;
}

bool lc_walk_settle(const LcWalk *walk, double restart, double *mass, const LcStop *stop,
                    GError **error)
{
    g_autofree double *y = LC_NEW(double, walk->n_nodes, error);
    if (!y)
        return false;
    for (int sweep = 0; sweep < MAX_SWEEPS; sweep++) {
        if (!lc_may_continue(stop, error))
            return false;
        if (sweep_walk(walk, restart, mass, y) < WALK_TOLERANCE)
            break;
    }
    for (uint32_t node = 0; node < walk->n_nodes; node++)
        mass[node] = fmax(0, y[node] * walk->strength[node]);
    return true;
}

/* Nearly all of a ranking's time is spent here. It goes down the terms, as its callers go down
 * their sums, so that all terms are read as one stream, which the processor fetches ahead. */
G_ALWAYS_INLINE static inline void add_rows(const LcRow *rows, const LcTerm *terms, size_t first,
                                            size_t end, Vector parts[N_VECTORS])
{
    for (size_t t = end; t-- > first;) {
        const Vector *row = (const Vector *)&rows[terms[t].node];
        for (int v = 0; v < N_VECTORS; v++)
            parts[v] += terms[t].weight * row[v];
    }
}

LC_FOR_EACH_PROCESSOR
void lc_add_rows(const LcRow *rows, const LcTerm *terms, const uint32_t *ends, size_t n_sums,
                 LcRow *sums)
{
    for (size_t s = n_sums; s-- > 0;) {
        Vector *sum = (Vector *)&sums[s];
        Vector parts[N_VECTORS];
        for (int v = 0; v < N_VECTORS; v++)
            parts[v] = sum[v];
        add_rows(rows, terms, ends[s], ends[s + 1], parts);
        for (int v = 0; v < N_VECTORS; v++)
            sum[v] = parts[v];
    }
}

/* The source of lane i is node `first` + i. Adds each lane's change, weighted by strength, to
 * `moved`. */
LC_FOR_EACH_PROCESSOR
static void sweep_block(const LcWalk *walk, double restart, uint32_t first, LcRow *rows,
                        LcRow *moved)
{
    static const Bits LANES = {0, 1, 2, 3, 4, 5, 6, 7};
    float relaxation = (float)relaxation_for(restart);
    float onward = (float)(1 - restart);
    Bits source = (Bits)((Vector){0} + 1 / onward);
    for (uint32_t node = walk->n_nodes; node-- > 0;) {
        Vector parts[N_VECTORS] = {0};
        add_rows(rows, walk->steps, walk->offsets[node], walk->offsets[node + 1], parts);
        float strength = (float)walk->strength[node];
        Vector *row = (Vector *)&rows[node];
        for (int v = 0; v < N_VECTORS; v++) {
            Bits is_source = LANES + v * VECTOR_LANES == (int32_t)(node - first);
            Vector change = onward * (parts[v] + (Vector)(source & is_source)) - row[v];
            row[v] += relaxation * change;
            ((Vector *)moved)[v] += (Vector)((Bits)change & INT32_MAX) * strength;
        }
    }
}

/* Weighted by strength, a lane adds up to the strength of its source over the restart. */
static bool has_converged(const LcWalk *walk, double restart, uint32_t first, const LcRow *moved)
{
    for (uint32_t i = 0; i < MIN(LC_LANES, walk->n_nodes - first); i++) {
        if (moved->lane[i] > INFLUENCE_TOLERANCE * walk->strength[first + i] / restart)
            return false;
    }
    return true;
}

GBytes *lc_walk_influence(const LcWalk *walk, double restart, uint32_t block, const LcStop *stop,
                          GError **error)
{
    g_autofree LcRow *rows = LC_NEW(LcRow, walk->n_nodes, error);
    LcRow *of_genes = LC_NEW(LcRow, walk->n_genes, error);
    if (!of_genes)
        return NULL;
    g_autoptr(GBytes) influence = g_bytes_new_take(of_genes, walk->n_genes * sizeof *of_genes);
    uint32_t first = walk->n_genes + block * LC_LANES;
    for (int sweep = 0; sweep < MAX_SWEEPS; sweep++) {
        if (!lc_may_continue(stop, error))
            return NULL;
        LcRow moved = {0};
        sweep_block(walk, restart, first, rows, &moved);
        if (has_converged(walk, restart, first, &moved))
            break;
    }
    /* Over-relaxation can leave what is all but zero just below it. */
    for (uint32_t node = 0; node < walk->n_genes; node++) {
        for (int i = 0; i < LC_LANES; i++)
            of_genes[node].lane[i] = MAX(0, rows[node].lane[i]);
    }
    return g_steal_pointer(&influence);
}
