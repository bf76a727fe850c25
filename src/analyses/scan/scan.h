/* The neighborhood scan: a test of each gene's neighborhood for each trait of a study.
 *
 * scan.c orders the work. rounds.h makes the observed and permuted sets, batch.h tests them, and
 * waves.h counts the null values and decides how many permutations a trait gets. results.h turns
 * the counts into p-values and ranks, and summary.h and tables.h report them. */
#pragma once

#include "locinet/set_test.h"
#include "study/study.h"

enum {
    LC_MAX_PERMUTATIONS = 1000000
};

typedef enum {
    LC_NULL_SIZE_MATCHED,
    LC_NULL_POOLED,
    LC_NULL_SELF_CONTAINED,
} LcScanNull;

/* The job parameters of these names. */
typedef struct {
    LcKernel kernel;
    size_t permutations;
    bool has_waves; /* `permutations` is null */
    double rewire;
    LcScanNull null_model;
    double fdr;
    double trait_fdr;
} LcScanOptions;

typedef struct LcScan LcScan;

/* Plans the scan and estimates its cost. Takes over `study`, also on failure. */
LcScan *lc_scan_new(LcStudy *study, LcScanOptions options, LcEstimate *estimate, GError **error);
void lc_scan_free(LcScan *scan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcScan, lc_scan_free)

/* Promises, before the first phase, that no unit of a divisible phase will be run, but only merged.
 * The scan then loads no genotypes for them. */
void lc_scan_only_merge(LcScan *scan);

/* Concludes the phase before, and fills the zeroed `phase` with the next, if there is one. */
bool lc_scan_next_phase(LcScan *scan, LcPhase *phase, GError **error) LC_MUST_CHECK;

/* After the last phase: completes the study's report, and adds to `tables` the LcTables of
 * tables.h, with "results" first. */
bool lc_scan_finish(LcScan *scan, GPtrArray *tables, GError **error) LC_MUST_CHECK;
