#include "analyses/scan/summary.h"

#include "locinet/memory.h"
#include "locinet/pvalues.h"
#include "study/verdicts.h"

#include <inttypes.h>
#include <math.h>

static void warn_of_few_permutations(const LcRounds *rounds)
{
    const LcScanOptions *options = &rounds->options;
    double needed = lc_permutations_for_lone_hit(rounds->study->n_traits, rounds->tested->n_genes,
                                                 options->fdr, options->trait_fdr);
    if (rounds->n_permutations < options->permutations)
        lc_report_warn(rounds->study->report, "fewer_permutations",
                       "%u variants can be rotated in only %zu ways, so that many permutations "
                       "are run and not %zu",
                       rounds->tested->n_variants, rounds->n_permutations, options->permutations);
    if ((options->has_waves || options->permutations > 0) &&
        (double)rounds->n_permutations < needed && isfinite(needed))
        lc_report_warn(rounds->study->report, "too_few_permutations",
                       "with %zu permutations a lone top neighborhood cannot be significant%s; "
                       "that takes %.0f",
                       rounds->n_permutations,
                       rounds->study->n_traits > 1 ? ", unless other traits have hits" : "",
                       needed);
}

static void append_gene(const LcRounds *rounds, uint32_t index, GString *text)
{
    const LcGene *gene = &rounds->study->map->genes->genes[rounds->tested->genes[index]];
    g_string_append(text, gene->id);
    if (gene->symbol && !g_str_equal(gene->symbol, gene->id))
        g_string_append_printf(text, " (%s)", gene->symbol);
}

static void warn_of_confined(const LcRounds *rounds, LcConfined confined)
{
    g_autoptr(GString) name = g_string_new(NULL);
    append_gene(rounds, confined.worst, name);
    lc_report_warn(
        rounds->study->report, "hubs_match_themselves",
        "%u of the neighborhoods, such as that of %s, hold most of the genes with as many "
        "edges as theirs. Their null sets are largely the same genes, so it takes a "
        "much stronger signal to make them significant",
        confined.count, name->str);
}

static void report_permutations(const LcRounds *rounds, LcReport *report, size_t count)
{
    lc_report_count(report, "permutations", count);
    lc_report_number(report, "smallest_p",
                     count > 0 ? lc_empirical_p(0, count * rounds->tested->n_genes) : NAN);
}

void lc_summarize_plan(const LcRounds *rounds)
{
    const LcTestedGenes *tested = rounds->tested;
    uint64_t total = 0;
    uint32_t largest = 0;
    for (uint32_t set = 0; set < tested->n_genes; set++) {
        total += rounds->n_variants[set];
        largest = MAX(largest, rounds->n_variants[set]);
    }
    for (size_t t = 0; t < rounds->group->traits->len; t++) {
        LcReport *report = lc_group_trait(rounds->study, rounds->group, t)->report;
        LcReport *sets = lc_report_section(report, "sets");
        lc_report_count(sets, "tested", tested->n_genes);
        lc_report_number(sets, "mean_variants", round(10.0 * (double)total / tested->n_genes) / 10);
        lc_report_count(sets, "max_variants", largest);
        if (rounds->options.has_waves)
            lc_report_count(report, "max_permutations", rounds->n_permutations);
        else
            report_permutations(rounds, report, rounds->n_permutations);
    }
    warn_of_few_permutations(rounds);
    if (rounds->swaps && rounds->swaps->confined.count > 0 && rounds->n_permutations > 0 &&
        rounds->group == rounds->study->groups->pdata[0])
        warn_of_confined(rounds, rounds->swaps->confined);
    if (rounds->options.null_model == LC_NULL_POOLED && tested->hops > 1 &&
        rounds->n_permutations > 0)
        lc_report_warn(rounds->study->report, "pooled_null_is_conservative",
                       "with more than one hop, rewired neighborhoods are far larger than real "
                       "ones; null_model 'size_matched' allows for that");
}

void lc_warn_of_long_scan(const LcStudy *study, LcScanOptions options, double seconds)
{
    enum {
        HOUR = 3600
    };
    /* Only the scan has the poly kernel. */
    if (seconds >= HOUR && options.kernel.kind == LC_KERNEL_LINEAR)
        lc_report_warn(study->report, "long_scan",
                       "this scan is estimated at %.1f hours on one thread; '%s' takes the same "
                       "inputs, needs no permutations, and is mostly far quicker",
                       seconds / HOUR, study->network ? "enrich" : "genes");
}

/* The genes that hold the variant, as " in A, B". */
static void append_genes(const LcRounds *rounds, uint32_t variant, GString *text)
{
    const LcTestedGenes *tested = rounds->tested;
    const char *separator = " in ";
    for (uint32_t index = 0; index < tested->n_genes; index++) {
        for (size_t at = 0; at < lc_sets_size(tested->gene_variants, index); at++) {
            if (tested->variants[lc_sets_members(tested->gene_variants, index)[at]] != variant)
                continue;
            g_string_append(text, separator);
            append_gene(rounds, index, text);
            separator = ", ";
        }
    }
}

