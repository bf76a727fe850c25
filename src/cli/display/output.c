#include "cli/display/output.h"

#include "cli/display/progress_bar.h"
#include "cli/display/terminal.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* Where a symbolic link leads, since replacing the link itself would leave its target stale. */
static char *final_path(const char *path)
{
    char *resolved = realpath(path, NULL);
    return resolved ? resolved : g_strdup(path);
}

static bool refuse(const char *path, const char *reason, GError **error)
{
    return lc_fail(error, LC_ERROR_USAGE, "cannot write '%s': %s", path, reason);
}

bool lc_output_check(const char *path, const GPtrArray *input_paths, GError **error)
{
    if (!path)
        return true;
    if (g_str_has_suffix(path, ".gz"))
        return refuse(path, "results are not compressed; pipe them through gzip", error);
    struct stat target;
    if (stat(path, &target) == 0) {
        if (S_ISDIR(target.st_mode))
            return refuse(path, "it is a folder", error);
        if (access(path, W_OK) != 0)
            return refuse(path, g_strerror(errno), error);
        if (!S_ISREG(target.st_mode))
            return true;
        struct stat input;
        for (guint i = 0; i < input_paths->len; i++)
            if (stat(input_paths->pdata[i], &input) == 0 && is_same_file(&input, &target))
                return refuse(path, "it is one of the inputs", error);
    } else if (errno != ENOENT) {
        return refuse(path, g_strerror(errno), error);
    }
    g_autofree char *final = final_path(path);
    g_autofree char *folder = g_path_get_dirname(final);
    return access(folder, W_OK | X_OK) == 0 || refuse(path, g_strerror(errno), error);
}

static bool write_stream(FILE *stream, const char *name, const GString *text, GError **error)
{
    if (!stream || fwrite(text->str, 1, text->len, stream) != text->len || fflush(stream) != 0)
        return lc_fail_errno(error, "cannot write to %s", name);
    return true;
}

static bool is_standard_output(const struct stat *file)
{
    struct stat standard;
    return fstat(STDOUT_FILENO, &standard) == 0 && is_same_file(&standard, file);
}

/* TSV and JSON leave the control characters past ASCII as they are, and terminals obey some. */
static bool write_standard_output(const GString *text, GError **error)
{
    lc_progress_bar_clear();
    if (!isatty(STDOUT_FILENO))
        return write_stream(stdout, "standard output", text, error);
    g_autoptr(GString) plain = g_string_new(NULL);
    lc_append_plain_lines(plain, text->str);
    return write_stream(stdout, "standard output", plain, error);
}

bool lc_output_write(const char *path, const GString *text, GError **error)
{
    struct stat target;
    bool exists = path && stat(path, &target) == 0;
    if (!path || (exists && is_standard_output(&target)))
        return write_standard_output(text, error);
    if (exists && !S_ISREG(target.st_mode)) {
        FILE *pipe_or_device = fopen(path, "we");
        bool ok = write_stream(pipe_or_device, path, text, error);
        if (pipe_or_device)
            fclose(pipe_or_device);
        return ok;
    }
    /* Results may be sensitive, so a file that was private stays so. */
    int mode = exists ? (int)(target.st_mode & 0777) : 0666;
    g_autofree char *final = final_path(path);
    return g_file_set_contents_full(final, text->str, (gssize)text->len,
                                    G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE,
                                    mode, error);
}
