#include "analyses/rank/inflow.h"

#include "locinet/memory.h"
#include "locinet/pvalues.h"

#include <math.h>
#include <string.h>

static const double MIN_RELEVANCE = 1e-12;

enum {
    MEMO_SIZE = 1 << 15,
    LOOK_AHEAD = 16, /* variants */
};

/* Random sets meet the same few counts again and again, and a tail costs far more than a look-up.
 * `key` is 0 while the entry is empty. */
struct LcRelevanceMemo {
    uint64_t key;
    double relevance;
};

/* A pair whose gene is lone and has several variants. The mass that is under way is kept with the
 * first such pair of each variant and of each gene. */
struct LcTrip {
    uint32_t variant, gene; /* those first pairs */
    double out, back;       /* the share that goes along this pair, each way */
    double at_variant, at_gene;
    double returned; /* to the variant along this pair, so far */
};

LcInflow *lc_inflow_new(const LcInflowRules *rules, size_t n_variants, GError **error)
{
    g_autoptr(LcInflow) inflow = g_new0(LcInflow, 1);
    inflow->rules = rules;
    inflow->n_sources = n_variants;
    inflow->sources = LC_NEW(LcSource, n_variants, error);
    inflow->tissues = LC_NEW(LcTissueHits, rules->n_tissues, error);
    inflow->last_counted = LC_NEW(uint32_t, rules->n_tissues, error);
    inflow->memo = LC_NEW(struct LcRelevanceMemo, rules->n_tissues > 1 ? MEMO_SIZE : 0, error);
    inflow->targets = LC_NEW(LcTarget, (size_t)rules->n_genes + 1, error);
    inflow->target_of_gene = LC_NEW(uint32_t, rules->n_genes, error);
    return inflow->target_of_gene ? g_steal_pointer(&inflow) : NULL;
}

void lc_inflow_free(LcInflow *inflow)
{
    if (!inflow)
        return;
    g_free(inflow->sources);
    g_free(inflow->pairs);
    g_free(inflow->targets);
    g_free(inflow->tissues);
    g_free(inflow->target_of_gene);
    g_free(inflow->trips);
    g_free(inflow->shared_pairs);
    g_free(inflow->last_counted);
    g_free(inflow->memo);
    g_free(inflow);
}

static bool start_set(LcInflow *inflow, const LcSpan *variants, GError **error)
{
    for (size_t t = 0; t < inflow->n_targets; t++)
        inflow->target_of_gene[inflow->targets[t].gene] = 0;
    inflow->n_pairs = inflow->n_targets = 0;
    size_t n_links = 0;
    for (size_t v = 0; v < inflow->n_sources; v++)
        n_links += variants[v].count;
    if (n_links <= inflow->pairs_capacity)
        return true;
    g_free(inflow->pairs);
    g_free(inflow->trips);
    g_free(inflow->shared_pairs);
    inflow->pairs = LC_NEW(LcPair, 2 * n_links, error);
    inflow->trips = LC_NEW(struct LcTrip, 2 * n_links, error);
    inflow->shared_pairs = LC_NEW(uint32_t, 2 * n_links, error);
    inflow->pairs_capacity = inflow->shared_pairs ? 2 * n_links : 0;
    return inflow->shared_pairs != NULL;
}

/* The links of a random set lie all over memory. */
static void fetch_ahead(const LcInflow *inflow, const LcSpan *variants, size_t variant)
{
    const LcSpan *ahead = &variants[MIN(variant + LOOK_AHEAD, inflow->n_sources - 1)];
    __builtin_prefetch(ahead->at);
    __builtin_prefetch(&ahead->at[ahead->count - 1].kinds);
}

static void count_tissue_hits(LcInflow *inflow, const LcSpan *variants)
{
    memset(inflow->tissues, 0, inflow->rules->n_tissues * sizeof *inflow->tissues);
    memset(inflow->last_counted, 0, inflow->rules->n_tissues * sizeof *inflow->last_counted);
    inflow->n_eqtl_variants = 0;
    for (uint32_t v = 0; v < inflow->n_sources; v++) {
        fetch_ahead(inflow, variants, v);
        inflow->n_eqtl_variants += (variants[v].kinds & LC_LINK_EQTL) != 0;
        for (uint32_t i = 0; i < variants[v].count; i++) {
            for (LcLink link = variants[v].at[i]; link.tissues;) {
                uint32_t tissue = lc_link_pop_tissue(&link);
                inflow->tissues[tissue].n_hits += inflow->last_counted[tissue] != v + 1;
                inflow->last_counted[tissue] = v + 1;
            }
        }
    }
}

