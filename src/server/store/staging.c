#include "server/store/staging.h"

#include "request/checksums.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

struct LcStaging {
    const LcStore *store;
    char *id;
    json_t *files;

    /* Of the last file, while it is open. */
    int descriptor;
    struct sha256_ctx checksum;
    size_t size;
};

LcStaging *lc_staging_new(const LcStore *store)
{
    LcStaging *staging = g_new(LcStaging, 1);
    *staging = (LcStaging){
        .store = store,
        .id = lc_new_id(),
        .files = json_array(),
        .descriptor = -1,
    };
    return staging;
}

void lc_staging_free(LcStaging *staging)
{
    if (!staging)
        return;
    if (staging->descriptor >= 0)
        close(staging->descriptor);
    lc_store_remove(staging->store, LC_AREA_TEMPORARY, staging->id);
    json_decref(staging->files);
    g_free(staging->id);
    g_free(staging);
}

const char *lc_staging_id(const LcStaging *staging)
{
    return staging->id;
}

json_t *lc_staging_files(const LcStaging *staging)
{
    return staging->files;
}

static bool fail_to_store(GError **error)
{
    return lc_fail_errno(error, "cannot store a file on the server");
}

static bool end_file(LcStaging *staging, GError **error)
{
    if (staging->descriptor < 0)
        return true;
    if (fsync(staging->descriptor) != 0)
        return fail_to_store(error);
    close(staging->descriptor);
    staging->descriptor = -1;
    json_t *file = json_array_get(staging->files, json_array_size(staging->files) - 1);
    json_object_set_new(file, "size", json_integer((json_int_t)staging->size));
    g_autofree char *checksum = lc_checksum_finish(&staging->checksum);
    json_object_set_new(file, "sha256", json_string(checksum));
    return true;
}

bool lc_staging_begin_file(LcStaging *staging, const char *stored_name, const char *name,
                           GError **error)
{
    if (!end_file(staging, error))
        return false;
    g_autofree char *folder = lc_store_path(staging->store, LC_AREA_TEMPORARY, staging->id);
    g_autofree char *path = g_build_filename(folder, stored_name, NULL);
    if (mkdir(folder, S_IRWXU) != 0 && errno != EEXIST)
        return fail_to_store(error);
    staging->descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR);
    if (staging->descriptor < 0)
        return fail_to_store(error);
    sha256_init(&staging->checksum);
    staging->size = 0;
    json_array_append_new(staging->files, json_pack("{s:s}", "name", name));
    return true;
}

bool lc_staging_write(LcStaging *staging, const char *bytes, size_t size, GError **error)
{
    sha256_update(&staging->checksum, size, (const uint8_t *)bytes);
    staging->size += size;
    for (size_t done = 0; done < size;) {
        ssize_t written = TEMP_FAILURE_RETRY(write(staging->descriptor, bytes + done, size - done));
        if (written < 0)
            return fail_to_store(error);
        done += (size_t)written;
    }
    return true;
}

bool lc_staging_publish(LcStaging *staging, LcArea area, GError **error)
{
    return json_array_size(staging->files) == 0 ||
           (end_file(staging, error) &&
            lc_store_publish(staging->store, staging->id, area, staging->id, error));
}
