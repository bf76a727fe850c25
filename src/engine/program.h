/* What, beside a job's request and the instruction set, decides the bytes that it computes. */
#pragma once

#include "base/json.h"

/* A new object: `{build_id, blas, libc}`. `blas` also names the kernels chosen for this processor.
 */
json_t *lc_program_identity(void);
