#include "daemon/backup_command.h"

#include "server/service/limits.h"
#include "server/store/backup.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>

bool lc_backup_command(const char *state_dir, const char *destination, GError **error)
{
    umask(S_IRWXG | S_IRWXO);
    sigaction(SIGXFSZ, &(struct sigaction){.sa_handler = SIG_IGN}, NULL);
    g_autoptr(json_t) account = lc_backup(state_dir, destination, error);
    if (!account)
        return false;
    printf("backed up to %s: datasets %" PRId64 ", results %" PRId64 ", %.1f MB\n", destination,
           lc_integer_at(account, "datasets"), lc_integer_at(account, "results"),
           (double)lc_integer_at(account, "bytes") / LC_MEGABYTE);

    const json_t *missing = json_object_get(account, "missing");
    for (size_t i = 0; i < json_array_size(missing); i++)
        (void)fprintf(stderr, "missing: %s\n", json_string_value(json_array_get(missing, i)));
    return json_array_size(missing) == 0 ||
           lc_fail(error, LC_ERROR_SYSTEM,
                   "the state folder %s has lost the files above; the backup holds all the rest",
                   state_dir);
}
