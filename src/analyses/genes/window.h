/* How positions give a gene its variants: the genome build, and the parameter `window`. */
#pragma once

#include "locinet/gene_windows.h"
#include "request/job_type.h"

/* Reads BASES or UP,DOWN, each perhaps with the unit bp, kb or Mb. Fails with LC_ERROR_USAGE. */
bool lc_window_parse(const char *text, LcWindow *window, GError **error) LC_MUST_CHECK;

/* Checks that `genes` are on the build of `genotypes`, which are the request's `input`. Settles the
 * parameter `window`, and writes it. */
bool lc_place_genes(LcRequest *request, const char *input, const LcGenotypes *genotypes,
                    const LcGenes *genes, LcReport *report, LcWindow *window,
                    GError **error) LC_MUST_CHECK;
