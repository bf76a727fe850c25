#include "formats/index_file.h"

#include <fcntl.h>
#include <stdint.h>
#include <sys/stat.h>
#include <unistd.h>

/* Numbers are in this machine's byte order. With the other, `size` is wrong and the index is
 * remade. */
typedef struct {
    char format[56];
    uint64_t size; /* of the whole index */
} Header;

struct LcIndexWriter {
    const char *name; /* of the file that is indexed */
    Header header;
    FILE *stream;
    char *path, *draft_path; /* NULL for a temporary file */
};

static Header new_header(const char *format)
{
    Header header = {.size = sizeof header};
    g_snprintf(header.format, sizeof header.format, "locinet index: %s", format);
    return header;
}

/* The checksum in its name ties an index to one content. */
char *lc_index_path(const LcFile *file)
{
    if (!file->index_folder || !file->sha256)
        return NULL;
    return g_strdup_printf("%s/%s.index", file->index_folder, file->sha256);
}

bool lc_index_is_draft(const char *name)
{
    return strstr(name, ".index.") != NULL;
}

FILE *lc_index_open(const LcFile *file, const char *format)
{
    g_autofree char *path = lc_index_path(file);
    g_autoptr(FILE) stream = path ? fopen(path, "re") : NULL;
    struct stat status;
    if (!stream || fstat(fileno(stream), &status) != 0)
        return NULL;
    Header expected = new_header(format), found;
    expected.size = (uint64_t)status.st_size;
    bool is_sound =
        fread(&found, sizeof found, 1, stream) == 1 && memcmp(&found, &expected, sizeof found) == 0;
    return is_sound ? g_steal_pointer(&stream) : NULL;
}

static bool fail_to_write(const LcIndexWriter *writer, GError **error)
{
    return lc_fail_errno(error, "the packed form of %s cannot be written%s", writer->name,
                         writer->path ? "" : " to the temporary folder, which TMPDIR names");
}

LcIndexWriter *lc_index_writer_new(const LcFile *file, const char *format, GError **error)
{
    g_autoptr(LcIndexWriter) writer = g_new(LcIndexWriter, 1);
    *writer = (LcIndexWriter){
        .name = file->name, .header = new_header(format), .path = lc_index_path(file)};
    g_autofree char *draft_path = writer->path
                                      ? g_strconcat(writer->path, ".XXXXXX", NULL)
                                      : g_build_filename(g_get_tmp_dir(), "locinet-XXXXXX", NULL);
    int descriptor = mkostemp(draft_path, O_CLOEXEC); /* readable by its owner alone */
    if (descriptor >= 0 && writer->path)
        writer->draft_path = g_steal_pointer(&draft_path);
    else if (descriptor >= 0)
        unlink(draft_path);
    writer->stream = descriptor >= 0 ? fdopen(descriptor, "w+") : NULL;
    if (!writer->stream || fseeko(writer->stream, sizeof(Header), SEEK_SET) != 0) {
        fail_to_write(writer, error);
        return NULL;
    }
    return g_steal_pointer(&writer);
}

void lc_index_writer_free(LcIndexWriter *writer)
{
    if (!writer)
        return;
    if (writer->stream)
        fclose(writer->stream);
    if (writer->draft_path)
        unlink(writer->draft_path);
    g_free(writer->path);
    g_free(writer->draft_path);
    g_free(writer);
}

bool lc_index_write(LcIndexWriter *writer, const void *bytes, size_t size, GError **error)
{
    writer->header.size += size;
    return size == 0 || fwrite(bytes, size, 1, writer->stream) == 1 || fail_to_write(writer, error);
}

FILE *lc_index_finish(LcIndexWriter *writer, GError **error)
{
    FILE *stream = writer->stream;
    if (fseeko(stream, 0, SEEK_SET) != 0 ||
        fwrite(&writer->header, sizeof(Header), 1, stream) != 1 || fflush(stream) != 0 ||
        (writer->path &&
         (fsync(fileno(stream)) != 0 || rename(writer->draft_path, writer->path) != 0))) {
        fail_to_write(writer, error);
        return NULL;
    }
    g_clear_pointer(&writer->draft_path, g_free);
    return g_steal_pointer(&writer->stream);
}
