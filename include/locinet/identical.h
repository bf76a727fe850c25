/* Finds samples with the same genome: identical twins, plants of one line, or one sample twice. */
#pragma once

#include "locinet/calls.h"

/* Gives each genotyped sample the first one that it is identical to, which is mostly itself. Two
 * are identical if at most 0.5% of their calls differ, at some hundreds of common variants from all
 * over the genome. With too few such variants, none are. Free the array with g_free(). */
uint32_t *lc_find_identical_samples(const LcGenotypes *genotypes, const LcStop *stop,
                                    GError **error);
