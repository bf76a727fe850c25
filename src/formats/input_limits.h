/* The stated limits on input, all far above what real files need. docs/inputs.md lists them. */
#pragma once

enum {
    LC_MAX_LINE_BYTES = 64 << 20,
    LC_MAX_FIELDS = 2000000, /* in one line */
    LC_MAX_ID_BYTES = 16000, /* a variant's id may spell out a long insertion */
    LC_MAX_SAMPLES = 2000000,
    LC_MAX_TABLE_COLUMNS = 200000,
    LC_MAX_TABLE_CELLS = 250000000,
    LC_MAX_VARIANTS = 200000000,
    LC_MAX_NAMES = 20000000, /* of genes, network nodes or chromosomes */
    LC_MAX_SETS = 1000000,
    LC_MAX_PAIRS = 200000000, /* edges, aliases, or links of variants to genes */

    /* Past its first megabytes, a compressed file may expand only so many times. Genotypes that are
     * nearly all alike do compress several hundred times; gzip's own bound is 1,032. */
    LC_FREE_EXPANSION_BYTES = 64 << 20,
    LC_MAX_TEXT_EXPANSION = 200,
    LC_MAX_GENOTYPE_EXPANSION = 700,
};
