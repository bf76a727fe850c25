/* Which variants a group's kinship is made from. docs/kinship.md gives the rules. */
#pragma once

#include "study/study.h"
#include "study/variant_filters.h"

/* Sets the group's `kinship_variants`. `filters` are those that its variants have been through, and
 * have the `frequencies` from that. */
bool lc_choose_kinship_variants(const LcStudy *study, LcSampleGroup *group,
                                LcVariantFilters filters, GError **error) LC_MUST_CHECK;
