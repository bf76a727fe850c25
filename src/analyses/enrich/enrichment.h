/* The competitive test of neighborhoods and pathways on gene scores, as phases of work.
 * docs/enrich.md gives the method. */
#pragma once

#include "analyses/enrich/set_tests.h"

typedef struct {
    LcFamily *family;
    /* The phases fill these in turn. */
    uint32_t *n_holders; /* for each gene of the universe, the number of sets that hold it */
    GBytes *scores;      /* an LcAdjustedScores */
    LcTestedSet *tested; /* for each set */
    GBytes *ranking;     /* an LcSetRanking */
} LcFamilyResults;

typedef struct {
    const LcEnrichTraits *traits;
    LcGeneSets *sets;
    int64_t locus_gap; /* negative: each family finds its own */
    double fdr, trait_fdr;
    /* Trait by trait, each with `n_kinds` families; neighborhoods go before pathways. */
    LcFamilyResults *families;
    size_t n_families, n_kinds;

    /* Private. */
    GArray *batches; /* the sets of each unit */
    uint32_t max_genes;
    unsigned n_phases;
    double seconds[4]; /* of each phase */
} LcEnrichment;

/* Reads the sets and the parameters, and adds the cost to `estimate`. `traits` must outlive the
 * result, and have their p-values by its first phase. */
LcEnrichment *lc_enrichment_new(LcRequest *request, const LcEnrichTraits *traits, LcReport *report,
                                const LcStop *stop, LcEstimate *estimate, GError **error);
void lc_enrichment_free(LcEnrichment *enrichment);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcEnrichment, lc_enrichment_free)

/* Fills the zeroed `phase` with the next, if there is one. Its share is of `total_seconds`. */
bool lc_enrichment_next_phase(LcEnrichment *enrichment, double total_seconds, LcPhase *phase,
                              GError **error) LC_MUST_CHECK;
