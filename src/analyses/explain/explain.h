/* The follow-up of a scan: which variants, pairs of them and pathways are behind some
 * neighborhoods. docs/explain.md describes the analyses and their tables. */
#pragma once

#include "locinet/pathways.h"
#include "locinet/table.h"
#include "study/study.h"

/* Each field is the job parameter of its name. */
typedef struct {
    char **centers;
    char *trait; /* NULL: each of the study's */
    size_t lasso_folds;
    bool epistasis;
    size_t max_pairs;
} LcExplainOptions;

typedef struct LcExplanation LcExplanation;

/* Takes over the study, the texts in `options`, and `pathways`, which may be NULL; also on failure.
 * Checks the centers and estimates the cost. */
LcExplanation *lc_explanation_new(LcStudy *study, LcExplainOptions options, LcPathways *pathways,
                                  LcEstimate *estimate, GError **error);
void lc_explanation_free(LcExplanation *explanation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcExplanation, lc_explanation_free)

/* Concludes the phase before, and fills the zeroed `phase` with the next, if there is one. */
bool lc_explanation_next_phase(LcExplanation *explanation, LcPhase *phase,
                               GError **error) LC_MUST_CHECK;

/* Moves the LcTables to `tables`, once no phase is left. */
void lc_explanation_take_tables(LcExplanation *explanation, GPtrArray *tables);
