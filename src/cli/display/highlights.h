/* The first part of the summary: each trait's main figures and its top row. */
#pragma once

#include "engine/job.h"

void lc_append_highlights(GString *out, const LcOutcome *outcome);
