#include "formats/fields.h"
#include "formats/records.h"
#include "formats/vcf_decoding.h"

#include <fcntl.h>
#include <htslib/hfile.h>
#include <unistd.h>

static const char MAGIC[] = "BCF\2\2";

static bool fail_damaged(LcVcf *vcf)
{
    GError *failure = NULL;
    lc_fail(&failure, LC_ERROR_INPUT,
            "%s is truncated or damaged after %ju records, or is not BCF 2.2", vcf->lines->name,
            (uintmax_t)vcf->counts.of[LC_RECORDS]);
    return lc_lines_fail_with(vcf->lines, failure);
}

/* hts_hopen() follows the URLs in some formats, so it gets nothing that is not known to be BCF. */
static htsFile *open_binary(int descriptor)
{
    int copy = fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
    hFILE *stream = copy >= 0 && lseek(copy, 0, SEEK_SET) == 0 ? hdopen(copy, "r") : NULL;
    htsFormat format;
    htsFile *file = NULL;
    if (stream && hts_detect_format(stream, &format) == 0 && format.format == bcf &&
        format.compression != gzip)
        file = hts_hopen(stream, "input", "r");
    if (!file && stream)
        hclose_abruptly(stream);
    else if (!file && copy >= 0)
        close(copy);
    return file;
}

/* The next bytes, which stay unread; zeros past the end. */
static bool peek(BGZF *bgzf, void *bytes, size_t size)
{
    if (bgzf_peek(bgzf) < 0)
        return true;
    if ((size_t)bgzf->block_offset + size <= (size_t)bgzf->block_length)
        return memcpy(bytes, (char *)bgzf->uncompressed_block + bgzf->block_offset, size);
    /* htslib cannot seek in a plain file, but nor can a plain file expand. */
    int64_t saved_offset = bgzf_tell(bgzf);
    return !bgzf->is_compressed ||
           (bgzf_read(bgzf, bytes, size) >= 0 && bgzf_seek(bgzf, saved_offset, SEEK_SET) == 0);
}

/* htslib allocates what the lengths in a file say, so they are checked first. The next `n_lengths`
 * of them start `offset` bytes on. */
static bool check_lengths(LcVcf *vcf, size_t offset, size_t n_lengths)
{
    uint8_t bytes[16] = {0};
    uint32_t lengths[2] = {0};
    if (!peek(vcf->binary->fp.bgzf, bytes, offset + n_lengths * sizeof *lengths))
        return fail_damaged(vcf);
    memcpy(lengths, bytes + offset, n_lengths * sizeof *lengths);
    uint64_t size = (uint64_t)GUINT32_FROM_LE(lengths[0]) + GUINT32_FROM_LE(lengths[1]);
    vcf->lines->stream->n_read += size;
    return lc_lines_check_limit(vcf->lines, size, LC_MAX_LINE_BYTES, "bytes in a header or record");
}

/* htslib makes a table as long as the highest IDX. No header within the limit has this many lines.
 */
static bool has_sound_indexes(const char *header)
{
    for (const char *at = header; (at = strstr(at, "IDX"));) {
        at += strlen("IDX");
        at += strspn(at, " ");
        if (*at == '=' &&
            g_ascii_strtoull(at + strspn(at, "= \"["), NULL, 10) > LC_MAX_LINE_BYTES / 16)
            return false;
    }
    return true;
}

/* What bcf_hdr_read() does, with a look at the text before it is parsed. */
static bool parse_header(LcVcf *vcf)
{
    BGZF *bgzf = vcf->binary->fp.bgzf;
    uint8_t start[sizeof MAGIC - 1 + 4];
    if (bgzf_read(bgzf, start, sizeof start) != sizeof start ||
        memcmp(start, MAGIC, strlen(MAGIC)) != 0)
        return false;
    size_t size = lc_load_number(start + strlen(MAGIC), 4);
    g_autofree char *text = g_malloc0(size + 1);
    return bgzf_read(bgzf, text, size) == (ssize_t)size && has_sound_indexes(text) &&
           (vcf->header = bcf_hdr_init("r")) && bcf_hdr_parse(vcf->header, text) == 0;
}

