/* The daemon puts files in place before the database mentions them, never changes them, and removes
 * them only after it has ceased to. So the copy of a record's files is whole if the record is still
 * there afterwards, and no lock is needed.
 *
 * A first pass copies the bulk. The next one holds a snapshot of the database while it copies what
 * has come since, and is repeated if something was deleted meanwhile. Only those short passes keep
 * the daemon from recycling its write-ahead log. */
#include "server/store/backup.h"

#include "server/store/retention.h"
#include "server/store/store.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DIR, closedir)

#define DRAFT_NAME LC_DATABASE_NAME ".draft"

enum {
    MAX_PASSES = 100
};

/* These queries hold for every format of the database. */
static const struct {
    LcArea area;
    const char *name;
    /* Selects the `id` of each record that has files there, and their `bytes` or else 0. */
    const char *owners;
} parts[] = {
    {LC_AREA_RESULTS, "results",
     "SELECT id, serial, 0 AS bytes FROM jobs WHERE status = 'succeeded'"},
    {LC_AREA_INLINE, "inline",
     "SELECT id, serial, 0 AS bytes FROM jobs"
     " WHERE EXISTS (SELECT 1 FROM json_each(inputs) AS input"
     " WHERE input.type = 'object' AND input.value ->> 'lines' IS NOT NULL)"},
    {LC_AREA_DATASETS, "datasets",
     "SELECT id, serial, (SELECT sum(json_extract(value, '$.size')) FROM json_each(files)) AS bytes"
     " FROM datasets WHERE status != 'failed'"},
};

enum {
    N_PARTS = G_N_ELEMENTS(parts)
};

typedef struct {
    LcStore source, copy; /* only their paths, and the copy's open folder */
    sqlite3 *snapshot;    /* lists what to copy */
    sqlite3 *live;        /* tells what has been deleted since */

    /* For each part, objects whose keys are ids. */
    json_t *wanted[N_PARTS];
    json_t *copied[N_PARTS]; /* to the size in bytes, or to null where files are missing */
} Backup;

static void clear_backup(Backup *backup)
{
    for (size_t p = 0; p < N_PARTS; p++) {
        json_decref(backup->wanted[p]);
        json_decref(backup->copied[p]);
    }
    sqlite3_close(backup->snapshot);
    sqlite3_close(backup->live);
    if (backup->copy.lock >= 0)
        close(backup->copy.lock);
    g_free(backup->source.path);
    g_free(backup->copy.path);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Backup, clear_backup)

/* Copying. These return 0 or an errno, since ENOENT may only mean that a record was deleted. */

static int copy_with_times(int from, int to, int64_t *size)
{
    int64_t n_copied = lc_copy_bytes(from, to, NULL);
    struct stat status;
    if (n_copied < 0 || fstat(from, &status) != 0)
        return errno;
    *size += n_copied;
    /* Tools such as rsync use the modification time to skip files that they already have. */
    futimens(to, (struct timespec[]){status.st_atim, status.st_mtim});
    return 0;
}

