#include "analyses/enrich/scores.h"

#include "analyses/enrich/loci.h"
#include "locinet/design.h"
#include "locinet/memory.h"
#include "locinet/sorting.h"

#include <math.h>

typedef enum {
    LENGTH,
    N_VARIANTS,
    EFFECTIVE_SIZE,
    N_HOLDERS,
    N_HOLDERS_SQUARED,
    N_COVARIATES,
} Covariate;

uint32_t *lc_order_by_p(const LcPlacedGene *genes, uint32_t count, GError **error)
{
    g_autofree double *log_p = LC_NEW(double, count, error);
    if (!log_p)
        return NULL;
    for (uint32_t g = 0; g < count; g++)
        log_p[g] = genes[g].score->log_p;
    return lc_ascending_order(log_p, count, error);
}

/* Under the null these are exponential, and no gene gets more than ln 2G. Ties share their mean
 * rank. Where most genes tie, neighbors no longer score alike, and a search for the locus gap would
 * take the genes of one locus for independent. */
static bool score_by_rank(const LcFamily *family, bool seeks_gap, double *scores, GError **error)
{
    const LcPlacedGene *genes = family->genes;
    uint32_t count = family->n_genes;
    g_autofree uint32_t *order = lc_order_by_p(genes, count, error);
    if (!order)
        return false;
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        double log_p = genes[order[end++]].score->log_p;
        while (end < count && genes[order[end]].score->log_p == log_p)
            end++;
        if (seeks_gap && end - first > count / 2 && end - first < count)
            return lc_fail(
                error, LC_ERROR_INPUT,
                "%u of the %u genes of %.100s that lie in a %s have the same p-value, %.3g, so "
                "it cannot be told how far a locus reaches; give p-values that are neither rounded "
                "nor "
                "adjusted for multiple testing, or set 'locus_gap'",
                end - first, count, family->trait->name, lc_set_kind_name(family->kind),
                exp(log_p));
        double score = -log(((double)first + end) / 2 / count);
        for (uint32_t rank = first; rank < end; rank++)
            scores[order[rank]] = score;
    }
    return true;
}

/* NAN where it is not known. */
static double covariate_of(const LcPlacedGene *gene, uint32_t n_holders, Covariate covariate)
{
    switch (covariate) {
    case LENGTH:
        return log((double)(gene->span.end - gene->span.start) + 1);
    case N_VARIANTS:
        return log(gene->score->n_variants);
    case EFFECTIVE_SIZE:
        return log(gene->score->effective_size);
    case N_HOLDERS:
        return log(n_holders);
    default:
        return pow(log(n_holders), 2);
    }
}

/* Genes that lack the covariate get the mean of the others. */
static void fill_column(const LcFamily *family, const uint32_t *n_holders, Covariate covariate,
                        double *column)
{
    double sum = 0, n_known = 0;
    for (uint32_t g = 0; g < family->n_genes; g++) {
        column[g] = covariate_of(&family->genes[g], n_holders[g], covariate);
        sum += isfinite(column[g]) ? column[g] : 0;
        n_known += isfinite(column[g]) ? 1 : 0;
    }
    for (uint32_t g = 0; g < family->n_genes; g++)
        if (!isfinite(column[g]))
            column[g] = sum / fmax(n_known, 1);
}

static bool remove_covariates(const LcFamily *family, const uint32_t *n_holders, double *scores,
                              GError **error)
{
    g_autoptr(LcDesign) design = lc_design_new(family->n_genes, N_COVARIATES, error);
    g_autofree double *column = LC_NEW(double, family->n_genes, error);
    if (!column)
        return false;
    for (Covariate covariate = 0; covariate < N_COVARIATES; covariate++) {
        fill_column(family, n_holders, covariate, column);
        lc_design_add(design, column);
    }
    if (!lc_design_residualize(design, scores))
        return lc_fail(error, LC_ERROR_INPUT,
                       "the %u genes of %.100s that lie in a %s all have the same p-value, or "
                       "differ only as their sizes do",
                       family->n_genes, family->trait->name, lc_set_kind_name(family->kind));
    for (uint32_t g = 0; g < family->n_genes; g++)
        scores[g] *= sqrt(family->n_genes);
    return true;
}

GBytes *lc_adjust_scores(const LcFamily *family, const uint32_t *n_holders, int64_t locus_gap,
                         GError **error)
{
    size_t size = sizeof(LcAdjustedScores) + family->n_genes * sizeof(double);
    g_autofree LcAdjustedScores *scores = lc_allocate(1, size, error);
    if (!scores || !score_by_rank(family, locus_gap < 0, scores->values, error) ||
        !remove_covariates(family, n_holders, scores->values, error) ||
        !lc_saddlepoint_init(&scores->null, scores->values, family->n_genes, error))
        return NULL;
    scores->is_gap_found = true;
    scores->locus_gap = locus_gap >= 0
                            ? locus_gap
                            : lc_find_locus_gap(family->genes, scores->values, family->n_genes,
                                                &scores->is_gap_found, error);
    return scores->locus_gap >= 0 ? g_bytes_new_take(g_steal_pointer(&scores), size) : NULL;
}
