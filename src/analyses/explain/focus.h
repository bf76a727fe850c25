/* The "focus" of an explanation: the union of the centers' neighborhoods, in one group of samples.
 */
#pragma once

#include "study/neighborhood.h"

typedef struct {
    const LcStudy *study;
    LcTestedGenes *tested;
    bool *is_center; /* for each tested gene */
    bool *is_member;
    uint32_t n_members;
    uint32_t *members; /* tested genes, in genome order */
    uint32_t n_variants;
    uint32_t *variants;    /* genotyped variants, in genome order */
    LcSets *gene_variants; /* for each member, indexes into `variants` */
    LcSets *variant_genes; /* the reverse */
} LcFocus;

/* Fails, with the reason, where one of `centers` names no gene that the group tests. The message
 * names `trait`, one of the group's. */
LcFocus *lc_focus_new(const LcStudy *study, const LcSampleGroup *group, const LcTrait *trait,
                      char *const *centers, GError **error);
void lc_focus_free(LcFocus *focus);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcFocus, lc_focus_free)

static inline const LcGene *lc_focus_gene(const LcFocus *focus, uint32_t index)
{
    return &focus->study->map->genes->genes[focus->tested->genes[index]];
}

/* Adds a gene to a comma-separated list: by its symbol if that is wanted and it has one. */
void lc_list_gene(GString *list, const LcGene *gene, bool by_symbol);
