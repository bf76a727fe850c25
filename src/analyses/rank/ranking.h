/* The inside of an LcRanking. */
#pragma once

#include "analyses/rank/inflow.h"
#include "analyses/rank/sampler.h"

/* How the random sets compare with the query at one pathway. */
typedef struct {
    uint64_t n_at_least;
    double sum, sum_of_squares; /* of their probability less the query's */
} LcTally;

/* The standard deviation of the random sets' probabilities; NAN where they do not vary. */
double lc_tally_deviation(const LcTally *tally, double n_sets);

struct LcRanking {
    const LcRankReference *reference;
    LcRankOptions options;
    LcReport *report;
    const LcStop *stop;
    unsigned n_phases_begun;
    double influence_share; /* of the time */

    LcQuery *query;
    LcInflowRules rules;
    LcInflow *inflow;   /* the query's */
    LcSampler *sampler; /* NULL without random sets */

    GPtrArray *influence;
    /* The query's probabilities through the influence matrix, a row for each block. Random sets are
     * compared with these, so that the matrix's rounding treats both alike. */
    LcRow *observed;
    LcTally *tallies; /* for each lane of each block */
    LcRow *kept;      /* the first random sets' probabilities, set by set */
};

static inline const LcRow *lc_ranking_block(const LcRanking *ranking, uint32_t block)
{
    return g_bytes_get_data(ranking->influence->pdata[block], NULL);
}

/* random_sets.c */

/* Adds what the random sets will cost. */
void lc_random_sets_estimate(const LcRanking *ranking, LcEstimate *estimate);
bool lc_random_sets_phase(LcRanking *ranking, LcPhase *phase, GError **error) LC_MUST_CHECK;

/* How many sets are in `kept`. */
size_t lc_random_sets_kept(const LcRanking *ranking);

/* Reports how many pathways have p <= 0.05, beside how many the random sets have. */
void lc_random_sets_report(const LcRanking *ranking, const double *p, LcReport *report);

/* The tables, each in a file of its name. */

bool lc_add_results_table(const LcRanking *ranking, GPtrArray *tables, uint32_t *order,
                          GError **error) LC_MUST_CHECK;
bool lc_add_query_tables(const LcRanking *ranking, GPtrArray *tables, GError **error) LC_MUST_CHECK;

/* `order` lists the pathways by rank, as lc_add_results_table() has filled it. */
bool lc_add_share_tables(const LcRanking *ranking, const uint32_t *order, GPtrArray *tables,
                         GError **error) LC_MUST_CHECK;
bool lc_add_null_table(const LcRanking *ranking, const uint32_t *order, GPtrArray *tables,
                       GError **error) LC_MUST_CHECK;

#define LC_ADD_TABLE(tables, name, columns)                                                        \
    lc_add_table((tables), lc_table_new((name), (columns), G_N_ELEMENTS(columns)))

static inline LcTable *lc_add_table(GPtrArray *tables, LcTable *table)
{
    g_ptr_array_add(tables, table);
    return table;
}

/* The name of each linked variant of the query in the tables, such as "7:117559590". */
GStrv lc_ranking_variant_names(const LcRanking *ranking);
