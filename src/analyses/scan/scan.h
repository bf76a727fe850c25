/* The neighborhood scan: a test of each gene's neighborhood for each trait of a study. */
#pragma once

#include "locinet/set_test.h"
#include "locinet/study.h"

typedef enum {
    LC_NULL_SIZE_MATCHED,
    LC_NULL_POOLED,
    LC_NULL_SELF_CONTAINED,
} LcScanNull;

/* The parameters of these names. */
typedef struct {
    LcKernel kernel;
    size_t permutations;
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

/* After the last phase: completes the study's report, and adds to `tables` the LcTables "results",
 * "edges", "variants" and "variants_left_out". */
bool lc_scan_finish(LcScan *scan, GPtrArray *tables, GError **error) LC_MUST_CHECK;
