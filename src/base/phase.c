#include "locinet/phase.h"

#include "base/allowance.h"

bool lc_may_continue(const LcStop *stop, GError **error)
{
    if (stop && atomic_load_explicit(stop, memory_order_relaxed))
        return lc_fail(error, LC_ERROR_CANCELLED, "the job was cancelled");
    return lc_allowance_check(0, error);
}
