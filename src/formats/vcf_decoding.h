/* The two decoders behind vcf.h, vcf_text.c for VCF and bcf.c for BCF, and what they share. */
#pragma once

#include "formats/vcf.h"

bool lc_vcf_read_text_header(LcVcf *vcf);
bool lc_vcf_read_text_record(LcVcf *vcf);
bool lc_vcf_read_binary_header(LcVcf *vcf);
bool lc_vcf_read_binary_record(LcVcf *vcf);

/* Looks for the genome build in one line of the header. */
void lc_vcf_note_header_line(LcVcf *vcf, const char *line);

/* The alleles of one call. */
typedef struct {
    unsigned ploidy, n_missing, n_other;
} LcAlleleCounts;

static inline LcGenotypeCall lc_vcf_call(LcAlleleCounts alleles, LcVcfCounts *counts)
{
    static const uint8_t BY_COPIES[] = {LC_CALL_ZERO, LC_CALL_ONE, LC_CALL_TWO};
    if (alleles.n_missing == alleles.ploidy)
        return LC_CALL_MISSING;
    if (alleles.ploidy > 2 || alleles.n_missing > 0) {
        counts->of[alleles.ploidy > 2 ? LC_POLYPLOID_CALLS : LC_HALF_CALLS]++;
        return LC_CALL_MISSING;
    }
    if (alleles.ploidy == 2)
        return BY_COPIES[alleles.n_other];
    counts->of[LC_HAPLOID_CALLS]++;
    return BY_COPIES[2 * (size_t)alleles.n_other];
}

/* For a record without GT. Returns true. */
bool lc_vcf_miss_calls(LcVcf *vcf);

/* Whether a site with that many alleles has the highest number that its calls name. An ALT of "."
 * counts as one. */
bool lc_vcf_check_alleles(LcVcf *vcf, size_t highest, size_t n_alleles);
