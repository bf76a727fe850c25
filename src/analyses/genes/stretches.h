/* One trait's gene tests against its null model. The genotypes are read and scored a stretch at a
 * time: a run of neighboring genes, whose shared variants are then worked on once. */
#pragma once

#include "analyses/genes/gene_study.h"
#include "model/null_model.h"

typedef struct LcStretches LcStretches;

/* Both arguments outlive the result. */
LcStretches *lc_stretches_new(LcGeneStudy *study, size_t trait, const LcNullModel *model,
                              GError **error);
void lc_stretches_free(LcStretches *stretches);

/* The phase that completes the trait's scores. */
LcPhase lc_stretches_phase(LcStretches *stretches);

/* After that phase: gives the trait its z^2, and reports on them. */
void lc_stretches_conclude(LcStretches *stretches);

/* `group` is the trait's, in `cohort`. */
LcEstimate lc_stretches_estimate(const LcGeneStudy *study, size_t trait, const LcStudy *cohort,
                                 const LcSampleGroup *group);
