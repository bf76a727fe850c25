#include "analyses/enrich/score_warnings.h"

#include "analyses/enrich/loci.h"

#include <math.h>

enum {
    MAX_TIED_BY_CHANCE = 10,
    N_STRONGEST = 100,
    MIN_GENES_OF_GENOME = 2000, /* among fewer, it is no surprise if one locus stands out */
};

/* Ties cost most at the top, where the scores of successive ranks differ most. */
static const double MAX_TIED_SHARE = 0.5, MAX_TIED_SHARE_AT_TOP = 0.01;

void lc_warn_of_ties(const LcEnrichTrait *trait, const uint32_t *order)
{
    for (uint32_t first = 0, end = 0; first < trait->count; first = end) {
        double log_p = trait->genes[order[end++]].score->log_p;
        while (end < trait->count && trait->genes[order[end]].score->log_p == log_p)
            end++;
        double limit = trait->count * (first == 0 ? MAX_TIED_SHARE_AT_TOP : MAX_TIED_SHARE);
        if (end - first > fmax(limit, MAX_TIED_BY_CHANCE))
            lc_report_warn(trait->report, "tied_p_values",
                           "%s: %u of the %u genes have the same p-value, %.3g. That costs power, "
                           "and adjacent genes may pass for separate loci; give p-values that are "
                           "neither rounded nor adjusted for multiple testing",
                           trait->name, end - first, trait->count, exp(log_p));
    }
}

void lc_warn_of_dominant_locus(const LcEnrichTrait *trait, const uint32_t *order, int64_t gap)
{
    if (trait->count < MIN_GENES_OF_GENOME)
        return;
    /* Genes that tie with this one are left out, since `order` has them by position. */
    double bar = trait->genes[order[N_STRONGEST]].score->log_p;
    LcGeneSpan locus = {.chromosome = LC_NONE}, largest = locus;
    uint32_t n_in_locus = 0, n_in_largest = 0;
    for (const LcPlacedGene *gene = trait->genes; gene < trait->genes + trait->count; gene++) {
        if (gene->score->log_p >= bar)
            continue;
        n_in_locus = lc_locus_extend(&locus, gene->span, gap) ? n_in_locus + 1 : 1;
        if (n_in_locus > n_in_largest) {
            n_in_largest = n_in_locus;
            largest = locus;
        }
    }
    if (2 * n_in_largest > N_STRONGEST)
        lc_report_warn(trait->report, "dominant_locus",
                       "%s: %u of the %d strongest genes lie in %s:%jd-%jd. They lower the scores "
                       "of all others, which can hide sets; try 'exclude_regions'",
                       trait->name, n_in_largest, N_STRONGEST,
                       lc_names_get(trait->chromosomes, largest.chromosome),
                       (intmax_t)largest.start, (intmax_t)largest.end);
}
