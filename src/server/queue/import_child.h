/* Imports that read their files in a child process with limits on its memory and time, so that no
 * file can end the daemon. The child is this program again. */
#pragma once

#include "request/job_type.h"

#define LC_IMPORT_FLAG "--import-child"

/* A type for lc_job_new_import(). */
LcJobType lc_import_in_child(void);

/* All that the program does when it is started with LC_IMPORT_FLAG. Returns its exit status. */
int lc_import_child_main(void);
