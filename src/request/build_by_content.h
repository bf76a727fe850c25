/* Most files of variants do not state their genome build, and on the wrong one they still give a
 * plausible result. These checks tell the build from what the files hold. */
#pragma once

#include "locinet/genes.h"
#include "locinet/variants.h"
#include "request/job_type.h"

/* The variants of genotypes, or of a list. */
typedef struct {
    const LcNames *chromosomes;
    const LcVariant *at;
    uint32_t count;
} LcPositions;

#define LC_POSITIONS_OF(holder, n)                                                                 \
    ((LcPositions){(holder)->chromosomes, (holder)->variants, (holder)->n})

/* Fails where the chromosomes' ends show that one of `variants`, which came from `input`, and
 * `genes` is on GRCh37 and the other on GRCh38, or that they are of different species. A stated
 * build stands. */
bool lc_check_builds_by_ends(const LcRequest *request, const char *input, LcPositions variants,
                             const LcGenes *genes, GError **error) LC_MUST_CHECK;

/* Holds `list`, which came from `input`, against `known`, the input `variant_ids`, and fails where
 * it is on another build. Where it is on the same, its dataset takes that build. */
bool lc_check_build_by_sites(LcRequest *request, const char *input, const LcVariantList *list,
                             const LcVariantList *known, LcReport *report,
                             GError **error) LC_MUST_CHECK;
