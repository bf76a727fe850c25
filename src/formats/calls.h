/* Joins the records of a cohort's files into the calls and dosages of its LcGenotypes. */
#pragma once

#include "formats/records.h"

/* Takes over `records`, as those of the variants that were listed since the last call. `excluded`
 * is NULL, or has as increasing uint32_t the records that have no variant in the list.
 *
 * Records are decoded only when they are needed. The first and the last are tried here, so that a
 * file that was written wrongly throughout is refused at once. */
bool lc_calls_attach(LcGenotypes *genotypes, LcRecords *records, const GArray *excluded,
                     GError **error) LC_MUST_CHECK;
