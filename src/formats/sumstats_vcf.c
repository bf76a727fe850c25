#include "formats/sumstats_vcf.h"

#include "formats/vcf_decoding.h"

enum {
    FORMAT_COLUMN = 8,
    FIRST_STUDY,
};

static const struct {
    char key[3];
    LcColumnRole role;
} KEYS[] = {{"LP", LC_ROLE_LOG_P},          {"EZ", LC_ROLE_Z},         {"ES", LC_ROLE_EFFECT},
            {"SE", LC_ROLE_STANDARD_ERROR}, {"AF", LC_ROLE_FREQUENCY}, {"ID", LC_ROLE_SECOND_ID}};

bool lc_is_gwas_vcf(const char *text)
{
    static const char RECORD_WITH_CALLS[] = "^(?!#)([^\t\n]*\t){8}GT[:\t]";
    return g_str_has_prefix(text, "##fileformat=VCF") &&
           g_regex_match_simple("^##FORMAT=<ID=(LP|ES|EZ),", text, G_REGEX_MULTILINE, 0) &&
           !g_regex_match_simple(RECORD_WITH_CALLS, text, G_REGEX_MULTILINE, 0);
}

const char *lc_gwas_vcf_build(const char *text)
{
    LcVcf header = {0};
    for (; g_str_has_prefix(text, "##"); text += strcspn(text, "\n") + 1) {
        g_autofree char *line = g_strndup(text, strcspn(text, "\n"));
        lc_vcf_note_header_line(&header, line);
    }
    g_free(header.vep_fields);
    return header.build;
}

size_t lc_gwas_vcf_study(const LcRows *rows, const char *choice)
{
    size_t n_columns = rows->header ? rows->layout.n_columns : 0;
    if (n_columns == FIRST_STUDY + 1)
        return FIRST_STUDY;
    for (size_t column = FIRST_STUDY; choice && column < n_columns; column++)
        if (g_str_equal(rows->header[column], choice))
            return column;
    return LC_NO_COLUMN;
}

void lc_gwas_vcf_split(LcRows *rows, size_t study_column, LcSumstatsFields *fields)
{
    for (size_t i = 0; i < G_N_ELEMENTS(KEYS); i++)
        fields->of[KEYS[i].role] = NULL;
    char *keys = rows->fields.at[FORMAT_COLUMN], *values = rows->fields.at[study_column];
    for (char *key, *value; (key = strsep(&keys, ":")) && (value = strsep(&values, ":"));)
        for (size_t i = 0; i < G_N_ELEMENTS(KEYS); i++)
            if (*key == *KEYS[i].key && g_str_equal(key, KEYS[i].key) && !g_str_equal(value, "."))
                fields->of[KEYS[i].role] = value;
}
