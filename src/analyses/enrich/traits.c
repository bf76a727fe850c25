#include "analyses/enrich/traits.h"

#include "locinet/chromosomes.h"
#include "locinet/memory.h"
#include "study/regions.h"

#include <stdlib.h>

/* If an annotation places fewer of a file's genes, the two name genes in different ways. */
static const double MIN_PLACED_SHARE = 0.1;

/* How the genes of one source of scores become placed genes of the annotation. */
typedef struct {
    const LcGenes *named;     /* what the scores refer to */
    const uint32_t *gene_of;  /* for each of those, the annotation's; NULL if they are the same */
    const LcGenes *positions; /* `named` or the annotation */
    const GArray *excluded;   /* of LcRegion; or NULL */
} Placement;

static void free_trait(void *data)
{
    LcEnrichTrait *trait = data;
    g_free(trait->name);
    g_free(trait->genes);
    g_free(trait);
}

static LcEnrichTraits *new_traits(void)
{
    LcEnrichTraits *traits = g_new0(LcEnrichTraits, 1);
    traits->traits = g_ptr_array_new_with_free_func(free_trait);
    traits->files = g_ptr_array_new_with_free_func((GDestroyNotify)lc_gene_scores_free);
    return traits;
}

void lc_enrich_traits_free(LcEnrichTraits *traits)
{
    if (!traits)
        return;
    g_ptr_array_unref(traits->traits);
    lc_gene_index_free(traits->own_index);
    lc_aliases_free(traits->aliases);
    lc_genes_free(traits->annotation);
    g_ptr_array_unref(traits->files);
    g_free(traits);
}

static bool overlaps(LcRegion region, const LcGene *gene)
{
    return gene->chromosome == region.chromosome && gene->end >= region.start &&
           gene->start <= region.end;
}

static bool is_excluded(const GArray *regions, const LcGene *gene)
{
    for (guint r = 0; regions && r < regions->len; r++)
        if (overlaps(g_array_index(regions, LcRegion, r), gene))
            return true;
    return false;
}

/* `is_scored` is false for each gene of the annotation. */
static void place_genes(LcEnrichTrait *trait, const LcScoredTrait *scored,
                        const Placement *placement, bool *is_scored)
{
    LcReport *report = lc_report_section(trait->report, "scores");
    for (const LcGeneScore *score = scored->scores; score < scored->scores + scored->count;
         score++) {
        const LcGene *named = &placement->named->genes[score->gene];
        uint32_t gene = placement->gene_of ? placement->gene_of[score->gene] : score->gene;
        const LcGene *place =
            placement->positions == placement->named ? named : &placement->positions->genes[gene];
        const char *reason = place->chromosome == LC_NONE              ? "genes_without_position"
                             : is_excluded(placement->excluded, place) ? "in_excluded_region"
                             : is_scored[gene]                         ? "second_names_of_a_gene"
                                                                       : NULL;
        if (reason) {
            lc_report_drop(report, reason, "%s", named->id);
            continue;
        }
        is_scored[gene] = true;
        trait->genes[trait->count++] =
            (LcPlacedGene){gene, {place->chromosome, place->start, place->end}, score};
    }
    lc_report_count(report, "genes", trait->count);
}

typedef struct {
    const LcGenes *annotation;
    const uint32_t *chromosome_ranks;
} GenomeOrder;

static int compare_places(const void *left, const void *right, void *data)
{
    const GenomeOrder *order = data;
    const LcPlacedGene *a = left, *b = right;
    const uint32_t *ranks = order->chromosome_ranks;
    if (a->span.chromosome != b->span.chromosome)
        return ranks[a->span.chromosome] < ranks[b->span.chromosome] ? -1 : 1;
    if (a->span.start != b->span.start)
        return a->span.start < b->span.start ? -1 : 1;
    return strcmp(order->annotation->genes[a->gene].id, order->annotation->genes[b->gene].id);
}

/* The order depends on no file's order of rows, and so neither does any sum. */
static void sort_genes(LcEnrichTrait *trait, const LcGenes *annotation)
{
    uint32_t n_chromosomes = lc_names_count(trait->chromosomes);
    g_autofree uint32_t *in_order = lc_chromosomes_in_order(trait->chromosomes);
    g_autofree uint32_t *ranks = g_new(uint32_t, n_chromosomes);
    for (uint32_t rank = 0; rank < n_chromosomes; rank++)
        ranks[in_order[rank]] = rank;
    qsort_r(trait->genes, trait->count, sizeof *trait->genes, compare_places,
            &(GenomeOrder){annotation, ranks});
}

/* Takes over `name`. */
static bool add_trait(LcEnrichTraits *traits, char *name, const LcScoredTrait *scored,
                      const Placement *placement, LcReport *report, GError **error)
{
    const LcGenes *annotation = lc_gene_index_genes(traits->index);
    LcEnrichTrait *trait = g_new(LcEnrichTrait, 1);
    *trait = (LcEnrichTrait){name, lc_report_section(lc_report_section(report, "traits"), name),
                             placement->positions->chromosomes};
    g_ptr_array_add(traits->traits, trait);
    trait->genes = LC_NEW(LcPlacedGene, scored->count, error);
    g_autofree bool *is_scored = LC_NEW(bool, annotation->count, error);
    if (!is_scored)
        return false;
    place_genes(trait, scored, placement, is_scored);
    sort_genes(trait, annotation);
    return true;
}

