/* Gene sets as STRING lists them for each species, in protein.enrichment.terms: a row for each
 * protein and each set that it is in. */
#pragma once

#include "formats/lines.h"
#include "locinet/pathways.h"

/* Whether `text`, the start of a file that should hold gene sets, has STRING's header. */
bool lc_has_string_header(const char *text);

/* Adds the sets of all categories. Takes over `lines`. */
bool lc_read_string_terms(LcPathways *pathways, LcLines *lines, LcReport *report,
                          GError **error) LC_MUST_CHECK;
