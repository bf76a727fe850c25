/* The axes of ancestry in a large group, which become fixed effects.
 *
 * Variants differ in how much of them lies along such an axis, so no one variance ratio would fit
 * them all. Plain principal components will not do: in a cross they are stretches of chromosomes,
 * and would take true signals with them. An axis of ancestry is one that both halves of the genome
 * show, so it is found by multiplying with the kinships of the two halves in turn. */
#pragma once

#include "locinet/design.h"
#include "model/kinship.h"

enum {
    LC_MAX_ANCESTRY_AXES = 16,
    LC_ANCESTRY_PASSES = 8, /* products of K with that many rows */
};

typedef struct LcAncestry LcAncestry;

/* Both arguments outlive the result. */
LcAncestry *lc_ancestry_new(LcKinship *kinship, LcDesign *design, uint64_t seed, GError **error);
void lc_ancestry_free(LcAncestry *ancestry);

/* Fills `phase`, or leaves it without a name once the axes that the design lacked have been added
 * to it. It is not called after that. */
bool lc_ancestry_next_phase(LcAncestry *ancestry, LcPhase *phase, GError **error) LC_MUST_CHECK;
