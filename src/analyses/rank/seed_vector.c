#include "analyses/rank/seed_vector.h"

#include "locinet/memory.h"
#include "locinet/pvalues.h"

#include <math.h>
#include <string.h>

static const double MIN_RELEVANCE = 1e-12;

enum {
    CACHE_SIZE = 1 << 15,
    LOOK_AHEAD = 16, /* how many variants ahead their links are prefetched */
};

/* An entry of a direct-mapped cache. Random sets give the same few counts again and again, and a
 * hypergeometric tail costs far more than a look-up. `key` is 0 while the entry is empty. */
struct LcCachedRelevance {
    uint64_t key;
    double relevance;
};

/* A pair whose gene is isolated and is linked to several variants, and so passes mass between them.
 * The mass in transit at a variant or a gene is stored in the first such pair that has it, so that
 * the iteration touches only this one small array. */
struct LcSharedPair {
    uint32_t variant, gene;     /* the indexes of those two first pairs */
    double to_gene, to_variant; /* the factors by which mass crosses this pair, each way */
    double at_variant, at_gene; /* the mass in transit */
    double returned;            /* all the mass that this pair has brought back to its variant */
};

LcSeedVector *lc_seed_vector_new(const LcSeedModel *model, size_t n_variants, GError **error)
{
    g_autoptr(LcSeedVector) seeds = g_new0(LcSeedVector, 1);
    seeds->model = model;
    seeds->n_variants = n_variants;
    seeds->variants = LC_NEW(LcSeedVariant, n_variants, error);
    seeds->tissues = LC_NEW(LcTissueHits, model->n_tissues, error);
    seeds->last_counted = LC_NEW(uint32_t, model->n_tissues, error);
    seeds->cache = LC_NEW(struct LcCachedRelevance, model->n_tissues > 1 ? CACHE_SIZE : 0, error);
    seeds->targets = LC_NEW(LcTargetGene, (size_t)model->n_genes + 1, error);
    seeds->target_of_gene = LC_NEW(uint32_t, model->n_genes, error);
    return seeds->target_of_gene ? g_steal_pointer(&seeds) : NULL;
}

void lc_seed_vector_free(LcSeedVector *seeds)
{
    if (!seeds)
        return;
    g_free(seeds->variants);
    g_free(seeds->pairs);
    g_free(seeds->targets);
    g_free(seeds->tissues);
    g_free(seeds->target_of_gene);
    g_free(seeds->shared);
    g_free(seeds->shared_indexes);
    g_free(seeds->last_counted);
    g_free(seeds->cache);
    g_free(seeds);
}

/* Forgets the last set, and makes room for the pairs of the next. */
static bool reset(LcSeedVector *seeds, const LcVariantLinks *links_of, GError **error)
{
    for (size_t t = 0; t < seeds->n_targets; t++)
        seeds->target_of_gene[seeds->targets[t].gene] = 0;
    seeds->n_pairs = seeds->n_targets = 0;
    size_t n_links = 0;
    for (size_t v = 0; v < seeds->n_variants; v++)
        n_links += links_of[v].count;
    if (n_links <= seeds->pairs_capacity)
        return true;
    g_free(seeds->pairs);
    g_free(seeds->shared);
    g_free(seeds->shared_indexes);
    seeds->pairs = LC_NEW(LcSeedPair, 2 * n_links, error);
    seeds->shared = LC_NEW(struct LcSharedPair, 2 * n_links, error);
    seeds->shared_indexes = LC_NEW(uint32_t, 2 * n_links, error);
    seeds->pairs_capacity = seeds->shared_indexes ? 2 * n_links : 0;
    return seeds->shared_indexes != NULL;
}

/* The links of a random set are scattered over memory, so each variant would be a cache miss. */
static void prefetch_links(const LcSeedVector *seeds, const LcVariantLinks *links_of, size_t v)
{
    const LcVariantLinks *ahead = &links_of[MIN(v + LOOK_AHEAD, seeds->n_variants - 1)];
    __builtin_prefetch(ahead->at);
    __builtin_prefetch(&ahead->at[ahead->count - 1].kinds);
}

static void count_tissue_hits(LcSeedVector *seeds, const LcVariantLinks *links_of)
{
    memset(seeds->tissues, 0, seeds->model->n_tissues * sizeof *seeds->tissues);
    memset(seeds->last_counted, 0, seeds->model->n_tissues * sizeof *seeds->last_counted);
    seeds->n_eqtl_variants = 0;
    for (uint32_t v = 0; v < seeds->n_variants; v++) {
        prefetch_links(seeds, links_of, v);
        seeds->n_eqtl_variants += (links_of[v].kinds & LC_LINK_EQTL) != 0;
        for (uint32_t i = 0; i < links_of[v].count; i++) {
            for (LcLink link = links_of[v].at[i]; link.tissues;) {
                uint32_t tissue = lc_link_pop_tissue(&link);
                seeds->tissues[tissue].n_hits += seeds->last_counted[tissue] != v + 1;
                seeds->last_counted[tissue] = v + 1;
            }
        }
    }
}

