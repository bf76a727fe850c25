/* How many samples, variants or genes two datasets share, found with the joins that jobs use. */
#pragma once

#include "locinet/genes.h"
#include "request/dataset.h"

typedef struct {
    char *name; /* distinct, and the key of its section in the report */
    LcDataset *dataset;
    void *content;   /* NULL if it could not be read */
    bool is_guessed; /* the user did not state its kind */
} LcInspected;

/* Whether a job joins a dataset of the kind `first` with one of the kind `second`. */
bool lc_kinds_are_joined(LcKind first, LcKind second);

/* Counts in `report` what two datasets of such kinds share, and fails where that is nothing,
 * except between variants and their links.
 * `aliases` may be NULL. */
bool lc_compare_datasets(const LcInspected *first, const LcInspected *second,
                         const LcAliases *aliases, LcReport *report, GError **error) LC_MUST_CHECK;
