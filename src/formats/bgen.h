/* BGEN 1.2 and 1.3, that is "layout 2". A dosage is of all alleles but the first. */
#pragma once

#include "formats/cohort.h"
#include "formats/records.h"

/* The `encoding` of its records. A record's type is its number of alleles, up to 255, and it starts
 * with the length of its genotype data. */
typedef enum {
    LC_BGEN_PLAIN,
    LC_BGEN_ZLIB,
    LC_BGEN_ZSTD,
} LcBgenCompression;

/* For LcRecords. */
bool lc_bgen_read_dosages(const LcRecords *records, uint32_t first, uint32_t count,
                          LcDosage *dosages, GError **error) LC_MUST_CHECK;

/* Lists the samples of a BGEN in the cohort: those of its .sample or, where `list` is NULL, its own
 * `names`. It may have no names, but always has `n_samples`. */
bool lc_bgen_add_samples(LcCohort *cohort, const LcFile *bgen, const LcFile *list,
                         const GPtrArray *names, size_t n_samples, GError **error) LC_MUST_CHECK;
