/* Files that embed.sh has compiled into a program. */
#pragma once

#include <stddef.h>

/* An array of these ends with an entry that has no name. */
typedef struct {
    const char *name;
    size_t size;
    const char *bytes; /* followed by a zero */
} LcEmbeddedFile;

/* NULL if there is none. */
const LcEmbeddedFile *lc_embedded_find(const LcEmbeddedFile *files, const char *name);
