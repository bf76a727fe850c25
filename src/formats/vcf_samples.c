/* The sample columns of a VCF's line in any form: GT of any ploidy, and DS. */
#include "formats/vcf_decoding.h"

enum {
    MAX_PLOIDY = 16,
    MAX_ALLELE_DIGITS = 6,
    MAX_PLAIN_DIGITS = 8,
};

static bool ends_field(char letter)
{
    return letter == '\t' || letter == ':' || letter == '\0';
}

/* Returns the end of any GT, or NULL if it is malformed. `highest` rises to its allele numbers. */
static const char *parse_call(const char *text, LcAlleleCounts *alleles, size_t *highest)
{
    text += *text == '/' || *text == '|'; /* VCF 4.4 may give the first allele a phase */
    if (ends_field(*text))
        return text;
    for (; alleles->ploidy < MAX_PLOIDY; text++) {
        const char *start = text;
        size_t number = 0;
        for (; *text >= '0' && *text <= '9' && text < start + MAX_ALLELE_DIGITS; text++)
            number = 10 * number + (size_t)(*text - '0');
        if (text == start && *text++ != '.')
            return NULL;
        alleles->ploidy++;
        alleles->n_missing += *start == '.';
        alleles->n_other += number > 0;
        *highest = MAX(*highest, number);
        if (*text != '/' && *text != '|')
            return ends_field(*text) ? text : NULL;
    }
    return NULL;
}

static bool is_digit(char letter)
{
    return letter >= '0' && letter <= '9';
}

/* Returns the end of a number, or NULL. It is NAN where it is missing. */
static const char *parse_number(const char *text, float *number)
{
    static const double POWERS[MAX_PLAIN_DIGITS + 1] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8};
    if (is_digit(*text)) {
        const char *next = text + 1;
        int digits = *text - '0', n_decimals = 0;
        if (*next == '.')
            for (next++; is_digit(*next) && n_decimals < MAX_PLAIN_DIGITS; next++, n_decimals++)
                digits = 10 * digits + (*next - '0');
        *number = (float)(digits / POWERS[n_decimals]);
        if (ends_field(*next) || *next == ',')
            return next;
    }
    *number = NAN;
    if (ends_field(*text) || (*text == '.' && !is_digit(text[1])))
        return text + (*text == '.');
    char *end = NULL;
    *number = (float)g_ascii_strtod(text, &end);
    return end > text && *text != ' ' ? end : NULL;
}

/* Returns the end of a DS, or NULL unless it is missing or has a number for each ALT allele. */
static const char *parse_dosage(const char *text, size_t n_alleles, float *sum)
{
    size_t count = 1;
    for (text = parse_number(text, sum); text && *text == ','; count++) {
        float number = 0;
        text = parse_number(text + 1, &number);
        *sum += number;
    }
    return text && ends_field(*text) && (count == n_alleles - 1 || isnan(*sum)) ? text : NULL;
}

LcVcfKeys lc_vcf_find_keys(const char *format)
{
    LcVcfKeys keys = {LC_NO_KEY, LC_NO_KEY};
    for (size_t index = 0; *format; index++) {
        size_t length = strcspn(format, ":");
        if (length == 2 && g_str_has_prefix(format, "GT"))
            keys.gt = MIN(keys.gt, index);
        if (length == 2 && g_str_has_prefix(format, "DS"))
            keys.ds = MIN(keys.ds, index);
        format += length + (format[length] == ':');
    }
    return keys;
}

/* Sets the dosages if `keys` has DS, and else the calls. It stops early at a DS that is invalid. */
static bool parse_columns(LcVcf *vcf, const char *text, LcVcfKeys keys, size_t n_alleles,
                          size_t *n_valid)
{
    size_t n_keys = MAX(keys.gt + 1, keys.ds + 1), highest = 0; /* LC_NO_KEY + 1 is 0 */
    memset(vcf->calls, 0, lc_packed_size(vcf->n_samples));
    size_t sample = 0;
    for (; sample < vcf->n_samples; sample++, text++) {
        LcAlleleCounts alleles = {0};
        float sum = NAN;
        /* A sample may lack its last fields. */
        for (size_t key = 0;; key++, text++) {
            if (key == keys.gt && !(text = parse_call(text, &alleles, &highest)))
                return lc_lines_fail(vcf->lines,
                                     "the GT of sample %.60s is malformed; expected a call such as "
                                     "0/1, 1|1, 1 or ./.",
                                     vcf->samples[sample]);
            if (key == keys.ds && !(text = parse_dosage(text, n_alleles, &sum)))
                break;
            while (!ends_field(*text))
                text++;
            if (*text != ':' || key + 1 == n_keys)
                break;
        }
        if (keys.ds == LC_NO_KEY)
            vcf->calls[sample / 4] |=
                (uint8_t)(lc_vcf_call(alleles, &vcf->counts) << 2 * (sample % 4));
        else if (!text || !lc_vcf_set_dosage(vcf, sample, alleles, sum))
            break;
        if (*text == ':')
            text = strchrnul(text, '\t');
    }
    *n_valid = sample;
    return lc_vcf_check_alleles(vcf, highest, n_alleles);
}

bool lc_vcf_parse_samples(LcVcf *vcf, const char *text, LcVcfKeys keys, size_t n_alleles)
{
    bool has_calls = keys.gt != LC_NO_KEY;
    LcVcfCounts before = vcf->counts;
    size_t n_valid = 0;
    if (keys.ds != LC_NO_KEY && (!parse_columns(vcf, text, keys, n_alleles, &n_valid) ||
                                 !lc_vcf_end_dosages(vcf, n_valid, has_calls, &before)))
        return false;
    if (vcf->has_dosages)
        return true;
    keys.ds = LC_NO_KEY;
    return has_calls ? parse_columns(vcf, text, keys, n_alleles, &n_valid) : lc_vcf_miss_calls(vcf);
}
