/* The two decoders behind vcf.h, vcf_text.c with vcf_samples.c for VCF and bcf.c for BCF, and what
 * they share. */
#pragma once

#include "formats/vcf.h"

#include <math.h>

bool lc_vcf_read_text_header(LcVcf *vcf);
bool lc_vcf_read_text_record(LcVcf *vcf);
bool lc_vcf_read_binary_header(LcVcf *vcf);
bool lc_vcf_read_binary_record(LcVcf *vcf);

#define LC_NO_KEY SIZE_MAX

/* The places of two keys in a FORMAT. */
typedef struct {
    size_t gt, ds;
} LcVcfKeys;

LcVcfKeys lc_vcf_find_keys(const char *format);

/* Reads any sample columns of a line, of which there must be the right number. */
bool lc_vcf_parse_samples(LcVcf *vcf, const char *text, LcVcfKeys keys, size_t n_alleles);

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

/* Ends a record with DS, of which the first `n_valid` samples were set. If that is not all, the
 * counts go back to `before` and the caller reads the calls, or it fails where there are none. */
bool lc_vcf_end_dosages(LcVcf *vcf, size_t n_valid, bool has_calls, const LcVcfCounts *before);

/* Sets a sample's dosage from its GT, which may have no alleles, and the sum of its DS, which is
 * NAN if it has none. It is a float as in a BCF, so that both formats give the same. Returns
 * whether it is in range. */
static inline bool lc_vcf_set_dosage(LcVcf *vcf, size_t sample, LcAlleleCounts alleles, float sum)
{
    static const LcDosage OF_CALL[] = {[LC_CALL_TWO] = LC_DOSAGE_TWO,
                                       [LC_CALL_MISSING] = LC_DOSAGE_MISSING,
                                       [LC_CALL_ONE] = LC_DOSAGE_ONE,
                                       [LC_CALL_ZERO] = 0};
    static const float ROUNDING = 0.011F; /* of numbers that were written with two decimals */
    if (isnan(sum) || alleles.ploidy > 2) {
        vcf->dosages[sample] = OF_CALL[lc_vcf_call(alleles, &vcf->counts)];
        return true;
    }
    vcf->counts.of[LC_HAPLOID_CALLS] += alleles.ploidy == 1;
    float copies = alleles.ploidy == 1 ? 2 * sum : sum;
    if (copies < -ROUNDING || copies > 2 + ROUNDING)
        return false;
    int steps = (int)((double)copies * LC_DOSAGE_ONE + 0.5);
    vcf->dosages[sample] = (LcDosage)CLAMP(steps, 0, LC_DOSAGE_TWO);
    return true;
}

/* For a record without GT or DS. Returns true. */
bool lc_vcf_miss_calls(LcVcf *vcf);

/* Whether a site with that many alleles has the highest number that its calls name. An ALT of "."
 * counts as one. */
bool lc_vcf_check_alleles(LcVcf *vcf, size_t highest, size_t n_alleles);
