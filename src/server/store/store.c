#include "server/store/store.h"

#include "formats/index_file.h"
#include "server/service/log.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum {
    ID_BYTES = 12,
    COPY_CHUNK_BYTES = 16 << 20,
    OPEN_FOLDERS = 4, /* that a removal may hold at a time */
};

#define RESERVE_NAME "reserve"

/* Deleting overwrites a record, and the record of a job with thousands of traits has megabytes. */
static const uint64_t RESERVE_BYTES = 8 << 20;

static const struct {
    const char *name;
    const char *owner_query; /* a query that gives a row if the files of :id are to stay */
} areas[LC_N_AREAS] = {
    [LC_AREA_TEMPORARY] = {"tmp", "SELECT 1 WHERE false"},
    [LC_AREA_DATASETS] = {"datasets",
                          "SELECT 1 FROM datasets WHERE id = :id AND status != 'failed'"},
    [LC_AREA_INLINE] = {"inline", "SELECT 1 FROM jobs WHERE id = :id"},
    [LC_AREA_RESULTS] = {"results", "SELECT 1 FROM jobs WHERE id = :id AND status = 'succeeded'"},
    [LC_AREA_CHECKPOINTS] = {"checkpoints",
                             "SELECT 1 FROM jobs WHERE id = :id AND finished_at IS NULL"},
};

char *lc_random_hex(size_t n_bytes)
{
    GString *hex = g_string_new(NULL);
    g_autofree unsigned char *bytes = g_malloc(n_bytes);
    if (getentropy(bytes, n_bytes) != 0)
        g_error("the system gives no random numbers: %s", g_strerror(errno));
    for (size_t i = 0; i < n_bytes; i++)
        g_string_append_printf(hex, "%02x", bytes[i]);
    return g_string_free(hex, false);
}

char *lc_new_id(void)
{
    return lc_random_hex(ID_BYTES);
}

char *lc_store_path(const LcStore *store, LcArea area, const char *id)
{
    return g_build_filename(store->path, areas[area].name, id, NULL);
}

uint64_t lc_store_free_bytes(const LcStore *store)
{
    struct statvfs disk;
    if (fstatvfs(store->lock, &disk) != 0 || disk.f_blocks == 0)
        return UINT64_MAX;
    return (uint64_t)disk.f_bavail * disk.f_frsize;
}

void lc_store_refill_reserve(const LcStore *store)
{
    int file = openat(store->lock, RESERVE_NAME, O_WRONLY | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (file < 0)
        return;
    posix_fallocate(file, 0, (off_t)MIN(RESERVE_BYTES, lc_store_free_bytes(store) / 2));
    close(file);
}

static void release_reserve(const LcStore *store)
{
    unlinkat(store->lock, RESERVE_NAME, 0);
}

json_t *lc_store_transact_with_reserve(const LcStore *store, LcTransaction transaction,
                                       json_t *arguments, GError **error)
{
    g_autoptr(json_t) owned = arguments;
    g_autoptr(GError) cause = NULL;
    json_t *rows = lc_database_transact(store->database, transaction, json_incref(owned), &cause);
    if (!g_error_matches(cause, LC_ERROR, LC_ERROR_NO_SPACE)) {
        if (cause)
            g_propagate_error(error, g_steal_pointer(&cause));
        return rows;
    }
    release_reserve(store);
    rows = lc_database_transact(store->database, transaction, json_incref(owned), error);
    lc_store_refill_reserve(store);
    return rows;
}

static bool sync_path(const char *path, GError **error)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    bool is_synced = (descriptor >= 0 && fsync(descriptor) == 0) ||
                     lc_fail_errno(error, "cannot write to the server's disk");
    if (descriptor >= 0)
        close(descriptor);
    return is_synced;
}

bool lc_store_publish(const LcStore *store, const char *temporary, LcArea area, const char *id,
                      GError **error)
{
    g_autofree char *from = lc_store_path(store, LC_AREA_TEMPORARY, temporary);
    g_autofree char *to = lc_store_path(store, area, id);
    g_autofree char *parent = lc_store_path(store, area, NULL);
    if (!sync_path(from, error))
        return false;
    if (rename(from, to) != 0)
        return lc_fail_errno(error, "cannot move a file into place on the server");
    if (sync_path(parent, error))
        return true;
    lc_store_remove(store, area, id);
    return false;
}

static int remove_entry(const char *path, const struct stat *status G_GNUC_UNUSED,
                        int type G_GNUC_UNUSED, struct FTW *place G_GNUC_UNUSED)
{
    return remove(path);
}

void lc_remove_tree(const char *path)
{
    if (nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS) != 0 && errno != ENOENT)
        lc_log_error("cannot remove %s: %s", path, g_strerror(errno));
}

int64_t lc_copy_bytes(int from, int to, const LcStop *stop)
{
    int64_t size = 0;
    while (lc_may_continue(stop, NULL)) {
        ssize_t n_sent = TEMP_FAILURE_RETRY(sendfile(to, from, NULL, COPY_CHUNK_BYTES));
        if (n_sent <= 0)
            return n_sent == 0 ? size : -1;
        size += n_sent;
    }
    errno = ECANCELED;
    return -1;
}

