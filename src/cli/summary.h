/* What the command line tells people, on standard error. */
#pragma once

#include "jobs/parameters.h"

/* One line: "locinet: LABEL: MESSAGE". */
void lc_print_message(const char *label, const char *message);

/* A report's summary, as an outline. */
void lc_print_summary(const json_t *summary);

/* Appends the same outline to `text`, under the heading `name`. */
void lc_append_outline(GString *text, const char *name, const json_t *summary);

void lc_print_warnings(const json_t *warnings);
