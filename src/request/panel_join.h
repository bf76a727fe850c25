/* Streams files of summary statistics against the variants of an LD panel. */
#pragma once

#include "formats/sumstats.h"

typedef struct {
    uint32_t variant; /* of the panel */
    float chi_square;
} LcPanelMatch;

typedef struct {
    LcPanelMatch *matches; /* in the panel's order, with each variant at most once */
    uint32_t count;
    uint64_t n_rows; /* that have a statistic, matched or not */

    /* The panel's chromosomes that the file is about, as increasing uint32_t. A stray match on
     * another does not count. */
    GArray *chromosomes;
    bool names_chromosomes;

    /* Why the file hardly meets the panel, or NULL. With `is_elsewhere`, it has none of the panel's
     * chromosomes, and may still be a part of a study that has. */
    GError *refusal;
    bool is_elsewhere;
} LcJoinedFile;

void lc_joined_file_free(LcJoinedFile *joined);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcJoinedFile, lc_joined_file_free)

/* Fails with a copy of `refusal`, if there is one. */
bool lc_joined_file_check(const LcJoinedFile *joined, GError **error) LC_MUST_CHECK;

typedef struct LcPanelJoin LcPanelJoin;

/* `panel` and its `build`, which may be NULL, must outlive the join. */
LcPanelJoin *lc_panel_join_new(const LcGenotypes *panel, const char *build, GError **error);
void lc_panel_join_free(LcPanelJoin *join);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcPanelJoin, lc_panel_join_free)

/* Reads and finishes `study`, and says in `report` what met the panel and what did not. `build` is
 * the one that the user has stated, or NULL. */
LcJoinedFile *lc_panel_join_read(LcPanelJoin *join, LcSumstats *study, const char *build,
                                 LcReport *report, GError **error);
