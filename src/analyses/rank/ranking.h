/* Ranks the pathways behind a set of variants (the query) by a random walk with restart, which goes
 * from the variants to their genes, and on over gene networks and pathways. docs/ranking.md gives
 * the method and the tables.
 *
 * A ranking goes through these files:
 *
 *   1. inputs.c        reads the datasets into a reference (reference.h), which is all that does
 *                      not depend on the query: genes, links, and the walk's graph (walk.h).
 *   2. query.c         links the query's variants to genes, and groups them into loci. For a
 *                      list of genes, gene_query.c and gene_strata.c stand in for it and sampler.c.
 *   3. seed_vector.c   turns a set of variants into the probability mass that enters at each gene.
 *   4. walk_solvers.c  computes the influence matrix: what a unit of mass at each gene adds to the
 *                      probability of each pathway. This is the first phase.
 *   5. random_sets.c   builds the null, with a phase for each wave (waves.c). It draws random sets
 *                      (sampler.c, from sampling_frame.h), multiplies the seed vector of each by
 *                      that matrix, and compares the products with the query's.
 *   6. tables.h        lists the files that write the p-values and the other tables.
 *
 * ranking.c runs steps 2 to 6 for the job type in job.c. */
#pragma once

#include "analyses/rank/reference.h"
#include "locinet/phase.h"
#include "locinet/table.h"

typedef struct {
    double restart;       /* the probability that the walk restarts at a step; 0.01 to 0.99 */
    bool is_uniform;      /* restart weights are 1 for each variant, and not 1 for each gene */
    double min_matched;   /* the fraction of the query that must have a known position */
    uint32_t random_sets; /* how many make up the null; 0 for no test */
    bool stops_early;     /* `random_sets` is then only the most that are drawn */
    bool keeps_loci;      /* random sets move whole loci, and not each variant on its own */
    int64_t locus_gap;    /* variants at most this many bases apart are in one locus */
    uint64_t seed;        /* of the random number generator */
    double fdr;
    uint32_t detail_rows; /* how many genes, variants and paths are listed for each pathway */
} LcRankOptions;

/* The query as the user gives it: variants, or else genes. */
typedef struct {
    LcVariantList *variants;
    LcNames *genes, *background_genes;            /* the background is optional */
    const char *genes_source, *background_source; /* their files' names; not owned */
    char **exclude_regions;                       /* as typed; or NULL */
} LcGivenQuery;

void lc_given_query_clear(LcGivenQuery *given);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LcGivenQuery, lc_given_query_clear)

typedef struct LcRanking LcRanking;

/* Links the query and plans the random sets. `reference`, `report` and `stop` outlive the ranking;
 * `stop` may be NULL. */
LcRanking *lc_ranking_new(const LcRankReference *reference, const LcGivenQuery *query,
                          const LcRankOptions *options, LcReport *report, const LcStop *stop,
                          GError **error);
void lc_ranking_free(LcRanking *ranking);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcRanking, lc_ranking_free)

/* The influence matrix, as a GBytes for each block (see walk.h), and its size in `bytes`; NULL
 * until its phase is over. It depends only on the annotation, aliases, pathways and networks, and
 * on `restart`, so it can be cached. */
GPtrArray *lc_ranking_influence(const LcRanking *ranking, size_t *bytes);

/* Reuses the matrix of an earlier ranking, which leaves the first phase nothing to do. Call it
 * before that phase. */
void lc_ranking_use_influence(LcRanking *ranking, GPtrArray *influence);

LcEstimate lc_ranking_estimate(const LcRanking *ranking);

/* Fills the zeroed `phase` with the next phase, and leaves it zeroed if there is none. */
bool lc_ranking_next_phase(LcRanking *ranking, LcPhase *phase, GError **error) LC_MUST_CHECK;

/* After the last phase: adds the LcTables, with "results" first. */
bool lc_ranking_finish(LcRanking *ranking, GPtrArray *tables, GError **error) LC_MUST_CHECK;
