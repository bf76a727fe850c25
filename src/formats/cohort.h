/* What the readers of genotypes share. A cohort may come in parts, such as one a chromosome. */
#pragma once

#include "formats/vcf.h"
#include "locinet/genotypes.h"

/* Genotypes that are being read. */
typedef struct {
    LcGenotypes *genotypes;
    LcReport *report;
    const char *part;        /* the name of the file that lists the current part's samples */
    bool has_samples;        /* an earlier part has listed them */
    uint32_t n_part_samples; /* listed by the current part so far */
    LcVcfCounts counts;      /* of all parts */
} LcCohort;

/* Lists the next sample of the current part. All parts must list the same, in the same order. */
bool lc_cohort_add_sample(LcCohort *cohort, LcSampleId id, GError **error) LC_MUST_CHECK;
bool lc_cohort_end_samples(LcCohort *cohort, GError **error) LC_MUST_CHECK;

/* The chromosome 0 or a position below 1 leaves the variant unplaced. `alleles` is as LcGenotypes
 * has them. */
bool lc_cohort_add_variant(LcCohort *cohort, const char *id, const char *chromosome,
                           int64_t position, const char *alleles, GError **error) LC_MUST_CHECK;

/* Takes the build that the current part states, if any, unless an earlier part contradicts it. */
bool lc_cohort_note_build(LcCohort *cohort, const char *build, GError **error) LC_MUST_CHECK;

/* After the last part: says how unusual records and calls were read. */
void lc_cohort_report_counts(const LcCohort *cohort);

/* Each adds a part. A BGEN's `samples` may be NULL. */
bool lc_read_plink(LcCohort *cohort, bool is_pgen, const LcFile *calls, const LcFile *variants,
                   const LcFile *samples, GError **error) LC_MUST_CHECK;
bool lc_read_bgen(LcCohort *cohort, const LcFile *file, const LcFile *samples,
                  GError **error) LC_MUST_CHECK;
bool lc_read_vcf(LcCohort *cohort, const LcFile *file, GError **error) LC_MUST_CHECK;

/* After the last VCF or BCF: says which fields were read, and fails if too few are of use. */
bool lc_report_vcf(const LcCohort *cohort, GError **error) LC_MUST_CHECK;

/* Whether lc_read_genotypes() takes the file. Also false, with an error, for a file that cannot be
 * read, or that holds genotypes in a format that has to be converted first. */
bool lc_is_genotype_file(const LcFile *file, GError **error);
