/* VCF. Calls are packed straight from the text, several times faster than htslib parses them, and
 * fastest where a record holds only plain ones such as 0/1 or 1. The fields around them play no
 * part here, so a flaw in those does not matter. */
#include "formats/vcf_decoding.h"

#include "formats/fields.h"

enum {
    CHROM,
    POS,
    ID,
    REF,
    ALT,
    QUAL,
    FILTER,
    INFO,
    FORMAT,
    N_SITE_FIELDS,
};

enum {
    NO_ALLELE,
    REFERENCE,
    OTHER,
    UNKNOWN,
};

enum {
    FOUR_CALLS = sizeof "0|0\t0|0\t0|0\t0|0",
    NOT_PLAIN = 4, /* differs from every LcGenotypeCall */
};

#define COLUMNS "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO"

static const char BARE_HEADER[] = "##fileformat=VCFv4.2\n##contig=<ID=1>\n"
                                  "##FORMAT=<ID=GT,Number=1,Type=String,Description=\"\">\n";

static char *next_line(LcVcf *vcf)
{
    for (char *line; (line = lc_lines_next(vcf->lines));) {
        size_t *length = &vcf->lines->length;
        while (*length > 0 && (line[*length - 1] == ' ' || line[*length - 1] == '\t'))
            line[--*length] = '\0';
        if (*length > 0)
            return line;
    }
    return NULL;
}

static size_t count_bytes(const char *text, char byte)
{
    size_t count = 0;
    for (size_t i = 0, length = strlen(text); i < length; i++)
        count += text[i] == byte;
    return count;
}

bool lc_vcf_read_text_header(LcVcf *vcf)
{
    char *line = NULL;
    while ((line = next_line(vcf)) && g_str_has_prefix(line, "##"))
        lc_vcf_note_header_line(vcf, line);
    if (vcf->lines->number == 0 && !vcf->lines->failure)
        return lc_fail(&vcf->lines->failure, LC_ERROR_INPUT, "%s is empty", vcf->lines->name);
    if (!line || !g_str_has_prefix(line, COLUMNS))
        return lc_lines_fail(vcf->lines, "expected VCF's header line, with #CHROM, POS, ID and the "
                                         "other columns separated by tabs");
    if (!lc_lines_check_limit(vcf->lines, MAX(count_bytes(line, '\t'), FORMAT) - FORMAT,
                              LC_MAX_SAMPLES, "samples"))
        return false;
    bool has_samples = strlen(line) > strlen(COLUMNS "\tFORMAT");
    g_autofree char *text = g_strconcat(BARE_HEADER, has_samples ? line : COLUMNS, "\n", NULL);
    vcf->header = bcf_hdr_init("r");
    if (!vcf->header || strstr(line, "\t\t") || strstr(line, "\t ") ||
        bcf_hdr_parse(vcf->header, text) != 0)
        return lc_lines_fail(
            vcf->lines,
            "expected FORMAT and then the samples' names, with none empty and none twice");
    return true;
}

/* The sample columns of a record, as far as they have been packed. */
typedef struct {
    const char *text, *end;
    uint8_t alleles[UINT8_MAX + 1]; /* what each character stands for */
    uint64_t n_haploid, n_half;
} Cursor;

/* Takes one sample's column, if its call has one or two alleles of one character each. */
static unsigned take_call(Cursor *cursor)
{
    static const uint8_t CALLS[][4] = {
        [NO_ALLELE] = {NOT_PLAIN, NOT_PLAIN, NOT_PLAIN, NOT_PLAIN},
        [REFERENCE] = {NOT_PLAIN, LC_CALL_ZERO, LC_CALL_ONE, LC_CALL_MISSING},
        [OTHER] = {NOT_PLAIN, LC_CALL_ONE, LC_CALL_TWO, LC_CALL_MISSING},
        [UNKNOWN] = {NOT_PLAIN, LC_CALL_MISSING, LC_CALL_MISSING, LC_CALL_MISSING},
    };
    const char *text = cursor->text;
    if (text >= cursor->end)
        return NOT_PLAIN;
    size_t last = text[1] == '/' || text[1] == '|' ? 2 : 0;
    unsigned first = cursor->alleles[(uint8_t)text[0]],
             second = cursor->alleles[(uint8_t)text[last]];
    if (second == NO_ALLELE)
        return NOT_PLAIN;
    cursor->n_haploid += last == 0 && first != UNKNOWN;
    cursor->n_half += (first == UNKNOWN) != (second == UNKNOWN);
    text += last + 1;
    if (*text == ':')
        text = strchrnul(text, '\t');
    cursor->text = text + 1;
    return *text == '\t' || text == cursor->end ? CALLS[first][second] : NOT_PLAIN;
}

/* Packs four calls of 0 and 1 at once, such as "0|1\t0|0\t1|1\t0|0\t". Such text differs from
 * four times "0|0\t" only in the lowest bit of each allele. */
