/* The names of genome builds, of which one build has many: GRCh38, GRCh38.p14, hg38, b38. */
#pragma once

#include "locinet/names.h"

#include <stdbool.h>
#include <stdint.h>

/* Whether `name` is one of the widely used builds, whose other names are known. */
bool lc_build_is_known(const char *name);

/* Whether the two are names of one build. Letter case, a patch level and a gap before the
 * number do not count. */
bool lc_builds_agree(const char *name, const char *other_name);

/* Whether both are known builds, and differ. */
bool lc_builds_contradict(const char *name, const char *other_name);

/* The usual name of the known build that `text` mentions, such as "GRCh37" for "/ref/hg19.fa"; NULL
 * if it mentions none, or several. The result is a constant. */
const char *lc_build_find(const char *text);

/* Tells GRCh37 from GRCh38 by positions that lie beyond a chromosome's end on the other of the two.
 * `last` has the greatest position on each of `chromosomes`. NULL where both fit, or neither. */
const char *lc_build_of_positions(const LcNames *chromosomes, const int64_t *last);
