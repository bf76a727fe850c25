/* Sample ids, and tables with a row for each sample. Ids are byte strings, never numbers. */
#pragma once

#include "locinet/names.h"
#include "locinet/report.h"

#include "locinet/error.h"

typedef struct {
    const char *family; /* NULL where the file has no FID */
    const char *individual;
} LcSampleId;

typedef struct {
    const char *source; /* the file's name, for messages */
    LcSampleId *ids;
    uint32_t count;
} LcSamples;

typedef struct {
    const char *name;
    /* A value for each sample, NAN where it is missing. In a text column, an index into `levels`.
     */
    double *values;
    LcNames *levels; /* NULL in a column of numbers */
    /* Why the column cannot be taken for numbers, with the file, line and value; or NULL. A column
     * with a fault and no levels is ambiguous (numbers with a typing error, say), and any use of it
     * is an error. */
    const char *fault;
} LcSampleColumn;

/* Phenotypes or covariates; with no columns, a list of samples. */
typedef struct {
    LcSamples samples;
    LcSampleColumn *columns;
    size_t n_columns;
    GStringChunk *strings;
} LcSampleTable;

void lc_sample_table_free(LcSampleTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcSampleTable, lc_sample_table_free)

/* For each genotyped sample, its row in `table` or LC_NONE; free it with g_free().
 *
 * Samples are matched on FID and IID, or on IID alone where either side has no FID or only 0. Ids
 * that are not unique under that rule are an error. So is having no sample in common, unless
 * `may_be_empty`; that message shows ids of both sides. Rows without genotypes are counted in
 * `report`. */
uint32_t *lc_samples_join(const LcSamples *genotyped, const LcSamples *table, bool may_be_empty,
                          LcReport *report, GError **error);

/* Finds the column of `table` that a parameter names: exactly, or else in another letter case. */
const LcSampleColumn *lc_find_column(const LcSampleTable *table, const char *parameter,
                                     const char *name, GError **error);
