#include "study/variant_filters.h"

#include "locinet/chromosomes.h"
#include "locinet/ld.h"
#include "locinet/memory.h"
#include "study/carriers.h"
#include "study/regions.h"

enum {
    BLOCK_BYTES = 1 << 20
};

/* An entry of the list stands for the variants with its id or, where there is none, for those at
 * its position. */
static bool apply_extract(const LcGenotypes *genotypes, const LcVariantList *list,
                          const char **excluded, LcReport *report, GError **error)
{
    g_autofree LcSite *sites = LC_NEW(LcSite, genotypes->n_variants, error);
    if (!sites)
        return false;
    g_autoptr(GHashTable) ids = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) positions = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (uint32_t v = 0; v < genotypes->n_variants; v++) {
        sites[v] = lc_site(genotypes->variants[v].chromosome, genotypes->variants[v].position);
        g_hash_table_add(ids, (char *)genotypes->variants[v].id);
        g_hash_table_add(positions, &sites[v]);
    }
    /* The two tables keep one pointer for each distinct id or site. These are the listed ones. */
    g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
    g_autofree uint32_t *genotyped =
        lc_chromosomes_match(list->chromosomes, genotypes->chromosomes);
    for (const LcVariant *entry = list->variants; entry < list->variants + list->count; entry++) {
        void *known = g_str_equal(entry->id, ".") ? NULL : g_hash_table_lookup(ids, entry->id);
        if (!known && entry->chromosome != LC_NONE && genotyped[entry->chromosome] != LC_NONE)
            known = g_hash_table_lookup(
                positions, &(LcSite){lc_site(genotyped[entry->chromosome], entry->position)});
        if (known)
            g_hash_table_add(listed, known);
        else
            lc_report_drop(report, "variants_not_genotyped", "%s", entry->id);
    }
    for (uint32_t v = 0; v < genotypes->n_variants; v++) {
        if (!g_hash_table_contains(listed, g_hash_table_lookup(ids, genotypes->variants[v].id)) &&
            !g_hash_table_contains(listed, g_hash_table_lookup(positions, &sites[v])))
            excluded[v] = LC_NOT_EXTRACTED;
    }
    return g_hash_table_size(listed) > 0 ||
           lc_fail(
               error, LC_ERROR_INPUT,
               "no variant of %s is genotyped: it has %s, and the genotypes have ids such as %s",
               list->source, list->count ? list->variants[0].id : "none",
               genotypes->variants[0].id);
}

static bool apply_region(const LcGenotypes *genotypes, const char *text, const char **excluded,
                         LcReport *report, GError **error)
{
    LcRegion region = {0};
    if (!lc_region_parse(text, genotypes->chromosomes, "genotyped", &region, error)) {
        g_prefix_error(error, "exclude_regions: ");
        return false;
    }
    bool is_empty = true;
    for (uint32_t v = 0; v < genotypes->n_variants; v++) {
        if (lc_region_holds(region, &genotypes->variants[v])) {
            excluded[v] = excluded[v] ? excluded[v] : "in_excluded_region";
            is_empty = false;
        }
    }
    if (is_empty)
        lc_report_warn(report, "empty_region", "exclude_regions: no genotyped variant lies in %s",
                       text);
    return true;
}

const char **lc_find_excluded_variants(const LcGenotypes *genotypes, const LcVariantList *extract,
                                       char *const *exclude_regions, LcReport *report,
                                       const LcStop *stop, GError **error)
{
    g_autofree const char **excluded = LC_NEW(const char *, genotypes->n_variants, error);
    if (!excluded || (extract && !apply_extract(genotypes, extract, excluded,
                                                lc_input_report(report, "extract"), error)))
        return NULL;
    for (char *const *text = exclude_regions; text && *text; text++) {
        if (!apply_region(genotypes, *text, excluded, report, error) ||
            !lc_may_continue(stop, error))
            return NULL;
    }
    return g_steal_pointer(&excluded);
}

/* One pass of the filters over the variants. */
typedef struct {
    const LcGeneMap *map;
    LcVariantFilters filters;
    LcReport *report;
    const LcStop *stop;
    GString *name;
    LcBlockReader *reader;
    LcPruner *pruner; /* or NULL */
    uint32_t block_size;
    uint32_t *pending; /* the variants of the next block */
    bool *is_usable;
    bool reads_dosages;
} Pass;

static void drop(const Pass *pass, const char *reason, uint32_t variant)
{
    lc_report_drop(pass->report, reason, "%s",
                   lc_variant_name(pass->map->genotypes, variant, pass->name));
}

static bool rests_on_few(const LcVariantFilters *filters, const LcCalls *block, uint32_t variant,
                         LcCallCounts counts)
{
    size_t least = filters->min_carriers;
    bool has_few = lc_count_carriers(counts) < least;
    if (filters->uses_dosages && lc_has_fractions(block, variant))
        return has_few && lc_effective_carriers(block, variant) < (double)least;
    return has_few || (filters->conditions &&
                       lc_nearly_copies(filters->conditions, lc_calls_row(block, variant), least));
}

