/* Networks as GraphML, which Cytoscape, igraph and NetworkX read. */
#pragma once

#include "locinet/table.h"

/* Each column becomes an attribute, which a missing cell leaves out, but for the first two of
 * `edges`: those are integers that name rows of `nodes`. */
GString *lc_graphml(const LcTable *nodes, const LcTable *edges, bool is_directed);
