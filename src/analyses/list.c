#include "analyses/list.h"

const LcJobType *lc_job_type_find(const char *name, GError **error)
{
    return lc_job_type_among(lc_job_types(), name, error);
}
