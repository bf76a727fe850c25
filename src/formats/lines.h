/* The one line reader, under every text format. For tables, see rows.h.
 *
 * It reads plain and gzipped files with any line ends and with or without a byte order mark. Lines
 * come out as valid UTF-8 with no control character but the tab.
 *
 * The first failure sticks, be it the file's or one that a parser notes with lc_lines_fail(). It
 * ends the lines, and lc_lines_finish() hands it over:
 *
 *     for (char *line; (line = lc_lines_next(lines));)
 *         if (!is_good(line))
 *             lc_lines_fail(lines, "expected ...");
 *     return lc_lines_finish(lines, error);
 */
#pragma once

#include "formats/input_limits.h"
#include "formats/stream.h"
#include "locinet/memory.h"
#include "locinet/names.h"

typedef struct {
    const char *name; /* the file's, for messages */
    const char *unit; /* "line", or what a binary format counts in its messages */
    size_t number;    /* of the current line, from 1 */
    size_t length;    /* of the current line */
    LcStream *stream;

    /* Private. */
    GString *text;   /* whole, clean lines */
    size_t next;     /* where in `text` the next line starts */
    GString *rest;   /* what has been read beyond `text` */
    bool is_drained; /* the stream has no more to give */
    GError *failure; /* the first one */
    GError *pending; /* becomes the failure once `text` is used up */
} LcLines;

/* `file` must outlive the reader. */
LcLines *lc_lines_open(const LcFile *file, GError **error);
void lc_lines_free(LcLines *lines);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcLines, lc_lines_free)

/* The next line without its end; NULL after the last or after a failure. The caller may write to
 * it, and it lasts until the next call. */
char *lc_lines_next(LcLines *lines);

/* The lines to come, each ending in '\n', to tell a format from: the first megabyte or so, and at
 * least a few lines. It consumes nothing, and ends the life of the current line. */
const char *lc_lines_peek(LcLines *lines);

/* Notes "FILE, line N: MESSAGE" as an LC_ERROR_INPUT, and returns false. Before the first line, it
 * is "FILE: MESSAGE". */
bool lc_lines_fail(LcLines *lines, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Notes a failure that comes from elsewhere, and takes it over. Returns false. */
bool lc_lines_fail_with(LcLines *lines, GError *failure);

/* Notes an LC_ERROR_LIMIT and returns false if `count` of `what` ("genes") is past `limit`. */
bool lc_lines_check_limit(LcLines *lines, size_t count, size_t limit, const char *what);

/* The same for an id that is too long. */
bool lc_lines_check_id(LcLines *lines, const char *id);

/* lc_names_add() under the limits on ids and names; LC_NONE after noting a failure. */
uint32_t lc_lines_add_name(LcLines *lines, LcNames *names, const char *name);

/* LC_MAKE_ROOM(), with the failure noted in `lines`. False too after any earlier failure. */
#define LC_GROW(lines, array, count)                                                               \
    (!(lines)->failure && LC_MAKE_ROOM(array, count, &(lines)->failure))

/* True if nothing has failed; otherwise fills `error`. */
bool lc_lines_finish(const LcLines *lines, GError **error) LC_MUST_CHECK;
