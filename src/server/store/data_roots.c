#include "server/store/data_roots.h"

#include "formats/readers.h"
#include "server/service/problem.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    char *path;      /* as the administrator spells it */
    char *real_path; /* as it was at the start, so that a link cannot take its place later */
    GStrv groups;
} Root;

struct LcDataRoots {
    GArray *all; /* of Root */
};

static const Root *root_at(const LcDataRoots *roots, guint index)
{
    return index < roots->all->len ? &g_array_index(roots->all, Root, index) : NULL;
}

static bool is_under(const char *path, const char *folder)
{
    size_t length = g_str_equal(folder, "/") ? 0 : strlen(folder);
    return strncmp(path, folder, length) == 0 && (path[length] == '/' || path[length] == '\0');
}

/* A state folder, or a backup of one, holds every user's genotypes. */
static bool is_state_folder(int folder)
{
    struct stat status;
    return fstatat(folder, LC_DATABASE_NAME, &status, AT_SYMLINK_NOFOLLOW) == 0;
}

/* Opens `real_path` one step at a time and follows no link, so that what is opened is what was
 * checked, whatever has been swapped meanwhile. openat2() would do it at once, but systemd's
 * RestrictSUIDSGID forbids that call. Fails with EPERM inside a state folder. */
static int open_without_links(const char *real_path, int flags)
{
    g_auto(GStrv) steps = g_strsplit(real_path + 1, "/", -1);
    int current = open("/", O_PATH | O_CLOEXEC);
    for (char **step = steps; current >= 0 && *step; step++) {
        bool is_barred = is_state_folder(current);
        int step_flags = (step[1] ? O_PATH | O_DIRECTORY : flags) | O_NOFOLLOW | O_CLOEXEC;
        int next = is_barred ? -1 : openat(current, *step, step_flags);
        int cause = is_barred ? EPERM : errno;
        close(current);
        current = next;
        errno = cause;
    }
    return current;
}

static void clear_root(void *data)
{
    Root *root = data;
    g_free(root->path);
    g_free(root->real_path);
    g_strfreev(root->groups);
}

static bool check_root(const LcDataRoots *roots, const Root *root, GError **error)
{
    int folder = root->real_path ? open_without_links(root->real_path, O_PATH | O_DIRECTORY) : -1;
    if (folder < 0 && errno != EPERM)
        return lc_fail(error, LC_ERROR_USAGE, "%s", g_strerror(errno));
    bool is_state = folder < 0 || is_state_folder(folder);
    if (folder >= 0)
        close(folder);
    if (is_state)
        return lc_fail(error, LC_ERROR_USAGE, "it is a state folder or a backup, or inside one");
    for (const Root *other = root_at(roots, 0); other < root; other++)
        if (g_str_equal(other->real_path, root->real_path))
            return lc_fail(error, LC_ERROR_USAGE, "it is the same folder as %s", other->path);
    for (char **group = root->groups; *group; group++)
        if (!g_str_equal(*group, LC_EVERY_GROUP) && !lc_check_name(*group, NULL))
            return lc_fail(error, LC_ERROR_USAGE,
                           "'%s' cannot be a group; expected names and commas, or " LC_EVERY_GROUP,
                           *group);
    return true;
}

LcDataRoots *lc_data_roots_new(json_t *settings, GError **error)
{
    g_autoptr(LcDataRoots) roots = g_new(LcDataRoots, 1);
    roots->all = g_array_new(false, false, sizeof(Root));
    g_array_set_clear_func(roots->all, clear_root);
    for (void *at = json_object_iter(settings); at; at = json_object_iter_next(settings, at)) {
        const char *path = json_object_iter_key(at);
        g_array_set_size(roots->all, roots->all->len + 1);
        Root *root = &g_array_index(roots->all, Root, roots->all->len - 1);
        root->path = g_canonicalize_filename(path, NULL);
        root->groups = lc_parameter_list(settings, path);
        root->real_path = realpath(path, NULL);
        if (!check_root(roots, root, error)) {
            g_prefix_error(error, "the data root %s: ", path);
            return NULL;
        }
    }
    return g_steal_pointer(&roots);
}

void lc_data_roots_free(LcDataRoots *roots)
{
    if (!roots)
        return;
    g_array_unref(roots->all);
    g_free(roots);
}

static bool is_open_to(const Root *root, const json_t *user)
{
    const char *const *allowed = (const char *const *)root->groups;
    const json_t *groups = json_object_get(user, "groups");
    for (size_t i = 0; i < json_array_size(groups); i++)
        if (g_strv_contains(allowed, json_string_value(json_array_get(groups, i))))
            return true;
    return g_strv_contains(allowed, LC_EVERY_GROUP) || lc_flag_at(user, "admin");
}

