#include "locinet/genes.h"

#include "locinet/memory.h"

LcGenes *lc_genes_from_names(const char *source, const LcNames *names, GError **error)
{
    g_autoptr(LcGenes) genes = g_new0(LcGenes, 1);
    genes->strings = g_string_chunk_new(4096);
    genes->source = g_string_chunk_insert(genes->strings, source);
    genes->chromosomes = lc_names_new();
    genes->genes = LC_NEW(LcGene, lc_names_count(names), error);
    if (!genes->genes)
        return NULL;
    for (; genes->count < lc_names_count(names); genes->count++)
        genes->genes[genes->count] = (LcGene){
            .id = g_string_chunk_insert(genes->strings, lc_names_get(names, genes->count)),
            .chromosome = LC_NONE,
            .strand = '.',
        };
    return g_steal_pointer(&genes);
}

void lc_genes_free(LcGenes *genes)
{
    if (!genes)
        return;
    g_free(genes->genes);
    lc_names_free(genes->chromosomes);
    lc_aliases_free(genes->aliases);
    g_clear_pointer(&genes->strings, g_string_chunk_free);
    g_free(genes);
}

LcAliases *lc_aliases_new(void)
{
    LcAliases *aliases = g_new0(LcAliases, 1);
    aliases->strings = g_string_chunk_new(4096);
    return aliases;
}

void lc_aliases_free(LcAliases *aliases)
{
    if (!aliases)
        return;
    g_free(aliases->pairs);
    g_clear_pointer(&aliases->strings, g_string_chunk_free);
    g_free(aliases);
}

void lc_variant_genes_free(LcVariantGenes *table)
{
    if (!table)
        return;
    g_free(table->source);
    lc_names_free(table->variants);
    lc_names_free(table->genes);
    lc_aliases_free(table->symbols);
    g_free(table->links);
    g_free(table);
}
