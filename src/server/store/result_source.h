/* A stored result, as a source of tables. */
#pragma once

#include "result/source.h"
#include "server/store/result.h"

/* `result` must outlive the source, which needs no clearing. */
LcTableSource lc_result_source(LcResult *result);
