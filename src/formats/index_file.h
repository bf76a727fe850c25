/* An index: what a reader has made of a large file, stored so that the next job need not parse it
 * again. It is only a cache. One that is absent, of another version or of other content is made
 * anew, and a reader gives the same result and report with or without it. */
#pragma once

#include "formats/file.h"

#include <stdio.h>

/* The index of `file`, positioned at what its reader wrote; NULL if there is no sound one. `format`
 * names the layout and its version, such as "calls 1": change it whenever the layout changes, or
 * the reader would make something else of the same file. */
FILE *lc_index_open(const LcFile *file, const char *format);

/* Where the index of `file` is kept, or NULL. Free it with g_free(). */
char *lc_index_path(const LcFile *file);

typedef struct LcIndexWriter LcIndexWriter;

/* Where `file` has no `index_folder`, it writes a private temporary file instead. */
LcIndexWriter *lc_index_writer_new(const LcFile *file, const char *format, GError **error);

/* An index that was not finished leaves nothing behind. */
void lc_index_writer_free(LcIndexWriter *writer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcIndexWriter, lc_index_writer_free)

bool lc_index_write(LcIndexWriter *writer, const void *bytes, size_t size,
                    GError **error) LC_MUST_CHECK;

/* Puts the index in its place in one step, and returns it as lc_index_open() would. */
FILE *lc_index_finish(LcIndexWriter *writer, GError **error);

/* Whether a file of this name in an index folder is an unfinished index, as a crash leaves. */
bool lc_index_is_draft(const char *name);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FILE, fclose)
