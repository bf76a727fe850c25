/* Which variants a study leaves out: by the user's lists, and by their calls in a group. */
#include "study/regions.h"
#include "study/steps.h"

#include "locinet/chromosomes.h"
#include "locinet/ld.h"
#include "locinet/memory.h"

enum {
    BATCH_BYTES = 1 << 20
};

/* An entry of the list stands for the variants with its id or, where there is none, for those at
 * its position. */
static bool apply_extract(const LcStudy *study, const char **excluded, GError **error)
{
    const LcGenotypes *genotypes = study->inputs.genotypes;
    const LcVariantList *list = study->inputs.extract;
    LcReport *report = lc_input_report(study->report, "extract");
    g_autofree LcSite *sites = LC_NEW(LcSite, genotypes->n_variants, error);
    if (!sites)
        return false;
    g_autoptr(GHashTable) ids = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) places = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (uint32_t v = 0; v < genotypes->n_variants; v++) {
        sites[v] = lc_site(genotypes->variants[v].chromosome, genotypes->variants[v].position);
        g_hash_table_add(ids, (char *)genotypes->variants[v].id);
        g_hash_table_add(places, &sites[v]);
    }
    /* Equal ids and equal sites each have one key, by whose address they are known here. */
    g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
    g_autofree uint32_t *genotyped =
        lc_chromosomes_match(list->chromosomes, genotypes->chromosomes);
    for (const LcVariant *entry = list->variants; entry < list->variants + list->count; entry++) {
        void *known = g_str_equal(entry->id, ".") ? NULL : g_hash_table_lookup(ids, entry->id);
        if (!known && entry->chromosome != LC_NONE && genotyped[entry->chromosome] != LC_NONE)
            known = g_hash_table_lookup(
                places, &(LcSite){lc_site(genotyped[entry->chromosome], entry->position)});
        if (known)
            g_hash_table_add(listed, known);
        else
            lc_report_drop(report, "variants_not_genotyped", "%s", entry->id);
    }
    for (uint32_t v = 0; v < genotypes->n_variants; v++) {
        if (!g_hash_table_contains(listed, g_hash_table_lookup(ids, genotypes->variants[v].id)) &&
            !g_hash_table_contains(listed, g_hash_table_lookup(places, &sites[v])))
            excluded[v] = "not_extracted";
    }
    return g_hash_table_size(listed) > 0 ||
           lc_fail(
               error, LC_ERROR_INPUT,
               "no variant of %s is genotyped: it has %s, and the genotypes have ids such as %s",
               list->source, list->count ? list->variants[0].id : "none",
               genotypes->variants[0].id);
}

