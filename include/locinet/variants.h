/* Lists of variants: a ranking's query or background, or the variants that a scan keeps. */
#pragma once

#include "locinet/genotypes.h"
#include "locinet/report.h"

/* A chromosome's index and a position on it as one number, which sorts in that order. */
typedef uint64_t LcSite;

#define LC_POSITION_BITS 40
#define LC_MAX_POSITION ((INT64_C(1) << LC_POSITION_BITS) - 1)
#define LC_NO_SITE UINT64_MAX

static inline LcSite lc_site(uint32_t chromosome, int64_t position)
{
    return (uint64_t)chromosome << LC_POSITION_BITS | (uint64_t)position;
}

static inline uint32_t lc_site_chromosome(LcSite site)
{
    return (uint32_t)(site >> LC_POSITION_BITS);
}

static inline int64_t lc_site_position(LcSite site)
{
    return (int64_t)(site & LC_MAX_POSITION);
}

typedef struct {
    char *source; /* the file's name, for messages */
    /* In the file's order, with its repeats. `id` is never NULL: it is the file's name for the
     * variant, be that an rsID or a position. One that has only an id is unplaced. */
    LcVariant *variants;
    uint32_t count;
    LcNames *chromosomes; /* as the file first spells them */
    const char *build;    /* NULL unless the file states it */
    GStringChunk *strings;
} LcVariantList;

void lc_variant_list_free(LcVariantList *list);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcVariantList, lc_variant_list_free)

/* Looks up positions by id: each variant that is on no chromosome of `known` gets the chromosome
 * and position that `known` has for its id, in any letter case. If there are two, a main chromosome
 * goes before an alternate contig, and X before Y. Any other id with several positions is counted
 * in `report` and stays as it is. */
void lc_variant_list_place(LcVariantList *list, const LcVariantList *known, LcReport *report);
