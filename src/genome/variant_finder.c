#include "locinet/variant_finder.h"

#include "locinet/chromosomes.h"
#include "locinet/variants.h"

#include <string.h>

enum {
    MAX_CANDIDATES = 32, /* an id that more variants have is a placeholder, and finds none */
    PREFETCHED = 16,
    MAX_BASES_WALKED = 20000,
    MAX_STEPS = 64,
};

/* A hash table of variants, by open addressing, which is filled when it is first needed. It takes
 * 6 to 12 bytes a variant. A slot is 0, or has the variant's index plus one in its low bits and
 * some bits of the hash above them, which spare most looks at the variants themselves. */
typedef struct {
    uint32_t *slots;
    bool is_filled;
    bool has_distant_twins; /* variants that share their key and not their site */
    uint64_t (*hash)(const LcVariant *variant); /* 0 for a variant without the key */
    bool (*are_alike)(const LcVariant *a, const LcVariant *b);
} Table;

struct LcVariantFinder {
    const LcGenotypes *genotypes;
    Table by_id, by_site;
    size_t slot_mask;
    uint32_t index_mask;
    uint32_t next; /* the variant after the last that was found */
    bool is_sorted;
    uint32_t behind;        /* a variant a little before the last position that was sought */
    uint32_t parts_of_x[2]; /* X and its pseudoautosomal regions, where these have two names */
};

static bool is_rsid(const char *id)
{
    return (id[0] | ' ') == 'r' && (id[1] | ' ') == 's' && id[2] >= '0' && id[2] <= '9';
}

/* An rsID counts without what follows it, as in rs12:1500:A:G or rs12;rs34. */
static size_t key_length(const char *id)
{
    if (!is_rsid(id))
        return strlen(id);
    size_t length = strlen("rs");
    while (id[length] >= '0' && id[length] <= '9')
        length++;
    return !id[length] || strchr(":;, ", id[length]) ? length : strlen(id);
}

static bool have_same_id(const LcVariant *a, const LcVariant *b)
{
    if (strcmp(a->id, b->id) == 0)
        return true;
    if (!is_rsid(a->id) || !is_rsid(b->id))
        return false;
    size_t length = key_length(a->id);
    return length == key_length(b->id) && memcmp(a->id + 2, b->id + 2, length - 2) == 0;
}

static bool have_same_site(const LcVariant *a, const LcVariant *b)
{
    return a->position == b->position && a->chromosome == b->chromosome && a->chromosome != LC_NONE;
}

static uint64_t mix(uint64_t key)
{
    key = (key ^ key >> 31) * UINT64_C(0x9e3779b97f4a7c15);
    key = (key ^ key >> 29) * UINT64_C(0xbf58476d1ce4e5b9);
    return (key ^ key >> 32) | UINT64_C(1) << 63;
}

static uint64_t hash_id(const LcVariant *variant)
{
    const char *id = variant->id;
    if (!id || (id[0] == '.' && !id[1]))
        return 0;
    uint64_t key = 0;
    for (size_t i = 0, length = key_length(id); i < length; i++)
        key = key * 131 + (uint8_t)(id[i] | ' ');
    return mix(key);
}

static uint64_t hash_site(const LcVariant *variant)
{
    return variant->chromosome == LC_NONE || variant->position <= 0
               ? 0
               : mix(lc_site(variant->chromosome, variant->position));
}

static bool is_sorted(const LcGenotypes *genotypes)
{
    LcSite last = 0;
    for (uint32_t i = 0; i < genotypes->n_variants; i++) {
        const LcVariant *variant = &genotypes->variants[i];
        if (variant->chromosome == LC_NONE)
            continue;
        if (lc_site(variant->chromosome, variant->position) < last)
            return false;
        last = lc_site(variant->chromosome, variant->position);
    }
    return true;
}

static void find_parts_of_x(LcVariantFinder *finder)
{
    g_autoptr(LcNames) x = lc_names_new();
    lc_names_add(x, "X");
    g_autofree uint32_t *partners = lc_genotyped_chromosomes_match(finder->genotypes, x);
    finder->parts_of_x[0] = finder->parts_of_x[1] = LC_NONE;
    for (uint32_t c = 0; c < lc_names_count(finder->genotypes->chromosomes); c++)
        if (partners[c] != LC_NONE)
            finder->parts_of_x[finder->parts_of_x[0] != LC_NONE] = c;
}

