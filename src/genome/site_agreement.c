#include "locinet/site_agreement.h"

#include "locinet/chromosomes.h"

enum {
    REGION_BITS = 20,
    NEAR_BASES = 10000,
    VARIANTS_FOR_ONE_KNOWN = 20, /* by chance, about one position in a thousand is known */
    FEWEST_TO_AGREE = 5,         /* ids or regions */
    FEWEST_TO_DIFFER = 15,       /* regions */
};

/* GRCh37 and GRCh38 have the same positions in at most a few percent of regions. On the right
 * build, a panel as sparse as HapMap3 knows a third of GWAS hits. */
static const double LEAST_SHARE_TO_AGREE = 0.25, MOST_SHARE_TO_DIFFER = 0.1;

typedef struct {
    LcSite site; /* with the known list's numbers of chromosomes */
    const LcVariant *variant;
    const LcVariant *twin; /* a known variant of the same id, at this site if there is one */
    bool is_twin_here, is_known, is_covered;
} Probe;

static int compare_probes(const void *left, const void *right)
{
    const Probe *a = left, *b = right;
    return (a->site > b->site) - (a->site < b->site);
}

static GArray *make_probes(const LcVariantList *list, const LcVariantList *known)
{
    g_autofree uint32_t *partners = lc_chromosomes_match(list->chromosomes, known->chromosomes);
    GArray *probes = g_array_new(false, false, sizeof(Probe));
    for (const LcVariant *at = list->variants; at < list->variants + list->count; at++) {
        if (at->chromosome == LC_NONE || partners[at->chromosome] == LC_NONE)
            continue;
        Probe probe = {lc_site(partners[at->chromosome], at->position), at};
        g_array_append_val(probes, probe);
    }
    g_array_sort(probes, compare_probes);
    return probes;
}

static size_t first_from(const Probe *probes, size_t count, LcSite site)
{
    size_t low = 0;
    while (low < count) {
        size_t middle = low + (count - low) / 2;
        if (probes[middle].site < site)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

/* Only an rsID means one variant in every file. */
static GHashTable *index_rsids(Probe *probes, size_t count)
{
    GHashTable *by_id = g_hash_table_new(g_str_hash, g_str_equal);
    for (Probe *probe = probes; probe < probes + count; probe++)
        if (g_str_has_prefix(probe->variant->id, "rs"))
            g_hash_table_insert(by_id, (char *)probe->variant->id, probe);
    return by_id;
}

static void meet_known(Probe *probes, size_t count, const LcVariantList *known)
{
    g_autofree uint32_t *first = lc_chromosomes_match(known->chromosomes, known->chromosomes);
    g_autoptr(GHashTable) by_id = index_rsids(probes, count);
    for (const LcVariant *at = known->variants; at < known->variants + known->count; at++) {
        if (at->chromosome == LC_NONE)
            continue;
        LcSite site = lc_site(first[at->chromosome], at->position);
        size_t next = first_from(probes, count, site);
        if (next > 0 && site - probes[next - 1].site <= NEAR_BASES)
            probes[next - 1].is_covered = true;
        if (next < count && probes[next].site - site <= NEAR_BASES)
            probes[next].is_covered = true;
        for (; next < count && probes[next].site == site; next++)
            probes[next].is_known = true;
        Probe *named = g_hash_table_lookup(by_id, at->id);
        if (named && !named->is_twin_here) {
            named->twin = at;
            /* Programs place an indel at its first base, or at the one before. */
            named->is_twin_here = MAX(site, named->site) - MIN(site, named->site) <= 1;
        }
    }
}

/* Returns the first probe of the next region. */
static const Probe *count_region(const Probe *first, const Probe *end, LcSiteAgreement *agreement)
{
    const Probe *probe = first;
    ptrdiff_t n_known = 0;
    bool is_covered = false;
    for (; probe < end && probe->site >> REGION_BITS == first->site >> REGION_BITS; probe++) {
        n_known += probe->is_known;
        is_covered |= probe->is_covered;
        agreement->n_in_place += probe->is_twin_here;
        if (probe->twin && !probe->is_twin_here && agreement->n_moved++ == 0) {
            agreement->moved = probe->variant;
            agreement->moved_to = probe->twin;
        }
    }
    agreement->n_regions++;
    agreement->n_covered += is_covered;
    agreement->n_agreeing += n_known * VARIANTS_FOR_ONE_KNOWN >= probe - first;
    return probe;
}

LcSiteAgreement lc_site_agreement(const LcVariantList *list, const LcVariantList *known)
{
    LcSiteAgreement agreement = {0};
    g_autoptr(GArray) sorted = make_probes(list, known);
    if (sorted->len == 0)
        return agreement;
    Probe *probes = (Probe *)(void *)sorted->data;
    meet_known(probes, sorted->len, known);
    for (const Probe *probe = probes; probe < probes + sorted->len;)
        probe = count_region(probe, probes + sorted->len, &agreement);
    return agreement;
}

LcBuildVerdict lc_site_agreement_verdict(LcSiteAgreement agreement)
{
    if (agreement.n_moved > agreement.n_in_place)
        return LC_BUILD_OTHER_BY_IDS;
    if (agreement.n_agreeing >= FEWEST_TO_AGREE &&
        agreement.n_agreeing >= LEAST_SHARE_TO_AGREE * agreement.n_regions)
        return LC_BUILD_SAME;
    /* Known variants that are few, or elsewhere, would miss a list on their own build too. */
    bool is_dense = 5 * agreement.n_covered >= 4 * agreement.n_regions;
    return is_dense && agreement.n_in_place < FEWEST_TO_AGREE &&
                   agreement.n_regions >= FEWEST_TO_DIFFER &&
                   agreement.n_agreeing < MOST_SHARE_TO_DIFFER * agreement.n_regions
               ? LC_BUILD_OTHER_BY_POSITIONS
               : LC_BUILD_UNTOLD;
}
