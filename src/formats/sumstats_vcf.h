/* GWAS-VCF: a VCF whose "samples" are studies, with statistics in place of calls. Its records are
 * read as the rows of a table. */
#pragma once

#include "formats/sumstats_values.h"

/* Whether the first lines of a file are those of GWAS-VCF. */
bool lc_is_gwas_vcf(const char *text);

/* The genome build that those lines state, as a constant; or NULL. */
const char *lc_gwas_vcf_build(const char *text);

/* The column of the study that `choice` names or, with NULL, of the only one; else LC_NO_COLUMN. */
size_t lc_gwas_vcf_study(const LcRows *rows, const char *choice);

/* Splits the current row's statistics into `fields`. */
void lc_gwas_vcf_split(LcRows *rows, size_t study_column, LcSumstatsFields *fields);
