/* The genes and edges of a scan's top neighborhoods, gathered again from its tables. */
#pragma once

#include "analyses/scan/plot_rows.h"
#include "plot/node_placement.h"

typedef struct {
    uint32_t row;     /* the gene's own */
    uint32_t home;    /* the first neighborhood that holds it, or that of which it is the center */
    uint32_t n_homes; /* how many hold it */
    uint32_t parent;  /* the member through which the first of those reached it, or LC_NONE */
    bool is_center;
} LcMember;

typedef struct {
    LcTable *rows;    /* of lc_scan_rows() */
    size_t n_centers; /* the best rows that are not redundant, and the first members */
    GArray *members;  /* of LcMember, ring by ring within a neighborhood */
    GArray *links;    /* of LcNodePair: every edge between two members, once */
} LcNeighborhoods;

LcNeighborhoods *lc_neighborhoods_new(const LcPlotRequest *request, GError **error);
void lc_neighborhoods_free(LcNeighborhoods *neighborhoods);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcNeighborhoods, lc_neighborhoods_free)

const LcMember *lc_member(const LcNeighborhoods *neighborhoods, size_t member);
const LcCell *lc_member_row(const LcNeighborhoods *neighborhoods, size_t member);
