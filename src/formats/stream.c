#include "formats/stream.h"

#include "formats/input_limits.h"

#include <errno.h>
#include <fcntl.h>
#include <htslib/hfile.h>
#include <htslib/hts_log.h>
#include <pthread.h>
#include <sys/stat.h>
#include <unistd.h>

static const struct {
    size_t offset;
    const char *magic, *what, *remedy;
} WRAPPERS[] = {
    {0, "PK\3\4", "a zip archive or an Excel workbook", "unpack it, or save the sheet as CSV"},
    {0, "\xd0\xcf\x11\xe0", "an Excel workbook", "save the sheet as CSV"},
    {0, "\x28\xb5\x2f\xfd", "compressed twice", "unpack it with `zstd -d` or `gzip -d`"},
    {0, "\xfd\x37zXZ", "compressed with xz", "unpack it with `xz -d`"},
    {4, "1AY&SY", "compressed with bzip2", "unpack it with `bzip2 -d`"},
    {0, "PAR1\x15", "a Parquet file", "export it as tab-separated text"},
    {0, "\x1f\x8b", "compressed twice, or cut short", "unpack it with `gzip -d`"},
    {256, "\0ustar", "a tar archive", "unpack it with `tar -xf`"},
};

/* htslib would print to standard error, where nobody can tell which job a line belongs to. */
static void silence_htslib(void)
{
    hts_set_log_level(HTS_LOG_OFF);
}

static int open_file(const LcFile *file, GError **error)
{
    /* Without O_NONBLOCK, opening a named pipe would wait for ever for a writer. */
    int descriptor = open(file->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) {
        LcErrorCode code = errno == ENOENT || errno == EACCES ? LC_ERROR_INPUT : LC_ERROR_SYSTEM;
        lc_fail(error, code, "%s cannot be opened: %s", file->name, g_strerror(errno));
        return -1;
    }
    struct stat status;
    if (fstat(descriptor, &status) == 0 && (S_ISREG(status.st_mode) || S_ISFIFO(status.st_mode)) &&
        fcntl(descriptor, F_SETFL, 0) == 0)
        return descriptor;
    close(descriptor);
    lc_fail(error, LC_ERROR_INPUT, "%s is a folder or a device; expected a file", file->name);
    return -1;
}

bool lc_stream_is_compressed(const LcStream *stream)
{
    return stream->bgzf->is_compressed || stream->unzstd;
}

static bool fail_damaged(const LcStream *stream, GError **error)
{
    if (!lc_stream_is_compressed(stream))
        return lc_fail_errno(error, "%s cannot be read", stream->file->name);
    return lc_fail(error, LC_ERROR_INPUT,
                   "%s is truncated or damaged: its compressed data breaks off; copy it again",
                   stream->file->name);
}

/* bgzip data that is cut between two blocks is sound gzip; only its end marker tells. */
static bool is_bgzip(const LcStream *stream)
{
    return stream->bgzf->is_compressed && !stream->bgzf->is_gzip;
}

static ssize_t read_content(LcStream *stream, void *bytes, size_t size, GError **error)
{
    ssize_t n_read = stream->gunzip   ? lc_gunzip_read(stream->gunzip, bytes, size)
                     : stream->unzstd ? lc_unzstd_read(stream->unzstd, bytes, size)
                                      : bgzf_read(stream->bgzf, bytes, size);
    if (n_read < 0 ||
        ((size_t)n_read < size && is_bgzip(stream) && !stream->bgzf->last_block_eof)) {
        fail_damaged(stream, error);
        return -1;
    }
    return n_read;
}

static bool read_start(LcStream *stream, GError **error)
{
    if (is_bgzip(stream) && bgzf_check_EOF(stream->bgzf) <= 0)
        return fail_damaged(stream, error);
    ssize_t n_read = read_content(stream, stream->start, sizeof stream->start, error);
    if (n_read < 0)
        return false;
    stream->start_size = (size_t)n_read;
    for (size_t i = 0; i < G_N_ELEMENTS(WRAPPERS); i++) {
        size_t size = 1 + strlen(WRAPPERS[i].magic + 1);
        if (WRAPPERS[i].offset + size <= stream->start_size &&
            memcmp(stream->start + WRAPPERS[i].offset, WRAPPERS[i].magic, size) == 0)
            return lc_fail(error, LC_ERROR_INPUT, "%s is %s; %s", stream->file->name,
                           WRAPPERS[i].what, WRAPPERS[i].remedy);
    }
    return true;
}