LcVariantFinder *lc_variant_finder_new(const LcGenotypes *genotypes, GError **error)
{
    size_t count = genotypes->n_variants, n_slots = (size_t)1 << g_bit_storage(count + count / 2);
    g_autoptr(LcVariantFinder) finder = g_new(LcVariantFinder, 1);
    /* Pages that are never written take no memory. */
    *finder = (LcVariantFinder){
        .genotypes = genotypes,
        .by_id = {g_try_new0(uint32_t, n_slots), .hash = hash_id, .are_alike = have_same_id},
        .by_site = {g_try_new0(uint32_t, n_slots), .hash = hash_site, .are_alike = have_same_site},
        .is_sorted = is_sorted(genotypes),
        .slot_mask = n_slots - 1,
        .index_mask = (uint32_t)(((uint64_t)1 << g_bit_storage(count)) - 1),
    };
    find_parts_of_x(finder);
    if (finder->by_id.slots && finder->by_site.slots)
        return g_steal_pointer(&finder);
    lc_fail(error, LC_ERROR_LIMIT, "out of memory for an index of %zu variants", count);
    return NULL;
}

void lc_variant_finder_free(LcVariantFinder *finder)
{
    if (!finder)
        return;
    g_free(finder->by_id.slots);
    g_free(finder->by_site.slots);
    g_free(finder);
}

static uint32_t tag_of(const LcVariantFinder *finder, uint64_t hash)
{
    return (uint32_t)(hash >> 31) & ~finder->index_mask;
}

typedef struct {
    uint32_t variants[MAX_CANDIDATES], count;
    size_t end; /* the empty slot after them, unless there are too many */
} Candidates;

static void probe(const LcVariantFinder *finder, const Table *table, const LcVariant *key,
                  uint64_t hash, Candidates *found)
{
    uint32_t tag = tag_of(finder, hash);
    size_t slot = hash & finder->slot_mask;
    for (found->count = 0; table->slots[slot] && found->count < MAX_CANDIDATES;
         slot = (slot + 1) & finder->slot_mask) {
        uint32_t variant = (table->slots[slot] & finder->index_mask) - 1;
        if ((table->slots[slot] & ~finder->index_mask) == tag &&
            table->are_alike(key, &finder->genotypes->variants[variant]))
            found->variants[found->count++] = variant;
    }
    found->end = slot;
}

static void fill(const LcVariantFinder *finder, Table *table)
{
    const LcVariant *variants = finder->genotypes->variants;
    uint32_t count = finder->genotypes->n_variants;
    for (uint32_t first = 0; first < count; first += PREFETCHED) {
        uint64_t hashes[PREFETCHED];
        uint32_t n_hashed = MIN(PREFETCHED, count - first);
        for (uint32_t i = 0; i < n_hashed; i++) {
            hashes[i] = table->hash(&variants[first + i]);
            __builtin_prefetch(&table->slots[hashes[i] & finder->slot_mask], 1);
        }
        for (uint32_t i = 0; i < n_hashed; i++) {
            Candidates alike;
            if (!hashes[i])
                continue;
            probe(finder, table, &variants[first + i], hashes[i], &alike);
            table->has_distant_twins |=
                alike.count > 0 &&
                !have_same_site(&variants[alike.variants[0]], &variants[first + i]);
            if (alike.count < MAX_CANDIDATES)
                table->slots[alike.end] = tag_of(finder, hashes[i]) | (first + i + 1);
        }
    }
    table->is_filled = true;
}

static LcAlleleFit fit_of(const LcVariantFinder *finder, const LcSoughtVariant *sought,
                          const LcVariant *variant)
{
    return lc_alleles_fit(sought->alleles,
                          lc_names_get(finder->genotypes->alleles, variant->alleles));
}

/* Ids such as snp1 are not the same variants in two data sets. X and its pseudoautosomal regions
 * have two names, but the same positions. */
static bool is_elsewhere(const LcVariant *key, const LcVariant *variant)
{
    return key->chromosome != LC_NONE && variant->chromosome != LC_NONE &&
           key->chromosome != variant->chromosome && key->position != variant->position;
}

/* Of several with the key, the one at the right position or with the right id, and then with the
 * best alleles. Records that repeat each other are no rivals. */
static LcFound choose(const LcVariantFinder *finder, const LcSoughtVariant *sought,
                      const LcVariant *key, const Candidates *candidates, LcFoundKind success)
{
    const LcVariant *variants = finder->genotypes->variants;
    LcFound found = {LC_FOUND_NOTHING};
    int best = 0;
    for (uint32_t i = 0; i < candidates->count; i++) {
        const LcVariant *variant = &variants[candidates->variants[i]];
        if (is_elsewhere(key, variant))
            continue;
        LcAlleleFit fit = fit_of(finder, sought, variant);
        int score = (int)fit + (have_same_site(key, variant) ? LC_ALLELES_SAME : 0);
        if (fit == LC_ALLELES_DIFFER) {
            found.kind = best ? found.kind : LC_FOUND_OTHER_ALLELES;
        } else if (score > best) {
            best = score;
            found = (LcFound){success, candidates->variants[i], fit};
        } else if (score == best && (!have_same_site(variant, &variants[found.variant]) ||
                                     variant->alleles != variants[found.variant].alleles)) {
            found.kind = LC_FOUND_SEVERAL;
        }
    }
    return found;
}

