/* What identifies this build of the program and its numerical libraries. With a job's request and
 * the instruction set, it determines the bytes of the result. */
#pragma once

#include "base/json.h"

/* A new object: `{build_id, blas, libc}`. `blas` also names the kernels chosen for this processor.
 */
json_t *lc_program_identity(void);
