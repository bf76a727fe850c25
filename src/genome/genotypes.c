#include "locinet/genotypes.h"

#include <inttypes.h>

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

const char *lc_variant_name(const LcGenotypes *genotypes, uint32_t variant, GString *name)
{
    const LcVariant *known = &genotypes->variants[variant];
    if (!g_str_equal(known->id, ".") || known->chromosome == LC_NONE)
        return known->id;
    g_string_printf(name, "%s:%" PRId64, lc_names_get(genotypes->chromosomes, known->chromosome),
                    known->position);
    return name->str;
}
