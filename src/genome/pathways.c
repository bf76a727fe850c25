#include "locinet/pathways.h"

#include "locinet/memory.h"

LcPathways *lc_pathways_new(const char *source)
{
    LcPathways *pathways = g_new(LcPathways, 1);
    *pathways = (LcPathways){
        .source = g_strdup(source),
        .ids = lc_names_new(),
        .descriptions = g_ptr_array_new_with_free_func(g_free),
        .genes = lc_names_new(),
        .members = lc_sets_new(0),
    };
    return pathways;
}

void lc_pathways_free(LcPathways *pathways)
{
    if (!pathways)
        return;
    g_free(pathways->source);
    lc_names_free(pathways->ids);
    g_ptr_array_unref(pathways->descriptions);
    lc_names_free(pathways->genes);
    lc_sets_free(pathways->members);
    g_free(pathways);
}

LcSets *lc_annotate_pathways(const LcPathways *pathways, const LcGeneIndex *index, LcReport *report,
                             GError **error)
{
    const LcGenes *annotation = lc_gene_index_genes(index);
    g_autofree uint32_t *gene_of =
        lc_gene_index_match(index, pathways->genes, NULL, pathways->source, report, error);
    g_autofree uint32_t *genes = LC_NEW(uint32_t, lc_names_count(pathways->genes), error);
    if (!genes)
        return NULL;
    g_autoptr(LcSets) annotated = lc_sets_new(annotation->count);
    size_t n_known = 0;
    for (uint32_t pathway = 0; pathway < pathways->members->count; pathway++) {
        size_t count = 0;
        for (size_t i = 0; i < lc_sets_size(pathways->members, pathway); i++) {
            genes[count] = gene_of[lc_sets_members(pathways->members, pathway)[i]];
            count += genes[count] != LC_NONE;
        }
        n_known += count;
        if (!lc_sets_add(annotated, genes, lc_sort_distinct(genes, count), error))
            return NULL;
    }
    if (n_known > 0)
        return g_steal_pointer(&annotated);
    lc_fail(error, LC_ERROR_INPUT,
            "no gene of %s is in %s: the one has names such as '%.60s', the other such as '%.60s'; "
            "an annotation or the input 'aliases' can join two kinds of names",
            pathways->source, annotation->source, lc_names_get(pathways->genes, 0),
            annotation->count ? annotation->genes[0].id : "");
    return NULL;
}