bool lc_vcf_read_binary_header(LcVcf *vcf)
{
    vcf->lines->unit = "record";
    vcf->binary = open_binary(vcf->lines->stream->descriptor);
    if (!vcf->binary || !check_lengths(vcf, strlen(MAGIC), 1) || !parse_header(vcf) ||
        bcf_hdr_format(vcf->header, false, &vcf->text) != 0)
        return fail_damaged(vcf);
    char *rest = NULL;
    for (char *line = strtok_r(vcf->text.s, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
        lc_vcf_note_header_line(vcf, line);
    for (int i = 0; i < bcf_hdr_nsamples(vcf->header); i++)
        if (!lc_is_clean_text(vcf->header->samples[i]))
            return lc_lines_fail(vcf->lines, "the name of sample %d is not UTF-8 text", i + 1);
    return true;
}

/* bcf_get_genotypes() ends the process for any other type. */
static bool has_integer_calls(LcVcf *vcf)
{
    const bcf_fmt_t *calls = bcf_get_fmt(vcf->header, vcf->record, "GT");
    return !calls || (calls->type >= BCF_BT_INT8 && calls->type <= BCF_BT_INT32);
}

/* As a VCF spells them. */
static bool read_alleles(LcVcf *vcf)
{
    const bcf1_t *record = vcf->record;
    GString *text = g_string_assign(vcf->alt_and_ref, record->n_allele > 1 ? "" : ".");
    for (uint32_t i = 1; i < record->n_allele; i++)
        g_string_append(g_string_append(text, i > 1 ? "," : ""), record->d.allele[i]);
    const char *ref = record->n_allele > 0 ? record->d.allele[0] : ".";
    bool is_sound = lc_is_clean_text(text->str) && lc_is_clean_text(ref);
    g_string_append(g_string_append_c(text, '\t'), ref);
    return is_sound;
}

/* `highest` rises to the call's allele numbers. */
static inline LcAlleleCounts count_alleles(const int32_t *call, size_t max_ploidy, int *highest)
{
    LcAlleleCounts alleles = {0};
    for (; alleles.ploidy < max_ploidy && call[alleles.ploidy] != bcf_int32_vector_end;
         alleles.ploidy++) {
        int allele = bcf_gt_allele(call[alleles.ploidy]);
        alleles.n_missing += allele < 0;
        alleles.n_other += allele > 0;
        *highest = MAX(*highest, allele);
    }
    return alleles;
}

/* Returns the highest allele number. */
static inline int pack_alleles(LcVcf *vcf, size_t max_ploidy)
{
    int highest = 0;
    const int32_t *next = vcf->alleles;
    for (size_t first = 0; first < vcf->n_samples; first += 4) {
        unsigned byte = 0;
        for (size_t i = 0; i < MIN(4, vcf->n_samples - first); i++, next += max_ploidy)
            byte |= (unsigned)lc_vcf_call(count_alleles(next, max_ploidy, &highest), &vcf->counts)
                    << 2 * i;
        vcf->calls[first / 4] = (uint8_t)byte;
    }
    return highest;
}

/* Returns how many samples come before the first whose DS is invalid. A missing value, and the end
 * of a short vector, are both a NaN. */
static inline size_t set_dosages(LcVcf *vcf, const uint8_t *values, size_t n_values,
                                 size_t max_ploidy, size_t n_alleles, int *highest)
{
    for (size_t sample = 0; sample < vcf->n_samples; sample++) {
        float sum = 0;
        size_t count = 0;
        for (; count < n_values; count++) {
            float value; /* le_to_float() would load it as if it were aligned */
            memcpy(&value, values + (sample * n_values + count) * sizeof value, sizeof value);
            if (count > 0 && bcf_float_is_vector_end(value))
                break;
            sum += value;
        }
        LcAlleleCounts alleles = {0};
        if (max_ploidy > 0)
            alleles = count_alleles(vcf->alleles + sample * max_ploidy, max_ploidy, highest);
        if ((count != n_alleles - 1 && !isnan(sum)) ||
            !lc_vcf_set_dosage(vcf, sample, alleles, sum))
            return sample;
    }
    return vcf->n_samples;
}

static bool read_dosages(LcVcf *vcf, const bcf_fmt_t *field, size_t max_ploidy, size_t n_alleles)
{
    if (field->type != BCF_BT_FLOAT && max_ploidy == 0)
        return lc_lines_fail(vcf->lines, "expected a DS of the type Float");
    LcVcfCounts before = vcf->counts;
    int highest = 0;
    size_t n_valid = 0;
    if (field->type == BCF_BT_FLOAT && field->n == 1 && max_ploidy == 2)
        n_valid = set_dosages(vcf, field->p, 1, 2, n_alleles, &highest);
    else if (field->type == BCF_BT_FLOAT)
        n_valid = set_dosages(vcf, field->p, (size_t)field->n, max_ploidy, n_alleles, &highest);
    return lc_vcf_check_alleles(vcf, (size_t)highest, n_alleles) &&
           lc_vcf_end_dosages(vcf, n_valid, max_ploidy > 0, &before);
}

/* With constants, the compiler makes faster loops for the usual cases. */
static bool read_calls(LcVcf *vcf, size_t n_alleles)
{
    int n_values =
        bcf_get_genotypes(vcf->header, vcf->record, &vcf->alleles, &vcf->alleles_capacity);
    size_t max_ploidy = (size_t)MAX(n_values, 0) / vcf->n_samples;
    const bcf_fmt_t *dosages = bcf_get_fmt(vcf->header, vcf->record, "DS");
    if (dosages && dosages->n > 0 && !read_dosages(vcf, dosages, max_ploidy, n_alleles))
        return false;
    if (vcf->has_dosages)
        return true;
    if (max_ploidy == 0)
        return lc_vcf_miss_calls(vcf);
    int highest = max_ploidy == 2 ? pack_alleles(vcf, 2) : pack_alleles(vcf, max_ploidy);
    return lc_vcf_check_alleles(vcf, (size_t)highest, n_alleles);
}

bool lc_vcf_read_binary_record(LcVcf *vcf)
{
    bcf1_t *record = vcf->record;
    GError *failure = NULL;
    vcf->lines->number++;
    if (!lc_stream_check(vcf->lines->stream, vcf->binary->fp.bgzf, &failure))
        return lc_lines_fail_with(vcf->lines, failure);
    if (!check_lengths(vcf, 0, 2))
        return false;
    int status = bcf_read(vcf->binary, vcf->header, record);
    if (status == -1 && !vcf->binary->fp.bgzf->errcode)
        return false;
    if (status != 0 || record->errcode || record->n_sample != vcf->n_samples ||
        bcf_unpack(record, BCF_UN_FLT | BCF_UN_FMT) != 0 || !has_integer_calls(vcf))
        return fail_damaged(vcf);
    vcf->id = record->d.id;
    vcf->chromosome = bcf_seqname(vcf->header, record);
    vcf->position = record->pos + 1;
    if (!vcf->id || !vcf->chromosome || !lc_is_clean_text(vcf->id) ||
        !lc_is_clean_text(vcf->chromosome) || !read_alleles(vcf))
        return fail_damaged(vcf);
    vcf->counts.of[LC_MULTIALLELIC_RECORDS] += record->n_allele > 2;
    vcf->counts.of[LC_FILTERED_RECORDS] += record->d.n_flt > 0 && record->d.flt[0] != 0;
    return vcf->skips_calls || read_calls(vcf, MAX(record->n_allele, 2U));
}
