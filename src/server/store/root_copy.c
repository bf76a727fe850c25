#include "server/store/root_copy.h"

#include "server/service/problem.h"

#include <sys/stat.h>
#include <unistd.h>

enum {
    CHUNK_BYTES = 1 << 20,
    STEP_CHUNKS = 16,
};

struct LcRootCopy {
    GArray *files;
    struct stat *at_start; /* of each file */
    LcStaging *copies;
    guint current;
    off_t offset; /* in the current file */
};

static const LcRootFile *file_at(const LcRootCopy *root_copy, guint index)
{
    return &g_array_index(root_copy->files, LcRootFile, index);
}

LcRootCopy *lc_root_copy_new(const LcStore *store, GArray *files, GError **error)
{
    g_autoptr(LcRootCopy) root_copy = g_new(LcRootCopy, 1);
    *root_copy = (LcRootCopy){files, g_new(struct stat, files->len), lc_staging_new(store)};
    for (guint i = 0; i < files->len; i++) {
        if (fstat(file_at(root_copy, i)->descriptor, &root_copy->at_start[i]) != 0) {
            lc_fail_errno(error, "cannot read a file under a data root");
            return NULL;
        }
    }
    return g_steal_pointer(&root_copy);
}

void lc_root_copy_free(LcRootCopy *root_copy)
{
    if (!root_copy)
        return;
    lc_staging_free(root_copy->copies);
    g_array_unref(root_copy->files);
    g_free(root_copy->at_start);
    g_free(root_copy);
}

uint64_t lc_root_copy_size(const LcRootCopy *root_copy)
{
    uint64_t total = 0;
    for (guint i = 0; i < root_copy->files->len; i++)
        if (!g_uint64_checked_add(&total, total, (uint64_t)root_copy->at_start[i].st_size))
            return UINT64_MAX;
    return total;
}

json_t *lc_root_copy_paths(const LcRootCopy *root_copy)
{
    json_t *paths = json_array();
    for (guint i = 0; i < root_copy->files->len; i++)
        json_array_append_new(paths, json_string(file_at(root_copy, i)->path));
    return paths;
}

static bool refuse_changed(const LcRootFile *file, GError **error)
{
    return lc_refuse(error, LC_CONFLICT,
                     "'%.500s' changed while it was copied; try again once it is complete",
                     file->path);
}

static bool check_unchanged(const LcRootCopy *root_copy, GError **error)
{
    for (guint i = 0; i < root_copy->files->len; i++) {
        const struct stat *before = &root_copy->at_start[i];
        struct stat now;
        if (fstat(file_at(root_copy, i)->descriptor, &now) != 0 || now.st_size != before->st_size ||
            now.st_mtim.tv_sec != before->st_mtim.tv_sec ||
            now.st_mtim.tv_nsec != before->st_mtim.tv_nsec)
            return refuse_changed(file_at(root_copy, i), error);
    }
    return true;
}

static bool begin_file(LcRootCopy *root_copy, GError **error)
{
    g_autofree char *name = g_path_get_basename(file_at(root_copy, root_copy->current)->path);
    g_autofree char *stored_name = g_strdup_printf("%u", root_copy->current);
    return lc_staging_begin_file(root_copy->copies, stored_name, name, error);
}

static bool copy_chunk(LcRootCopy *root_copy, char *chunk, GError **error)
{
    if (root_copy->offset == 0 && !begin_file(root_copy, error))
        return false;
    const LcRootFile *file = file_at(root_copy, root_copy->current);
    off_t n_left = root_copy->at_start[root_copy->current].st_size - root_copy->offset;
    ssize_t n_read = TEMP_FAILURE_RETRY(
        pread(file->descriptor, chunk, (size_t)MIN(n_left, CHUNK_BYTES), root_copy->offset));
    if (n_read < 0)
        return lc_fail_errno(error, "cannot read a file under a data root");
    if (n_read == 0 && n_left > 0)
        return refuse_changed(file, error);
    root_copy->offset += n_read;
    if (n_read == n_left) {
        root_copy->current++;
        root_copy->offset = 0;
    }
    return lc_staging_write(root_copy->copies, chunk, (size_t)n_read, error);
}

bool lc_root_copy_step(LcRootCopy *root_copy, GError **error)
{
    g_autofree char *chunk = g_malloc(CHUNK_BYTES);
    for (int i = 0; i < STEP_CHUNKS && !lc_root_copy_files(root_copy); i++)
        if (!copy_chunk(root_copy, chunk, error))
            return false;
    return check_unchanged(root_copy, error);
}

LcStaging *lc_root_copy_files(const LcRootCopy *root_copy)
{
    return root_copy->current == root_copy->files->len ? root_copy->copies : NULL;
}
