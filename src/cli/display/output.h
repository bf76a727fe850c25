/* Writing what a command has made. A NULL path stands for standard output. */
#pragma once

#include "locinet/error.h"

/* Fails with LC_ERROR_USAGE if `path` cannot be written, or if it is one of `input_paths` under any
 * name. Asked before a job starts, it saves the user from losing the job's work. */
bool lc_output_check(const char *path, const GPtrArray *input_paths, GError **error) LC_MUST_CHECK;

/* A file is replaced in one step, so a failure leaves what was there. */
bool lc_output_write(const char *path, const GString *text, GError **error) LC_MUST_CHECK;
