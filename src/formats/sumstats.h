/* The one reader of GWAS summary statistics, in a table of any layout or in GWAS-VCF. It gives one
 * row at a time, so a study is never in memory:
 *
 *     g_autoptr(LcSumstats) study = lc_sumstats_open(file, &choices, report, error);
 *     while (lc_sumstats_next(study))
 *         use(&study->variant, study->chi_square);
 *     return lc_sumstats_finish(study, error);
 */
#pragma once

#include "formats/sumstats_values.h"
#include "locinet/normal.h"
#include "locinet/variant_finder.h"

typedef struct {
    LcRows *rows;
    LcNames *chromosomes; /* those so far, as the file spells them */
    const char *build;    /* a constant, where the file states it; or NULL */

    /* The current row, which lasts until the next. */
    LcSoughtVariant variant; /* its chromosome is an index into `chromosomes` */
    float chi_square;        /* INFINITY for a p of 0 that no other column can replace */

    /* Of the rows given out so far. */
    uint64_t count;
    uint64_t n_weak;                            /* with p above 0.5 */
    float least_chi_square, largest_chi_square; /* of the finite ones */

    /* Private. */
    LcSumstatsColumns columns;
    LcSumstatsFields fields;
    char *known_names;
    char *test;          /* the value of the column TEST in the rows to use */
    size_t study_column; /* in GWAS-VCF, the one that holds the statistics; else LC_NO_COLUMN */
    GString *id_copy;    /* where the alleles that an id spells are cut out */
    uint32_t last_chromosome;
    uint64_t n_recovered, n_zero, n_above_one;
    uint64_t n_compared, n_disagreeing; /* rows whose p was held against their test statistic */
    LcInflation inflation;
} LcSumstats;

/* Fails where the columns cannot be told. `file` and `report` must outlive the reader. */
LcSumstats *lc_sumstats_open(const LcFile *file, const LcColumnChoices *choices, LcReport *report,
                             GError **error);
void lc_sumstats_free(LcSumstats *study);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcSumstats, lc_sumstats_free)

/* Moves to the next row that has a variant and its statistic, and counts the others as dropped.
 * False after the last or after a failure. */
bool lc_sumstats_next(LcSumstats *study);

/* The frequency of one of the current row's alleles, or NAN. */
double lc_sumstats_frequency(const LcSumstats *study);

/* Reports what was read. Fails where no row could be used. */
bool lc_sumstats_finish(LcSumstats *study, GError **error) LC_MUST_CHECK;

/* After the last row: fails for a file that was cut by p-value. */
bool lc_sumstats_check_is_whole(const LcSumstats *study, GError **error) LC_MUST_CHECK;

/* Whether `file` holds summary statistics, and is more than a list of hits. */
bool lc_is_sumstats(const LcFile *file);

/* What is kept of a dataset that has been checked. */
typedef struct {
    const char *build; /* NULL unless the files state it */
} LcSumstatsFacts;

/* Reads the files through and describes them, each in a section of its own if there are several.
 * What a job's settings could mend, such as unknown columns, is a warning here. Free the result
 * with g_free(). */
LcSumstatsFacts *lc_read_sumstats(const LcFile *files, size_t n_files, LcReport *report,
                                  GError **error);

/* The section of a dataset's `report` that is about one of its files. */
LcReport *lc_sumstats_section(LcReport *report, const LcFile *files, size_t n_files, size_t index);
