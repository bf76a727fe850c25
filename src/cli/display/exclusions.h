/* The part of the summary that counts what was dropped, with one line for each reason. */
#pragma once

#include "base/json.h"

/* A reason's counts are added up over an input's files, and given as a range over traits. */
void lc_append_exclusions(GString *out, const json_t *summary);
