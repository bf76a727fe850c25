#include "locinet/genotypes.h"

void lc_genotypes_free(LcGenotypes *genotypes)
{
    if (!genotypes)
        return;
    if (genotypes->free_source)
        genotypes->free_source(genotypes->source);
    g_free(genotypes->samples.ids);
    g_free(genotypes->variants);
    lc_names_free(genotypes->chromosomes);
    lc_names_free(genotypes->alleles);
    g_clear_pointer(&genotypes->strings, g_string_chunk_free);
    g_free(genotypes);
}
