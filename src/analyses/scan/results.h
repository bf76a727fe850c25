/* What a scan finds for one trait: its ranked rows, and what the null says about them. */
#pragma once

#include "analyses/scan/batch.h"
#include "analyses/scan/null_bands.h"

typedef struct {
    uint32_t gene; /* an index into the annotation, like `redundant_with`, which may be LC_NONE */
    uint32_t redundant_with;
    uint32_t n_genes, n_variants;
    LcFit fit;
    double p, q, p_pooled, p_size_matched; /* NAN where they do not apply */
} LcScanRow;

/* A stretch of the genome that lies in most of the null's highest sets. */
typedef struct {
    uint32_t peak, first, last; /* genotyped variants */
    uint32_t n_holding, n_sets; /* the first is 0 where there is no such stretch */
} LcLocus;

/* One block of memory with no pointers, so that a unit can put it out. */
typedef struct {
    double inflation;
    double rewired; /* the mean share of the edges that a permutation replaced */
    double simes_p;
    LcLocus locus;
    LcNullBands null_bands;
    uint32_t n_rows;
    LcScanRow rows[]; /* in rank order */
} LcScanResults;

/* The observed sets, for telling which overlap: each run of variants that lie in the same genes is
 * one member, with their number as its weight. */
typedef struct {
    LcSets *sets;
    uint32_t *weights;
} LcOverlaps;

bool lc_overlaps_init(LcOverlaps *overlaps, const LcRounds *rounds, GError **error) LC_MUST_CHECK;
void lc_overlaps_clear(LcOverlaps *overlaps);

/* The LcScanResults of the batch's trait number `trait`. */
GBytes *lc_scan_results_new(const LcRounds *rounds, const LcOverlaps *overlaps,
                            const LcBatch *batch, size_t trait, GError **error);

/* The cost of the findings of all the group's traits. */
LcEstimate lc_scan_results_estimate(const LcRounds *rounds);

/* Looks for one locus that fills the tail of a competitive null. */
bool lc_find_dominant_locus(const LcRounds *rounds, LcNullPool pool, LcLocus *locus,
                            GError **error) LC_MUST_CHECK;
