/* The records of a VCF or BCF file, each as one variant with packed calls.
 *
 * A call counts the alleles that are not REF, so a site with several ALT alleles is one variant. A
 * haploid call is homozygous. A half call (0/.) and a call of more than two alleles are missing.
 *
 * A record with DS has dosages in place of calls, by the same rules. A sample without a DS has that
 * of its GT, and one without a GT is diploid. A record with any DS that is no dosage is read from
 * GT alone, since its other DS may be on another scale too. */
#pragma once

#include "formats/lines.h"
#include "locinet/genotypes.h"

#include <htslib/vcf.h>

enum {
    LC_RECORDS,
    LC_RECORDS_WITH_DS,
    LC_RECORDS_WITH_DS_ALONE,
    LC_RECORDS_WITH_INVALID_DS,
    LC_RECORDS_WITHOUT_GT, /* and without DS */
    LC_MULTIALLELIC_RECORDS,
    LC_FILTERED_RECORDS,
    LC_HAPLOID_CALLS,
    LC_HALF_CALLS,
    LC_POLYPLOID_CALLS,
    LC_N_VCF_COUNTS,
};

#define LC_EXPECTED_DS                                                                             \
    "a number for each ALT allele, in all from 0 to 2, or to 1 beside a haploid GT"

typedef struct {
    uint64_t of[LC_N_VCF_COUNTS];
} LcVcfCounts;

typedef struct {
    uint32_t n_samples;
    char **samples;
    const char *build; /* or NULL */
    bool is_binary;
    LcVcfCounts counts;
    char *vep_fields; /* the names of the fields of VEP's CSQ entries, with | between; or NULL */
    bool skips_calls; /* set before the first record, to read sites alone */

    /* The current record. */
    const char *id, *chromosome;
    int64_t position;
    GString *alt_and_ref; /* with a tab between them */
    char *info;           /* NULL in a BCF */
    bool has_dosages;     /* and then no calls */
    uint8_t *calls;
    LcDosage *dosages;

    /* Private. */
    LcLines *lines; /* of a VCF; for a BCF, only its stream and its failure are used */
    htsFile *binary;
    bcf_hdr_t *header;
    bcf1_t *record;
    kstring_t text;
    int32_t *alleles;
    int alleles_capacity;
} LcVcf;

/* Before the first line is read: whether `lines` are those of a VCF or BCF file. */
bool lc_is_vcf(const LcLines *lines);

/* The genome build once a line of a header has been seen, given that from the lines above, or NULL.
 */
const char *lc_vcf_find_build(const char *line, const char *build);

static inline bool lc_vcf_fails_filter(const char *filter)
{
    return strcmp(filter, "PASS") != 0 && strcmp(filter, ".") != 0;
}

/* Reads the header. `file` must outlive the reader. */
LcVcf *lc_vcf_open(const LcFile *file, GError **error);

/* The same on `lines`, which it takes over. */
LcVcf *lc_vcf_new(LcLines *lines, GError **error);

void lc_vcf_free(LcVcf *vcf);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcVcf, lc_vcf_free)

/* Moves to the next record; false after the last or after a failure, which lc_lines_finish() then
 * gives for `lines`. */
bool lc_vcf_next(LcVcf *vcf);
