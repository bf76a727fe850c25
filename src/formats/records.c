#include "formats/records.h"

#include "formats/input_limits.h"
#include "formats/stream.h"
#include "locinet/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    WINDOW_BYTES = 1 << 17
};

LcRecords *lc_records_new(const char *name, int descriptor, size_t n_samples, GError **error)
{
    struct stat status;
    int copy = fstat(descriptor, &status) == 0 ? fcntl(descriptor, F_DUPFD_CLOEXEC, 0) : -1;
    if (copy < 0) {
        lc_fail_errno(error, "%s cannot be kept open", name);
        return NULL;
    }
    LcRecords *records = g_new(LcRecords, 1);
    *records = (LcRecords){g_strdup(name), copy, (uint64_t)status.st_size, n_samples};
    return records;
}

LcRecords *lc_records_open(const LcFile *file, size_t n_samples, GError **error)
{
    g_autoptr(LcStream) stream = lc_stream_open(file, error);
    if (stream && lc_stream_is_compressed(stream)) {
        lc_fail(error, LC_ERROR_INPUT,
                "%s is compressed as a whole, so its variants cannot be reached; unpack it",
                file->name);
        return NULL;
    }
    return stream ? lc_records_new(file->name, stream->descriptor, n_samples, error) : NULL;
}

void lc_records_free(LcRecords *records)
{
    if (!records)
        return;
    close(records->descriptor);
    g_free(records->name);
    g_free(records->offsets);
    g_free(records->types);
    g_free(records);
}

static bool fail_truncated(const LcRecords *records, GError **error)
{
    return lc_fail(error, LC_ERROR_INPUT,
                   "%s is truncated or damaged: it ends before its data does; copy it again",
                   records->name);
}

static bool check_span(const LcRecords *records, uint64_t offset, uint64_t size, GError **error)
{
    if (offset > records->size || size > records->size - offset)
        return fail_truncated(records, error);
    return size <= LC_MAX_LINE_BYTES ||
           lc_fail(error, LC_ERROR_LIMIT, "%s has a record longer than the limit of %d MB",
                   records->name, LC_MAX_LINE_BYTES >> 20);
}

bool lc_records_add(LcRecords *records, uint8_t type, uint64_t offset, uint64_t size,
                    GError **error)
{
    uint32_t count = records->count;
    if (!check_span(records, offset, size, error) || !LC_MAKE_ROOM(records->types, count, error) ||
        !LC_MAKE_ROOM(records->offsets, records->offsets ? count + 1 : 0, error))
        return false;
    records->types[count] = type;
    records->offsets[count] = offset;
    records->offsets[++records->count] = offset + size;
    return true;
}

/* Not mmap(): a file that is cut short under us would then end the process. */
bool lc_records_read(const LcRecords *records, uint64_t offset, void *bytes, size_t size,
                     GError **error)
{
    for (size_t done = 0; done < size;) {
        ssize_t n_read =
            pread(records->descriptor, (char *)bytes + done, size - done, (off_t)(offset + done));
        if (n_read < 0 && errno != EINTR)
            return lc_fail_errno(error, "%s cannot be read", records->name);
        if (n_read == 0 && offset + size <= records->size)
            return lc_fail(error, LC_ERROR_INPUT, "%s was cut short while in use", records->name);
        if (n_read == 0)
            return fail_truncated(records, error);
        done += (size_t)MAX(n_read, 0);
    }
    return true;
}

bool lc_records_fail(const LcRecords *records, uint32_t variant, GError **error)
{
    return lc_fail(error, LC_ERROR_INPUT, "%s is damaged at its variant number %ju; copy it again",
                   records->name, (uintmax_t)variant + 1);
}

void lc_file_window_clear(LcFileWindow *window)
{
    g_free(window->bytes);
}

const uint8_t *lc_file_window_at(LcFileWindow *window, uint64_t offset, uint64_t size,
                                 uint64_t horizon, GError **error)
{
    const LcRecords *records = window->records;
    if (!check_span(records, offset, size, error))
        return NULL;
    if (window->bytes && offset >= window->from && offset + size <= window->to)
        return window->bytes + (offset - window->from);
    horizon = MIN(horizon, records->size);
    size = MAX(size, MIN(MAX(horizon, offset) - offset, WINDOW_BYTES));
    if (!window->bytes || size > window->capacity) {
        g_free(window->bytes);
        window->bytes = g_malloc(size + LC_RECORD_OVERREAD);
        window->capacity = size;
    }
    memset(window->bytes + size, 0, LC_RECORD_OVERREAD);
    window->from = window->to = offset;
    if (!lc_records_read(records, offset, window->bytes, size, error))
        return NULL;
    window->to += size;
    return window->bytes;
}
