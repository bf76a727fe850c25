/* The index of a large annotation, of whose million lines few are genes. */
#include "formats/annotation.h"
#include "formats/readers.h"
#include "formats/table_index.h"
#include "locinet/memory.h"

static void *parse(const LcFile *file, size_t n_files G_GNUC_UNUSED, LcReport *report,
                   GError **error)
{
    return lc_parse_genes(file, report, error);
}

static json_t *describe(const void *content)
{
    const LcGenes *genes = content;
    json_t *rows = json_array();
    for (const LcGene *gene = genes->genes; gene < genes->genes + genes->count; gene++)
        json_array_append_new(rows, json_pack("[ss?IIIi]", gene->id, gene->symbol,
                                              (json_int_t)gene->chromosome, (json_int_t)gene->start,
                                              (json_int_t)gene->end, gene->strand));
    return json_pack("{s:s?, s:o, s:o, s:o}", "build", genes->build, "chromosomes",
                     lc_names_to_json(genes->chromosomes), "genes", rows, "aliases",
                     lc_aliases_to_json(genes->aliases));
}

static const char *keep(LcGenes *genes, const char *text)
{
    return text ? g_string_chunk_insert(genes->strings, text) : NULL;
}

static bool load_gene(LcGenes *genes, json_t *row)
{
    const char *id = NULL;
    json_t *symbol = NULL;
    json_int_t chromosome = 0, start = 0, end = 0;
    int strand = 0;
    if (json_unpack(row, "[soIIIi]", &id, &symbol, &chromosome, &start, &end, &strand) != 0 ||
        (chromosome != LC_NONE && (uint64_t)chromosome >= lc_names_count(genes->chromosomes)) ||
        !LC_MAKE_ROOM(genes->genes, genes->count, NULL))
        return false;
    genes->genes[genes->count++] = (LcGene){
        keep(genes, id), keep(genes, json_string_value(symbol)), (uint32_t)chromosome, start, end,
        (char)strand};
    return true;
}

static void *load(const char *name, const json_t *head, FILE *arrays G_GNUC_UNUSED)
{
    g_autoptr(LcNames) none = lc_names_new();
    g_autoptr(LcGenes) genes = lc_genes_from_names(name, none, NULL);
    const json_t *rows = json_object_get(head, "genes");
    if (!genes || json_array_size(rows) == 0 ||
        !lc_aliases_from_json(json_object_get(head, "aliases"), &genes->aliases))
        return NULL;
    genes->build = keep(genes, lc_text_at(head, "build"));
    lc_names_add_json(genes->chromosomes, json_object_get(head, "chromosomes"));
    for (size_t i = 0; i < json_array_size(rows); i++)
        if (!load_gene(genes, json_array_get(rows, i)))
            return NULL;
    return g_steal_pointer(&genes);
}

LcGenes *lc_read_genes(const LcFile *file, LcReport *report, GError **error)
{
    static const LcTableIndex INDEX = {"genes 1", parse, describe, .load = load};
    return lc_is_worth_an_index(file) ? lc_read_through_index(&INDEX, file, 1, report, error)
                                      : lc_parse_genes(file, report, error);
}
