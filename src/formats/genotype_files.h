/* Telling what a cohort's files are, and which of them belong together. */
#pragma once

#include "formats/file.h"

typedef enum {
    LC_PLINK_1,
    LC_PLINK_2,
    LC_BGEN,
    LC_VCF, /* or BCF */
} LcGenotypeFormat;

/* A file of genotypes, with the lists that its format needs. A BGEN may lack `samples`. */
typedef struct {
    LcGenotypeFormat format;
    const LcFile *calls, *variants, *samples;
} LcGenotypeSet;

/* The LcGenotypeSets of `files`, all of one format, in the order of their names. */
GArray *lc_find_genotype_sets(const LcFile *files, size_t n_files, GError **error);
