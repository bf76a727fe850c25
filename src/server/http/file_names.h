/* What a download of a job's result is called. */
#pragma once

#include "server/http/call.h"

/* Adds Content-Disposition (RFC 6266) to the answer that is set, with the file name
 * JOB-TRAIT-ENDING. `disposition` is "attachment" or "inline", and `trait` may be NULL. */
void lc_call_name_file(LcCall *call, const char *disposition, const json_t *job, const char *trait,
                       const char *ending);