static bool pack_four(const char *text, uint8_t *packed)
{
    static const uint64_t ALLELE_BITS = 0x0001000100010001;
    static const uint64_t TWO_CALLS = 0x0930003009300030; /* "0?0\t0?0\t", from the right */
    /* Two packed calls. The index is the first's number of ALT alleles plus four times the
     * second's. */
    static const uint8_t PAIRS[] = {0xf, 0xe, 0xc, 0, 0xb, 0xa, 0x8, 0, 0x3, 0x2, 0x0};
    uint64_t words[2];
    memcpy(words, text, sizeof words);
    uint64_t pattern = TWO_CALLS | (text[1] == '|' ? '|' : '/') * 0x10000000100U;
    unsigned byte = 0;
    for (unsigned i = 0; i < 2; i++) {
        uint64_t bits = GUINT64_FROM_LE(words[i]) ^ pattern;
        if (bits & ~ALLELE_BITS)
            return false;
        bits += bits >> 16;
        byte |= (unsigned)PAIRS[(bits & 3) | (bits >> 30 & 0xc)] << 4 * i;
    }
    *packed = (uint8_t)byte;
    return true;
}

/* Returns false, with nothing counted, at the first thing that is not plain. */
static bool pack_plain_calls(LcVcf *vcf, const char *text, const char *end, size_t n_alleles)
{
    Cursor cursor = {text, end, .alleles = {['0'] = REFERENCE, ['.'] = UNKNOWN}};
    memset(cursor.alleles + '1', OTHER, MIN(n_alleles - 1, 9));
    size_t n_samples = vcf->n_samples;
    for (size_t first = 0; first < n_samples; first += 4) {
        uint8_t *packed = &vcf->calls[first / 4];
        if (first + 4 < n_samples && end - cursor.text >= FOUR_CALLS &&
            pack_four(cursor.text, packed)) {
            cursor.text += FOUR_CALLS;
            continue;
        }
        unsigned byte = 0;
        for (size_t i = 0; i < MIN(4, n_samples - first); i++) {
            unsigned call = take_call(&cursor);
            if (call == NOT_PLAIN)
                return false;
            byte |= call << 2 * i;
        }
        *packed = (uint8_t)byte;
    }
    if (cursor.text <= end)
        return false;
    vcf->counts.of[LC_HAPLOID_CALLS] += cursor.n_haploid;
    vcf->counts.of[LC_HALF_CALLS] += cursor.n_half;
    return true;
}

static bool read_calls(LcVcf *vcf, const char *format, const char *samples, const char *end,
                       size_t n_alleles)
{
    LcVcfKeys keys = lc_vcf_find_keys(format);
    if (keys.gt == 0 && keys.ds == LC_NO_KEY && pack_plain_calls(vcf, samples, end, n_alleles))
        return true;
    size_t n_found = count_bytes(samples, '\t') + 1;
    if (n_found != vcf->n_samples)
        return lc_lines_fail(vcf->lines, "found %zu samples, where the header has %u%s", n_found,
                             vcf->n_samples,
                             n_found < vcf->n_samples ? "; is the file truncated?" : "");
    return lc_vcf_parse_samples(vcf, samples, keys, n_alleles);
}

bool lc_vcf_read_text_record(LcVcf *vcf)
{
    char *rest = next_line(vcf);
    if (!rest)
        return false;
    const char *end = rest + vcf->lines->length;
    char *fields[N_SITE_FIELDS] = {0};
    for (size_t i = 0; i < (vcf->skips_calls ? FORMAT : N_SITE_FIELDS); i++) {
        fields[i] = strsep(&rest, "\t");
        if (!rest && !(vcf->skips_calls && i == INFO))
            return lc_lines_fail(vcf->lines,
                                 "found %zu fields separated by tabs, where the header has %u; is "
                                 "the file truncated?",
                                 i + 1, N_SITE_FIELDS + vcf->n_samples);
        if (i != INFO)
            g_strstrip(fields[i]);
    }
    if (!lc_parse_integer(fields[POS], '.', &vcf->position))
        return lc_lines_fail(vcf->lines, "POS holds '%.60s'; expected a whole number", fields[POS]);
    vcf->chromosome = fields[CHROM];
    vcf->id = fields[ID];
    g_string_append_c(g_string_assign(vcf->alt_and_ref, fields[ALT]), '\t');
    g_string_append(vcf->alt_and_ref, fields[REF]);
    vcf->info = fields[INFO];
    size_t n_alleles = count_bytes(fields[ALT], ',') + 2;
    vcf->counts.of[LC_MULTIALLELIC_RECORDS] += n_alleles > 2;
    vcf->counts.of[LC_FILTERED_RECORDS] += lc_vcf_fails_filter(fields[FILTER]);
    return vcf->skips_calls || read_calls(vcf, fields[FORMAT], rest, end, n_alleles);
}
