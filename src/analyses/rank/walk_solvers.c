/* The two solvers of the walk, in the notation of walk.h. Both solve
 *
 *     y = s + (1 - c) T y
 *
 * by successive over-relaxation (SOR), which converges because W is symmetric. With s = D^-1 b, the
 * stationary probabilities are x = D y. With s the unit vector of a pathway, y is that pathway's
 * column of the influence matrix. */
#include "analyses/rank/walk.h"

#include "locinet/memory.h"
#include "locinet/processor.h"

#include <math.h>

/* A solver stops when the residuals of one sweep, each times its node's strength, add up to less
 * than this. For a column of the influence matrix, the bound is relative to the sum of D y. */
static const double WALK_TOLERANCE = 1e-13;
static const float INFLUENCE_TOLERANCE = 2e-5F;

enum {
    MAX_SWEEPS = 1000, /* the smallest restart needs a quarter of this */
    VECTOR_LANES = 8,
    N_VECTORS = LC_BLOCK_WIDTH / VECTOR_LANES,
};

typedef float Vector
    __attribute__((vector_size(VECTOR_LANES * sizeof(float)), aligned(sizeof(float)), may_alias));
typedef int32_t Bits __attribute__((vector_size(sizeof(Vector))));

/* The SOR factor that is optimal for a bipartite graph, and close to optimal for others. The Jacobi
 * iteration has the spectral radius 1 - c. */
static double relaxation_for(double restart)
{
    return 2 / (1 + sqrt(1 - (1 - restart) * (1 - restart)));
}

bool lc_walk_solve(const LcWalk *walk, double restart, double *mass, const LcStop *stop,
                   GError **error)
{
    g_autofree double *y = LC_NEW(double, walk->n_nodes, error);
    if (!y)
        return false;
    double relaxation = relaxation_for(restart);
    for (int sweep = 0; sweep < MAX_SWEEPS; sweep++) {
        if (!lc_may_continue(stop, error))
            return false;
        double residual = 0;
        for (uint32_t node = 0; node < walk->n_nodes; node++) {
            double sum = 0;
            for (size_t step = walk->offsets[node]; step < walk->offsets[node + 1]; step++)
                sum += walk->step_probabilities[step] * y[walk->steps[step].node];
            double change = mass[node] / walk->strength[node] + (1 - restart) * sum - y[node];
            y[node] += relaxation * change;
            residual += fabs(change) * walk->strength[node];
        }
        if (residual < WALK_TOLERANCE)
            break;
    }
    for (uint32_t node = 0; node < walk->n_nodes; node++)
        mass[node] = fmax(0, y[node] * walk->strength[node]);
    return true;
}

/* Adds weight * row to `parts` for the terms from `first` to `end` - 1. Nearly all of a ranking's
 * time is spent here. This loop and its callers' loops all run backwards, so the terms are read as
 * one sequential stream, which the processor prefetches. */
G_ALWAYS_INLINE static inline void add_rows(const LcBlockRow *rows, const LcNodeWeight *terms,
                                            size_t first, size_t end, Vector parts[N_VECTORS])
{
    for (size_t t = end; t-- > first;) {
        const Vector *row = (const Vector *)&rows[terms[t].node];
        for (int v = 0; v < N_VECTORS; v++)
            parts[v] += terms[t].weight * row[v];
    }
}

LC_FOR_EACH_PROCESSOR
void lc_add_weighted_rows(const LcBlockRow *rows, const LcNodeWeight *terms, const uint32_t *ends,
                          size_t n_sums, LcBlockRow *sums)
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

/* One SOR sweep for all columns of a block. For column i, s is the unit vector of node `first` + i.
 * Adds the absolute residuals, each times its node's strength, to `residual`. */
LC_FOR_EACH_PROCESSOR
static void sweep_block(const LcWalk *walk, double restart, uint32_t first, LcBlockRow *rows,
                        LcBlockRow *residual)
{
    static const Bits LANES = {0, 1, 2, 3, 4, 5, 6, 7};
    float relaxation = (float)relaxation_for(restart);
    float continuing = (float)(1 - restart);
    /* s / (1 - c) at the pathway's own node, since the sum below is multiplied by 1 - c. */
    Bits source = (Bits)((Vector){0} + 1 / continuing);
    for (uint32_t node = walk->n_nodes; node-- > 0;) {
        Vector parts[N_VECTORS] = {0};
        add_rows(rows, walk->steps, walk->offsets[node], walk->offsets[node + 1], parts);
        float strength = (float)walk->strength[node];
        Vector *row = (Vector *)&rows[node];
        for (int v = 0; v < N_VECTORS; v++) {
            Bits is_source = LANES + v * VECTOR_LANES == (int32_t)(node - first);
            Vector change = continuing * (parts[v] + (Vector)(source & is_source)) - row[v];
            row[v] += relaxation * change;
            /* Clearing the sign bit gives the absolute value. */
            ((Vector *)residual)[v] += (Vector)((Bits)change & INT32_MAX) * strength;
        }
    }
}

/* At the solution, the sum of D y for a column is its pathway's strength divided by c. */
static bool has_converged(const LcWalk *walk, double restart, uint32_t first,
                          const LcBlockRow *residual)
{
    for (uint32_t i = 0; i < MIN(LC_BLOCK_WIDTH, walk->n_nodes - first); i++) {
        if (residual->column[i] > INFLUENCE_TOLERANCE * walk->strength[first + i] / restart)
            return false;
    }
    return true;
}

GBytes *lc_walk_influence(const LcWalk *walk, double restart, uint32_t block, const LcStop *stop,
                          GError **error)
{
    g_autofree LcBlockRow *rows = LC_NEW(LcBlockRow, walk->n_nodes, error);
    LcBlockRow *of_genes = LC_NEW(LcBlockRow, walk->n_genes, error);
    if (!of_genes)
        return NULL;
    g_autoptr(GBytes) influence = g_bytes_new_take(of_genes, walk->n_genes * sizeof *of_genes);
    uint32_t first = walk->n_genes + block * LC_BLOCK_WIDTH;
    for (int sweep = 0; sweep < MAX_SWEEPS; sweep++) {
        if (!lc_may_continue(stop, error))
            return NULL;
        LcBlockRow residual = {0};
        sweep_block(walk, restart, first, rows, &residual);
        if (has_converged(walk, restart, first, &residual))
            break;
    }
    /* Over-relaxation can leave tiny negative values where the solution is close to 0. */
    for (uint32_t node = 0; node < walk->n_genes; node++) {
        for (int i = 0; i < LC_BLOCK_WIDTH; i++)
            of_genes[node].column[i] = MAX(0, rows[node].column[i]);
    }
    return g_steal_pointer(&influence);
}
