/* Finding the variants of a study among genotyped ones, by id or else by position. */
#pragma once

#include "locinet/genotypes.h"

/* A variant as a study gives it. Any part may be unknown. */
typedef struct {
    const char *id;         /* or NULL; it may be a list, such as "rs1,rs2" */
    uint32_t chromosome;    /* or LC_NONE */
    int64_t position;       /* or 0 */
    const char *alleles[2]; /* in either order, on either strand; each may be NULL */
} LcSoughtVariant;

/* The better fit is the greater. */
typedef enum {
    LC_ALLELES_DIFFER,
    LC_ALLELES_UNKNOWN,   /* one side has none, or has codes such as 1 and 2 */
    LC_ALLELES_RESPELLED, /* the same on the other strand, or with other bases around them */
    LC_ALLELES_SAME,
} LcAlleleFit;

/* `genotyped` is one of an LcGenotypes's `alleles`. */
LcAlleleFit lc_alleles_fit(const char *const alleles[2], const char *genotyped);

typedef enum {
    LC_FOUND_BY_ID,
    LC_FOUND_BY_POSITION,
    LC_FOUND_OTHER_ALLELES, /* the id or the position is there, but the alleles do not fit */
    LC_FOUND_SEVERAL,       /* different variants fit equally well */
    LC_FOUND_NOTHING,
} LcFoundKind;

typedef struct {
    LcFoundKind kind;
    uint32_t variant; /* with the first two kinds, as is `fit` */
    LcAlleleFit fit;
} LcFound;

/* It serves one thread at a time. */
typedef struct LcVariantFinder LcVariantFinder;

/* `genotypes` must outlive the finder. */
LcVariantFinder *lc_variant_finder_new(const LcGenotypes *genotypes, GError **error);
void lc_variant_finder_free(LcVariantFinder *finder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcVariantFinder, lc_variant_finder_free)

/* The chromosome of `sought` is an index into those of the genotypes. It is fastest for variants
 * that come in their order. */
LcFound lc_variant_finder_find(LcVariantFinder *finder, const LcSoughtVariant *sought);
