/* Packed calls that lie in files: in the user's .bed files, or in a file of our own. */
#pragma once

#include "locinet/genotypes.h"

#include <stdio.h>

/* Appends the calls of `count` variants, which start at `offset` of `descriptor`, to those of
 * `genotypes`, whose samples must be known. Takes a copy of the descriptor. */
bool lc_calls_attach(LcGenotypes *genotypes, int descriptor, off_t offset, uint32_t count,
                     GError **error) LC_MUST_CHECK;

/* A file in the temporary folder that has no name, and that only its owner could ever read. */
FILE *lc_private_file(GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FILE, fclose)
