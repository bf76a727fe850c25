#include "formats/vcf.h"

#include "formats/vcf_decoding.h"

enum {
    MANY_SAMPLES = 100 /* with fewer, a record is mostly its site, which compresses like any text */
};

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
    vcf->dosages = g_new(LcDosage, vcf->n_samples);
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
    g_free(vcf->dosages);
    g_free(vcf->vep_fields);
    g_free(vcf);
}

bool lc_vcf_next(LcVcf *vcf)
{
    vcf->has_dosages = false;
    bool has_record =
        vcf->is_binary ? lc_vcf_read_binary_record(vcf) : lc_vcf_read_text_record(vcf);
    vcf->counts.of[LC_RECORDS] += has_record;
    return has_record;
}
