/* The parameter `window`: how far around a gene its variants reach. */
#pragma once

#include "locinet/gene_windows.h"

/* Reads BASES or UP,DOWN, each perhaps with the unit bp, kb or Mb. Fails with LC_ERROR_USAGE. */
bool lc_window_parse(const char *text, LcWindow *window, GError **error) LC_MUST_CHECK;

/* The default in bases: half the median distance between the midpoints of neighboring genes, and at
 * most LC_MAX_DEFAULT_WINDOW. */
int64_t lc_default_window(const LcGenes *genes);

enum {
    LC_MAX_DEFAULT_WINDOW = 10000
};