static double relevance_of(LcSeedVector *seeds, uint32_t tissue)
{
    const LcSeedModel *model = seeds->model;
    uint64_t n_hits = seeds->tissues[tissue].n_hits;
    uint64_t n_drawn = seeds->n_eqtl_variants;
    uint64_t key = 1 + (n_drawn * (seeds->n_variants + 1) + n_hits) * model->n_tissues + tissue;
    struct LcCachedRelevance *cache = &seeds->cache[(key * 0x9e3779b97f4a7c15 >> 32) % CACHE_SIZE];
    if (cache->key != key) {
        double log_tail = lc_log_hypergeometric_tail(model->n_eqtl_variants,
                                                     model->tissue_sizes[tissue], n_drawn, n_hits);
        *cache = (struct LcCachedRelevance){key, fmax(-log_tail, MIN_RELEVANCE)};
    }
    return cache->relevance;
}

static double eqtl_weight(const LcSeedVector *seeds, LcLink link)
{
    if (seeds->model->n_tissues < 2)
        return 1;
    double weight = 0;
    while (link.tissues)
        weight += seeds->tissues[lc_link_pop_tissue(&link)].relevance;
    return weight;
}

/* Adds a pair for each gene of variant `v`, and the part of its restart weight that does not depend
 * on other variants. A pair that is linked in several ways takes the largest weight: 1 for a coding
 * or proximity link, or its eQTL weight. `target` holds the gene's number until find_targets(). */
static void add_pairs(LcSeedVector *seeds, uint32_t v, LcVariantLinks links)
{
    double total_weight = 0;
    for (const LcLink *link = links.at, *end = link + links.count; link < end;) {
        uint32_t gene = link->gene;
        uint32_t kinds = 0;
        double weight = 0;
        for (; link < end && link->gene == gene; link++) {
            kinds |= link->kinds;
            weight += link->tissues ? eqtl_weight(seeds, *link) : 0;
        }
        weight = MAX(weight, kinds == LC_LINK_EQTL ? 0 : 1);
        seeds->pairs[seeds->n_pairs++] = (LcSeedPair){v, gene, kinds, weight};
        total_weight += weight;
    }
    bool counts_once = seeds->model->is_uniform && links.kinds & LC_LINK_REGULATORY;
    seeds->variants[v] = (LcSeedVariant){
        .restart_weight = counts_once + ((links.kinds & LC_LINK_CODING) != 0),
        .step_per_weight =
            (seeds->model->starts_at_genes ? 1 : 1 - seeds->model->restart) / total_weight,
    };
}

/* Lists the distinct genes as targets, and points each pair to its target. Whether a gene is new is
 * unpredictable, so the loop has no branch: it always writes the next target, and counts it only if
 * the gene is new. */
static void find_targets(LcSeedVector *seeds)
{
    const uint32_t *node_of_gene = seeds->model->walk->node_of_gene;
    uint32_t n_targets = 0;
    for (LcSeedPair *pair = seeds->pairs, *end = pair + seeds->n_pairs; pair < end; pair++) {
        uint32_t gene = pair->target;
        uint32_t known = seeds->target_of_gene[gene];
        seeds->targets[n_targets] = (LcTargetGene){gene, node_of_gene[gene]};
        n_targets += known == 0;
        known |= n_targets & -(uint32_t)(known == 0);
        seeds->target_of_gene[gene] = known;
        pair->target = known - 1;
    }
    seeds->n_targets = n_targets;
    for (const LcSeedPair *pair = seeds->pairs, *end = pair + seeds->n_pairs; pair < end; pair++) {
        seeds->targets[pair->target].n_variants++;
        seeds->targets[pair->target].n_regulatory += (pair->kinds & LC_LINK_REGULATORY) != 0;
    }
}

/* Unless the weights are uniform, each gene divides a weight of 1 among the variants that have a
 * regulatory link to it. Then the weights are scaled to add up to 1. */
static void set_restart_weights(LcSeedVector *seeds)
{
    for (size_t p = 0; !seeds->model->is_uniform && p < seeds->n_pairs; p++) {
        const LcSeedPair *pair = &seeds->pairs[p];
        if (pair->kinds & LC_LINK_REGULATORY)
            seeds->variants[pair->variant].restart_weight +=
                1.0 / seeds->targets[pair->target].n_regulatory;
    }
    double total = 0;
    for (size_t v = 0; v < seeds->n_variants; v++)
        total += seeds->variants[v].restart_weight;
    double scale = 1 / total;
    for (size_t v = 0; v < seeds->n_variants; v++)
        seeds->variants[v].restart_weight *= scale;
}

/* An isolated gene with one variant is private to it, and sends all of its mass back there. Let f
 * be the fraction of a variant's link weight that goes to private genes. The walker returns through
 * them with probability (1 - c)^2 * f, and may do so any number of times, so any mass that reaches
 * the variant is multiplied by
 *
 *     loop_gain = 1 / (1 - (1 - c)^2 * f).
 *
 * Sets x[v] = loop_gain * c * r[v]. Lists the pairs whose isolated gene has several variants, which
 * this leaves unsolved, and returns their number. */
