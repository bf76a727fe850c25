#include "formats/lines.h"

enum {
    BLOCK_BYTES = 256 << 10,
    PEEK_BYTES = 1 << 20,
    PEEK_LINES = 3,
    DELETE = 0x7f,
};

LcLines *lc_lines_open(const LcFile *file, GError **error)
{
    LcStream *stream = lc_stream_open(file, error);
    if (!stream)
        return NULL;
    LcLines *lines = g_new(LcLines, 1);
    *lines = (LcLines){
        .name = file->name,
        .unit = "line",
        .stream = stream,
        .text = g_string_new(NULL),
        .rest = g_string_new(NULL),
    };
    return lines;
}

void lc_lines_free(LcLines *lines)
{
    if (!lines)
        return;
    lc_stream_free(lines->stream);
    g_string_free(lines->text, true);
    g_string_free(lines->rest, true);
    g_clear_error(&lines->failure);
    g_clear_error(&lines->pending);
    g_free(lines);
}

/* Whether it is ASCII that tidy() would leave alone. No branch and no early exit, so that it is
 * vectorized. */
static bool is_tidy(const char *bytes, size_t size)
{
    uint8_t is_odd = 0;
    for (size_t i = 0; i < size; i++) {
        uint8_t byte = (uint8_t)bytes[i];
        is_odd |= (uint8_t)(((uint8_t)(byte - ' ') >= DELETE - ' ') & ((uint8_t)(byte - '\t') > 1));
    }
    return !is_odd;
}

/* Rewrites valid UTF-8 in place. A byte order mark goes wherever it is: files get concatenated. */
static void tidy(char *text)
{
    char *out = text;
    for (const char *in = text; *in;) {
        if (*in >= ' ' && *in < DELETE) {
            *out++ = *in++;
            continue;
        }
        gunichar character = g_utf8_get_char(in);
        in = g_utf8_next_char(in);
        if (character == 0xfeff || (character == '\r' && *in == '\n'))
            continue;
        if (character == '\r')
            character = '\n';
        else if (character == 0xa0 ||
                 (character != '\t' && character != '\n' && g_unichar_iscntrl(character)))
            character = ' ';
        out += g_unichar_to_utf8(character, out);
    }
    *out = '\0';
}

/* Moves the first `size` bytes of `rest`, which are whole lines, to `text`. */
static void accept_lines(LcLines *lines, size_t size)
{
    const char *bytes = lines->rest->str;
    if (is_tidy(bytes, size)) {
        g_string_append_len(lines->text, bytes, (gssize)size);
    } else if (memchr(bytes, '\0', size)) {
        lc_fail(&lines->pending, LC_ERROR_INPUT,
                "%s holds NUL bytes, so it is binary or UTF-16; expected UTF-8 text", lines->name);
    } else {
        g_autofree char *valid = g_utf8_make_valid(bytes, (gssize)size);
        tidy(valid);
        g_string_append(lines->text, valid);
    }
    g_string_erase(lines->rest, 0, (gssize)size);
}

/* A CR at the very end may be half of a CRLF, so it waits for the next block. */
static size_t size_of_whole_lines(const GString *rest, size_t from)
{
    const char *end = memrchr(rest->str + from, '\n', rest->len - from);
    if (!end)
        end = memrchr(rest->str + from, '\r', rest->len - 1 - from);
    return end ? (size_t)(end - rest->str) + 1 : 0;
}

static void read_block(LcLines *lines)
{
    GString *rest = lines->rest;
    size_t n_held = rest->len;
    g_string_set_size(rest, n_held + BLOCK_BYTES);
    ssize_t n_read =
        lc_stream_read(lines->stream, rest->str + n_held, BLOCK_BYTES, &lines->pending);
    g_string_truncate(rest, n_held + (size_t)MAX(n_read, 0));
    if (n_read == 0 && n_held > 0)
        g_string_append_c(rest, '\n');
    if (rest->len > n_held)
        accept_lines(lines, size_of_whole_lines(rest, MAX(n_held, 1) - 1));
    if (!lines->pending && rest->len > LC_MAX_LINE_BYTES)
        lc_fail(&lines->pending, LC_ERROR_LIMIT, "%s has a line longer than the limit of %d MB",
                lines->name, LC_MAX_LINE_BYTES >> 20);
    lines->is_drained = n_read <= 0 || lines->pending;
}

