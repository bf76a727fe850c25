#include "locinet/chromosomes.h"

/* Each build's usual name, then others in small letters. */
static const char *const BUILDS[][8] = {
    {"NCBI36", "hg18", "b36"},
    {"GRCh37", "hg19", "b37", "hs37d5", "v37", "ncbi37.3", "grch37lite"},
    {"GRCh38", "hg38", "b38", "hs38", "hs38dh", "assembly38", "ncbi38"},
    {"T2T-CHM13", "chm13", "chm13v2", "hs1"},
    {"GRCm38", "mm10"},
    {"GRCm39", "mm39"},
    {"R64", "saccer3"},
    {"TAIR10"},
    {"WBcel235", "ce11"},
    {"BDGP6", "dm6"},
    {"GRCz11", "danrer11"},
};

static bool holds_word(const char *text, const char *word)
{
    for (const char *at = text; (at = strcasestr(at, word)); at++)
        if ((at == text || !g_ascii_isalnum(at[-1])) && !g_ascii_isalnum(at[strlen(word)]))
            return true;
    return false;
}

const char *lc_build_find(const char *text)
{
    const char *found = NULL;
    for (size_t build = 0; build < G_N_ELEMENTS(BUILDS); build++) {
        for (const char *const *name = BUILDS[build]; *name; name++) {
            if (found == BUILDS[build][0] || !holds_word(text, *name))
                continue;
            if (found)
                return NULL; /* as in "GRCh38, mapped to GRCh37" */
            found = BUILDS[build][0];
        }
    }
    return found;
}