static void warn_of_locus(const LcRounds *rounds, const LcTrait *trait, LcDominantLocus locus)
{
    const LcGenotypes *genotypes = rounds->study->map->genotypes;
    const LcVariant *first = &genotypes->variants[locus.first];
    g_autoptr(GString) room = g_string_new(NULL);
    g_autoptr(GString) name = g_string_new(lc_variant_name(genotypes, locus.peak, room));
    append_genes(rounds, locus.peak, name);
    if (first->chromosome != LC_NONE)
        g_string_append_printf(name, ", within %s:%" PRId64 "-%" PRId64,
                               lc_variant_chromosome(rounds->study->map, first), first->position,
                               genotypes->variants[locus.last].position);
    lc_report_warn(rounds->study->report, "locus_fills_null_tail",
                   "%s: one locus, around %s, is in %u of the %u highest null sets, which "
                   "raises the bar for every neighborhood, its own too. To see past it, use "
                   "'condition_on' or 'exclude_regions', or run 'enrich' on the same inputs, where "
                   "one locus cannot hide the others",
                   trait->column->name, name->str, locus.n_holding, locus.n_sets);
}

void lc_summarize_null(const LcRounds *rounds, const LcTrait *trait, const LcScanResults *results)
{
    report_permutations(rounds, trait->report, results->n_permutations);
    lc_report_number(trait->report, "lambda", results->inflation);
    lc_report_number(trait->report, "simes_p", results->simes_p);
    if (results->locus.n_holding > 0)
        warn_of_locus(rounds, trait, results->locus);
    if (!rounds->shifts || rounds->n_permutations == 0 || rounds->tested->graph->n_edges == 0)
        return;
    lc_report_number(trait->report, "share_rewired", results->rewired);
    if (results->rewired < 0.9 * rounds->options.rewire)
        lc_report_warn(rounds->study->report, "rewiring_fell_short",
                       "rewiring could replace only %.0f%% of the edges, not %.0f%%, so the null "
                       "rests more on rotation",
                       100 * results->rewired, 100 * rounds->options.rewire);
}

double *lc_select_traits(const LcStudy *study, LcScanOptions options, const GPtrArray *results)
{
    size_t n_traits = study->n_traits;
    g_autofree double *simes = g_new(double, n_traits);
    double *max_q = g_new(double, n_traits);
    for (size_t t = 0; t < n_traits; t++) {
        const LcScanResults *found = g_bytes_get_data(results->pdata[t], NULL);
        simes[t] = isnan(found->simes_p) ? 1 : found->simes_p;
    }
    lc_hierarchical_fdr(simes, n_traits, options.fdr, options.trait_fdr, max_q);
    for (size_t t = 0; t < n_traits; t++) {
        const LcScanResults *found = g_bytes_get_data(results->pdata[t], NULL);
        if (isnan(found->simes_p))
            max_q[t] = NAN;
        else
            lc_report_threshold(study->traits[t].report, max_q[t]);
    }
    return max_q;
}

/* Finds the connected component of `seed` among the genes marked in `is_hit`, unmarks it, and
 * returns its genes' ids in genome order. */
static GPtrArray *take_component(const LcStudy *study, const LcTestedGenes *tested, uint32_t seed,
                                 bool *is_hit, uint32_t *queue)
{
    const LcGraph *graph = tested->graph;
    size_t count = 0;
    queue[count++] = seed;
    is_hit[seed] = false;
    for (size_t next = 0; next < count; next++) {
        for (size_t at = graph->offsets[queue[next]]; at < graph->offsets[queue[next] + 1]; at++) {
            if (is_hit[graph->neighbors[at]])
                queue[count++] = graph->neighbors[at];
            is_hit[graph->neighbors[at]] = false;
        }
    }
    lc_sort_distinct(queue, count);
    GPtrArray *ids = g_ptr_array_new();
    for (size_t i = 0; i < count; i++)
        g_ptr_array_add(ids, (char *)study->map->genes->genes[tested->genes[queue[i]]].id);
    return ids;
}

bool lc_summarize_hits(const LcStudy *study, const LcTestedGenes *tested, const LcTrait *trait,
                       const LcScanResults *results, double max_q, GError **error)
{
    g_autoptr(LcNeighborhood) set = lc_neighborhood_new(tested, error);
    g_autofree bool *is_hit = LC_NEW(bool, tested->n_genes, error);
    g_autofree uint32_t *queue = LC_NEW(uint32_t, tested->n_genes, error);
    if (!queue)
        return false;
    uint32_t n_significant = 0;
    for (; n_significant < results->n_rows && results->rows[n_significant].q <= max_q;
         n_significant++) {
        lc_neighborhood_gather(set, tested->graph,
                               tested->tested_as[results->rows[n_significant].gene]);
        for (uint32_t g = 0; g < set->n_genes; g++)
            is_hit[set->genes[g]] = true;
    }
    LcReport *report = lc_report_section(trait->report, "significant");
    lc_report_count(report, "neighborhoods", n_significant);
    lc_report_count(report, "genes", 0);
    lc_report_append_list(report, "components", NULL, 0);
    size_t n_genes = 0;
    for (uint32_t rank = 0; rank < n_significant; rank++) {
        uint32_t center = tested->tested_as[results->rows[rank].gene];
        if (!is_hit[center])
            continue;
        g_autoptr(GPtrArray) ids = take_component(study, tested, center, is_hit, queue);
        lc_report_append_list(report, "components", (const char *const *)ids->pdata, ids->len);
        n_genes += ids->len;
    }
    lc_report_count(report, "genes", n_genes);
    return true;
}
