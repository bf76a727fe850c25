/* Joins a request's summary statistics to the variants of an LD panel. */
#pragma once

#include "locinet/genotypes.h"
#include "request/job_type.h"

/* Entries for a job type's table of parameters: those that name columns and traits. */
/* clang-format off */
#define LC_SUMSTATS_PARAMETERS \
    {"p_column", LC_PARAMETER_TEXT, .help = "The column of p-values, where it cannot be told"}
/* clang-format on */

typedef struct {
    char *name;
    LcReport *report;   /* its section of the summary, `traits.NAME` */
    float *chi_squares; /* z^2 of each of the panel's variants; NAN where the study has none */
} LcMatchedTrait;

/* Reads every dataset of the input `sumstats`, and returns an array that owns an LcMatchedTrait for
 * each trait. Counts what is left out in `report`, which is the job's. Fails, with the cause, for a
 * list of top hits and for a study that hardly meets the panel. */
GPtrArray *lc_match_sumstats(LcRequest *request, const LcGenotypes *panel, LcReport *report,
                             const LcStop *stop, GError **error);
