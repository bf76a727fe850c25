/* Gene sets, as their file gives them. */
#pragma once

#include "locinet/genes.h"
#include "locinet/sets.h"

typedef struct {
    char *source;            /* the file's name, for messages */
    LcNames *ids;            /* one for each set */
    GPtrArray *descriptions; /* a string or NULL for each set */
    LcNames *genes;
    LcSets *members; /* indexes into `genes` */
} LcPathways;

/* With no set yet. */
LcPathways *lc_pathways_new(const char *source);
void lc_pathways_free(LcPathways *pathways);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcPathways, lc_pathways_free)

/* Each pathway's genes, as increasing indexes into the annotation of `index`. Names that are left
 * out are counted in `report`. Fails where none is known. */
LcSets *lc_annotate_pathways(const LcPathways *pathways, const LcGeneIndex *index, LcReport *report,
                             GError **error);
