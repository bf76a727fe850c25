/* The kinship K of a group of samples: the mean of gg' over its standardized variants g. A small
 * group has it as a matrix. For a large one, each product with K is a pass over the calls. */
#pragma once

#include "locinet/kinship_matrix.h"
#include "study/study.h"

enum {
    LC_MAX_MATRIX_SAMPLES = 10000,
    LC_MAX_FOLDS = 33,
    LC_MAX_KINSHIP_ROWS = 56, /* that are multiplied at once */
};

typedef uint64_t LcFoldSet; /* a bit for each fold */

typedef struct {
    LcKinshipMatrix *matrix; /* NULL for a large group, which has all of the following instead */
    LcCalls *calls;          /* in genome order */

    /* A fold is a chromosome, or several short ones, or a piece of one that is most of the genome.
     */
    size_t n_folds;
    uint32_t fold_starts[LC_MAX_FOLDS + 1]; /* in `calls` */
    uint8_t *fold_of;                       /* each genotyped variant */

    bool has_started;
    struct LcKinshipPass *pass;
} LcKinship;

static inline bool lc_has_kinship_matrix(const LcSampleGroup *group)
{
    return group->samples.count <= LC_MAX_MATRIX_SAMPLES;
}

/* Whether the group's null models may have a whitener. */
static inline bool lc_is_whitened(const LcStudy *study, const LcSampleGroup *group)
{
    return study->options.has_kinship && lc_has_kinship_matrix(group);
}

/* Reads the variants. */
LcKinship *lc_kinship_new(const LcStudy *study, const LcSampleGroup *group, GError **error);
void lc_kinship_free(LcKinship *kinship);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcKinship, lc_kinship_free)

/* Fills `phase`, or leaves it without a name once K is ready. */
void lc_kinship_next_phase(LcKinship *kinship, LcPhase *phase);

/* Replaces each of `count` padded rows with K times it: at once, or else by the time that `phase`,
 * which then has a name, has run. `count` is a multiple of LC_STRIP_WIDTH. `left_out` has for each
 * row the folds that its K is made without, which are none in a small group. */
bool lc_kinship_multiply(LcKinship *kinship, double *vectors, size_t count,
                         const LcFoldSet *left_out, LcPhase *phase, GError **error) LC_MUST_CHECK;

/* The cost of making and holding K, and the seconds of a product with LC_STRIP_WIDTH rows. */
LcEstimate lc_kinship_estimate(const LcSampleGroup *group);
double lc_kinship_product_seconds(const LcSampleGroup *group);