LcEnrichTraits *lc_enrich_traits_new(const LcGeneIndex *index, const LcScoredTrait *scored,
                                     size_t count, LcReport *report, GError **error)
{
    g_autoptr(LcEnrichTraits) traits = new_traits();
    traits->index = index;
    const LcGenes *annotation = lc_gene_index_genes(index);
    Placement placement = {.named = annotation, .positions = annotation};
    for (size_t t = 0; t < count; t++)
        if (!add_trait(traits, g_strdup(scored[t].name), &scored[t], &placement, report, error))
            return NULL;
    return g_steal_pointer(&traits);
}

/* Where none is given, the genes of the first file serve as one. */
static LcGenes *annotation_of(const LcEnrichTraits *traits)
{
    return traits->annotation ? traits->annotation
                              : ((LcGeneScores *)traits->files->pdata[0])->genes;
}

/* The annotation's gene for each of `named`. Those that it lacks are added to it, since a set may
 * name them all the same. */
static uint32_t *match_genes(LcEnrichTraits *traits, const LcGenes *named, LcReport *report,
                             GError **error)
{
    LcGenes *annotation = annotation_of(traits);
    uint32_t n_before = annotation->count;
    uint32_t *gene_of = lc_gene_index_merge(traits->own_index, annotation, named, error);
    if (traits->annotation)
        lc_report_count(report, "genes_unknown_or_ambiguous", annotation->count - n_before);
    if (traits->aliases && annotation->count > n_before)
        lc_gene_index_add_aliases(traits->own_index, traits->aliases);
    return gene_of;
}

static GArray *parse_regions(const json_t *parameters, const LcGenes *positions, LcReport *report,
                             GError **error)
{
    g_autoptr(GArray) regions = g_array_new(false, false, sizeof(LcRegion));
    g_auto(GStrv) texts = lc_parameter_list(parameters, "exclude_regions");
    lc_rejoin_positions(texts, positions->chromosomes);
    for (size_t i = 0; texts && texts[i]; i++) {
        LcRegion region = {0};
        if (!lc_region_parse(texts[i], positions->chromosomes, "genes'", &region, error)) {
            g_prefix_error(error, "exclude_regions: ");
            return NULL;
        }
        g_array_append_val(regions, region);
        bool is_empty = true;
        for (uint32_t g = 0; is_empty && g < positions->count; g++)
            is_empty = !overlaps(region, &positions->genes[g]);
        if (is_empty)
            lc_report_warn(report, "empty_region", "exclude_regions: no gene of %s lies in %s",
                           positions->source, texts[i]);
    }
    return g_steal_pointer(&regions);
}

/* FUMA gives every study's file the same name. */
static char *unused_name(const char *name, LcReport *report)
{
    const json_t *taken = lc_report_summary(lc_report_section(report, "traits"));
    char *unused = g_strdup(name);
    for (size_t number = 2; json_object_get(taken, unused); number++) {
        g_free(unused);
        unused = g_strdup_printf("%s (%zu)", name, number);
    }
    return unused;
}

static bool check_is_placed(const LcGenes *named, const LcGenes *annotation,
                            const uint32_t *gene_of, GError **error)
{
    uint32_t n_placed = 0;
    for (uint32_t g = 0; g < named->count; g++)
        n_placed += annotation->genes[gene_of[g]].chromosome != LC_NONE;
    return n_placed >= MIN_PLACED_SHARE * named->count ||
           lc_fail(error, LC_ERROR_INPUT,
                   "%s has no positions, and only %u of its %u genes are placed by %s: the one has "
                   "names such as '%.60s', the other such as '%.60s'; give an annotation with the "
                   "same kind of names, or aliases",
                   named->source, n_placed, named->count, annotation->source, named->genes[0].id,
                   annotation->genes[0].id);
}

static bool add_file(LcEnrichTraits *traits, const LcRequest *request, size_t index,
                     LcReport *report, GError **error)
{
    const LcGeneScores *file = traits->files->pdata[index];
    const LcGenes *named = file->genes;
    bool has_positions = lc_names_count(named->chromosomes) > 0;
    if (!has_positions && !traits->annotation)
        return lc_fail(error, LC_ERROR_INPUT,
                       "%s has no positions, so adjacent genes, which share their signal, could "
                       "not be counted as one locus and p-values would be too small; give an "
                       "annotation as 'genes', or add the columns chrom, start and end",
                       named->source);
    LcReport *section = lc_request_section(request, "gene_scores", index, report);
    g_autofree uint32_t *gene_of = match_genes(traits, named, section, error);
    if (!gene_of || (!has_positions && !check_is_placed(named, traits->annotation, gene_of, error)))
        return false;
    const LcGenes *positions = has_positions ? named : traits->annotation;
    g_autoptr(GArray) excluded = parse_regions(request->parameters, positions, report, error);
    if (!excluded)
        return false;
    Placement placement = {named, gene_of, positions, excluded};
    for (uint32_t t = 0; t < lc_names_count(file->trait_names); t++)
        if (!add_trait(traits, unused_name(file->traits[t].name, report), &file->traits[t],
                       &placement, report, error))
            return false;
    return true;
}

LcEnrichTraits *lc_enrich_traits_read(LcRequest *request, LcReport *report, GError **error)
{
    g_autoptr(LcEnrichTraits) traits = new_traits();
    for (LcGeneScores *file;
         (file = lc_request_read(request, "gene_scores", traits->files->len, report, error));)
        g_ptr_array_add(traits->files, file);
    traits->annotation = lc_request_read(request, "genes", 0, report, error);
    traits->aliases = lc_request_read(request, "aliases", 0, report, error);
    if (*error)
        return NULL;
    traits->index = traits->own_index = lc_gene_index_new(annotation_of(traits), traits->aliases);
    for (size_t i = 0; i < traits->files->len; i++)
        if (!add_file(traits, request, i, report, error))
            return NULL;
    return g_steal_pointer(&traits);
}
