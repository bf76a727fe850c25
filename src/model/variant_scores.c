/* Only whitened rows are held whole. Others are made from the calls again whenever they are needed,
 * so that a large gene in a biobank takes little memory. */
#include "model/variant_scores.h"

#include "locinet/memory.h"

#include <cblas.h>
#include <math.h>
#include <string.h>

enum {
    BLOCK_SAMPLES = 1024 /* for which the design stays in the cache */
};
/* A variant is explained if the fixed effects leave less than this of its sum of squares. Single
 * precision could not resolve much less. */
static const double EXPLAINED = 1e-4;

/* A way to transform variants: by the whitener or the weights, and then off the basis. */
typedef struct {
    const LcWhitener *whitener;
    float *weights; /* or NULL */
    float *basis;
    size_t rank, stride;
} Transform;

struct LcScoreModel {
    const LcNullModel *model;
    float *residuals;
    Transform full;
    /* For a logistic model: the saddlepoint sums over independent samples. */
    Transform unwhitened;
    LcBinaryScorer *binary;
};

static float *as_floats(const double *values, size_t count, GError **error)
{
    float *floats = values ? LC_NEW(float, count, error) : NULL;
    for (size_t i = 0; floats && i < count; i++)
        floats[i] = (float)values[i];
    return floats;
}

static Transform make_transform(const LcWhitener *whitener, const double *weights,
                                const LcDesign *design, GError **error)
{
    Transform transform = {whitener, as_floats(whitener ? NULL : weights, design->stride, error),
                           .rank = design->rank, .stride = design->stride};
    transform.basis = as_floats(design->basis, design->rank * design->stride, error);
    return transform;
}

LcScoreModel *lc_score_model_new(const LcNullModel *model, GError **error)
{
    const LcDesign *design = model->design;
    LcScoreModel *floats = g_new0(LcScoreModel, 1);
    floats->model = model;
    floats->full = make_transform(model->whitener, model->weights, design, error);
    if (model->risks && floats->full.basis) {
        floats->unwhitened = make_transform(NULL, model->weights, model->weighted_design, error);
        floats->binary = lc_binary_scorer_new(model->risks, design->n_samples, error);
    }
    floats->residuals = as_floats(model->residuals, model->n_folds * design->stride, error);
    if (!floats->residuals)
        g_clear_pointer(&floats, lc_score_model_free);
    return floats;
}

void lc_score_model_free(LcScoreModel *model)
{
    if (!model)
        return;
    g_free(model->residuals);
    g_free(model->full.weights);
    g_free(model->full.basis);
    g_free(model->unwhitened.weights);
    g_free(model->unwhitened.basis);
    lc_binary_scorer_free(model->binary);
    g_free(model);
}

struct LcScorer {
    const LcScoreModel *model;
    const LcCalls *calls;
    const uint32_t *members;
    LcVariantScore *scores;
    double *lengths; /* of each transformed variant */
    float *loadings; /* each variant's products with the basis, and then room for one more */
    float *row;
    float *whitened;
    void *whitening_work;
};

LcScorer *lc_scorer_new(const LcScoreModel *model, size_t max_variants, GError **error)
{
    const Transform *full = &model->full;
    g_autoptr(LcScorer) scorer = g_new0(LcScorer, 1);
    scorer->model = model;
    if (full->whitener) {
        scorer->whitened =
            lc_allocate(max_variants + LC_WHITENED_GROUP, full->stride * sizeof(float), error);
        scorer->whitening_work = lc_allocate(lc_whitening_bytes(), 1, error);
    }
    scorer->scores = LC_NEW(LcVariantScore, max_variants, error);
    scorer->lengths = LC_NEW(double, max_variants, error);
    scorer->loadings = LC_NEW(float, (max_variants * full->rank) + model->unwhitened.rank, error);
    scorer->row = LC_NEW(float, full->stride, error);
    return scorer->row ? g_steal_pointer(&scorer) : NULL;
}

void lc_scorer_free(LcScorer *scorer)
{
    if (!scorer)
        return;
    g_free(scorer->scores);
    g_free(scorer->lengths);
    g_free(scorer->loadings);
    g_free(scorer->row);
    g_free(scorer->whitened);
    g_free(scorer->whitening_work);
    g_free(scorer);
}

/* Writes a variant's values before the projection. */
static void fill_unprojected(const LcScorer *scorer, const Transform *transform, size_t variant,
                             LcSpan samples, float *row)
{
    if (transform->whitener) {
        memcpy(row, scorer->whitened + variant * transform->stride + samples.first,
               samples.count * sizeof *row);
        return;
    }
    lc_fill_standardized(scorer->calls, variant, 1, samples, row);
    for (size_t i = 0; transform->weights && i < samples.count; i++)
        row[i] *= transform->weights[samples.first + i];
}

static void add_loadings(const Transform *transform, LcSpan samples, const float *row,
                         float *loadings)
{
    cblas_sgemv(CblasRowMajor, CblasNoTrans, (int)transform->rank, (int)samples.count, 1,
                transform->basis + samples.first, (int)transform->stride, row, 1, 1, loadings, 1);
}

static void project(const Transform *transform, const float *loadings, double scale, LcSpan samples,
                    float *row)
{
    cblas_sgemv(CblasRowMajor, CblasTrans, (int)transform->rank, (int)samples.count, (float)-scale,
                transform->basis + samples.first, (int)transform->stride, loadings, 1, (float)scale,
                row, 1);
}

/* Adds to each variant's loadings, and to its score's two sums as they are before the projection.
 */
