/* The bytes of a user's file, with gzip, bgzip or zstd compression undone. */
#pragma once

#include "formats/file.h"
#include "formats/gunzip.h"
#include "formats/unzstd.h"

#include <htslib/bgzf.h>
#include <sys/types.h>

enum {
    LC_STREAM_START_BYTES = 512
};

typedef struct {
    const LcFile *file;
    BGZF *bgzf;
    int descriptor;
    uint64_t n_read;        /* bytes given out so far */
    unsigned max_expansion; /* the limit for text, until a reader of genotypes raises it */

    /* Private. */
    LcGunzip *gunzip;                  /* for plain gzip, in place of `bgzf` */
    LcUnzstd *unzstd;                  /* the same for zstd */
    char start[LC_STREAM_START_BYTES]; /* of the content, read ahead to tell what it is */
    size_t start_size, n_start_given;
} LcStream;

/* Refuses by name what is packed in another way, such as zip or zstd. `file` must outlive it. */
LcStream *lc_stream_open(const LcFile *file, GError **error);
void lc_stream_free(LcStream *stream);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcStream, lc_stream_free)

bool lc_stream_is_compressed(const LcStream *stream);

/* Returns how many bytes were read, which is `size` unless the file ends, or -1. It is a failure
 * if compressed data is cut or damaged or expands past the limit, or if the job was stopped. */
ssize_t lc_stream_read(LcStream *stream, void *bytes, size_t size, GError **error);

/* For those who let htslib read the file through `bgzf`, and add to `n_read` themselves: fails if
 * the job was stopped, or the expansion is past the limit. */
bool lc_stream_check(const LcStream *stream, BGZF *bgzf, GError **error) LC_MUST_CHECK;

/* Before the first read: whether the content starts with `magic`. */
bool lc_stream_starts_with(const LcStream *stream, const char *magic);

/* Fails for a pipe, for readers that go through a file twice. */
bool lc_stream_check_not_pipe(const LcStream *stream, GError **error) LC_MUST_CHECK;

/* The first `size` bytes of the file's content, padded with zeros. Fails for a pipe. */
bool lc_file_read_start(const LcFile *file, void *bytes, size_t size, GError **error) LC_MUST_CHECK;

/* Whether the user's name for the file ends in `suffix`, in any letter case and before any .gz or
 * .zst. */
bool lc_file_has_suffix(const LcFile *file, const char *suffix);

/* That name without its suffix and any .gz or .zst; free it with g_free(). */
char *lc_name_stem(const char *name);
