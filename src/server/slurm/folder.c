#include "server/slurm/folder.h"

#include "engine/job_spec.h"
#include "formats/index_file.h"
#include "server/slurm/task.h"
#include "server/store/store.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define PLAN_FILE "plan.json"
#define PROGRAM_FILE "locinetd"
#define CANNOT_WRITE "cannot write to the cluster's file system"

/* It names the folder in full, since Slurm goes to /tmp if it cannot enter that. */
static const char SCRIPT[] = "#!/bin/sh\nexec \"$1/" PROGRAM_FILE "\" " LC_TASK_FLAG " \"$1\"\n";

char *lc_task_file(const char *what, size_t task)
{
    return g_strdup_printf("%s-%zu", what, task);
}

char *lc_folder_read(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    char *text = NULL;
    g_file_get_contents(path, &text, NULL, NULL);
    return text;
}

bool lc_folder_write(const char *folder, const char *name, const char *text, gssize size,
                     GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autoptr(GError) cause = NULL; /* whose message would show the path */
    if (g_file_set_contents_full(path, text, size, G_FILE_SET_CONTENTS_CONSISTENT,
                                 S_IRUSR | S_IWUSR, &cause))
        return true;
    bool is_full = g_error_matches(cause, G_FILE_ERROR, G_FILE_ERROR_NOSPC);
    return lc_fail(error, is_full ? LC_ERROR_NO_SPACE : LC_ERROR_SYSTEM, CANNOT_WRITE "%s",
                   is_full ? ", which is full" : "");
}

json_t *lc_folder_plan(const char *folder)
{
    g_autofree char *text = lc_folder_read(folder, PLAN_FILE);
    return text ? json_loads(text, 0, NULL) : NULL;
}

bool lc_folder_write_plan(const char *folder, const json_t *plan, GError **error)
{
    g_autofree char *text = json_dumps(plan, JSON_INDENT(1));
    return lc_folder_write(folder, PLAN_FILE, text, -1, error);
}

LcStage lc_folder_stage(const char *folder, const json_t *plan)
{
    return (LcStage){folder, (size_t)lc_integer_at(plan, "first_phase")};
}

/* Stored files never change, so on one file system a link does as well as a copy. */
static bool share_file(const char *from_path, const char *to_path, mode_t mode, const LcStop *stop,
                       GError **error)
{
    if (link(from_path, to_path) == 0)
        return true;
    int from = open(from_path, O_RDONLY | O_CLOEXEC);
    if (from < 0)
        return lc_fail_errno(error, "cannot read a file that the cluster needs");
    int to = open(to_path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    bool ok = to >= 0 && lc_copy_bytes(from, to, stop) >= 0 && fsync(to) == 0;
    if (!ok && lc_may_continue(stop, error))
        lc_fail_errno(error, CANNOT_WRITE);
    if (to >= 0)
        close(to);
    close(from);
    return ok;
}

typedef struct {
    const char *folder;
    size_t n_files;
    const LcStop *stop;
} Inputs;

/* Without its index, each task would unpack a VCF for itself. */
static bool share_index(const Inputs *inputs, const LcFile *file, GError **error)
{
    g_autofree char *from = lc_index_path(file);
    if (!from || !g_file_test(from, G_FILE_TEST_EXISTS))
        return true;
    g_autofree char *to =
        lc_index_path(&(LcFile){.sha256 = file->sha256, .index_folder = (char *)inputs->folder});
    return g_file_test(to, G_FILE_TEST_EXISTS) ||
           share_file(from, to, S_IRUSR, inputs->stop, error);
}

static bool share_dataset(const char *input G_GNUC_UNUSED, LcDataset *dataset, void *data,
                          GError **error)
{
    Inputs *inputs = data;
    for (LcFile *file = dataset->files; file < dataset->files + dataset->n_files; file++) {
        g_autofree char *stored = file->path;
        file->path = g_strdup_printf("%s/%zu", inputs->folder, inputs->n_files++);
        if (!share_file(stored, file->path, S_IRUSR, inputs->stop, error) ||
            !share_index(inputs, file, error))
            return false;
    }
    lc_dataset_set_index_folder(dataset, inputs->folder);
    return true;
}

static bool write_environment(const char *folder, GError **error)
{
    static const char *const PASSED_ON[] = {"LOCINET_ISA", "OPENBLAS_CORETYPE", "LD_LIBRARY_PATH"};
    g_autoptr(GString) variables = g_string_new("PATH=/usr/bin:/bin");
    g_string_append_c(variables, '\0');
    for (size_t i = 0; i < G_N_ELEMENTS(PASSED_ON); i++)
        if (g_getenv(PASSED_ON[i]))
            g_string_append_printf(variables, "%s=%s%c", PASSED_ON[i], g_getenv(PASSED_ON[i]), 0);
    return lc_folder_write(folder, LC_ENVIRONMENT_FILE, variables->str, (gssize)variables->len,
                           error);
}

bool lc_folder_fill(const char *folder, json_t *plan, const LcStop *stop, GError **error)
{
    g_autofree char *inputs = g_build_filename(folder, "inputs", NULL);
    g_autofree char *program = g_build_filename(folder, PROGRAM_FILE, NULL);
    g_autofree char *home = g_path_get_dirname(folder);
    mkdir(home, S_IRWXU); /* clusters purge folders that have lain empty */
    lc_remove_tree(folder);
    if (mkdir(folder, S_IRWXU) != 0 || mkdir(inputs, S_IRWXU) != 0)
        return lc_fail_errno(error, CANNOT_WRITE);
    if (!share_file("/proc/self/exe", program, S_IRUSR | S_IXUSR, stop, error) ||
        !lc_folder_write(folder, LC_SCRIPT_FILE, SCRIPT, -1, error) ||
        !write_environment(folder, error) ||
        !lc_job_spec_visit(json_object_get(plan, "order"), share_dataset,
                           &(Inputs){inputs, 0, stop}, error))
        return false;
    return lc_folder_write_plan(folder, plan, error);
}
