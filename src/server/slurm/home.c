#include "server/slurm/home.h"

#include "server/service/log.h"
#include "server/slurm/commands.h"
#include "server/slurm/folder.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* It holds the state folder's path, a line break, and the home's path. */
#define RECORD_FILE "cluster_folder"

static char *recorded_home(const LcStore *store)
{
    g_autofree char *record = lc_folder_read(store->path, RECORD_FILE);
    g_autofree char *prefix = g_strconcat(store->path, "\n", NULL);
    return record && g_str_has_prefix(record, prefix) ? g_strdup(record + strlen(prefix)) : NULL;
}

static bool record_home(const LcStore *store, const char *home, GError **error)
{
    g_autofree char *path = g_build_filename(store->path, RECORD_FILE, NULL);
    g_autofree char *record = g_strconcat(store->path, "\n", home, NULL);
    return g_file_set_contents_full(path, record, -1,
                                    G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE,
                                    S_IRUSR | S_IWUSR, error);
}

char **lc_home_jobs(const char *home)
{
    g_autoptr(GStrvBuilder) ids = g_strv_builder_new();
    g_autoptr(GDir) listing = g_dir_open(home, 0, NULL);
    for (const char *id = NULL; listing && (id = g_dir_read_name(listing));)
        g_strv_builder_add(ids, id);
    return g_strv_builder_end(ids);
}

/* The cluster may be gone for good, so no failure here keeps the daemon from starting. */
void lc_home_remove(const LcStore *store)
{
    g_autofree char *home = recorded_home(store);
    if (!home)
        return;
    lc_log("shared_dir has changed, so %s is cleared away", home);
    g_auto(GStrv) ids = lc_home_jobs(home);
    g_autoptr(GError) error = NULL;
    for (char **id = ids; *id && !error; id++) {
        g_autofree char *folder = g_build_filename(home, *id, NULL);
        if (!lc_scancel(folder, &(LcArrayState){0}, NULL, &error))
            lc_log_warning("tasks may be left on the cluster: %s", error->message);
    }
    lc_remove_tree(home);
    g_autofree char *path = g_build_filename(store->path, RECORD_FILE, NULL);
    unlink(path);
}

/* Whoever could replace the folder could have the nodes run a program of theirs. */
static bool check_shared_dir(const char *path, GError **error)
{
    struct stat status;
    if (!g_path_is_absolute(path) || strpbrk(path, "%\\"))
        return lc_fail(error, LC_ERROR_USAGE,
                       "shared_dir is %s; expected an absolute path without %% or \\", path);
    if (g_mkdir_with_parents(path, S_IRWXU) != 0 || stat(path, &status) != 0)
        return lc_fail_errno(error, "cannot make shared_dir, %s", path);
    if (status.st_uid != geteuid() || (status.st_mode & (S_IWGRP | S_IWOTH)))
        return lc_fail(error, LC_ERROR_USAGE,
                       "shared_dir, %s, must belong to the daemon's account, and no one else may "
                       "write to it",
                       path);
    return true;
}

char *lc_home_prepare(const LcStore *store, const char *shared_dir, GError **error)
{
    if (!check_shared_dir(shared_dir, error))
        return NULL;
    g_autofree char *former = recorded_home(store);
    g_autofree char *name = former ? g_path_get_basename(former) : lc_new_id();
    g_autofree char *home = g_canonicalize_filename(name, shared_dir);
    if (mkdir(home, S_IRWXU) != 0 && errno != EEXIST) {
        lc_fail_errno(error, "cannot make %s", home);
        return NULL;
    }
    if (g_strcmp0(home, former) == 0)
        return g_steal_pointer(&home);
    lc_home_remove(store);
    return record_home(store, home, error) ? g_steal_pointer(&home) : NULL;
}