void lc_store_remove(const LcStore *store, LcArea area, const char *id)
{
    g_autofree char *path = lc_store_path(store, area, id);
    if (area != LC_AREA_TEMPORARY && store->database && lc_database_is_in_doubt(store->database))
        lc_log_error("the disk is failing, so %s/%s stays until the next start", areas[area].name,
                     id);
    else
        lc_remove_tree(path);
}

bool lc_store_lock(LcStore *store, GError **error)
{
    struct stat status;
    if (g_mkdir_with_parents(store->path, S_IRWXU) != 0)
        return lc_fail_errno(error, "cannot create it");
    store->lock = open(store->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (store->lock < 0 || fstat(store->lock, &status) != 0)
        return lc_fail_errno(error, "cannot open it");
    if (status.st_uid != geteuid() || (status.st_mode & S_ISVTX))
        return lc_fail(error, LC_ERROR_USAGE,
                       "it is shared or another user's; expected a folder of the daemon's own");
    if (flock(store->lock, LOCK_EX | LOCK_NB) != 0)
        return errno == EWOULDBLOCK ? lc_fail(error, LC_ERROR_USAGE, "another locinetd is using it")
                                    : lc_fail_errno(error, "cannot lock it");
    return true;
}

/* Without the database, the sweep would take every file in the areas for a leftover. */
static bool check_areas_are_empty(const LcStore *store, GError **error)
{
    for (LcArea area = 0; area < LC_N_AREAS; area++) {
        g_autofree char *path = lc_store_path(store, area, NULL);
        g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
        if (folder && g_dir_read_name(folder))
            return lc_fail(error, LC_ERROR_USAGE,
                           "it has files in %s/ but no database; restore locinet.db, or choose an "
                           "empty folder",
                           areas[area].name);
    }
    return true;
}

static bool open_database(LcStore *store, GError **error)
{
    g_autofree char *path = g_build_filename(store->path, LC_DATABASE_NAME, NULL);
    struct stat status;
    bool is_new = stat(path, &status) != 0 || status.st_size == 0;
    if (is_new && !check_areas_are_empty(store, error))
        return false;
    if (fchmod(store->lock, S_IRWXU) != 0)
        return lc_fail_errno(error, "cannot make it private");
    release_reserve(store); /* opening needs room too */
    store->database = lc_database_open(path, error);
    return store->database != NULL;
}

static void remove_leftover(const LcStore *store, LcArea area, const char *name)
{
    lc_log("removing the leftover %s/%s", areas[area].name, name);
    lc_store_remove(store, area, name);
}

static void sweep_index_drafts(const LcStore *store, const char *id)
{
    g_autofree char *path = lc_store_path(store, LC_AREA_DATASETS, id);
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    if (!folder)
        return;
    for (const char *name = g_dir_read_name(folder); name; name = g_dir_read_name(folder)) {
        g_autofree char *entry = g_build_filename(id, name, NULL);
        if (lc_index_is_draft(name))
            remove_leftover(store, LC_AREA_DATASETS, entry);
    }
}

static bool sweep(const LcStore *store, LcArea area, GError **error)
{
    g_autofree char *path = lc_store_path(store, area, NULL);
    if (g_mkdir_with_parents(path, S_IRWXU) != 0)
        return lc_fail_errno(error, "cannot create %s/", areas[area].name);
    g_autoptr(GDir) folder = g_dir_open(path, 0, error);
    if (!folder)
        return false;
    for (const char *id = g_dir_read_name(folder); id; id = g_dir_read_name(folder)) {
        g_autoptr(json_t) owners = lc_database_read(store->database, areas[area].owner_query,
                                                    json_pack("{s:s}", "id", id), error);
        if (!owners)
            return false;
        if (json_array_size(owners) == 0)
            remove_leftover(store, area, id);
        else if (area == LC_AREA_DATASETS)
            sweep_index_drafts(store, id);
    }
    return true;
}

LcStore *lc_store_open(const char *path, GError **error)
{
    g_autoptr(LcStore) store = g_new(LcStore, 1);
    *store = (LcStore){.path = g_canonicalize_filename(path, NULL), .lock = -1};
    bool is_open = lc_store_lock(store, error) && open_database(store, error);
    for (LcArea area = 0; is_open && area < LC_N_AREAS; area++)
        is_open = sweep(store, area, error);
    if (is_open && sync_path(store->path, error)) {
        lc_store_refill_reserve(store);
        return g_steal_pointer(&store);
    }
    g_prefix_error(error, "the state folder %s: ", path);
    return NULL;
}

void lc_store_close(LcStore *store)
{
    if (!store)
        return;
    lc_database_close(store->database);
    if (store->lock >= 0)
        close(store->lock);
    g_free(store->path);
    g_free(store);
}
