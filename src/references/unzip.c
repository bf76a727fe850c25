#include "references/steps.h"

#include <string.h>
#include <unzip.h>

enum {
    CHUNK_BYTES = 1 << 16
};

static bool find_member(unzFile zip, const char *member)
{
    for (int status = unzGoToFirstFile(zip); status == UNZ_OK; status = unzGoToNextFile(zip)) {
        char path[1024] = "";
        unzGetCurrentFileInfo64(zip, NULL, path, sizeof path - 1, NULL, 0, NULL, 0);
        const char *slash = strrchr(path, '/');
        if (g_str_equal(slash ? slash + 1 : path, member))
            return true;
    }
    return false;
}

/* Closing the member checks its CRC. */
static bool copy_member(unzFile zip, FILE *out)
{
    g_autofree char *chunk = g_malloc(CHUNK_BYTES);
    int size = -1;
    if (unzOpenCurrentFile(zip) != UNZ_OK)
        return false;
    while ((size = unzReadCurrentFile(zip, chunk, CHUNK_BYTES)) > 0)
        fwrite(chunk, 1, (size_t)size, out);
    return unzCloseCurrentFile(zip) == UNZ_OK && size == 0;
}

bool lc_unzip(const LcFile *archive, const char *member, FILE *out, GError **error)
{
    unzFile zip = unzOpen64(archive->path);
    if (!zip)
        return lc_fail(error, LC_ERROR_INPUT, "%s is not a whole zip archive", archive->name);
    bool is_copied =
        (find_member(zip, member) ||
         lc_fail(error, LC_ERROR_INPUT, "%s holds no file %s", archive->name, member)) &&
        (copy_member(zip, out) ||
         lc_fail(error, LC_ERROR_INPUT, "%s is damaged in its file %s", archive->name, member));
    unzClose(zip);
    return is_copied;
}
