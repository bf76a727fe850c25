/* Joins a request's summary statistics to the variants of an LD panel. */
#pragma once

#include "analyses/genes/gene_study.h"
#include "request/job_type.h"

/* Entries for a job type's table of parameters: those that name columns and traits. */
/* clang-format off */
#define LC_SUMSTATS_PARAMETERS \
    {"trait_names", LC_PARAMETER_LIST, \
     .help = "A trait for each file of summary statistics, or one for all; by default from the files' names"}, \
    LC_COLUMN_PARAMETER("id", "variant ids"), \
    LC_COLUMN_PARAMETER("chrom", "chromosomes"), \
    LC_COLUMN_PARAMETER("pos", "positions"), \
    LC_COLUMN_PARAMETER("allele", "one allele"), \
    LC_COLUMN_PARAMETER("other_allele", "the other allele"), \
    LC_COLUMN_PARAMETER("p", "p-values"), \
    LC_COLUMN_PARAMETER("neg_log10_p", "-log10 p"), \
    LC_COLUMN_PARAMETER("z", "z-scores"), \
    LC_COLUMN_PARAMETER("effect", "effects"), \
    LC_COLUMN_PARAMETER("se", "standard errors")
/* clang-format on */

/* Reads every dataset of the input `sumstats`, and returns an array that owns an LcGeneTrait for
 * each trait. Counts what is left out in `report`, which is the job's. Fails, with the cause, for a
 * list of top hits and for a study that hardly meets the panel. */
GPtrArray *lc_match_sumstats(LcRequest *request, LcSampleSubset panel, LcReport *report,
                             const LcStop *stop, GError **error);