/* NULL for a variant that passes. */
static const char *reason_to_drop(const Pass *pass, const LcCalls *block, uint32_t variant,
                                  LcCallCounts counts)
{
    const uint8_t *row = lc_calls_row(block, variant);
    const LcDosageSums *sums = block->dosages ? &block->dosage_sums[variant] : NULL;
    bool by_dosages = sums && pass->filters.uses_dosages;
    if (by_dosages ? lc_dosage_variance(*sums) == 0 : !lc_calls_vary(counts))
        return "constant";
    if (counts.of[LC_CALL_MISSING] / (double)block->n_samples > pass->filters.max_missing)
        return "above_max_missing";
    if ((by_dosages ? lc_dosage_minor_allele_frequency(*sums) : lc_minor_allele_frequency(counts)) <
        pass->filters.min_maf)
        return "below_min_maf";
    if (sums && lc_imputation_quality(*sums) < pass->filters.min_info)
        return "below_min_info";
    bool is_rare = rests_on_few(&pass->filters, block, variant, counts);
    if (pass->filters.is_rare)
        pass->filters.is_rare[pass->pending[variant]] = is_rare;
    else if (is_rare)
        return LC_TOO_FEW_CARRIERS;
    /* Pruning goes by the calls, and those that do not vary are in LD with nothing. */
    return pass->pruner && lc_calls_vary(counts) && !lc_pruner_admit(pass->pruner, row) ? "pruned"
                                                                                        : NULL;
}

static bool filter_block(const Pass *pass, uint32_t count, bool is_in_genes, GError **error)
{
    const LcCalls *block =
        pass->reads_dosages
            ? lc_block_reader_read_dosages(pass->reader, pass->pending, count, pass->stop, error)
            : lc_block_reader_read_unscored(pass->reader, pass->pending, count, pass->stop, error);
    for (uint32_t j = 0; block && j < count; j++) {
        LcCallCounts counts = lc_count_calls(lc_calls_row(block, j), block->n_samples);
        const char *reason = reason_to_drop(pass, block, j, counts);
        bool serves_kinship = !reason || g_str_equal(reason, LC_TOO_FEW_CARRIERS);
        if (pass->filters.frequencies && serves_kinship && lc_calls_vary(counts))
            pass->filters.frequencies[pass->pending[j]] = (float)lc_minor_allele_frequency(counts);
        pass->is_usable[pass->pending[j]] = !reason;
        if (reason && is_in_genes)
            drop(pass, reason, pass->pending[j]);
    }
    return block != NULL;
}

/* Pruning starts anew in each segment, so that no gene loses a signal to a variant outside it. */
static bool filter_segment(const Pass *pass, uint32_t segment, GError **error)
{
    const LcGeneMap *map = pass->map;
    bool is_in_genes = segment > 0;
    uint32_t count = 0;
    if (pass->pruner)
        lc_pruner_reset(pass->pruner);
    for (size_t at = 0; at < lc_sets_size(map->segments, segment); at++) {
        uint32_t variant = map->sorted_variants[lc_sets_members(map->segments, segment)[at]];
        bool is_placed = map->genotypes->variants[variant].chromosome != LC_NONE;
        if (pass->filters.excluded[variant]) {
            drop(pass, pass->filters.excluded[variant], variant);
            continue;
        }
        if (!is_in_genes)
            drop(pass, is_placed ? "outside_genes" : "unplaced", variant);
        if (is_in_genes || pass->filters.also_outside_genes)
            pass->pending[count++] = variant;
        if (count == pass->block_size) {
            if (!filter_block(pass, count, is_in_genes, error))
                return false;
            count = 0;
        }
    }
    return filter_block(pass, count, is_in_genes, error);
}

bool *lc_filter_variants(const LcGeneMap *map, LcSampleSubset samples, LcVariantFilters filters,
                         LcReport *report, const LcStop *stop, GError **error)
{
    size_t dosage_bytes =
        filters.uses_dosages || filters.min_info > 0 ? lc_dosage_bytes(samples) : 0;
    uint32_t block_size =
        (uint32_t)(1 + BLOCK_BYTES / (lc_calls_stride(samples.count) + dosage_bytes));
    g_autoptr(GString) name = g_string_new(NULL);
    g_autoptr(LcBlockReader) reader = lc_block_reader_new(samples, block_size, error);
    g_autoptr(LcPruner) pruner =
        filters.prune_r2 < 1 ? lc_pruner_new(samples.count, filters.prune_r2, error) : NULL;
    g_autofree uint32_t *pending = LC_NEW(uint32_t, block_size, error);
    g_autofree bool *is_usable = LC_NEW(bool, map->genotypes->n_variants, error);
    if (!is_usable)
        return NULL;
    lc_report_count(report, "used", 0); /* so that the key comes first in the summary */
    Pass pass = {map,     filters,   report,          stop, name, reader, pruner, block_size,
                 pending, is_usable, dosage_bytes > 0};
    for (uint32_t segment = 0; segment < map->segments->count; segment++) {
        if (!filter_segment(&pass, segment, error))
            return NULL;
    }
    return g_steal_pointer(&is_usable);
}
