/* Whether a list of variants is on the genome build of a list of known ones, by its content. */
#pragma once

#include "locinet/variants.h"

typedef struct {
    /* Variants that have a position, and an id that is known. */
    uint32_t n_in_place, n_moved;
    const LcVariant *moved, *moved_to; /* one of them and its known twin, or NULL */

    /* The list's megabases, on chromosomes that have known variants. One region that two builds
     * share, however many variants it has, thus counts for little. */
    uint32_t n_regions;
    uint32_t n_covered;  /* those with a known variant near one of the list's */
    uint32_t n_agreeing; /* those where more positions are known than chance would explain */
} LcSiteAgreement;

LcSiteAgreement lc_site_agreement(const LcVariantList *list, const LcVariantList *known);

typedef enum {
    LC_BUILD_UNTOLD,
    LC_BUILD_SAME,
    LC_BUILD_OTHER_BY_IDS,
    LC_BUILD_OTHER_BY_POSITIONS, /* a list of rare variants looks like this on any build */
} LcBuildVerdict;

LcBuildVerdict lc_site_agreement_verdict(LcSiteAgreement agreement);
