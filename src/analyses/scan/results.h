/* What a scan finds for one trait: its ranked rows, and what the null says about them. */
#pragma once

#include "analyses/scan/dominant_locus.h"
#include "analyses/scan/null_bands.h"
#include "analyses/scan/waves.h"

typedef struct {
    uint32_t gene; /* an index into the annotation, like `redundant_with`, which may be LC_NONE */
    uint32_t redundant_with;
    uint32_t n_genes, n_variants;
    LcFit fit;
    double p, q, p_pooled, p_size_matched; /* NAN where they do not apply */
} LcScanRow;

/* One block of memory with no pointers, so that it can be a unit's output. */
typedef struct {
    size_t n_permutations;
    double inflation; /* from lc_inflation() */
    double rewired;   /* the mean share of the edges that a permutation replaced */
    double simes_p;   /* for the trait as a whole: its smallest q */
    LcDominantLocus locus;
    LcNullBands null_bands;
    uint32_t n_rows;
    LcScanRow rows[]; /* in rank order */
} LcScanResults;

/* The observed sets, in a short form for measuring their overlap. Variants that lie in just the
 * same genes are represented by the first of them, whose weight is their number. */
typedef struct {
    LcSets *sets;
    uint32_t *weights;
} LcOverlaps;

bool lc_overlaps_init(LcOverlaps *overlaps, const LcRounds *rounds, GError **error) LC_MUST_CHECK;
void lc_overlaps_clear(LcOverlaps *overlaps);

/* The LcScanResults of the batch's trait number `trait`. `tally` is NULL without permutations. */
GBytes *lc_scan_results_new(const LcRounds *rounds, const LcOverlaps *overlaps,
                            const LcBatch *batch, size_t trait, const LcTally *tally,
                            GError **error);

/* The cost of the results of all the group's traits. */
LcEstimate lc_scan_results_estimate(const LcRounds *rounds);
