#include "jobs/builds.h"

#include <glib.h>
#include <string.h>

/* A row's names share the coordinates of the nuclear chromosomes. */
static const char *const SYNONYMS[][8] = {
    {"grch38", "hg38", "b38", "38", "hs38", "hs38dh"},
    {"grch37", "hg19", "b37", "37", "hs37", "hs37d5"},
    {"ncbi36", "hg18", "b36", "36"},
    {"t2t-chm13v2.0", "chm13v2.0", "t2t-chm13", "chm13", "hs1"},
    {"grcm39", "mm39"},
    {"grcm38", "mm10"},
    {"grcz11", "danrer11"},
    {"bdgp6", "dm6"},
    {"wbcel235", "ce11"},
    {"r64", "saccer3"},
    {"tair10", "tair9"},
};

/* A release that moves no position follows one of these: GRCh38.p14, R64-1-1, BDGP6.46. */
static bool is_release_of(const char *name, const char *build)
{
    if (!g_str_has_prefix(name, build))
        return false;
    char next = name[strlen(build)];
    return next == '\0' || (g_ascii_isalpha(*build) && (next == '.' || next == '-'));
}

/* The first name in the build's row, or NULL. */
static const char *usual_name(const char *name)
{
    g_autofree char *lower = g_strstrip(g_ascii_strdown(name, -1));
    for (size_t row = 0; row < G_N_ELEMENTS(SYNONYMS); row++)
        for (const char *const *synonym = SYNONYMS[row]; *synonym; synonym++)
            if (is_release_of(lower, *synonym))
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
