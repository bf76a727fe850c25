#include "analyses/explain/association.h"

#include "locinet/memory.h"

#include <cblas.h>
#include <string.h>

enum {
    UNIT_VARIANTS = 256
};

/* A unit's output has a record of numbers for each variant. */
enum {
    SQUARES,
    WITH_RESPONSE,
    MIXED_SQUARES,
    MIXED_WITH_RESIDUAL,
    LOADINGS
};

LcAssociation *lc_association_new(const LcRegression *regression, const LcNullModel *model,
                                  const uint32_t *variants, GError **error)
{
    uint32_t count = regression->calls->n_variants;
    LcAssociation *association = g_new0(LcAssociation, 1);
    association->regression = regression;
    if (model->tau > 0) {
        association->mixed = model;
        association->score_model = lc_score_model_new(model, error);
        association->variants = variants;
    }
    association->loadings = lc_allocate(count, regression->design->rank * sizeof(double), error);
    association->marginals = LC_NEW(LcMarginal, count, error);
    association->tests = LC_NEW(LcTermTest, count, error);
    if (!association->tests)
        g_clear_pointer(&association, lc_association_free);
    return association;
}

void lc_association_free(LcAssociation *association)
{
    if (!association)
        return;
    lc_score_model_free(association->score_model);
    g_free(association->loadings);
    g_free(association->marginals);
    g_free(association->tests);
    g_free(association);
}

static void measure(const LcRegression *regression, const double *values, double *record)
{
    const LcDesign *design = regression->design;
    int n = (int)design->stride;
    int rank = (int)design->rank;
    double *loadings = record + LOADINGS;
    cblas_dgemv(CblasRowMajor, CblasNoTrans, rank, n, 1, design->basis, n, values, 1, 0, loadings,
                1);
    double squares = cblas_ddot(n, values, 1, values, 1);
    double left = squares - cblas_ddot(rank, loadings, 1, loadings, 1);
    record[SQUARES] = left > LC_EXPLAINED * squares ? left : 0;
    record[WITH_RESPONSE] = cblas_ddot(n, values, 1, regression->response, 1);
}

static size_t count_in_unit(const LcRegression *regression, size_t unit)
{
    return MIN(UNIT_VARIANTS, regression->calls->n_variants - unit * UNIT_VARIANTS);
}

static bool measure_mixed(const LcAssociation *association, size_t unit, double *records,
                          const LcStop *stop, GError **error)
{
    const LcRegression *regression = association->regression;
    uint32_t first = (uint32_t)(unit * UNIT_VARIANTS);
    LcCalls calls = *regression->calls;
    calls.packed = lc_calls_row(&calls, first);
    calls.scores += first;
    calls.n_variants = (uint32_t)count_in_unit(regression, unit);
    g_autoptr(LcScorer) scorer = lc_scorer_new(association->score_model, calls.n_variants, error);
    const LcVariantScore *scores =
        scorer ? lc_score_variants(scorer, &calls, association->variants + first, stop, error)
               : NULL;
    for (size_t i = 0; scores && i < calls.n_variants; i++) {
        double *record = records + i * (LOADINGS + regression->design->rank);
        record[MIXED_SQUARES] = scores[i].squares;
        record[MIXED_WITH_RESIDUAL] = scores[i].with_residual;
    }
    return scores != NULL;
}

static GBytes *run_unit(const void *context, G_GNUC_UNUSED void *scratch, size_t unit,
                        const LcStop *stop, GError **error)
{
    const LcAssociation *association = context;
    const LcRegression *regression = association->regression;
    size_t count = count_in_unit(regression, unit);
    size_t width = LOADINGS + regression->design->rank;
    g_autofree double *values = LC_NEW(double, regression->design->stride, error);
    g_autofree double *records = lc_allocate(count, width * sizeof(double), error);
    if (!records || (association->mixed && !measure_mixed(association, unit, records, stop, error)))
        return NULL;
    for (size_t i = 0; i < count; i++) {
        if (!lc_may_continue(stop, error))
            return NULL;
        lc_calls_standardize(regression->calls, (uint32_t)(unit * UNIT_VARIANTS + i), 0,
                             regression->design->stride, values);
        measure(regression, values, records + i * width);
    }
    return g_bytes_new_take(g_steal_pointer(&records), count * width * sizeof(double));
}

static LcTermTest test_variant(const LcAssociation *association, uint32_t variant,
                               const double *record)
{
    const LcNullModel *mixed = association->mixed;
    LcRegression regression = *association->regression;
    LcTermSums sums = {record[SQUARES], record[WITH_RESPONSE], .response = 1, .n_terms = 1};
    if (mixed && sums.term > 0) {
        sums.term = record[MIXED_SQUARES];
        sums.both = record[MIXED_WITH_RESIDUAL];
        regression.scale =
            mixed->residual_norms[lc_null_model_fold(mixed, association->variants[variant])];
    }
    return sums.term > 0
               ? lc_test_term(&regression, sums, lc_allele_step(regression.calls, variant))
               : LC_NO_TEST;
}

static void merge(void *context, size_t unit, GBytes *output)
{
    LcAssociation *association = context;
    const LcRegression *regression = association->regression;
    size_t rank = regression->design->rank;
    const double *record = g_bytes_get_data(output, NULL);
    for (size_t i = 0; i < count_in_unit(regression, unit); i++, record += LOADINGS + rank) {
        uint32_t variant = (uint32_t)(unit * UNIT_VARIANTS + i);
        memcpy(association->loadings + variant * rank, record + LOADINGS, rank * sizeof *record);
        association->marginals[variant] = (LcMarginal){record[SQUARES], record[WITH_RESPONSE]};
        association->tests[variant] = test_variant(association, variant, record);
    }
}

LcPhase lc_association_phase(LcAssociation *association)
{
    return (LcPhase){
        .name = "single variants",
        .n_units = (association->regression->calls->n_variants + UNIT_VARIANTS - 1) / UNIT_VARIANTS,
        .context = association,
        .run_unit = run_unit,
        .merge = merge,
    };
}

LcEstimate lc_association_estimate(const LcStudy *study, const LcSampleGroup *group,
                                   size_t n_variants)
{
    size_t n_samples = group->samples.count, rank = group->n_fixed_effects;
    LcEstimate mixed = study->options.has_kinship
                           ? lc_scoring_estimate(study, group, n_variants, UNIT_VARIANTS)
                           : (LcEstimate){0};
    /* Each variant has the whole basis read, at about two bytes for an operation. */
    double variant_flops = (double)(n_samples * (rank + 4) * sizeof(double)) / 2;
    size_t variant_bytes = rank * sizeof(double) + sizeof(LcMarginal) + sizeof(LcTermTest);
    return (LcEstimate){
        .seconds = mixed.seconds + (double)n_variants * variant_flops / LC_REGRESSION_FLOPS,
        .shared_bytes =
            mixed.shared_bytes + n_variants * variant_bytes + n_samples * sizeof(double),
        .thread_bytes =
            mixed.thread_bytes + (n_samples + UNIT_VARIANTS * (LOADINGS + rank)) * sizeof(double),
    };
}
