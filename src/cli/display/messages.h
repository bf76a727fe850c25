/* Errors and warnings, on standard error. */
#pragma once

#include "base/json.h"

/* One line: "locinet: LABEL: MESSAGE". */
void lc_print_message(const char *label, const char *message);

void lc_print_warnings(const json_t *warnings);
