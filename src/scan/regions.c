#include "scan/regions.h"

#include "locinet/chromosomes.h"

#include <inttypes.h>
#include <string.h>

/* Genome browsers put commas between the thousands. */
static bool parse_position(const char *text, int64_t *position)
{
    g_autoptr(GString) digits = g_string_new(text);
    g_string_replace(digits, ",", "", 0);
    return g_ascii_string_to_signed(g_strstrip(digits->str), 10, 0, INT64_MAX, position, NULL);
}

static bool parse_span(const char *text, LcRegion *region)
{
    g_auto(GStrv) ends = g_strsplit(text, "-", 2);
    return ends[0] && parse_position(ends[0], &region->start) &&
           parse_position(ends[1] ? ends[1] : ends[0], &region->end) &&
           region->start <= region->end;
}

static uint32_t find_chromosome(const char *name, const LcGenotypes *genotypes)
{
    g_autoptr(LcNames) names = lc_names_new();
    lc_names_add(names, name);
    g_autofree uint32_t *match = lc_chromosomes_match(names, genotypes->chromosomes);
    return match[0];
}

bool lc_region_parse(const char *text, const LcGenotypes *genotypes, LcRegion *region,
                     GError **error)
{
    const char *colon = strrchr(text, ':');
    g_autofree char *name =
        g_strstrip(g_strndup(text, colon ? (size_t)(colon - text) : strlen(text)));
    *region = (LcRegion){find_chromosome(name, genotypes), 0, INT64_MAX};
    if (colon && !parse_span(colon + 1, region))
        return lc_fail(error, LC_ERROR_USAGE,
                       "'%.100s' is not a region; expected one such as 6:25000000-34000000", text);
    if (region->chromosome != LC_NONE)
        return true;
    g_autofree char *known = lc_list_some(genotypes->chromosomes);
    return lc_fail(error, LC_ERROR_USAGE, "'%.100s' is on none of the genotyped chromosomes (%s)",
                   text, known);
}

const char *lc_variant_name(const LcGenotypes *genotypes, uint32_t variant, GString *name)
{
    const LcVariant *known = &genotypes->variants[variant];
    if (!g_str_equal(known->id, ".") || known->chromosome == LC_NONE)
        return known->id;
    g_string_printf(name, "%s:%" PRId64, lc_names_get(genotypes->chromosomes, known->chromosome),
                    known->position);
    return name->str;
}

char *lc_list_some(const LcNames *names)
{
    enum {
        SHOWN = 5
    };
    GString *list = g_string_new(lc_names_count(names) ? NULL : "none");
    for (uint32_t i = 0; i < MIN(lc_names_count(names), SHOWN); i++)
        g_string_append_printf(list, "%s%.60s", i ? ", " : "", lc_names_get(names, i));
    if (lc_names_count(names) > SHOWN)
        g_string_append_printf(list, " and %u more", lc_names_count(names) - SHOWN);
    return g_string_free(list, false);
}
