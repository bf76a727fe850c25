/* Sampling frames that are built from the positions of genes. Their chromosomes are numbered as in
 * the annotation. */
#pragma once

#include "analyses/rank/sampling_frame.h"
#include "locinet/gene_windows.h"

/* A frame together with the links that it points to. */
typedef struct {
    LcLinks links; /* an interval's links have its start as their site */
    LcSamplingFrame frame;
} LcGeneFrame;

void lc_gene_frame_clear(LcGeneFrame *gene_frame);

/* Every position in the window of a gene, with a proximity link to each gene whose window holds
 * it. */
bool lc_gene_frame_of_windows(LcGeneFrame *out, const LcGenes *genes, LcWindow window,
                              GError **error) LC_MUST_CHECK;

/* For drawing genes in proportion to their length: an interval as long as the gene, with one link
 * to it, for each gene that has a position and a node in the walk. Genes that overlap each count
 * with their full length. */
bool lc_gene_frame_of_bodies(LcGeneFrame *out, const LcGenes *genes, const uint32_t *node_of_gene,
                             GError **error) LC_MUST_CHECK;
