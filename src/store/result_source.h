/* A stored result, as the plots read it. */
#pragma once

#include "plot/source.h"
#include "store/result.h"

/* `result` must outlive the source, which needs no clearing. */
LcTableSource lc_result_source(LcResult *result);
