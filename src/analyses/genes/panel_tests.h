/* The gene tests where each z^2 is given, and all traits take their LD from one panel. */
#pragma once

#include "analyses/genes/gene_study.h"

typedef struct LcPanelTests LcPanelTests;

/* `study` outlives the tests, which complete its scores. */
LcPanelTests *lc_panel_tests_new(LcGeneStudy *study, LcEstimate *estimate);
void lc_panel_tests_free(LcPanelTests *tests);

/* Fills the zeroed `phase` with the next, if there is one. */
void lc_panel_tests_next_phase(LcPanelTests *tests, LcPhase *phase);
