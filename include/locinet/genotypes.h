/* A cohort's genotypes. Only samples and variants are in memory: an analysis asks for the calls
 * that it needs. */
#pragma once

#include "locinet/samples.h"

/* A call takes two bits, with the first sample in the low bits of a byte, as in PLINK's .bed. */
typedef enum {
    LC_CALL_TWO = 0, /* copies of the counted allele */
    LC_CALL_MISSING = 1,
    LC_CALL_ONE = 2,
    LC_CALL_ZERO = 3,
} LcGenotypeCall;

/* The expected copies of the counted allele, from 0 to 2, in steps of 1 / LC_DOSAGE_ONE. */
typedef uint16_t LcDosage;

enum {
    LC_DOSAGE_ONE = 1 << 14,
    LC_DOSAGE_TWO = 2 * LC_DOSAGE_ONE,
    LC_DOSAGE_MISSING = UINT16_MAX,
};

typedef struct {
    const char *id;      /* may be "." and may repeat */
    uint32_t chromosome; /* an index into `chromosomes`; LC_NONE if the variant is unplaced */
    uint32_t alleles;    /* in LcGenotypes, an index into `alleles` */
    int64_t position;    /* 1-based */
} LcVariant;

typedef struct {
    LcSamples samples;
    LcVariant *variants; /* in the file's order */
    uint32_t n_variants;
    LcNames *chromosomes; /* as the file spells them */
    LcNames *alleles;     /* each the counted allele, a tab, and the other one */
    const char *build;    /* NULL unless the file states it */
    GStringChunk *strings;

    /* Copies the calls of `count` variants from `first` on, lc_packed_size() bytes each; the bits
     * after the last sample are undefined. Any number of threads may call it at once. */
    bool (*read_calls)(const void *source, uint32_t first, uint32_t count, uint8_t *calls,
                       GError **error);
    /* The same for dosages, one a sample. NULL unless the cohort has dosages, and then its calls
     * are those nearest to them. */
    bool (*read_dosages)(const void *source, uint32_t first, uint32_t count, LcDosage *dosages,
                         GError **error);
    void *source;
    GDestroyNotify free_source;
} LcGenotypes;

void lc_genotypes_free(LcGenotypes *genotypes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcGenotypes, lc_genotypes_free)

/* A variant's id or, where it has none, its position, which is then written to `name`. */
const char *lc_variant_name(const LcGenotypes *genotypes, uint32_t variant, GString *name);

static inline size_t lc_packed_size(size_t n_samples)
{
    return (n_samples + 3) / 4;
}

static inline LcGenotypeCall lc_call_at(const uint8_t *calls, size_t sample)
{
    return (LcGenotypeCall)(calls[sample / 4] >> (2 * (sample % 4)) & 3);
}

/* Packs the call nearest to each dosage into lc_packed_size() bytes. A tie goes to the
 * heterozygote, so that it does not matter which allele is counted. */
void lc_nearest_calls(const LcDosage *dosages, size_t n_samples, uint8_t *calls);

/* The other way. */
void lc_dosages_of_calls(const uint8_t *calls, size_t n_samples, LcDosage *dosages);
