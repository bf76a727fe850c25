/* The fields of an LcRanking, for the files that run its phases and write its tables. */
#pragma once

#include "analyses/rank/sampler.h"
#include "analyses/rank/seed_vector.h"

/* How the random sets compare with the query at one pathway. For one set, let d be the probability
 * that it gives the pathway minus the probability that the query does. */
typedef struct {
    uint64_t n_sets;            /* that it has been compared with */
    uint64_t n_at_least;        /* the sets with d >= 0, up to rounding */
    double sum, sum_of_squares; /* of d */
} LcNullTally;

/* The random sets of one phase, and the pathways that they are computed for. */
typedef struct {
    uint32_t first, end; /* the numbers of its sets */
    uint32_t *pathways;  /* in ascending order */
    uint32_t n_pathways;
    /* Once they are few, those pathways' columns of the influence matrix, packed into blocks.
     * Until then NULL, and all pathways are computed. */
    LcBlockRow *packed;
} LcWave;

struct LcRanking {
    const LcRankReference *reference;
    LcRankOptions options;
    LcReport *report;
    const LcStop *stop;
    unsigned n_phases_begun;
    double influence_time_fraction; /* the first phase's part of the estimated time */

    LcQuery *query;
    LcSeedModel model;
    LcSeedVector *seeds; /* the query's */
    LcSampler *sampler;  /* NULL without random sets */

    GPtrArray *influence; /* a GBytes for each block of the influence matrix */
    /* The query's pathway probabilities, a row for each block. They come from the influence matrix,
     * as those of the random sets do, so that its rounding errors affect both alike. The results
     * table shows more exact ones. */
    LcBlockRow *observed;
    LcNullTally *tallies; /* for each pathway */
    LcWave wave;          /* the latest */
    /* The pathway probabilities of the first random sets, at [set * n_blocks + block]. */
    LcBlockRow *stored;
};

/* One block of the influence matrix: a row for each gene node. */
static inline const LcBlockRow *lc_ranking_block(const LcRanking *ranking, uint32_t block)
{
    return g_bytes_get_data(ranking->influence->pdata[block], NULL);
}
