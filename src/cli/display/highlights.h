/* The first part of the summary: each trait's main numbers and its top row. */
#pragma once

#include "engine/job.h"

/* `highlights` may be NULL. */
void lc_append_highlights(GString *out, const LcHighlight *highlights, const LcOutcome *outcome);
