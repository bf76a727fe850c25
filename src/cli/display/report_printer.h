/* All of a report, as indented text. */
#pragma once

#include "base/json.h"

void lc_append_report(GString *text, const char *name, const json_t *summary);
