/* The over-representation of a focus's member genes in pathways, among the tested genes. */
#pragma once

#include "analyses/explain/tables.h"
#include "locinet/pathways.h"

/* Each pathway's genes, as indexes into the study's annotation. Fails where none is known. */
LcSets *lc_annotate_pathways(const LcStudy *study, const LcPathways *pathways, GError **error);

/* Like the functions of tables.h. `annotated` is from lc_annotate_pathways(). */
bool lc_tabulate_pathways(const LcTraitAnalyses *analyses, const LcPathways *pathways,
                          const LcSets *annotated, GPtrArray *tables, GError **error) LC_MUST_CHECK;
