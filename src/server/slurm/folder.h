/* A job's private folder on the shared file system: all that its tasks read and write.
 *
 *     locinetd       this very program, so that an upgrade cannot mix builds
 *     task.sh        starts it
 *     environment    the variables that choose the numerical code
 *     inputs/        the datasets' files and indexes
 *     plan.json      `{order, identity, threads, memory_bytes, poll_seconds}`, and of the present
 *                    stage `{parts, first_phase, seconds, fraction}`; written last. `order` is the
 *                    job spec
 *     tries          the number of the present try, and on a second line those of its tasks that
 *                    the cluster has not yet had room for
 *     progress-I, log-I     of task I
 *     part-I, decisions     see parts.h */
#pragma once

#include "engine/parts.h"

#define LC_SCRIPT_FILE "task.sh"
#define LC_ENVIRONMENT_FILE "environment"
#define LC_TRIES_FILE "tries"
#define LC_TASK_PROGRESS "progress"
#define LC_TASK_LOG "log"

/* Makes `folder` anew. `plan` is changed to name the inputs there. */
bool lc_folder_fill(const char *folder, json_t *plan, const LcStop *stop,
                    GError **error) LC_MUST_CHECK;

/* NULL unless the folder has been filled to the end. */
json_t *lc_folder_plan(const char *folder);
bool lc_folder_write_plan(const char *folder, const json_t *plan, GError **error) LC_MUST_CHECK;

/* It points to `folder`. */
LcStage lc_folder_stage(const char *folder, const json_t *plan);

/* The name of one of a task's files, such as "log-3". Free it with g_free(). */
char *lc_task_file(const char *what, size_t task);

/* A small file's text, or NULL. Free it with g_free(). */
char *lc_folder_read(const char *folder, const char *name);

/* Replaces a small file in one step. `size` may be -1 for a string. */
bool lc_folder_write(const char *folder, const char *name, const char *text, gssize size,
                     GError **error);
