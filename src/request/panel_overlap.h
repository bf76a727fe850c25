/* Whether enough of a study meets an LD panel and, if not, the likely cause. */
#pragma once

#include "locinet/genotypes.h"
#include "locinet/report.h"

/* The rows of a study that name one chromosome, or none. */
typedef struct {
    uint32_t partner; /* the panel's chromosome, or LC_NONE */
    uint64_t n_rows, n_by_id;
    int64_t first, last; /* their span; 0 without positions */
} LcStudyChromosome;

typedef struct {
    const char *name, *build; /* of the study; the build may be NULL */
    const LcNames *chromosome_names;
    const LcStudyChromosome *chromosomes; /* for each name, after one for the rows without */
    const char *example_id;               /* NULL if no row has an id */

    const LcGenotypes *panel;
    const char *panel_build;   /* or NULL */
    const uint32_t *n_matched; /* on each of the panel's chromosomes, and then on none */

    uint64_t n_rows, n_by_id, n_by_position, n_other_alleles, n_repeated;
    bool is_on_other_build; /* as the matches by id show */
    double barren_share;    /* see panel_bins.h */
} LcOverlap;

/* Whether the study is on none of the panel's chromosomes, but for a few stray ids. */
bool lc_overlap_is_elsewhere(const LcOverlap *overlap);

/* Reports `share_matched`, and warns where it is low. Fails, with the likely cause, where it is too
 * low for a valid test, or could be chance. */
bool lc_overlap_check(const LcOverlap *overlap, LcReport *report, GError **error) LC_MUST_CHECK;
