/* Gene sets as STRING lists them for each species. */
#pragma once

#include "formats/lines.h"
#include "locinet/pathways.h"

/* How such a file starts. */
#define LC_STRING_TERMS_START "#string_protein_id\tcategory\tterm\tdescription"

/* Adds the sets of all its categories. */
bool lc_read_string_terms(LcPathways *pathways, LcLines *lines, LcReport *report,
                          GError **error) LC_MUST_CHECK;
