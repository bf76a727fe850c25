/* Files that are compiled into the daemon by src/web/meson.build. */
#pragma once

#include <stddef.h>

typedef struct {
    const char *name; /* for the page's files the path below src/, for others without a folder */
    size_t size;
    const char *bytes;
} LcEmbeddedFile;

/* Each ends with an entry that has no name. */
extern const LcEmbeddedFile lc_page_files[];
extern const LcEmbeddedFile lc_example_files[];
extern const LcEmbeddedFile lc_schema_files[];

/* NULL if there is none. */
const LcEmbeddedFile *lc_embedded_find(const LcEmbeddedFile *files, const char *name);
