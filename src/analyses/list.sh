#!/usr/bin/env bash
# list.sh NAME...: prints C that defines lc_job_types() as the list of each lc_NAME_job.
set -euo pipefail

echo '#include "analyses/list.h"'
printf 'extern const LcJobType lc_%s_job;\n' "$@"
echo 'static const LcJobType *const TYPES[] = {'
printf '&lc_%s_job,\n' "$@"
echo 'NULL};'
echo 'const LcJobType *const *lc_job_types(void) { return TYPES; }'
