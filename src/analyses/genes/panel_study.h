/* What the gene test starts from: an LD panel, its variants' genes, and each trait's z^2. */
#pragma once

#include "analyses/genes/panel_match.h"
#include "locinet/calls.h"
#include "study/gene_map.h"

typedef struct {
    LcGenotypes *panel;
    LcSampleSubset samples; /* all of the panel's */
    LcGeneMap *map;
    /* Of LcGeneTrait. A variant that lies in no gene or fails a filter has NAN in all. */
    GPtrArray *traits;

    /* The map's inputs; each may be NULL. */
    LcGenes *genes;
    LcVariantGenes *variant_genes;
    LcAliases *aliases;
} LcPanelStudy;

/* Reads the inputs of LC_GENE_TEST_INPUTS, `genes` and `aliases`, and settles `window`. */
LcPanelStudy *lc_panel_study_new(LcRequest *request, LcReport *report, const LcStop *stop,
                                 GError **error);
void lc_panel_study_free(LcPanelStudy *study);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcPanelStudy, lc_panel_study_free)