static LcFound look_up(LcVariantFinder *finder, Table *table, const LcSoughtVariant *sought,
                       const LcVariant *key, LcFoundKind success)
{
    uint64_t hash = table->hash(key);
    Candidates candidates;
    if (!hash)
        return (LcFound){LC_FOUND_NOTHING};
    if (!table->is_filled)
        fill(finder, table);
    probe(finder, table, key, hash, &candidates);
    if (candidates.count == MAX_CANDIDATES)
        return (LcFound){LC_FOUND_SEVERAL};
    return choose(finder, sought, key, &candidates, success);
}

/* The variant after the last match, if no neighbor shares its site. */
static LcFound try_next(const LcVariantFinder *finder, const Table *table,
                        const LcSoughtVariant *sought, const LcVariant *key, LcFoundKind success)
{
    uint32_t index = finder->next, count = finder->genotypes->n_variants;
    const LcVariant *next = finder->genotypes->variants + index;
    if (index == count || !table->are_alike(key, next) || is_elsewhere(key, next) ||
        (index > 0 && have_same_site(next, next - 1)) ||
        (index + 1 < count && have_same_site(next, next + 1)))
        return (LcFound){LC_FOUND_NOTHING};
    /* Where the position is not right too, another variant may have the id and fit better. */
    if (success == LC_FOUND_BY_ID && !have_same_site(key, next) &&
        (table->has_distant_twins || !table->is_filled))
        return (LcFound){LC_FOUND_NOTHING};
    LcAlleleFit fit = fit_of(finder, sought, next);
    return (LcFound){fit == LC_ALLELES_DIFFER ? LC_FOUND_NOTHING : success, index, fit};
}

static LcFound search(LcVariantFinder *finder, Table *table, const LcSoughtVariant *sought,
                      const LcVariant *key, LcFoundKind success)
{
    LcFound found = try_next(finder, table, sought, key, success);
    return found.kind == success ? found : look_up(finder, table, sought, key, success);
}

/* Walks a few steps toward the key's site, to spare a look into the table of sites, which is a miss
 * in the cache. True if that shows that no variant is there; if one is, it is tried next. */
static bool walk_finds_gap(LcVariantFinder *finder, const LcVariant *key)
{
    const LcVariant *variants = finder->genotypes->variants;
    uint32_t at = finder->behind, end = MIN(finder->genotypes->n_variants, at + MAX_STEPS);
    if (!finder->is_sorted || at >= end || key->chromosome == LC_NONE ||
        variants[at].chromosome != key->chromosome || variants[at].position >= key->position ||
        variants[at].position + MAX_BASES_WALKED < key->position)
        return false;
    while (++at < end && variants[at].chromosome == key->chromosome) {
        if (variants[at].position == key->position)
            finder->next = at;
        if (variants[at].position >= key->position)
            return variants[at].position > key->position;
        finder->behind = at;
    }
    return false;
}

static const char *next_in_list(const char *id)
{
    if (!is_rsid(id))
        return NULL;
    id += strcspn(id, ",;");
    id += strspn(id, ",; ");
    return is_rsid(id) ? id : NULL;
}

LcFound lc_variant_finder_find(LcVariantFinder *finder, const LcSoughtVariant *sought)
{
    LcVariant key = {sought->id, sought->chromosome, .position = sought->position};
    bool may_have_site = key.position > 0 && !walk_finds_gap(finder, &key);
    LcFound found = {LC_FOUND_NOTHING};
    for (; key.id; key.id = next_in_list(key.id))
        if ((found = search(finder, &finder->by_id, sought, &key, LC_FOUND_BY_ID)).kind !=
            LC_FOUND_NOTHING)
            break;
    if (found.kind != LC_FOUND_BY_ID && may_have_site) {
        LcFound at_site = search(finder, &finder->by_site, sought, &key, LC_FOUND_BY_POSITION);
        found = at_site.kind < found.kind ? at_site : found;
    }
    const uint32_t *parts = finder->parts_of_x;
    if (found.kind == LC_FOUND_NOTHING && parts[1] != LC_NONE &&
        (key.chromosome == parts[0] || key.chromosome == parts[1])) {
        key.chromosome = parts[key.chromosome == parts[0]];
        found = look_up(finder, &finder->by_site, sought, &key, LC_FOUND_BY_POSITION);
    }
    if (found.kind > LC_FOUND_BY_POSITION)
        return found;
    finder->next = found.variant + 1;
    if (have_same_site(&key, &finder->genotypes->variants[found.variant]))
        finder->behind = found.variant;
    return found;
}
