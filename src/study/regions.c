#include "study/regions.h"

#include "locinet/chromosomes.h"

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
    g_autoptr(GString) span = g_string_new(text);
    g_string_replace(span, "\u2013", "-", 1); /* the dash of a range in print */
    g_auto(GStrv) ends = g_strsplit(span->str, "-", 2);
    return ends[0] && parse_position(ends[0], &region->start) &&
           parse_position(ends[1] ? ends[1] : ends[0], &region->end) &&
           region->start <= region->end;
}

static uint32_t partner_of_first(const LcNames *names, const LcNames *chromosomes)
{
    g_autofree uint32_t *partners = lc_chromosomes_match(names, chromosomes);
    return partners[0];
}

/* Sets the region's chromosomes. False if the name stands for only a part of the one it finds. */
static bool find_chromosomes(const char *name, const LcNames *chromosomes, LcRegion *region)
{
    g_autoptr(LcNames) names = lc_names_new();
    lc_names_add(names, name);
    /* Whoever names X has one. Among the numbers up to 26 it is then a human one, not a sheep's. */
    bool is_unclear = partner_of_first(names, chromosomes) == LC_NONE;
    for (int number = 1; is_unclear && number <= LC_HUMAN_AUTOSOMES; number++) {
        g_autofree char *autosome = g_strdup_printf("%d", number);
        lc_names_add(names, autosome);
    }
    region->also_on = region->chromosome = partner_of_first(names, chromosomes);
    g_autofree uint32_t *back = lc_chromosomes_match(chromosomes, names);
    g_autofree uint32_t *first_spelling = lc_chromosomes_match(chromosomes, chromosomes);
    for (uint32_t c = 0; c < lc_names_count(chromosomes); c++)
        if (back[c] == 0 && first_spelling[c] == c && c != region->chromosome)
            region->also_on = c;
    return region->chromosome != LC_NONE && back[region->chromosome] == 0;
}

bool lc_region_parse(const char *text, const LcNames *chromosomes, const char *whose,
                     LcRegion *region, GError **error)
{
    const char *colon = strrchr(text, ':');
    g_autofree char *name =
        g_strstrip(g_strndup(text, colon ? (size_t)(colon - text) : strlen(text)));
    *region = (LcRegion){.end = INT64_MAX};
    bool is_whole = find_chromosomes(name, chromosomes, region);
    if (colon && !parse_span(colon + 1, region))
        return lc_fail(error, LC_ERROR_USAGE,
                       "'%.100s' is not a region; expected one such as 6:25000000-34000000", text);
    if (is_whole || (colon && region->chromosome != LC_NONE))
        return true;
    g_autofree char *known = lc_names_abridge(chromosomes);
    return lc_fail(error, LC_ERROR_USAGE, "'%.100s' is on none of the %s chromosomes (%s)", text,
                   whose, known);
}

/* Whether `next` can be the digits after a comma in the position that `text` ends with. */
static bool continues_position(const char *text, const char *next, const LcNames *chromosomes)
{
    return g_regex_match_simple(":(.*[,\u2013-])? *[0-9]{1,3}$", text, 0, 0) &&
           g_regex_match_simple("^[0-9]{3}( *[\u2013-] *[0-9]+)?$", next, 0, 0) &&
           lc_names_find(chromosomes, next) == LC_NONE;
}

void lc_rejoin_positions(char **list, const LcNames *chromosomes)
{
    size_t count = 0;
    for (size_t i = 0; list && list[i]; i++) {
        g_autofree char *item = g_steal_pointer(&list[i]);
        if (count > 0 && continues_position(list[count - 1], item, chromosomes)) {
            g_autofree char *start = list[count - 1];
            list[count - 1] = g_strconcat(start, ",", item, NULL);
        } else {
            list[count++] = g_steal_pointer(&item);
        }
    }
}
