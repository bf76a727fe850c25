/* The two lists of a PLINK set. Those of PLINK 1 and 2 may stand for each other, since a .psam or
 * .pvar without a header is a .fam or .bim. */
#pragma once

#include "formats/cohort.h"

bool lc_read_plink_samples(LcCohort *cohort, const LcFile *file, GError **error) LC_MUST_CHECK;

/* PLINK excludes a variant whose position is negative. `excluded` gets the rows of those, as
 * uint32_t. */
bool lc_read_plink_variants(LcCohort *cohort, const LcFile *file, GArray *excluded,
                            GError **error) LC_MUST_CHECK;
