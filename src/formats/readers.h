/* The readers. Each takes a file as its user has it, plain or gzipped, tells its format from its
 * content, and says in `report` what it took the file for and what it read and dropped. Each
 * returns NULL on failure, with a message that names the file, line and value. All text that they
 * return is valid UTF-8 without control characters. */
#pragma once

#include "formats/file.h"
#include "locinet/genes.h"
#include "locinet/genotypes.h"
#include "locinet/network.h"
#include "locinet/samples.h"

/* `files` are the .bed, .bim and .fam of a PLINK set, in any order. The result keeps the calls'
 * file open, and does not refer to `files`. */
LcGenotypes *lc_read_genotypes(const LcFile *files, size_t n_files, LcReport *report,
                               GError **error);

/* The paths of the files that `path` stands for: all three of a PLINK set that it names by one of
 * its files or by its prefix, or else `path` alone. Free the result with g_strfreev(). */
char **lc_genotype_paths(const char *path);

LcSampleTable *lc_read_sample_table(const LcFile *file, LcReport *report, GError **error);
LcGenes *lc_read_genes(const LcFile *file, LcReport *report, GError **error);
LcNetwork *lc_read_network(const LcFile *file, LcReport *report, GError **error);