static double relevance_of(LcInflow *inflow, uint32_t tissue)
{
    const LcInflowRules *rules = inflow->rules;
    uint64_t n_hits = inflow->tissues[tissue].n_hits;
    uint64_t n_drawn = inflow->n_eqtl_variants;
    uint64_t key = 1 + (n_drawn * (inflow->n_sources + 1) + n_hits) * rules->n_tissues + tissue;
    struct LcRelevanceMemo *memo = &inflow->memo[(key * 0x9e3779b97f4a7c15 >> 32) % MEMO_SIZE];
    if (memo->key != key) {
        double log_tail = lc_log_hypergeometric_tail(rules->n_eqtl_variants,
                                                     rules->tissue_sizes[tissue], n_drawn, n_hits);
        *memo = (struct LcRelevanceMemo){key, fmax(-log_tail, MIN_RELEVANCE)};
    }
    return memo->relevance;
}

static double eqtl_weight(const LcInflow *inflow, LcLink link)
{
    if (inflow->rules->n_tissues < 2)
        return 1;
    double weight = 0;
    while (link.tissues)
        weight += inflow->tissues[lc_link_pop_tissue(&link)].relevance;
    return weight;
}

/* A pair that is linked in several ways takes the largest of their weights. For now, its `target`
 * is the gene. */
static void add_pairs(LcInflow *inflow, uint32_t variant, LcSpan links)
{
    double total_weight = 0;
    for (const LcLink *link = links.at, *end = link + links.count; link < end;) {
        uint32_t gene = link->gene;
        uint32_t kinds = 0;
        double weight = 0;
        for (; link < end && link->gene == gene; link++) {
            kinds |= link->kinds;
            weight += link->tissues ? eqtl_weight(inflow, *link) : 0;
        }
        weight = MAX(weight, kinds == LC_LINK_EQTL ? 0 : 1);
        inflow->pairs[inflow->n_pairs++] = (LcPair){variant, gene, kinds, weight};
        total_weight += weight;
    }
    bool counts_once = inflow->rules->is_uniform && links.kinds & LC_LINK_REGULATORY;
    inflow->sources[variant] = (LcSource){
        .restart_weight = counts_once + ((links.kinds & LC_LINK_CODING) != 0),
        .per_weight = (1 - inflow->rules->restart) / total_weight,
    };
}

/* Turns the gene of each pair into a target. Whether a gene is new cannot be predicted, so a target
 * is always written, and kept only if it is. */
static void find_targets(LcInflow *inflow)
{
    const uint32_t *node_of_gene = inflow->rules->walk->node_of_gene;
    uint32_t n_targets = 0;
    for (LcPair *pair = inflow->pairs, *end = pair + inflow->n_pairs; pair < end; pair++) {
        uint32_t gene = pair->target;
        uint32_t known = inflow->target_of_gene[gene];
        inflow->targets[n_targets] = (LcTarget){gene, node_of_gene[gene]};
        n_targets += known == 0;
        known |= n_targets & -(uint32_t)(known == 0);
        inflow->target_of_gene[gene] = known;
        pair->target = known - 1;
    }
    inflow->n_targets = n_targets;
    for (const LcPair *pair = inflow->pairs, *end = pair + inflow->n_pairs; pair < end; pair++) {
        inflow->targets[pair->target].n_variants++;
        inflow->targets[pair->target].n_regulatory += (pair->kinds & LC_LINK_REGULATORY) != 0;
    }
}

static void weigh_restarts(LcInflow *inflow)
{
    for (size_t p = 0; !inflow->rules->is_uniform && p < inflow->n_pairs; p++) {
        const LcPair *pair = &inflow->pairs[p];
        if (pair->kinds & LC_LINK_REGULATORY)
            inflow->sources[pair->variant].restart_weight +=
                1.0 / inflow->targets[pair->target].n_regulatory;
    }
    double total = 0;
    for (size_t v = 0; v < inflow->n_sources; v++)
        total += inflow->sources[v].restart_weight;
    double scale = 1 / total;
    for (size_t v = 0; v < inflow->n_sources; v++)
        inflow->sources[v].restart_weight *= scale;
}

/* A lone gene with one variant only echoes it, which has a closed form. Returns how many pairs are
 * left whose lone gene passes mass from one variant to another. */