static bool refill(LcLines *lines)
{
    g_string_truncate(lines->text, 0);
    lines->next = 0;
    while (lines->text->len == 0 && !lines->is_drained)
        read_block(lines);
    if (lines->text->len == 0 && lines->pending)
        lc_lines_fail_with(lines, g_steal_pointer(&lines->pending));
    return lines->text->len > 0;
}

char *lc_lines_next(LcLines *lines)
{
    if (lines->failure || (lines->next == lines->text->len && !refill(lines)))
        return NULL;
    char *line = lines->text->str + lines->next;
    char *end = memchr(line, '\n', lines->text->len - lines->next);
    *end = '\0';
    lines->length = (size_t)(end - line);
    lines->next += lines->length + 1;
    lines->number++;
    return line;
}

const char *lc_lines_peek(LcLines *lines)
{
    /* Drops the lines that have been read. Otherwise a reader that peeks at every line would come
     * to hold the whole file. */
    if (lines->next >= PEEK_BYTES) {
        g_string_erase(lines->text, 0, (gssize)lines->next);
        lines->next = 0;
    }
    size_t n_lines = 0;
    for (size_t seen = lines->next; !lines->is_drained; read_block(lines)) {
        for (; seen < lines->text->len && n_lines < PEEK_LINES; seen++)
            n_lines += lines->text->str[seen] == '\n';
        if (n_lines == PEEK_LINES && lines->text->len - lines->next >= PEEK_BYTES)
            break;
    }
    if (lines->next == lines->text->len)
        refill(lines);
    return lines->text->str + lines->next;
}

bool lc_lines_fail_with(LcLines *lines, GError *failure)
{
    if (lines->failure)
        g_error_free(failure);
    else
        lines->failure = failure;
    return false;
}

/* Before the first line, a fault is the whole file's. */
static void fail_here(LcLines *lines, LcErrorCode code, const char *message)
{
    if (lines->failure)
        return;
    if (lines->number == 0)
        lc_fail(&lines->failure, code, "%s: %s", lines->name, message);
    else
        lc_fail(&lines->failure, code, "%s, %s %zu: %s", lines->name, lines->unit, lines->number,
                message);
}

bool lc_lines_fail(LcLines *lines, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    fail_here(lines, LC_ERROR_INPUT, message);
    return false;
}

bool lc_lines_check_limit(LcLines *lines, size_t count, size_t limit, const char *what)
{
    if (count <= limit)
        return true;
    g_autofree char *message = g_strdup_printf("past the limit of %zu %s", limit, what);
    fail_here(lines, LC_ERROR_LIMIT, message);
    return false;
}

bool lc_lines_check_id(LcLines *lines, const char *id)
{
    return lines->length <= LC_MAX_ID_BYTES ||
           lc_lines_check_limit(lines, strlen(id), LC_MAX_ID_BYTES, "bytes in an id");
}

uint32_t lc_lines_add_name(LcLines *lines, LcNames *names, const char *name)
{
    if (!lc_lines_check_id(lines, name))
        return LC_NONE;
    uint32_t index = lc_names_add(names, name);
    return lc_lines_check_limit(lines, (size_t)index + 1, LC_MAX_NAMES, "distinct names") ? index
                                                                                          : LC_NONE;
}

bool lc_lines_finish(const LcLines *lines, GError **error)
{
    if (lines->failure)
        g_propagate_error(error, g_error_copy(lines->failure));
    return !lines->failure;
}
