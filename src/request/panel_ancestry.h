/* Whether a study and an LD panel are of one ancestry, judged by allele frequencies. */
#pragma once

#include "locinet/genotypes.h"
#include "locinet/report.h"

typedef struct {
    uint32_t variant; /* of the panel */
    double frequency; /* of either allele, in the study */
} LcStudyFrequency;

/* Reports `frequency_distance`, and warns where it is large. It is Hudson's Fst of the minor allele
 * frequencies of some of `frequencies`, and is left out where those are too few. */
bool lc_compare_ancestry(const LcGenotypes *panel, const LcStudyFrequency *frequencies,
                         size_t count, const char *study_name, LcReport *report,
                         GError **error) LC_MUST_CHECK;
