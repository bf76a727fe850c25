#include "locinet/builds.h"

#include "locinet/chromosomes.h"

#include <glib.h>
#include <string.h>

/* Each row has the names of builds whose nuclear chromosomes have the same coordinates. The first
 * is the usual name. */
static const char *const SYNONYMS[][9] = {
    {"GRCh38", "hg38", "b38", "38", "hs38", "hs38dh", "assembly38"},
    {"GRCh37", "hg19", "b37", "37", "hs37", "hs37d5", "g1k_v37", "assembly19"},
    {"NCBI36", "hg18", "b36", "36"},
    {"T2T-CHM13", "t2t-chm13v2.0", "chm13v2.0", "chm13", "hs1"},
    {"GRCm39", "mm39"},
    {"GRCm38", "mm10"},
    {"GRCz11", "danrer11"},
    {"BDGP6", "dm6"},
    {"WBcel235", "ce11"},
    {"R64", "saccer3"},
    {"TAIR10", "tair9"},
};

/* A release that moves no position follows one of these: GRCh38.p14, R64-1-1, BDGP6.46. */
static bool is_release_of(const char *name, const char *build)
{
    if (g_ascii_strncasecmp(name, build, strlen(build)) != 0)
        return false;
    char next = name[strlen(build)];
    return next == '\0' || (g_ascii_isalpha(*build) && (next == '.' || next == '-'));
}

/* The first name in the build's row, or NULL. */
static const char *usual_name(const char *name)
{
    g_autofree char *trimmed = g_strstrip(g_strdup(name));
    for (size_t row = 0; row < G_N_ELEMENTS(SYNONYMS); row++)
        for (const char *const *synonym = SYNONYMS[row]; *synonym; synonym++)
            if (is_release_of(trimmed, *synonym))
                return SYNONYMS[row][0];
    return NULL;
}

bool lc_build_is_known(const char *name)
{
    return usual_name(name) != NULL;
}

bool lc_builds_agree(const char *name, const char *other_name)
{
    const char *usual = usual_name(name);
    return usual ? usual == usual_name(other_name) : g_ascii_strcasecmp(name, other_name) == 0;
}

/* A bare number in free text is no build. */
static bool mentions(const char *text, const char *build)
{
    for (const char *at = text; g_ascii_isalpha(*build) && (at = strcasestr(at, build)); at++)
        if ((at == text || !g_ascii_isalnum(at[-1])) && !g_ascii_isalnum(at[strlen(build)]))
            return true;
    return false;
}

const char *lc_build_find(const char *text)
{
    const char *found = NULL;
    for (size_t row = 0; row < G_N_ELEMENTS(SYNONYMS); row++) {
        for (const char *const *synonym = SYNONYMS[row]; *synonym; synonym++) {
            if (found == SYNONYMS[row][0] || !mentions(text, *synonym))
                continue;
            if (found)
                return NULL;
            found = SYNONYMS[row][0];
        }
    }
    return found;
}

const char *lc_build_of_positions(const LcNames *chromosomes, const int64_t *last)
{
    static const struct {
        const char *name;
        int64_t on_37, on_38;
    } LENGTHS[] = {
        {"1", 249250621, 248956422},  {"2", 243199373, 242193529},  {"3", 198022430, 198295559},
        {"4", 191154276, 190214555},  {"5", 180915260, 181538259},  {"6", 171115067, 170805979},
        {"7", 159138663, 159345973},  {"8", 146364022, 145138636},  {"9", 141213431, 138394717},
        {"10", 135534747, 133797422}, {"11", 135006516, 135086622}, {"12", 133851895, 133275309},
        {"13", 115169878, 114364328}, {"14", 107349540, 107043718}, {"15", 102531392, 101991189},
        {"16", 90354753, 90338345},   {"17", 81195210, 83257441},   {"18", 78077248, 80373285},
        {"19", 59128983, 58617616},   {"20", 63025520, 64444167},   {"21", 48129895, 46709983},
        {"22", 51304566, 50818468},
    };
    g_autoptr(LcNames) autosomes = lc_names_new();
    for (size_t i = 0; i < G_N_ELEMENTS(LENGTHS); i++)
        lc_names_add(autosomes, LENGTHS[i].name);
    g_autofree uint32_t *partners = lc_chromosomes_match(chromosomes, autosomes);
    bool fits_37 = true, fits_38 = true;
    for (uint32_t i = 0; i < lc_names_count(chromosomes); i++) {
        if (partners[i] == LC_NONE)
            continue;
        fits_37 &= last[i] <= LENGTHS[partners[i]].on_37;
        fits_38 &= last[i] <= LENGTHS[partners[i]].on_38;
    }
    return fits_37 == fits_38 ? NULL : fits_37 ? "GRCh37" : "GRCh38";
}
