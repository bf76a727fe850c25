#include "formats/file.h"

#include "formats/index_file.h" /* for g_autoptr(FILE) */

#include <unistd.h>

enum {
    CHUNK_BYTES = 1 << 16
};

bool lc_file_spool(LcFile *file, GError **error)
{
    g_autofree char *name = NULL;
    int descriptor = g_file_open_tmp(NULL, &name, error);
    if (descriptor < 0)
        return false;
    unlink(name);
    g_autofree char *source = file->path;
    file->path = g_strdup_printf("/proc/self/fd/%d", descriptor);
    g_autoptr(FILE) pipe = fopen(source, "rbe");
    g_autoptr(FILE) copy = pipe ? fopen(file->path, "wbe") : NULL;
    char chunk[CHUNK_BYTES];
    for (size_t size = 0; copy && (size = fread(chunk, 1, sizeof chunk, pipe)) > 0;) {
        if (!lc_may_continue(file->stop, error))
            return false;
        if (fwrite(chunk, 1, size, copy) != size)
            break;
    }
    return (copy && !ferror(pipe) && !ferror(copy) && fflush(copy) == 0) ||
           lc_fail_errno(error, "cannot copy %s to %s", file->name, g_get_tmp_dir());
}
