#include "formats/vcf.h"

#include "locinet/builds.h"

enum {
    MANY_SAMPLES = 100 /* with fewer, a record is mostly its site, which compresses like any text */
};

/* Chromosome 1's length tells a build better than `##reference`, which lifting over leaves as is.
 */
static const struct {
    const char *length, *build;
} FIRST_CHROMOSOMES[] = {
    {"247249719", "NCBI36"},    {"249250621", "GRCh37"}, {"248956422", "GRCh38"},
    {"248387328", "T2T-CHM13"}, {"195471971", "GRCm38"}, {"195154279", "GRCm39"},
};

void lc_vcf_note_header_line(LcVcf *vcf, const char *line)
{
    g_assert(line);
    bool is_contig = g_str_has_prefix(line, "##contig=");
    const char *length = is_contig ? strstr(line, "length=") : NULL;
    for (size_t i = 0; length && i < G_N_ELEMENTS(FIRST_CHROMOSOMES); i++)
        if (g_str_has_prefix(length + strlen("length="), FIRST_CHROMOSOMES[i].length))
            vcf->build = FIRST_CHROMOSOMES[i].build;
    const char *statement = is_contig ? strstr(line, "assembly=") : NULL;
    if (g_str_has_prefix(line, "##reference=") || g_str_has_prefix(line, "##assembly="))
        statement = line;
    if (g_str_has_prefix(line, "##VEP="))
        statement = strstr(line, "assembly=");
    if (statement && !vcf->build)
        vcf->build = lc_build_find(statement);
    const char *fields =
        g_str_has_prefix(line, "##INFO=<ID=CSQ,") ? strstr(line, "Format: ") : NULL;
    if (fields && !vcf->vep_fields) {
        fields += strlen("Format: ");
        vcf->vep_fields = g_strndup(fields, strcspn(fields, "\""));
    }
}

bool lc_is_vcf(const LcLines *lines)
{
    return lc_stream_starts_with(lines->stream, "BCF\2") ||
           lc_stream_starts_with(lines->stream, "##fileformat=VCF");
}

static bool read_header(LcVcf *vcf)
{
    vcf->is_binary = lc_stream_starts_with(vcf->lines->stream, "BCF");
    if (!(vcf->is_binary ? lc_vcf_read_binary_header(vcf) : lc_vcf_read_text_header(vcf)))
        return false;
    vcf->n_samples = (uint32_t)bcf_hdr_nsamples(vcf->header);
    vcf->samples = vcf->header->samples;
    if (!lc_lines_check_limit(vcf->lines, vcf->n_samples, LC_MAX_SAMPLES, "samples"))
        return false;
    if (vcf->n_samples >= MANY_SAMPLES)
        vcf->lines->stream->max_expansion = LC_MAX_GENOTYPE_EXPANSION;
    vcf->calls = g_malloc(lc_packed_size(vcf->n_samples) + 1);
    return true;
}

LcVcf *lc_vcf_new(LcLines *lines, GError **error)
{
    g_autoptr(LcVcf) vcf = g_new0(LcVcf, 1);
    vcf->record = bcf_init();
    vcf->alt_and_ref = g_string_new(NULL);
    vcf->lines = lines;
    return read_header(vcf) || lc_lines_finish(lines, error) ? g_steal_pointer(&vcf) : NULL;
}

LcVcf *lc_vcf_open(const LcFile *file, GError **error)
{
    LcLines *lines = lc_lines_open(file, error);
    return lines ? lc_vcf_new(lines, error) : NULL;
}

void lc_vcf_free(LcVcf *vcf)
{
    if (!vcf)
        return;
    if (vcf->binary)
        hts_close(vcf->binary);
    if (vcf->header)
        bcf_hdr_destroy(vcf->header);
    bcf_destroy(vcf->record);
    lc_lines_free(vcf->lines);
    g_string_free(vcf->alt_and_ref, true);
    ks_free(&vcf->text);
    free(vcf->alleles);
    g_free(vcf->calls);
    g_free(vcf->vep_fields);
    g_free(vcf);
}

bool lc_vcf_next(LcVcf *vcf)
{
    bool has_record =
        vcf->is_binary ? lc_vcf_read_binary_record(vcf) : lc_vcf_read_text_record(vcf);
    vcf->counts.of[LC_RECORDS] += has_record;
    return has_record;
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
