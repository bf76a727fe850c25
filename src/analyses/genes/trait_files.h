/* Which files of summary statistics make up which trait, and what it is called. */
#pragma once

#include "request/panel_join.h"

typedef struct {
    const char *name; /* the file's */
    LcJoinedFile *joined;
    uint32_t trait; /* an index into the traits' names */
} LcTraitFile;

/* Sets each file's `trait`, and returns the traits' names. `given` is NULL, or has one name for all
 * files or a name for each. Without it, files are one trait where they hold different chromosomes:
 * all of them, or else those whose names differ only by a chromosome. */
LcNames *lc_group_trait_files(LcTraitFile *files, size_t count, char **given, LcReport *report);
