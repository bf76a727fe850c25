#include "locinet/gene_windows.h"

#include "locinet/chromosomes.h"
#include "locinet/memory.h"

#include <stdlib.h>
#include <string.h>

LcInterval lc_gene_window(const LcGene *gene, LcWindow window)
{
    if (gene->strand == '-')
        return (LcInterval){(window.is_around_start ? gene->end : gene->start) - window.downstream,
                            gene->end + window.upstream};
    return (LcInterval){gene->start - window.upstream,
                        (window.is_around_start ? gene->start : gene->end) + window.downstream};
}

/* The order of variants. */
typedef struct {
    const LcVariant *variants;
    uint32_t *ranks; /* of the chromosomes, in the natural order of their names */
} Order;

static int compare_names(const void *left, const void *right, void *names)
{
    return strverscmp(lc_names_get(names, *(const uint32_t *)left),
                      lc_names_get(names, *(const uint32_t *)right));
}

static uint32_t *rank_chromosomes(LcNames *names, GError **error)
{
    uint32_t count = lc_names_count(names);
    g_autofree uint32_t *sorted = LC_NEW(uint32_t, count, error);
    uint32_t *ranks = sorted ? LC_NEW(uint32_t, count, error) : NULL;
    if (!ranks)
        return NULL;
    for (uint32_t i = 0; i < count; i++)
        sorted[i] = i;
    qsort_r(sorted, count, sizeof *sorted, compare_names, names);
    for (uint32_t rank = 0; rank < count; rank++)
        ranks[sorted[rank]] = rank;
    return ranks;
}

static uint32_t rank_of(const Order *order, const LcVariant *variant)
{
    return variant->chromosome == LC_NONE ? LC_NONE : order->ranks[variant->chromosome];
}

static int compare_sites(const Order *order, const LcVariant *a, const LcVariant *b)
{
    if (rank_of(order, a) != rank_of(order, b))
        return rank_of(order, a) > rank_of(order, b) ? 1 : -1;
    return (a->position > b->position) - (a->position < b->position);
}

static int compare_variants(const void *left, const void *right, void *data)
{
    const Order *order = data;
    uint32_t a = *(const uint32_t *)left;
    uint32_t b = *(const uint32_t *)right;
    int sign = compare_sites(order, &order->variants[a], &order->variants[b]);
    return sign != 0 ? sign : (a > b) - (a < b);
}

static void put_in_order(Order *order, uint32_t *sorted, uint32_t count)
{
    bool is_sorted = true;
    for (uint32_t i = 1; is_sorted && i < count; i++)
        is_sorted = compare_variants(&sorted[i - 1], &sorted[i], order) < 0;
    if (!is_sorted)
        qsort_r(sorted, count, sizeof *sorted, compare_variants, order);
}

uint32_t *lc_sort_variants(const LcGenotypes *genotypes, GError **error)
{
    g_autofree uint32_t *ranks = rank_chromosomes(genotypes->chromosomes, error);
    uint32_t *sorted = ranks ? LC_NEW(uint32_t, genotypes->n_variants, error) : NULL;
    if (!sorted)
        return NULL;
    for (uint32_t v = 0; v < genotypes->n_variants; v++)
        sorted[v] = v;
    put_in_order(&(Order){genotypes->variants, ranks}, sorted, genotypes->n_variants);
    return sorted;
}

/* How many of the `count` sorted variants come before the position. */
static uint32_t count_before(const Order *order, const uint32_t *sorted_variants, uint32_t count,
                             uint32_t chromosome, int64_t position)
{
    LcVariant site = {.chromosome = chromosome, .position = position};
    uint32_t low = 0;
    uint32_t high = count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (compare_sites(order, &order->variants[sorted_variants[middle]], &site) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* For each annotated chromosome, the genotyped one that stands for all that meet it. */
static uint32_t *find_genotyped(const LcNames *names, const uint32_t *annotated,
                                const LcGenes *genes)
{
    uint32_t *genotyped = lc_chromosomes_match(genes->chromosomes, names);
    for (uint32_t a = 0; a < lc_names_count(genes->chromosomes); a++)
        if (genotyped[a] != LC_NONE && annotated[genotyped[a]] != a)
            genotyped[a] = LC_NONE;
    for (uint32_t c = 0; c < lc_names_count(names); c++)
        if (annotated[c] != LC_NONE && genotyped[annotated[c]] == LC_NONE)
            genotyped[annotated[c]] = c;
    return genotyped;
}

/* The parts of one annotated chromosome share a rank. PLINK's numbers for X, Y and MT rank as those
 * names do, since ties and the circular null follow the order. */
static uint32_t *rank_as_annotated(const LcNames *names, const uint32_t *annotated,
                                   const uint32_t *genotyped, const LcGenes *genes, GError **error)
{
    g_autoptr(LcNames) letters = lc_names_new(), keys = lc_names_new();
    lc_names_add(letters, "X");
    lc_names_add(letters, "Y");
    lc_names_add(letters, "MT");
    g_autofree uint32_t *letter = lc_chromosomes_match(genes->chromosomes, letters);
    g_autofree uint32_t *ranks = g_new0(uint32_t, lc_names_count(names) + 1);
    for (uint32_t c = 0; c < lc_names_count(names); c++) {
        uint32_t partner = annotated[c];
        const char *name = lc_names_get(names, partner == LC_NONE ? c : genotyped[partner]);
        bool is_code = partner != LC_NONE && letter[partner] != LC_NONE &&
                       g_ascii_strtoll(name, NULL, 10) > LC_FEWEST_AUTOSOMES;
        ranks[c] = lc_names_add(keys, is_code ? lc_names_get(letters, letter[partner]) : name);
    }
    g_autofree uint32_t *ranks_of_keys = rank_chromosomes(keys, error);
    for (uint32_t c = 0; ranks_of_keys && c < lc_names_count(names); c++)
        ranks[c] = ranks_of_keys[ranks[c]];
    return ranks_of_keys ? g_steal_pointer(&ranks) : NULL;
}

LcVariantRange *lc_variants_in_windows(const LcGenotypes *genotypes, uint32_t *sorted_variants,
                                       const LcGenes *genes, LcWindow window, GError **error)
{
    const LcNames *names = genotypes->chromosomes;
    g_autofree uint32_t *annotated = lc_genotyped_chromosomes_match(genotypes, genes->chromosomes);
    g_autofree uint32_t *genotyped = find_genotyped(names, annotated, genes);
    g_autofree uint32_t *ranks = rank_as_annotated(names, annotated, genotyped, genes, error);
    LcVariantRange *ranges = ranks ? LC_NEW(LcVariantRange, genes->count, error) : NULL;
    if (!ranges)
        return NULL;
    Order order = {genotypes->variants, ranks};
    uint32_t count = genotypes->n_variants;
    put_in_order(&order, sorted_variants, count);
    for (uint32_t g = 0; g < genes->count; g++) {
        const LcGene *gene = &genes->genes[g];
        uint32_t chromosome = gene->chromosome == LC_NONE ? LC_NONE : genotyped[gene->chromosome];
        LcVariantRange *range = &ranges[g];
        range->chromosome = chromosome;
        if (chromosome == LC_NONE)
            continue;
        LcInterval interval = lc_gene_window(gene, window);
        range->first = count_before(&order, sorted_variants, count, chromosome, interval.first);
        range->end = count_before(&order, sorted_variants, count, chromosome, interval.last + 1);
        if (range->first < range->end)
            range->chromosome = genotypes->variants[sorted_variants[range->first]].chromosome;
    }
    return ranges;
}
