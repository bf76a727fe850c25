/* The genes and edges of a few neighborhoods, gathered with lc_read_neighbors(). */
#pragma once

#include "locinet/names.h"
#include "plot/node_placement.h"
#include "result/source.h"

typedef struct {
    uint32_t gene;
    uint32_t n_genes; /* in its neighborhood, itself included */
} LcCenter;

typedef struct {
    uint32_t gene;
    /* The neighborhood of which it is the center, or else the first that holds it. */
    uint32_t neighborhood;
    uint32_t n_neighborhoods; /* that hold it */
    uint32_t parent;          /* the member through which it was first reached, or LC_NONE */
    bool is_center;
} LcMember;

typedef struct {
    size_t n_centers; /* member i is the center of neighborhood i */
    GArray *members;  /* of LcMember; within a neighborhood, by distance and then by gene */
    GArray *links;    /* of LcNodePair: every edge between two members, once */
} LcNeighborhoods;

/* `genes` numbers the ids of the genes that were tested, from the best on; other genes
 * are ignored. `centers` is a GArray of LcCenter, with distinct genes. */
LcNeighborhoods *lc_neighborhoods_read(const LcTableSource *source, const LcNames *genes,
                                       const GArray *centers, GError **error);
void lc_neighborhoods_free(LcNeighborhoods *neighborhoods);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcNeighborhoods, lc_neighborhoods_free)

const LcMember *lc_member(const LcNeighborhoods *neighborhoods, size_t member);

/* `nodes` has a row for each member, with the attributes that it gets. */
GString *lc_neighborhoods_graphml(const LcNeighborhoods *neighborhoods, const LcTable *nodes,
                                  GError **error);
