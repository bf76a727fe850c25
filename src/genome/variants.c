#include "locinet/variants.h"

#include "locinet/chromosomes.h"

void lc_variant_list_free(LcVariantList *list)
{
    if (!list)
        return;
    g_free(list->source);
    g_free(list->variants);
    lc_names_free(list->chromosomes);
    g_string_chunk_free(list->strings);
    g_free(list);
}

typedef struct {
    const LcVariant *variant; /* NULL until one is found */
    bool is_ambiguous;
} Match;

static guint hash_in_any_case(const void *text)
{
    guint hash = 5381;
    for (const char *letter = text; *letter; letter++)
        hash = 33 * hash + (guchar)g_ascii_tolower(*letter);
    return hash;
}

static gboolean equals_in_any_case(const void *text, const void *other)
{
    return g_ascii_strcasecmp(text, other) == 0;
}

static void add_match(Match *match, const LcVariant *variant, const LcNames *chromosomes,
                      const uint32_t *first_spelling)
{
    const LcVariant *held = match->variant ? match->variant : variant;
    const char *found_on = lc_names_get(chromosomes, variant->chromosome);
    const char *held_on = lc_names_get(chromosomes, held->chromosome);
    bool is_same = held->position == variant->position &&
                   first_spelling[held->chromosome] == first_spelling[variant->chromosome];
    if (!match->variant || (!is_same && lc_chromosome_is_preferred(found_on, held_on)))
        *match = (Match){variant};
    else if (!is_same && !lc_chromosome_is_preferred(held_on, found_on))
        match->is_ambiguous = true;
}

static void find_matches(GHashTable *matches, const LcVariantList *known)
{
    g_autofree uint32_t *first_spelling =
        lc_chromosomes_match(known->chromosomes, known->chromosomes);
    for (uint32_t i = 0; g_hash_table_size(matches) > 0 && i < known->count; i++) {
        Match *match = g_hash_table_lookup(matches, known->variants[i].id);
        if (match && known->variants[i].chromosome != LC_NONE)
            add_match(match, &known->variants[i], known->chromosomes, first_spelling);
    }
}

/* An id such as snp_12 has been read as a coordinate, on a chromosome that nothing else has. */
static bool lacks_place(const LcVariant *variant, const uint32_t *partners)
{
    return variant->chromosome == LC_NONE || partners[variant->chromosome] == LC_NONE;
}

void lc_variant_list_place(LcVariantList *list, const LcVariantList *known, LcReport *report)
{
    g_autofree uint32_t *partners = lc_chromosomes_match(list->chromosomes, known->chromosomes);
    g_autoptr(GHashTable) matches =
        g_hash_table_new_full(hash_in_any_case, equals_in_any_case, NULL, g_free);
    for (uint32_t i = 0; i < list->count; i++)
        if (lacks_place(&list->variants[i], partners))
            g_hash_table_insert(matches, (char *)list->variants[i].id, g_new0(Match, 1));
    find_matches(matches, known);
    uint32_t n_placed = 0;
    for (LcVariant *variant = list->variants; variant < list->variants + list->count; variant++) {
        const Match *match =
            lacks_place(variant, partners) ? g_hash_table_lookup(matches, variant->id) : NULL;
        if (match && match->is_ambiguous) {
            lc_report_drop(report, "ids_with_several_positions", "%s", variant->id);
        } else if (match && match->variant) {
            const char *chromosome = lc_names_get(known->chromosomes, match->variant->chromosome);
            variant->chromosome = lc_names_add(list->chromosomes, chromosome);
            variant->position = match->variant->position;
            n_placed++;
        }
    }
    lc_report_count(report, "placed_by_variant_ids", n_placed);
}
