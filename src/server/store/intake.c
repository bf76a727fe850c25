#include "server/store/intake.h"

#include "server/service/problem.h"

#include <sys/stat.h>
#include <unistd.h>

enum {
    CHUNK_BYTES = 1 << 20,
    STEP_CHUNKS = 16,
};

struct LcIntake {
    GArray *files;
    struct stat *at_start; /* of each file */
    LcStaging *copies;
    guint current;
    off_t offset; /* in the current file */
};

static const LcRootFile *file_at(const LcIntake *intake, guint index)
{
    return &g_array_index(intake->files, LcRootFile, index);
}

LcIntake *lc_intake_new(const LcStore *store, GArray *files, GError **error)
{
    g_autoptr(LcIntake) intake = g_new(LcIntake, 1);
    *intake = (LcIntake){files, g_new(struct stat, files->len), lc_staging_new(store)};
    for (guint i = 0; i < files->len; i++) {
        if (fstat(file_at(intake, i)->descriptor, &intake->at_start[i]) != 0) {
            lc_fail_errno(error, "cannot read a file under a data root");
            return NULL;
        }
    }
    return g_steal_pointer(&intake);
}

void lc_intake_free(LcIntake *intake)
{
    if (!intake)
        return;
    lc_staging_free(intake->copies);
    g_array_unref(intake->files);
    g_free(intake->at_start);
    g_free(intake);
}

uint64_t lc_intake_size(const LcIntake *intake)
{
    uint64_t total = 0;
    for (guint i = 0; i < intake->files->len; i++)
        if (!g_uint64_checked_add(&total, total, (uint64_t)intake->at_start[i].st_size))
            return UINT64_MAX;
    return total;
}

json_t *lc_intake_paths(const LcIntake *intake)
{
    json_t *paths = json_array();
    for (guint i = 0; i < intake->files->len; i++)
        json_array_append_new(paths, json_string(file_at(intake, i)->path));
    return paths;
}

static bool refuse_changed(const LcRootFile *file, GError **error)
{
    return lc_refuse(error, LC_CONFLICT,
                     "'%.500s' changed while it was copied; try again once it is complete",
                     file->path);
}

static bool check_unchanged(const LcIntake *intake, GError **error)
{
    for (guint i = 0; i < intake->files->len; i++) {
        const struct stat *before = &intake->at_start[i];
        struct stat now;
        if (fstat(file_at(intake, i)->descriptor, &now) != 0 || now.st_size != before->st_size ||
            now.st_mtim.tv_sec != before->st_mtim.tv_sec ||
            now.st_mtim.tv_nsec != before->st_mtim.tv_nsec)
            return refuse_changed(file_at(intake, i), error);
    }
    return true;
}

static bool begin_file(LcIntake *intake, GError **error)
{
    g_autofree char *name = g_path_get_basename(file_at(intake, intake->current)->path);
    g_autofree char *stored_name = g_strdup_printf("%u", intake->current);
    return lc_staging_begin_file(intake->copies, stored_name, name, error);
}

static bool copy_chunk(LcIntake *intake, char *chunk, GError **error)
{
    if (intake->offset == 0 && !begin_file(intake, error))
        return false;
    const LcRootFile *file = file_at(intake, intake->current);
    off_t n_left = intake->at_start[intake->current].st_size - intake->offset;
    ssize_t n_read = TEMP_FAILURE_RETRY(
        pread(file->descriptor, chunk, (size_t)MIN(n_left, CHUNK_BYTES), intake->offset));
    if (n_read < 0)
        return lc_fail_errno(error, "cannot read a file under a data root");
    if (n_read == 0 && n_left > 0)
        return refuse_changed(file, error);
    intake->offset += n_read;
    if (n_read == n_left) {
        intake->current++;
        intake->offset = 0;
    }
    return lc_staging_write(intake->copies, chunk, (size_t)n_read, error);
}

bool lc_intake_step(LcIntake *intake, GError **error)
{
    g_autofree char *chunk = g_malloc(CHUNK_BYTES);
    for (int i = 0; i < STEP_CHUNKS && !lc_intake_files(intake); i++)
        if (!copy_chunk(intake, chunk, error))
            return false;
    return check_unchanged(intake, error);
}

LcStaging *lc_intake_files(const LcIntake *intake)
{
    return intake->current == intake->files->len ? intake->copies : NULL;
}
