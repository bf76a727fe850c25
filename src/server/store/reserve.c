#include "server/store/reserve.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* Deleting overwrites a record, and that of a job with thousands of traits has megabytes. */
static const uint64_t RESERVE_BYTES = 8 << 20;

#define RESERVE_NAME "reserve"

void lc_reserve_keep(const LcStore *store)
{
    int file = openat(store->lock, RESERVE_NAME, O_WRONLY | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (file < 0)
        return;
    posix_fallocate(file, 0, (off_t)MIN(RESERVE_BYTES, lc_store_free_bytes(store) / 2));
    close(file);
}

void lc_reserve_release(const LcStore *store)
{
    unlinkat(store->lock, RESERVE_NAME, 0);
}

json_t *lc_reserve_transact(const LcStore *store, LcTransaction transaction, json_t *arguments,
                            GError **error)
{
    g_autoptr(json_t) owned = arguments;
    g_autoptr(GError) cause = NULL;
    json_t *rows = lc_database_transact(store->database, transaction, json_incref(owned), &cause);
    if (!g_error_matches(cause, LC_ERROR, LC_ERROR_NO_SPACE)) {
        if (cause)
            g_propagate_error(error, g_steal_pointer(&cause));
        return rows;
    }
    lc_reserve_release(store);
    rows = lc_database_transact(store->database, transaction, json_incref(owned), error);
    lc_reserve_keep(store);
    return rows;
}
