/* Running another program to its end. No shell is involved. */
#pragma once

#include "locinet/phase.h"

typedef struct {
    const char *const *arguments; /* the first is the program, which is looked for on the PATH */
    const char *input;            /* its standard input, or NULL */
    bool captures_stderr;         /* else its standard error is this process's */
    double timeout_seconds;       /* 0: none */
    const LcStop *stop;           /* may be NULL */
    char **environment;           /* NULL: this process's */
} LcChild;

typedef struct {
    int status; /* as waitpid() gives it */
    char *output;
    char *stderr_text;
} LcChildResult;

void lc_child_result_clear(LcChildResult *result);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LcChildResult, lc_child_result_clear)

/* Fails if the program cannot be started, or had to be killed for the stop or the timeout. It gets
 * no other open file, and has SIGTERM and SIGINT blocked, since those are meant for the daemon. */
bool lc_child_run(const LcChild *child, LcChildResult *result, GError **error) LC_MUST_CHECK;