static bool apply_region(const LcStudy *study, const char *text, const char **excluded,
                         GError **error)
{
    const LcGenotypes *genotypes = study->inputs.genotypes;
    LcRegion region = {0};
    if (!lc_region_parse(text, genotypes, &region, error)) {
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
        lc_report_warn(study->report, "empty_region",
                       "exclude_regions: no genotyped variant lies in %s", text);
    return lc_may_continue(study->stop, error);
}

const char **lc_find_excluded_variants(const LcStudy *study, GError **error)
{
    g_autofree const char **excluded =
        LC_NEW(const char *, study->inputs.genotypes->n_variants, error);
    if (!excluded || (study->inputs.extract && !apply_extract(study, excluded, error)))
        return NULL;
    for (char **text = study->options.exclude_regions; text && *text; text++) {
        if (!apply_region(study, *text, excluded, error))
            return NULL;
    }
    return g_steal_pointer(&excluded);
}

typedef struct {
    const LcStudy *study;
    LcSampleGroup *group;
    const char *const *excluded;
    LcReport *report;
    GString *name;
    LcCallReader *reader;
    LcPruner *pruner; /* or NULL */
    size_t batch_size;
    uint32_t *batch;
    uint8_t *rows;
} Filter;

static void drop(const Filter *filter, const char *reason, uint32_t variant)
{
    lc_report_drop(filter->report, reason, "%s",
                   lc_variant_name(filter->study->inputs.genotypes, variant, filter->name));
}

static const char *find_fault(const Filter *filter, const uint8_t *row)
{
    const LcStudyOptions *options = &filter->study->options;
    size_t n_samples = filter->group->n_samples;
    LcCallCounts counts = lc_count_calls(row, n_samples);
    if (!lc_calls_vary(counts))
        return "constant";
    if (counts.of[LC_CALL_MISSING] / (double)n_samples > options->max_missing)
        return "above_max_missing";
    if (lc_minor_allele_frequency(counts) < options->min_maf)
        return "below_min_maf";
    return filter->pruner && !lc_pruner_admit(filter->pruner, row) ? "pruned" : NULL;
}

static bool judge_batch(const Filter *filter, size_t count, bool is_in_genes, GError **error)
{
    LcSampleGroup *group = filter->group;
    if (!lc_may_continue(filter->study->stop, error) ||
        !lc_call_reader_read(filter->reader, filter->batch, count, filter->rows, error))
        return false;
    for (size_t j = 0; j < count; j++) {
        const char *fault =
            find_fault(filter, filter->rows + j * lc_calls_stride(group->n_samples));
        group->is_usable[filter->batch[j]] = !fault;
        group->n_usable += !fault;
        if (fault && is_in_genes)
            drop(filter, fault, filter->batch[j]);
    }
    return true;
}

/* Pruning starts anew in each segment, so that no gene loses a signal to a variant outside it. */
static bool filter_segment(const Filter *filter, uint32_t segment, GError **error)
{
    const LcGeneMap *map = &filter->study->map;
    bool is_in_genes = segment > 0;
    size_t count = 0;
    if (filter->pruner)
        lc_pruner_reset(filter->pruner);
    for (size_t at = 0; at < lc_sets_size(map->segments, segment); at++) {
        uint32_t variant = map->by_position[lc_sets_members(map->segments, segment)[at]];
        bool is_placed = filter->study->inputs.genotypes->variants[variant].chromosome != LC_NONE;
        if (filter->excluded[variant]) {
            drop(filter, filter->excluded[variant], variant);
            continue;
        }
        if (!is_in_genes)
            drop(filter, is_placed ? "outside_genes" : "unplaced", variant);
        if (is_in_genes || filter->study->options.pcs > 0)
            filter->batch[count++] = variant;
        if (count == filter->batch_size) {
            if (!judge_batch(filter, count, is_in_genes, error))
                return false;
            count = 0;
        }
    }
    return judge_batch(filter, count, is_in_genes, error);
}

bool lc_filter_variants(const LcStudy *study, LcSampleGroup *group, const char *const *excluded,
                        LcReport *report, GError **error)
{
    const LcGenotypes *genotypes = study->inputs.genotypes;
    size_t stride = lc_calls_stride(group->n_samples);
    size_t batch_size = 1 + BATCH_BYTES / stride;
    g_autoptr(GString) name = g_string_new(NULL);
    g_autoptr(LcCallReader) reader =
        lc_call_reader_new(genotypes, group->samples, group->n_samples, error);
    g_autoptr(LcPruner) pruner =
        study->options.prune_r2 < 1
            ? lc_pruner_new(group->n_samples, study->options.prune_r2, error)
            : NULL;
    g_autofree uint32_t *batch = LC_NEW(uint32_t, batch_size, error);
    g_autofree uint8_t *rows = LC_NEW(uint8_t, batch_size * stride, error);
    group->is_usable = LC_NEW(bool, genotypes->n_variants, error);
    if (!group->is_usable)
        return false;
    lc_report_count(report, "used", 0);
    Filter filter = {study, group, excluded, report, name, reader, pruner, batch_size, batch, rows};
    for (uint32_t segment = 0; segment < study->map.segments->count; segment++) {
        if (!filter_segment(&filter, segment, error))
            return false;
    }
    return true;
}