static void add_block(const LcScorer *scorer, const uint32_t *variants, LcSpan samples)
{
    const LcScoreModel *model = scorer->model;
    const Transform *full = &model->full;
    for (size_t v = 0; v < scorer->calls->n_variants; v++) {
        const float *residual =
            model->residuals + lc_null_model_fold(model->model, variants[v]) * full->stride;
        float *row = scorer->row;
        fill_unprojected(scorer, full, v, samples, row);
        add_loadings(full, samples, row, scorer->loadings + v * full->rank);
        scorer->scores[v].squares += cblas_sdot((int)samples.count, row, 1, row, 1);
        scorer->scores[v].with_residual +=
            cblas_sdot((int)samples.count, row, 1, residual + samples.first, 1);
    }
}

static LcCorrectedScore correct(const LcScorer *scorer, size_t variant, double z)
{
    const Transform *transform = &scorer->model->unwhitened;
    LcSpan all = {0, transform->stride};
    const float *loadings = scorer->loadings + variant * scorer->model->full.rank;
    fill_unprojected(scorer, transform, variant, all, scorer->row);
    if (scorer->model->full.whitener) {
        float *own = scorer->loadings + scorer->calls->n_variants * scorer->model->full.rank;
        memset(own, 0, transform->rank * sizeof *own);
        add_loadings(transform, all, scorer->row, own);
        loadings = own;
    }
    project(transform, loadings, 1, all, scorer->row);
    return lc_correct_binary_score(scorer->model->binary, scorer->row, z);
}

static LcVariantScore finish_score(const LcScorer *scorer, uint32_t v, uint32_t genotyped)
{
    const LcNullModel *model = scorer->model->model;
    const LcDesign *design = model->design;
    LcVariantScore score = scorer->scores[v];
    const float *loadings = scorer->loadings + v * design->rank;
    double left = score.squares - cblas_dsdot((int)design->rank, loadings, 1, loadings, 1);
    /* Weights can leave nothing of a variant too, if its carriers' category has no cases. */
    if (left <= EXPLAINED * fmax(score.squares, 1e-4 * (double)design->n_samples))
        return (LcVariantScore){0};
    scorer->lengths[v] = sqrt(left);
    score.squares =
        left * model->variance_ratios[model->fold_of ? lc_carrier_class(scorer->calls, v) : 0];
    /* A linear model estimates its variance as y'Py over the degrees of freedom. */
    double z = score.with_residual / sqrt(score.squares) *
               (model->risks ? model->residual_norms[lc_null_model_fold(model, genotyped)]
                             : sqrt((double)(design->n_samples - design->rank)));
    score.z2 = model->risks ? correct(scorer, v, z) : (LcCorrectedScore){z * z, z * z};
    return score;
}

const LcVariantScore *lc_score_variants(LcScorer *scorer, const LcCalls *calls,
                                        const uint32_t *variants, const LcStop *stop,
                                        GError **error)
{
    const Transform *full = &scorer->model->full;
    size_t count = calls->n_variants, stride = full->stride;
    scorer->calls = calls;
    if (full->whitener)
        lc_whiten_variants(full->whitener, calls, scorer->whitened, scorer->whitening_work, stop);
    memset(scorer->scores, 0, count * sizeof *scorer->scores);
    memset(scorer->loadings, 0, count * full->rank * sizeof *scorer->loadings);
    for (size_t first = 0; first < stride && lc_may_continue(stop, NULL); first += BLOCK_SAMPLES)
        add_block(scorer, variants, (LcSpan){first, MIN(BLOCK_SAMPLES, stride - first)});
    for (uint32_t v = 0; v < count && lc_may_continue(stop, NULL); v++)
        scorer->scores[v] = finish_score(scorer, v, variants[v]);
    return lc_may_continue(stop, error) ? scorer->scores : NULL;
}

static void fill_members(const void *context, LcSpan members, LcSpan samples, float *rows)
{
    const LcScorer *scorer = context;
    const Transform *full = &scorer->model->full;
    for (size_t m = 0; m < members.count; m++, rows += samples.count) {
        size_t v = scorer->members[members.first + m];
        fill_unprojected(scorer, full, v, samples, rows);
        project(full, scorer->loadings + v * full->rank, 1 / scorer->lengths[v], samples, rows);
    }
}

LcVariantRows lc_score_rows(LcScorer *scorer, const uint32_t *members, size_t count)
{
    scorer->members = members;
    return (LcVariantRows){scorer->calls->n_samples, count, fill_members, scorer};
}

LcEstimate lc_scoring_estimate(const LcStudy *study, const LcSampleGroup *group, size_t n_variants,
                               size_t max_variants)
{
    size_t n = group->samples.count, rank = group->n_fixed_effects;
    size_t row_bytes = lc_padded_samples(n) * sizeof(float);
    bool is_whitened = lc_is_whitened(study, group);
    double variant_seconds = 2e-7 + (double)n * (4e-10 + 1e-10 * (double)rank) +
                             (is_whitened ? lc_whitening_seconds(n) : 0);
    return (LcEstimate){
        .seconds = (double)n_variants * variant_seconds,
        .shared_bytes = (2 * rank + LC_MAX_FOLDS + 8) * row_bytes,
        .thread_bytes = max_variants * (sizeof(LcVariantScore) + (rank + 2) * sizeof(float)) +
                        row_bytes +
                        (is_whitened ? max_variants * row_bytes + lc_whitening_bytes() : 0),
    };
}
