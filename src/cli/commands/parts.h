/* `--part I/N` of a divisible job type, whose files `locinet merge` joins. */
#pragma once

#include "cli/commands/job_inputs.h"

/* An entry for a command's table of options. */
/* clang-format off */
#define LC_PART_OPTION \
    {"part", LC_PARAMETER_TEXT, .placeholder = "I/N", \
     .help = "Compute only part I of N, from 1, into the file --output, for `locinet merge`"}
/* clang-format on */

/* Runs the part that the options ask for, in this process. */
bool lc_run_part(const LcJobInputs *inputs, const LcFlags *flags, GError **error) LC_MUST_CHECK;
