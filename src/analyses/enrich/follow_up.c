#include "analyses/enrich/follow_up.h"

const LcFollowUp lc_enrich_follow_up = {
    .name = "genes_job",
    .help = "Take the result of this finished `genes` job as the gene scores, with its annotation",
    .type = "genes",
    .noun = "gene test",
    .use = "followed up",
    .inherited = (const char *const[]){"genes", "aliases", "fdr", "trait_fdr", NULL},
    .table_input = "gene_scores",
};
