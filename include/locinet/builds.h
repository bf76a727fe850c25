/* The names of genome builds, of which one build has many: GRCh38, GRCh38.p14, hg38, b38. */
#pragma once

#include <stdbool.h>

/* Whether `name` is one of the widely used builds, whose other names are known. */
bool lc_build_is_known(const char *name);

/* Whether the two are names of one build. Letter case and a patch level do not count. */
bool lc_builds_agree(const char *name, const char *other_name);

/* The usual name of the known build that `text` mentions, such as "GRCh37" for "/ref/hg19.fa"; NULL
 * if it mentions none, or several. The result is a constant. */
const char *lc_build_find(const char *text);