static int copy_file(const char *from_path, const char *to_path, int64_t *size)
{
    int from = open(from_path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (from < 0)
        return errno;
    int to = open(to_path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    int cause = to < 0 ? errno : copy_with_times(from, to, size);
    if (to >= 0 && close(to) != 0 && cause == 0)
        cause = errno;
    close(from);
    return cause;
}

/* Without the indexes, which can be made again. */
static int copy_folder(const char *from, const char *to, int64_t *size)
{
    g_autoptr(DIR) folder = opendir(from);
    if (!folder || mkdir(to, S_IRWXU) != 0)
        return errno;
    for (;;) {
        errno = 0;
        const struct dirent *entry = readdir(folder);
        if (!entry)
            return errno;
        if (entry->d_name[0] == '.' || strstr(entry->d_name, ".index"))
            continue;
        g_autofree char *from_file = g_build_filename(from, entry->d_name, NULL);
        g_autofree char *to_file = g_build_filename(to, entry->d_name, NULL);
        int cause = copy_file(from_file, to_file, size);
        if (cause != 0)
            return cause;
    }
}

/* Enters its id in `copied`, unless it has been deleted meanwhile. */
static bool copy_record(Backup *backup, size_t p, const json_t *record, GError **error)
{
    const char *id = lc_text_at(record, "id");
    g_autofree char *from = lc_store_path(&backup->source, parts[p].area, id);
    g_autofree char *to = lc_store_path(&backup->copy, parts[p].area, id);
    int64_t size = 0;
    int cause = (parts[p].area == LC_AREA_RESULTS ? copy_file : copy_folder)(from, to, &size);
    if (cause != 0 && cause != ENOENT) {
        errno = cause;
        return lc_fail_errno(error, "cannot copy %s/%s", parts[p].name, id);
    }
    g_autofree char *count =
        g_strdup_printf("SELECT count(*) FROM (%s) WHERE id = :id", parts[p].owners);
    int64_t is_there = false;
    if (!lc_sql_integer(backup->live, count, json_pack("{s:s}", "id", id), &is_there, error))
        return false;
    bool is_complete = cause == 0 && size >= lc_integer_at(record, "bytes");
    if (is_there)
        json_object_set_new(backup->copied[p], id, is_complete ? json_integer(size) : json_null());
    else
        lc_store_remove(&backup->copy, parts[p].area, id);
    return true;
}

/* The newest go first, since they are the likeliest to be deleted. */
static bool copy_part(Backup *backup, size_t p, bool *is_whole, GError **error)
{
    g_autofree char *list =
        g_strdup_printf("SELECT id, bytes FROM (%s) ORDER BY serial DESC", parts[p].owners);
    g_autoptr(json_t) records = lc_sql_rows(backup->snapshot, list, NULL, error);
    json_object_clear(backup->wanted[p]);
    for (size_t i = 0; i < json_array_size(records); i++) {
        const json_t *record = json_array_get(records, i);
        const char *id = lc_text_at(record, "id");
        json_object_set_new(backup->wanted[p], id, json_true());
        if (!json_object_get(backup->copied[p], id) && !copy_record(backup, p, record, error))
            return false;
        *is_whole = *is_whole && json_object_get(backup->copied[p], id);
    }
    return records != NULL;
}

static bool make_pass(Backup *backup, bool *is_whole, GError **error)
{
    *is_whole = true;
    for (size_t p = 0; p < N_PARTS; p++)
        if (!copy_part(backup, p, is_whole, error))
            return false;
    return true;
}

/* Leaves the snapshot's transaction open, with all its files copied. */
static bool copy_files(Backup *backup, GError **error)
{
    bool is_whole = false;
    if (!make_pass(backup, &is_whole, error))
        return false;
    for (int pass = 1; pass < MAX_PASSES; pass++) {
        if (!lc_sql_script(backup->snapshot, "BEGIN", error) ||
            !make_pass(backup, &is_whole, error))
            return false;
        if (is_whole)
            return true;
        if (!lc_sql_script(backup->snapshot, "ROLLBACK", error))
            return false;
    }
    return lc_fail(error, LC_ERROR_SYSTEM,
                   "new files are deleted faster than they can be copied; try again later");
}

static bool check_integrity(sqlite3 *sql, GError **error)
{
    g_autoptr(json_t) rows = lc_sql_rows(sql, "PRAGMA integrity_check(1)", NULL, error);
    const char *verdict = lc_text_at(json_array_get(rows, 0), "integrity_check");
    return verdict && (g_str_equal(verdict, "ok") ||
                       lc_fail(error, LC_ERROR_SYSTEM, "the database is damaged: %s", verdict));
}

/* The copy is one file, with no log or shared memory beside it, so any kind of disk will do. */
static bool copy_database(Backup *backup, GError **error)
{
    g_autofree char *path = g_build_filename(backup->copy.path, DRAFT_NAME, NULL);
    g_autoptr(sqlite3) draft = lc_sql_open(path, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, error);
    if (!draft || !lc_sql_script(draft,
                                 "PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = OFF;"
                                 "PRAGMA synchronous = OFF",
                                 error))
        return false;
    sqlite3_backup *copying = sqlite3_backup_init(draft, "main", backup->snapshot, "main");
    bool is_done = copying && sqlite3_backup_step(copying, -1) == SQLITE_DONE;
    if (sqlite3_backup_finish(copying) != SQLITE_OK || !is_done)
        return lc_sql_fail(draft, error);
    return lc_sql_script(backup->snapshot, "ROLLBACK", error) && check_integrity(draft, error) &&
           lc_retention_reset(draft, error) &&
           lc_sql_script(draft, "PRAGMA journal_mode = DELETE", error);
}

/* Removes what was copied and then deleted, and counts the rest. */
static json_t *prune_and_count(const Backup *backup)
{
    json_t *counts = json_object();
    json_t *missing = json_array();
    json_int_t n_bytes = 0;
    for (size_t p = 0; p < N_PARTS; p++) {
        const char *id = NULL;
        json_t *size = NULL;
        json_int_t count = 0;
        json_object_foreach (backup->copied[p], id, size) {
            if (!json_object_get(backup->wanted[p], id)) {
                lc_store_remove(&backup->copy, parts[p].area, id);
            } else if (json_is_null(size)) {
                json_array_append_new(missing, json_sprintf("%s/%s", parts[p].name, id));
            } else {
                n_bytes += json_integer_value(size);
                count++;
            }
        }
        json_object_set_new(counts, parts[p].name, json_integer(count));
    }
    json_object_set_new(counts, "bytes", json_integer(n_bytes));
    json_object_set_new(counts, "missing", missing);
    return counts;
}

static bool copy_token(const Backup *backup, GError **error)
{
    g_autofree char *from = g_build_filename(backup->source.path, LC_TOKEN_NAME, NULL);
    g_autofree char *to = g_build_filename(backup->copy.path, LC_TOKEN_NAME, NULL);
    errno = copy_file(from, to, &(int64_t){0});
    return errno == 0 || errno == ENOENT || lc_fail_errno(error, "cannot copy " LC_TOKEN_NAME);
}

/* The database gets its name last, when all else is on disk. */
static bool publish_database(const Backup *backup, GError **error)
{
    int folder = backup->copy.lock;
    return (syncfs(folder) == 0 && renameat(folder, DRAFT_NAME, folder, LC_DATABASE_NAME) == 0 &&
            fsync(folder) == 0) ||
           lc_fail_errno(error, "cannot write it");
}

static json_t *write_backup(Backup *backup, GError **error)
{
    for (size_t p = 0; p < N_PARTS; p++) {
        backup->wanted[p] = json_object();
        backup->copied[p] = json_object();
        g_autofree char *area = lc_store_path(&backup->copy, parts[p].area, NULL);
        if (mkdir(area, S_IRWXU) != 0) {
            lc_fail_errno(error, "cannot write it");
            return NULL;
        }
    }
    if (!copy_token(backup, error) || !copy_files(backup, error) || !copy_database(backup, error))
        return NULL;
    g_autoptr(json_t) counts = prune_and_count(backup);
    return publish_database(backup, error) ? g_steal_pointer(&counts) : NULL;
}

static void discard_backup(const LcStore *copy)
{
    g_autoptr(GDir) folder = g_dir_open(copy->path, 0, NULL);
    unlinkat(copy->lock, LC_DATABASE_NAME, 0);
    for (const char *name = NULL; folder && (name = g_dir_read_name(folder));) {
        g_autofree char *path = g_build_filename(copy->path, name, NULL);
        lc_remove_tree(path);
    }
}

/* Both connections are read-only, and so never checkpoint: see store/database.h. */
static bool open_source(Backup *backup, GError **error)
{
    g_autofree char *path = g_build_filename(backup->source.path, LC_DATABASE_NAME, NULL);
    if (access(path, R_OK) != 0)
        return lc_fail(error, LC_ERROR_USAGE,
                       "cannot read " LC_DATABASE_NAME ": %s; run this as the daemon's account, "
                       "with its --config or --state-dir",
                       g_strerror(errno));
    int format = 0;
    backup->snapshot = lc_sql_open(path, SQLITE_OPEN_READONLY, error);
    backup->live = backup->snapshot ? lc_sql_open(path, SQLITE_OPEN_READONLY, error) : NULL;
    return backup->live && lc_database_format(backup->live, &format, error);
}

/* `path` is absolute, and need not exist. */
static bool is_within(const char *path, const char *folder)
{
    struct stat one, other;
    if (stat(path, &one) == 0 && stat(folder, &other) == 0 && one.st_dev == other.st_dev &&
        one.st_ino == other.st_ino)
        return true;
    g_autofree char *real_path = realpath(path, NULL);
    g_autofree char *parent = g_path_get_dirname(real_path ? real_path : path);
    return !g_str_equal(parent, path) && is_within(parent, folder);
}

static bool open_copy(Backup *backup, GError **error)
{
    LcStore *copy = &backup->copy;
    if (is_within(copy->path, backup->source.path))
        return lc_fail(error, LC_ERROR_USAGE, "it must be outside the state folder");
    if (!lc_store_lock(copy, error))
        return false;
    g_autoptr(GDir) folder = g_dir_open(copy->path, 0, error);
    if (!folder)
        return false;
    if (g_dir_read_name(folder))
        return lc_fail(error, LC_ERROR_USAGE, "it is not empty; give each backup a new folder");
    return fchmod(copy->lock, S_IRWXU) == 0 || lc_fail_errno(error, "cannot make it private");
}

json_t *lc_backup(const char *source, const char *destination, GError **error)
{
    g_auto(Backup) backup = {
        .source = {.path = g_canonicalize_filename(source, NULL), .lock = -1},
        .copy = {.path = g_canonicalize_filename(destination, NULL), .lock = -1},
    };
    if (!open_source(&backup, error)) {
        g_prefix_error(error, "the state folder %s: ", source);
        return NULL;
    }
    if (open_copy(&backup, error)) {
        json_t *counts = write_backup(&backup, error);
        if (counts)
            return counts;
        discard_backup(&backup.copy);
    }
    g_prefix_error(error, "the backup %s: ", destination);
    return NULL;
}
