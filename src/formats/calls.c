#include "formats/calls.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

typedef struct {
    int descriptor;
    off_t offset;
    uint32_t first, count;
} Part;

typedef struct {
    const char *name;
    size_t row_size;
    GArray *parts;
} Source;

/* Not mmap(): a file that is cut short under us would then end the process. */
static bool read_fully(const Source *source, int descriptor, uint8_t *bytes, size_t size,
                       off_t offset, GError **error)
{
    while (size > 0) {
        ssize_t n_read = pread(descriptor, bytes, size, offset);
        if (n_read < 0 && errno == EINTR)
            continue;
        if (n_read < 0)
            return lc_fail_errno(error, "the calls of %s cannot be read", source->name);
        if (n_read == 0)
            return lc_fail(error, LC_ERROR_INPUT, "the calls of %s were cut short while in use",
                           source->name);
        bytes += n_read;
        offset += n_read;
        size -= (size_t)n_read;
    }
    return true;
}

static bool read_calls(const void *data, uint32_t first, uint32_t count, uint8_t *calls,
                       GError **error)
{
    const Source *source = data;
    for (guint i = 0; i < source->parts->len; i++) {
        const Part *part = &g_array_index(source->parts, Part, i);
        uint32_t from = MAX(first, part->first);
        uint32_t to = MIN(first + count, part->first + part->count);
        if (from < to &&
            !read_fully(source, part->descriptor, calls + (from - first) * source->row_size,
                        (to - from) * source->row_size,
                        part->offset + (off_t)((from - part->first) * source->row_size), error))
            return false;
    }
    return true;
}

static void free_source(void *data)
{
    Source *source = data;
    for (guint i = 0; i < source->parts->len; i++)
        close(g_array_index(source->parts, Part, i).descriptor);
    g_array_unref(source->parts);
    g_free(source);
}

bool lc_calls_attach(LcGenotypes *genotypes, int descriptor, off_t offset, uint32_t count,
                     GError **error)
{
    Source *source = genotypes->source;
    if (!source) {
        source = genotypes->source = g_new(Source, 1);
        *source = (Source){genotypes->samples.source, lc_packed_size(genotypes->samples.count),
                           g_array_new(false, false, sizeof(Part))};
        genotypes->read_calls = read_calls;
        genotypes->free_source = free_source;
    }
    Part part = {
        .descriptor = fcntl(descriptor, F_DUPFD_CLOEXEC, 0), .offset = offset, .count = count};
    if (part.descriptor < 0)
        return lc_fail_errno(error, "the calls of %s cannot be kept open", source->name);
    if (source->parts->len > 0) {
        const Part *last = &g_array_index(source->parts, Part, source->parts->len - 1);
        part.first = last->first + last->count;
    }
    g_array_append_val(source->parts, part);
    return true;
}
