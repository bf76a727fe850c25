/* Sample ids, and tables with a row for each sample. Ids are byte strings, never numbers. */
#pragma once

#include "locinet/names.h"
#include "locinet/report.h"

#include "locinet/error.h"

typedef struct {
    const char *family; /* NULL where the file has no FID */
    const char *individual;
} LcSampleId;

typedef struct LcSamples {
    const char *source; /* the file's name, for messages */
    LcSampleId *ids;
    uint32_t count;
    /* The names of a table's columns, where those might be its samples; or NULL. */
    struct LcSamples *across;
} LcSamples;

/* What a column is for, by the file's own word or by its name. */
typedef enum {
    LC_COLUMN_ANY,
    LC_COLUMN_TRAIT,
    LC_COLUMN_COVARIATE,
    LC_COLUMN_FACTOR, /* a covariate whose numbers stand for categories */
    LC_COLUMN_ID,     /* whole numbers under a name such as replicate_id */
} LcColumnUse;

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
    bool has_doubtful_code; /* the fault is only a number that may stand for a missing value */
    LcColumnUse role;

    /* Until the table is settled, `values` holds the numbers alone, and `levels` all the texts. */
    uint32_t *level_of;        /* for each row, or LC_NONE; NULL without `levels` */
    bool has_plain_minus_nine; /* and not only -9.0 */
    size_t line;               /* of a column that was a row in the file; or 0 */
} LcSampleColumn;

void lc_sample_column_clear(LcSampleColumn *column);

/* Phenotypes or covariates; with no columns, a list of samples. */
typedef struct {
    LcSamples samples;
    LcSampleColumn *columns;
    size_t n_columns;
    GStringChunk *strings;
    size_t *lines;               /* of the rows in the file */
    bool has_iid_column;         /* by that name, which leaves no doubt about the ids */
    bool columns_may_be_samples; /* by their names, with no cohort at hand to tell */
    bool is_settled;
} LcSampleTable;

void lc_sample_table_free(LcSampleTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcSampleTable, lc_sample_table_free)

/* Whether no row of the table is genotyped, and most of its columns are. */
bool lc_samples_lie_across(const LcSamples *genotyped, const LcSamples *table);

/* For each genotyped sample, its row in `table` or LC_NONE; free it with g_free().
 *
 * Samples are matched on FID and IID, or on IID alone where either side has no FID or only 0. Ids
 * that are not unique under that rule are an error. So is having no sample in common, unless
 * `may_be_empty`; that message shows ids of both sides. Rows without genotypes are counted in
 * `report`. Where the samples lie across, the table's columns are taken for its rows. */
uint32_t *lc_samples_join(const LcSamples *genotyped, const LcSamples *table, bool may_be_empty,
                          LcReport *report, GError **error);

/* Finds the column of `table` that a parameter names: exactly, or else in another letter case. */
const LcSampleColumn *lc_find_column(const LcSampleTable *table, const char *parameter,
                                     const char *name, GError **error);
