#include "locinet/builds.h"

#include "locinet/chromosomes.h"

#include <glib.h>
#include <string.h>

/* Each row has the names of builds whose nuclear chromosomes have the same coordinates. The first
 * is the usual name. */
static const char *const SYNONYMS[][9] = {
    {"GRCh38", "hg38", "b38", "hs38", "hs38dh", "assembly38"},
    {"GRCh37", "hg19", "b37", "hs37", "hs37d5", "g1k_v37", "assembly19"},
    {"NCBI36", "hg18", "b36"},
    {"T2T-CHM13", "t2t-chm13v2.0", "chm13v2.0", "chm13", "hs1"},
    {"GRCm39", "mm39"},
    {"GRCm38", "mm10"},
    {"GRCz11", "danrer11"},
    {"BDGP6", "dm6"},
    {"WBcel235", "ce11"},
    {"R64", "saccer3"},
    {"TAIR10", "tair9"},
};

/* These name a build only as a user's whole answer, and not within other text. */
static const char *const SHORT_NAMES[][2] = {
    {"38", "GRCh38"}, {"37", "GRCh37"}, {"36", "NCBI36"}, {"s288c", "R64"}};

/* Without a leading "build", and with no gap before a number: "GRCh 38" is "GRCh38". */
static char *close_gaps(const char *name)
{
    g_autoptr(GRegex) gaps = g_regex_new("^ *(build[ _-]*)?| +$|(?<=[a-z])[ _-](?=[0-9])",
                                         G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    return g_regex_replace_literal(gaps, name, -1, 0, "", 0, NULL);
}

/* The first name in the build's row, or NULL. `name` may say more, as GRCh38/hg38 does. */
static const char *usual_name(const char *name)
{
    g_autofree char *closed = close_gaps(name);
    for (size_t i = 0; i < G_N_ELEMENTS(SHORT_NAMES); i++)
        if (g_ascii_strcasecmp(closed, SHORT_NAMES[i][0]) == 0)
            return lc_build_find(SHORT_NAMES[i][1]);
    return lc_build_find(name) ? lc_build_find(name) : lc_build_find(closed);
}

bool lc_build_is_known(const char *name)
{
    return usual_name(name) != NULL;
}

bool lc_builds_agree(const char *name, const char *other_name)
{
    const char *usual = usual_name(name);
    if (usual)
        return usual == usual_name(other_name);
    g_autofree char *closed = close_gaps(name), *other_closed = close_gaps(other_name);
    return g_ascii_strcasecmp(closed, other_closed) == 0;
}

static bool mentions(const char *text, const char *build)
{
    for (const char *at = text; (at = strcasestr(at, build)); at++)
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

bool lc_builds_contradict(const char *name, const char *other_name)
{
    return lc_build_is_known(name) && lc_build_is_known(other_name) &&
           !lc_builds_agree(name, other_name);
}