static size_t solve_private_loops(LcSeedVector *seeds)
{
    size_t n_shared = 0;
    for (uint32_t p = 0; p < seeds->n_pairs; p++) {
        const LcSeedPair *pair = &seeds->pairs[p];
        const LcTargetGene *target = &seeds->targets[pair->target];
        bool is_isolated = target->node == LC_NONE;
        /* For now, `loop_gain` adds up the weights of the links to private genes. */
        seeds->variants[pair->variant].loop_gain +=
            pair->weight * (is_isolated & (target->n_variants == 1));
        seeds->shared_indexes[n_shared] = p;
        n_shared += is_isolated & (target->n_variants > 1);
    }
    double restart = seeds->model->restart;
    for (size_t v = 0; v < seeds->n_variants; v++) {
        LcSeedVariant *variant = &seeds->variants[v];
        variant->loop_gain =
            1 / (1 - (1 - restart) * variant->step_per_weight * variant->loop_gain);
        variant->probability = variant->loop_gain * restart * variant->restart_weight;
    }
    return n_shared;
}

/* Adds to x[v] the mass that comes back from isolated genes with several variants. An iteration
 * moves the mass in transit from the variants to those genes and back, which multiplies it by at
 * most (1 - c)^2. */
static void solve_shared_loops(LcSeedVector *seeds, size_t n_shared, double tolerance)
{
    double restart = seeds->model->restart;
    struct LcSharedPair *shared = seeds->shared, *end = shared + n_shared;
    for (uint32_t s = 0; s < n_shared; s++) {
        const LcSeedPair *pair = &seeds->pairs[seeds->shared_indexes[s]];
        const LcSeedVariant *variant = &seeds->variants[pair->variant];
        LcTargetGene *target = &seeds->targets[pair->target];
        bool is_first =
            s == 0 || seeds->pairs[seeds->shared_indexes[s - 1]].variant != pair->variant;
        target->first_shared_pair = target->first_shared_pair ? target->first_shared_pair : s + 1;
        shared[s] = (struct LcSharedPair){
            .variant = is_first ? s : shared[s - 1].variant,
            .gene = target->first_shared_pair - 1,
            .to_gene = variant->step_per_weight * pair->weight,
            .to_variant = variant->loop_gain * (1 - restart) / target->n_variants,
            .at_variant = is_first ? variant->probability : 0,
        };
    }
    int n_iterations = (int)ceil(log(tolerance) / (2 * log(1 - restart)));
    for (int i = 0; i < n_iterations; i++) {
        /* A sum is stored in its first pair, so that pair can zero it before anything is added. */
        for (struct LcSharedPair *pair = shared; pair < end; pair++) {
            pair->at_gene = 0;
            shared[pair->gene].at_gene += pair->to_gene * shared[pair->variant].at_variant;
        }
        for (struct LcSharedPair *pair = shared; pair < end; pair++) {
            double returned = pair->to_variant * shared[pair->gene].at_gene;
            pair->at_variant = 0;
            shared[pair->variant].at_variant += returned;
            pair->returned += returned;
        }
    }
    for (size_t s = 0; s < n_shared; s++)
        seeds->variants[seeds->pairs[seeds->shared_indexes[s]].variant].probability +=
            shared[s].returned;
}

bool lc_seed_vector_compute(LcSeedVector *seeds, const LcVariantLinks *links_of, double tolerance,
                            GError **error)
{
    const LcSeedModel *model = seeds->model;
    if (!reset(seeds, links_of, error))
        return false;
    if (model->n_tissues > 1) {
        count_tissue_hits(seeds, links_of);
        for (uint32_t tissue = 0; tissue < model->n_tissues; tissue++)
            seeds->tissues[tissue].relevance = relevance_of(seeds, tissue);
    }
    for (uint32_t v = 0; v < seeds->n_variants; v++) {
        prefetch_links(seeds, links_of, v);
        add_pairs(seeds, v, links_of[v]);
    }
    find_targets(seeds);
    set_restart_weights(seeds);
    size_t n_shared = solve_private_loops(seeds);
    solve_shared_loops(seeds, n_shared, tolerance);
    for (size_t p = 0; p < seeds->n_pairs; p++)
        seeds->targets[seeds->pairs[p].target].mass +=
            lc_seed_vector_pair_mass(seeds, &seeds->pairs[p]);
    return true;
}

size_t lc_seed_vector_entries(const LcSeedVector *seeds, LcNodeWeight *terms)
{
    size_t n_terms = 0;
    for (size_t t = 0; t < seeds->n_targets; t++) {
        terms[n_terms] = (LcNodeWeight){seeds->targets[t].node, (float)seeds->targets[t].mass};
        n_terms += seeds->targets[t].node != LC_NONE;
    }
    return n_terms;
}
