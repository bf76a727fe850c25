#include "locinet/numerics.h"

#include <cblas.h>

bool lc_numerics_start(G_GNUC_UNUSED GError **error)
{
    openblas_set_num_threads(1);
    return true;
}

const char *lc_numerics_isa(void)
{
    return "blas";
}
