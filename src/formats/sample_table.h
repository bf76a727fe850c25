/* Reading a sample table in two steps, for a job, whose cohort and settings say how to take it.
 * lc_read_sample_table() is both steps with neither. */
#pragma once

#include "formats/file.h"
#include "locinet/samples.h"

/* The table's columns cannot be used until it is settled. */
LcSampleTable *lc_read_sample_cells(const LcFile *file, LcReport *report, GError **error);

/* Turns the table if its columns are the `genotyped` samples, and decides what each column holds.
 * `codes` is an array of LcValueCode. Either may be NULL. A settled table stays as it is. */
void lc_sample_table_settle(LcSampleTable *table, const LcSamples *genotyped, const GArray *codes,
                            LcReport *report);
