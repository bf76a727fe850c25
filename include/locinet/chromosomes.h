/* Matching the chromosome names of two data sets. */
#pragma once

#include "locinet/genotypes.h"

#include <stdbool.h>

enum {
    LC_HUMAN_AUTOSOMES = 22,
    LC_FEWEST_AUTOSOMES = 18, /* of the species whose X is known by a number: the pig's */
};

/* For each name of `from`, its index in `to` or LC_NONE; free it with g_free().
 *
 * `chr1` meets `1`, and `IV` meets `4`. What a name means is decided for each data set as a whole,
 * since X is chromosome 10 in yeast, 23 in people and 30 in cattle. Where `to` spells one
 * chromosome in two ways, the first is given. */
uint32_t *lc_chromosomes_match(const LcNames *from, const LcNames *to);

/* The same for the chromosomes that have a genotyped variant, whose lengths also show which number
 * is X. Several may have one partner, as X and its pseudoautosomal regions do. */
uint32_t *lc_genotyped_chromosomes_match(const LcGenotypes *from, const LcNames *to);

/* The indices of `names` in the genome's order: numbers in any spelling, such as chr2 or II, then
 * X, Y, the mitochondrion, and contigs by name. Free them with g_free(). */
uint32_t *lc_chromosomes_in_order(const LcNames *names);

/* Whether `name` is that of a chromosome proper, and not of a scaffold or an alternate contig. */
bool lc_chromosome_is_main(const char *name);

/* Whether a gene on the chromosome `name` goes before a gene of the same name on `other`: a main
 * chromosome before any other, and X before Y. */
bool lc_chromosome_is_preferred(const char *name, const char *other);