json_t *lc_data_roots_list(const LcDataRoots *roots, const json_t *user)
{
    json_t *paths = json_array();
    for (guint i = 0; root_at(roots, i); i++)
        if (is_open_to(root_at(roots, i), user))
            json_array_append_new(paths, json_string(root_at(roots, i)->path));
    return paths;
}

/* One user's request. */
typedef struct {
    const LcDataRoots *roots;
    const json_t *user;
    json_t *own_roots; /* from lc_data_roots_list() */
    GArray *files;
} Opener;

/* Of roots within each other, the innermost decides. */
static bool may_read(const Opener *opener, const char *real_path)
{
    const Root *innermost = NULL;
    for (guint i = 0; root_at(opener->roots, i); i++) {
        const Root *root = root_at(opener->roots, i);
        if (is_under(real_path, root->real_path) &&
            (!innermost || is_under(root->real_path, innermost->real_path)))
            innermost = root;
    }
    return innermost && is_open_to(innermost, opener->user);
}

/* The full path for `given`, if by its spelling alone it is under one of the user's roots. */
static char *full_path(const Opener *opener, const char *given, GError **error)
{
    bool has_one_root = json_array_size(opener->own_roots) == 1;
    const char *base = has_one_root ? json_string_value(json_array_get(opener->own_roots, 0)) : "/";
    g_autofree char *path = g_canonicalize_filename(given, base);
    for (guint i = 0; root_at(opener->roots, i); i++) {
        const Root *root = root_at(opener->roots, i);
        if (is_open_to(root, opener->user) &&
            (is_under(path, root->path) || is_under(path, root->real_path)))
            return g_steal_pointer(&path);
    }
    g_autofree char *list = json_dumps(opener->own_roots, 0);
    lc_fail(error, LC_ERROR_USAGE, "'%.500s' is not a path under one of your data roots, %s", given,
            list);
    return NULL;
}

static void clear_file(void *data)
{
    LcRootFile *file = data;
    g_free(file->path);
    close(file->descriptor);
}

/* `shown` stands for `path` where that cannot be reached. */
static bool open_file(const Opener *opener, const char *path, const char *shown, GError **error)
{
    for (guint i = 0; i < opener->files->len; i++)
        if (g_str_equal(g_array_index(opener->files, LcRootFile, i).path, path))
            return true;
    if (opener->files->len == LC_MAX_UPLOAD_FILES)
        return lc_refuse(error, LC_TOO_LARGE, "a dataset has at most %d files",
                         LC_MAX_UPLOAD_FILES);
    g_autofree char *real_path = realpath(path, NULL);
    /* Without O_NONBLOCK, a named pipe would wait for a writer. */
    int descriptor = real_path && may_read(opener, real_path)
                         ? open_without_links(real_path, O_RDONLY | O_NONBLOCK | O_NOCTTY)
                         : -1;
    if (descriptor < 0)
        return lc_fail(error, LC_ERROR_INPUT,
                       "cannot read '%.500s': it does not exist, the server's account may not read "
                       "it, or it lies outside your data roots",
                       shown);
    LcRootFile file = {g_strdup(path), descriptor};
    g_array_append_val(opener->files, file);
    struct stat status;
    return (fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode)) ||
           lc_fail(error, LC_ERROR_INPUT, "'%.500s' is a folder, pipe or device; expected a file",
                   shown);
}

static bool open_given(const Opener *opener, LcKind kind, const char *given, GError **error)
{
    g_autofree char *path = full_path(opener, given, error);
    if (!path || kind != LC_KIND_GENOTYPES)
        return path && open_file(opener, path, given, error);
    /* An error names the first file as the user gave it. Naming a member of a PLINK set that they
     * may not read would reveal that the set exists. */
    g_auto(GStrv) members = lc_genotype_paths(path);
    for (char **member = members; *member; member++)
        if (!open_file(opener, *member, member == members ? given : *member, error))
            return false;
    return true;
}

GArray *lc_data_roots_open(const LcDataRoots *roots, const json_t *user, LcKind kind,
                           const json_t *paths, GError **error)
{
    g_autoptr(json_t) own_roots = lc_data_roots_list(roots, user);
    if (json_array_size(own_roots) == 0) {
        lc_fail(error, LC_ERROR_USAGE,
                "'paths' needs a data root, and none is open to you; upload the files as a "
                "multipart form, or ask an administrator");
        return NULL;
    }
    g_autoptr(GArray) files = g_array_new(false, false, sizeof(LcRootFile));
    g_array_set_clear_func(files, clear_file);
    const Opener opener = {roots, user, own_roots, files};
    for (size_t i = 0; i < json_array_size(paths); i++)
        if (!open_given(&opener, kind, json_string_value(json_array_get(paths, i)), error))
            return NULL;
    return g_steal_pointer(&files);
}