static size_t solve_echoes(LcInflow *inflow)
{
    size_t n_shared = 0;
    for (uint32_t p = 0; p < inflow->n_pairs; p++) {
        const LcPair *pair = &inflow->pairs[p];
        const LcTarget *target = &inflow->targets[pair->target];
        bool is_lone = target->node == LC_NONE;
        inflow->sources[pair->variant].echo += pair->weight * (is_lone & (target->n_variants == 1));
        inflow->shared_pairs[n_shared] = p;
        n_shared += is_lone & (target->n_variants > 1);
    }
    double restart = inflow->rules->restart;
    for (size_t v = 0; v < inflow->n_sources; v++) {
        LcSource *source = &inflow->sources[v];
        source->echo = 1 / (1 - (1 - restart) * source->per_weight * source->echo);
        source->probability = source->echo * restart * source->restart_weight;
    }
    return n_shared;
}

/* Gathers all that the many round trips need in one small array. */
static void plan_trips(LcInflow *inflow, size_t n_shared)
{
    for (uint32_t s = 0; s < n_shared; s++) {
        struct LcTrip *trip = &inflow->trips[s];
        const LcPair *pair = &inflow->pairs[inflow->shared_pairs[s]];
        const LcSource *source = &inflow->sources[pair->variant];
        LcTarget *target = &inflow->targets[pair->target];
        bool is_first =
            s == 0 || inflow->pairs[inflow->shared_pairs[s - 1]].variant != pair->variant;
        target->first_trip = target->first_trip ? target->first_trip : s + 1;
        *trip = (struct LcTrip){
            .variant = is_first ? s : trip[-1].variant,
            .gene = target->first_trip - 1,
            .out = source->per_weight * pair->weight,
            .back = source->echo * (1 - inflow->rules->restart) / target->n_variants,
            .at_variant = is_first ? source->probability : 0,
        };
    }
}

/* Follows the mass from the variants to the lone genes that they share, and back, many times. */
static void pass_through_lone_genes(LcInflow *inflow, size_t n_shared, int n_trips)
{
    struct LcTrip *trips = inflow->trips, *end = trips + n_shared;
    plan_trips(inflow, n_shared);
    for (int i = 0; i < n_trips; i++) {
        for (struct LcTrip *trip = trips; trip < end; trip++) {
            trip->at_gene = 0; /* only this pair and later ones add to it */
            trips[trip->gene].at_gene += trip->out * trips[trip->variant].at_variant;
        }
        for (struct LcTrip *trip = trips; trip < end; trip++) {
            double returned = trip->back * trips[trip->gene].at_gene;
            trip->at_variant = 0;
            trips[trip->variant].at_variant += returned;
            trip->returned += returned;
        }
    }
    for (size_t s = 0; s < n_shared; s++)
        inflow->sources[inflow->pairs[inflow->shared_pairs[s]].variant].probability +=
            trips[s].returned;
}

bool lc_inflow_compute(LcInflow *inflow, const LcSpan *variants, double tolerance, GError **error)
{
    const LcInflowRules *rules = inflow->rules;
    if (!start_set(inflow, variants, error))
        return false;
    if (rules->n_tissues > 1) {
        count_tissue_hits(inflow, variants);
        for (uint32_t tissue = 0; tissue < rules->n_tissues; tissue++)
            inflow->tissues[tissue].relevance = relevance_of(inflow, tissue);
    }
    for (uint32_t v = 0; v < inflow->n_sources; v++) {
        fetch_ahead(inflow, variants, v);
        add_pairs(inflow, v, variants[v]);
    }
    find_targets(inflow);
    weigh_restarts(inflow);
    size_t n_shared = solve_echoes(inflow);
    int n_trips = (int)ceil(log(tolerance) / (2 * log(1 - rules->restart)));
    pass_through_lone_genes(inflow, n_shared, n_trips);
    for (size_t p = 0; p < inflow->n_pairs; p++)
        inflow->targets[inflow->pairs[p].target].mass += lc_inflow_along(inflow, &inflow->pairs[p]);
    return true;
}

size_t lc_inflow_terms(const LcInflow *inflow, LcTerm *terms)
{
    size_t n_terms = 0;
    for (size_t t = 0; t < inflow->n_targets; t++) {
        terms[n_terms] = (LcTerm){inflow->targets[t].node, (float)inflow->targets[t].mass};
        n_terms += inflow->targets[t].node != LC_NONE;
    }
    return n_terms;
}
