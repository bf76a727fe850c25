/* PLINK 2's .pgen, after its specification (pgen_spec in plink-ng). The index of a VCF holds such
 * records too.
 *
 * A call or dosage is of all ALT alleles together, so the tracks that tell them apart, and those
 * of phase, are passed over. */
#pragma once

#include "formats/records.h"

/* The bits of a record's type. */
enum {
    LC_PGEN_MAIN_TRACK = 0x07,
    LC_PGEN_MULTIALLELIC = 0x08,
    LC_PGEN_PHASED = 0x10,
    LC_PGEN_DOSAGES = 0x60,
    LC_PGEN_LISTED_DOSAGES = 0x20,
    LC_PGEN_ALL_DOSAGES = 0x40,
    LC_PGEN_MARKED_DOSAGES = 0x60,
    LC_PGEN_PHASED_DOSAGES = 0x80,
};

/* Lists the records of a .pgen, which must have that many samples and variants. */
LcRecords *lc_pgen_open(const LcFile *file, size_t n_samples, size_t n_variants, GError **error);

/* Makes `records` readable once all are listed. Refuses the types that are not read. */
bool lc_pgen_prepare(LcRecords *records, GError **error) LC_MUST_CHECK;

/* Each writes a record of at most lc_pgen_max_size() bytes, and returns its size. The type of the
 * first is 0, and that of the second LC_PGEN_MARKED_DOSAGES. */
size_t lc_pgen_encode_calls(const uint8_t *calls, size_t n_samples, uint8_t *record);
size_t lc_pgen_encode_dosages(const LcDosage *dosages, size_t n_samples, uint8_t *record);

static inline size_t lc_pgen_max_size(size_t n_samples)
{
    return 3 * n_samples + 2;
}
