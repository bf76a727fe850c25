/* The over-representation of a focus's member genes in pathways, among the tested genes. */
#pragma once

#include "analyses/explain/tables.h"
#include "locinet/pathways.h"

/* Like the functions of tables.h. `annotated` is from lc_annotate_pathways(). */
bool lc_tabulate_pathways(const LcTraitAnalyses *analyses, const LcPathways *pathways,
                          const LcSets *annotated, GPtrArray *tables, GError **error) LC_MUST_CHECK;
