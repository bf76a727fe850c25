/* Packed calls that lie in files: in the user's .bed files, or in indexes. */
#pragma once

#include "locinet/genotypes.h"

#include <sys/types.h>

/* Appends the calls of `count` variants, which start at `offset` of `descriptor`, to those of
 * `genotypes`, whose samples must be known. Takes a copy of the descriptor. */
bool lc_calls_attach(LcGenotypes *genotypes, int descriptor, off_t offset, uint32_t count,
                     GError **error) LC_MUST_CHECK;
