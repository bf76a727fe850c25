/* Ranking the pathways behind a set of variants, by a random walk with restart from the variants
 * over genes and pathways. docs/ranking.md gives the method and the tables. */
#pragma once

#include "analyses/rank/rank_reference.h"
#include "locinet/phase.h"
#include "locinet/table.h"

typedef struct {
    double restart;     /* 0.01 to 0.99 */
    bool is_uniform;    /* the restart weights */
    double min_matched; /* the share of the query that must have a place */
    uint32_t random_sets;
    bool keeps_loci; /* random sets do, or else they draw each variant on its own */
    int64_t locus_gap;
    uint64_t seed;
    double fdr;
    uint32_t detail_rows; /* the genes, variants and paths listed for each pathway */
} LcRankOptions;

typedef struct LcRanking LcRanking;

/* Links the query and plans the random sets. `reference`, `report` and `stop` outlive the ranking;
 * `stop` may be NULL. */
LcRanking *lc_ranking_new(const LcRankReference *reference, const LcVariantList *query,
                          const LcRankOptions *options, LcReport *report, const LcStop *stop,
                          GError **error);
void lc_ranking_free(LcRanking *ranking);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcRanking, lc_ranking_free)

/* The influence matrix, as an array of GBytes; NULL until its phase is over. It depends only on the
 * annotation, aliases, pathways and networks, and on `restart`. */
GPtrArray *lc_ranking_influence(const LcRanking *ranking, size_t *bytes);

/* Before the first phase: spares the work by using the matrix of an earlier ranking. */
void lc_ranking_use_influence(LcRanking *ranking, GPtrArray *influence);

LcEstimate lc_ranking_estimate(const LcRanking *ranking);

/* Fills the zeroed `phase` with the next, if there is one. */
bool lc_ranking_next_phase(LcRanking *ranking, LcPhase *phase, GError **error) LC_MUST_CHECK;

/* After the last phase: adds the LcTables, with "results" first. */
bool lc_ranking_finish(LcRanking *ranking, GPtrArray *tables, GError **error) LC_MUST_CHECK;
