/* The state folder: a database, and files that are named by the ids in it.
 *
 * Files are written under tmp/, synced and renamed into place before the database mentions them,
 * and removed only after it no longer does. So a crash leaves at most files that nothing refers to,
 * and the next start sweeps those away. */
#pragma once

#include "locinet/phase.h"
#include "server/store/database.h"

#define LC_DATABASE_NAME "locinet.db"
#define LC_TOKEN_NAME "admin.token"

typedef struct {
    char *path; /* absolute */
    int lock;   /* the open folder */
    LcDatabase *database;
} LcStore;

typedef enum {
    LC_AREA_TEMPORARY,
    LC_AREA_DATASETS,    /* a folder for each dataset */
    LC_AREA_INLINE,      /* a folder for each job that has inline inputs */
    LC_AREA_RESULTS,     /* a file for each job that succeeded */
    LC_AREA_CHECKPOINTS, /* a folder for each unfinished job that has run for a while */
    LC_N_AREAS,
} LcArea;

/* Creates the folder if need be, makes it private, locks it against a second daemon, and sweeps.
 * Only this function's errors mention a path. */
LcStore *lc_store_open(const char *path, GError **error);
void lc_store_close(LcStore *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcStore, lc_store_close)

/* The first step of opening: creates the folder if need be, checks that it is this account's own,
 * and fills `lock`. */
bool lc_store_lock(LcStore *store, GError **error) LC_MUST_CHECK;

/* Where the files of `id` are; with NULL, the area itself. */
char *lc_store_path(const LcStore *store, LcArea area, const char *id);

/* Makes the file or folder `temporary` durable, and moves it to `area` as `id`. The files inside a
 * folder must be synced already. */
bool lc_store_publish(const LcStore *store, const char *temporary, LcArea area, const char *id,
                      GError **error) LC_MUST_CHECK;

/* Removes the files of `id`, if there are any. A failure is logged, and the next start sweeps up.
 * While lc_database_is_in_doubt(), the files are also left, since their record might come back. */
void lc_store_remove(const LcStore *store, LcArea area, const char *id);

/* The same for any file or folder. It follows no link. */
void lc_remove_tree(const char *path);

/* Copies the rest of the open file `from` to `to`, and returns the number of bytes. Returns -1 and
 * sets errno on failure, and once `stop` is set, which may be NULL. */
int64_t lc_copy_bytes(int from, int to, const LcStop *stop);

/* The free space on the state folder's disk, or UINT64_MAX if it does not tell. */
uint64_t lc_store_free_bytes(const LcStore *store);

/* Even a deletion needs disk space to be recorded, so the store sets some aside in a reserve file.
 * This fills the file up to a few megabytes, or half of what is free. A failure is harmless. */
void lc_store_refill_reserve(const LcStore *store);

/* Like lc_database_transact(), for a change that frees space: on a full disk it uses the reserve.
 */
json_t *lc_store_transact_with_reserve(const LcStore *store, LcTransaction transaction,
                                       json_t *arguments, GError **error);

/* `n_bytes` from the system's random source, in hex. */
char *lc_random_hex(size_t n_bytes);

char *lc_new_id(void);