LcStream *lc_stream_open(const LcFile *file, GError **error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, silence_htslib);
    /* htslib gets a descriptor and never a name, which it might take for a URL. */
    int descriptor = open_file(file, error);
    if (descriptor < 0)
        return NULL;
    g_autoptr(LcStream) stream = g_new(LcStream, 1);
    *stream = (LcStream){
        .file = file,
        .bgzf = bgzf_dopen(descriptor, "r"),
        .descriptor = descriptor,
        .max_expansion = LC_MAX_TEXT_EXPANSION,
    };
    if (!stream->bgzf) {
        lc_fail(error, LC_ERROR_INPUT, "%s cannot be read as a plain or gzipped file", file->name);
        return NULL;
    }
    if (stream->bgzf->is_gzip)
        stream->gunzip = lc_gunzip_new(stream->bgzf->fp);
    else if (!stream->bgzf->is_compressed)
        stream->unzstd = lc_unzstd_new(stream->bgzf->fp);
    return read_start(stream, error) ? g_steal_pointer(&stream) : NULL;
}

void lc_stream_free(LcStream *stream)
{
    if (!stream)
        return;
    lc_gunzip_free(stream->gunzip);
    lc_unzstd_free(stream->unzstd);
    if (stream->bgzf) {
        /* bgzf_close() frees nothing if the file under it remembers an error. */
        hclearerr(stream->bgzf->fp);
        bgzf_close(stream->bgzf);
    }
    g_free(stream);
}

bool lc_stream_check(const LcStream *stream, BGZF *bgzf, GError **error)
{
    uint64_t n_stored = (uint64_t)htell(bgzf->fp);
    if (stream->n_read > LC_FREE_EXPANSION_BYTES + n_stored * stream->max_expansion)
        return lc_fail(error, LC_ERROR_LIMIT,
                       "%s expands to more than %u times its size, which is the limit",
                       stream->file->name, stream->max_expansion);
    return lc_may_continue(stream->file->stop, error);
}

ssize_t lc_stream_read(LcStream *stream, void *bytes, size_t size, GError **error)
{
    size_t n_held = MIN(size, stream->start_size - stream->n_start_given);
    void *rest = mempcpy(bytes, stream->start + stream->n_start_given, n_held);
    stream->n_start_given += n_held;
    ssize_t n_read = read_content(stream, rest, size - n_held, error);
    if (n_read < 0)
        return -1;
    n_read += (ssize_t)n_held;
    stream->n_read += (uint64_t)n_read;
    return lc_stream_check(stream, stream->bgzf, error) ? n_read : -1;
}

bool lc_stream_starts_with(const LcStream *stream, const char *magic)
{
    return strlen(magic) <= stream->start_size && memcmp(stream->start, magic, strlen(magic)) == 0;
}

bool lc_stream_check_not_pipe(const LcStream *stream, GError **error)
{
    return lseek(stream->descriptor, 0, SEEK_CUR) >= 0 ||
           lc_fail(error, LC_ERROR_INPUT,
                   "%s is a pipe, but this input is read twice; save it to a file first",
                   stream->file->name);
}

bool lc_file_read_start(const LcFile *file, void *bytes, size_t size, GError **error)
{
    memset(bytes, 0, size);
    g_autoptr(LcStream) stream = lc_stream_open(file, error);
    return stream && lc_stream_check_not_pipe(stream, error) &&
           lc_stream_read(stream, bytes, size, error) >= 0;
}

static bool ends_with(const char *name, size_t length, const char *suffix)
{
    size_t size = strlen(suffix);
    return length >= size && g_ascii_strncasecmp(name + length - size, suffix, size) == 0;
}

static size_t length_before_packing(const char *name)
{
    size_t length = strlen(name);
    if (ends_with(name, length, ".zst"))
        return length - strlen(".zst");
    return ends_with(name, length, ".gz") ? length - strlen(".gz") : length;
}

bool lc_file_has_suffix(const LcFile *file, const char *suffix)
{
    return ends_with(file->name, length_before_packing(file->name), suffix);
}

char *lc_name_stem(const char *name)
{
    char *stem = g_strndup(name, length_before_packing(name));
    char *dot = strrchr(stem, '.');
    if (dot && !strchr(dot, '/'))
        *dot = '\0';
    return stem;
}
