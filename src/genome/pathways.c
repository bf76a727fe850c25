#include "locinet/pathways.h"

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
