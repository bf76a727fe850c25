#include "formats/vcf_decoding.h"

#include "locinet/builds.h"

/* Chromosome 1's length tells a build better than `##reference`, which lifting over leaves as is.
 */
static const struct {
    const char *length, *build;
} FIRST_CHROMOSOMES[] = {
    {"247249719", "NCBI36"},    {"249250621", "GRCh37"}, {"248956422", "GRCh38"},
    {"248387328", "T2T-CHM13"}, {"195471971", "GRCm38"}, {"195154279", "GRCm39"},
};

const char *lc_vcf_find_build(const char *line, const char *build)
{
    g_assert(line);
    bool is_contig = g_str_has_prefix(line, "##contig=");
    const char *length = is_contig ? strstr(line, "length=") : NULL;
    for (size_t i = 0; length && i < G_N_ELEMENTS(FIRST_CHROMOSOMES); i++)
        if (g_str_has_prefix(length + strlen("length="), FIRST_CHROMOSOMES[i].length))
            build = FIRST_CHROMOSOMES[i].build;
    const char *statement = is_contig ? strstr(line, "assembly=") : NULL;
    if (g_str_has_prefix(line, "##reference=") || g_str_has_prefix(line, "##assembly="))
        statement = line;
    if (g_str_has_prefix(line, "##VEP="))
        statement = strstr(line, "assembly=");
    return statement && !build ? lc_build_find(statement) : build;
}

void lc_vcf_note_header_line(LcVcf *vcf, const char *line)
{
    vcf->build = lc_vcf_find_build(line, vcf->build);
    const char *fields =
        g_str_has_prefix(line, "##INFO=<ID=CSQ,") ? strstr(line, "Format: ") : NULL;
    if (fields && !vcf->vep_fields) {
        fields += strlen("Format: ");
        vcf->vep_fields = g_strndup(fields, strcspn(fields, "\""));
    }
}

bool lc_vcf_miss_calls(LcVcf *vcf)
{
    vcf->counts.of[LC_RECORDS_WITHOUT_GT]++;
    memset(vcf->calls, 0, lc_packed_size(vcf->n_samples));
    for (size_t sample = 0; sample < vcf->n_samples; sample++)
        vcf->calls[sample / 4] |= (uint8_t)(LC_CALL_MISSING << 2 * (sample % 4));
    return true;
}

bool lc_vcf_check_alleles(LcVcf *vcf, size_t highest, size_t n_alleles)
{
    return highest < n_alleles ||
           lc_lines_fail(vcf->lines, "a call names an allele that ALT does not list");
}

bool lc_vcf_end_dosages(LcVcf *vcf, size_t n_valid, bool has_calls, const LcVcfCounts *before)
{
    vcf->has_dosages = n_valid == vcf->n_samples;
    if (vcf->has_dosages) {
        vcf->counts.of[LC_RECORDS_WITH_DS]++;
        vcf->counts.of[LC_RECORDS_WITH_DS_ALONE] += !has_calls;
        return true;
    }
    vcf->counts = *before;
    vcf->counts.of[LC_RECORDS_WITH_INVALID_DS]++;
    return has_calls ||
           lc_lines_fail(vcf->lines, "expected the DS of sample %.60s to have " LC_EXPECTED_DS,
                         vcf->samples[n_valid]);
}
