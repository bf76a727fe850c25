/* The analyses of one trait, and the rows that they add to an explanation's tables. */
#pragma once

#include "analyses/explain/epistasis.h"
#include "analyses/explain/focus.h"
#include "analyses/explain/lasso.h"
#include "locinet/table.h"
#include "model/null_fit.h"

typedef struct {
    const LcTrait *trait;
    const LcFocus *focus;
    LcNullFit *fit;
    LcNullModel *model; /* without the kinship, for `regression` */
    LcRegression regression;
    LcAssociation *association;
    LcFolds *folds; /* this and the next two are NULL where they were not asked for */
    LcLasso *lasso;
    LcEpistasis *epistasis;
} LcTraitAnalyses;

/* Each finds its table among the LcTables in `tables`, or adds it. It also fills its part of the
 * trait's report. */
bool lc_tabulate_variants(const LcTraitAnalyses *analyses, GPtrArray *tables,
                          GError **error) LC_MUST_CHECK;
bool lc_tabulate_genes(const LcTraitAnalyses *analyses, GPtrArray *tables,
                       GError **error) LC_MUST_CHECK;
bool lc_tabulate_lasso(const LcTraitAnalyses *analyses, GPtrArray *tables,
                       GError **error) LC_MUST_CHECK;
bool lc_tabulate_pairs(const LcTraitAnalyses *analyses, GPtrArray *tables,
                       GError **error) LC_MUST_CHECK;

/* The table of that name in `tables`, which is added if it is new. */
LcTable *lc_ensure_table(GPtrArray *tables, const char *name, const LcColumn *columns,
                         size_t n_columns);
