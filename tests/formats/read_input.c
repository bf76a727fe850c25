/* Prints all that a reader makes of its files, as JSON, for tests of values that no summary shows.
 *
 *     read-input KIND FILE...
 */
#include "base/json.h"
#include "formats/readers.h"
#include "formats/sumstats.h"
#include "locinet/memory.h"

#include <jansson.h>
#include <math.h>
#include <stdio.h>

static json_t *number(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}

static const char *name_or_null(const LcNames *names, uint32_t index)
{
    return index == LC_NONE ? NULL : lc_names_get(names, index);
}

static json_t *dump_samples(const LcSamples *samples)
{
    json_t *ids = json_array();
    for (uint32_t i = 0; i < samples->count; i++)
        json_array_append_new(
            ids, json_pack("[s?s]", samples->ids[i].family, samples->ids[i].individual));
    return ids;
}

/* For each variant a list, in the steps of LcDosage; null where the genotypes have none. */
static json_t *dump_dosages(const LcGenotypes *genotypes, GError **error)
{
    if (!genotypes->read_dosages)
        return json_null();
    g_autoptr(json_t) rows = json_array();
    g_autofree LcDosage *dosages = g_new(LcDosage, genotypes->samples.count);
    for (uint32_t i = 0; i < genotypes->n_variants; i++) {
        if (!genotypes->read_dosages(genotypes->source, i, 1, dosages, error))
            return NULL;
        json_t *row = json_array();
        for (size_t sample = 0; sample < genotypes->samples.count; sample++)
            json_array_append_new(row, dosages[sample] == LC_DOSAGE_MISSING
                                           ? json_null()
                                           : json_integer(dosages[sample]));
        json_array_append_new(rows, row);
    }
    return g_steal_pointer(&rows);
}

/* Each variant's calls are a string of copies of the counted allele, with "." where missing. */
static json_t *dump_genotypes(const LcFile *files, size_t n_files, LcReport *report, GError **error)
{
    g_autoptr(LcGenotypes) genotypes = lc_read_genotypes(files, n_files, report, error);
    if (!genotypes)
        return NULL;
    size_t n_samples = genotypes->samples.count;
    size_t row_size = lc_packed_size(n_samples);
    g_autofree uint8_t *calls = LC_NEW(uint8_t, row_size * genotypes->n_variants, error);
    if (!calls || !genotypes->read_calls(genotypes->source, 0, genotypes->n_variants, calls, error))
        return NULL;
    g_autofree char *text = g_malloc0(n_samples + 1);
    json_t *variants = json_array(), *alleles = json_array();
    for (uint32_t i = 0; i < genotypes->n_variants; i++) {
        LcVariant variant = genotypes->variants[i];
        json_array_append_new(alleles,
                              json_string(lc_names_get(genotypes->alleles, variant.alleles)));
        for (size_t sample = 0; sample < n_samples; sample++)
            text[sample] = "2.10"[lc_call_at(calls + i * row_size, sample)];
        json_array_append_new(variants,
                              json_pack("[ss?Is]", variant.id,
                                        name_or_null(genotypes->chromosomes, variant.chromosome),
                                        (json_int_t)variant.position, text));
    }
    return json_pack("{s:o, s:o, s:o, s:o}", "samples", dump_samples(&genotypes->samples),
                     "variants", variants, "alleles", alleles, "dosages",
                     dump_dosages(genotypes, error));
}

static json_t *dump_column(const LcSampleColumn *column, uint32_t n_rows)
{
    if (column->fault && !column->levels)
        return json_string(column->fault);
    json_t *values = json_array();
    for (uint32_t row = 0; row < n_rows; row++) {
        double value = column->values[row];
        json_array_append_new(values,
                              column->levels && !isnan(value)
                                  ? json_string(lc_names_get(column->levels, (uint32_t)value))
                                  : number(value));
    }
    return values;
}

static json_t *dump_table(LcSampleTable *table)
{
    if (!table)
        return NULL;
    json_t *columns = json_object();
    for (size_t i = 0; i < table->n_columns; i++)
        json_object_set_new(columns, table->columns[i].name,
                            dump_column(&table->columns[i], table->samples.count));
    json_t *dump =
        json_pack("{s:o, s:o}", "samples", dump_samples(&table->samples), "columns", columns);
    lc_sample_table_free(table);
    return dump;
}

static json_t *dump_pairs(const LcAliases *aliases)
{
    json_t *pairs = json_array();
    for (size_t i = 0; aliases && i < aliases->count; i++)
        json_array_append_new(
            pairs, json_pack("[ss]", aliases->pairs[i].name, aliases->pairs[i].other_name));
    return pairs;
}

static json_t *dump_genes(const LcFile *file, LcReport *report, GError **error)
{
    g_autoptr(LcGenes) genes = lc_read_genes(file, report, error);
    if (!genes)
        return NULL;
    json_t *rows = json_array();
    for (const LcGene *gene = genes->genes; gene < genes->genes + genes->count; gene++)
        json_array_append_new(rows, json_pack("[ss?s?IIs#]", gene->id, gene->symbol,
                                              name_or_null(genes->chromosomes, gene->chromosome),
                                              (json_int_t)gene->start, (json_int_t)gene->end,
                                              &gene->strand, 1));
    return json_pack("{s:o, s:o}", "genes", rows, "aliases", dump_pairs(genes->aliases));
}

static json_t *dump_network(const LcFile *file, LcReport *report, GError **error)
{
    g_autoptr(LcNetwork) network = lc_read_network(file, report, error);
    if (!network)
        return NULL;
    json_t *edges = json_array();
    for (size_t i = 0; i < network->n_edges; i++)
        json_array_append_new(edges,
                              json_pack("[sso]", lc_names_get(network->nodes, network->edges[i].a),
                                        lc_names_get(network->nodes, network->edges[i].b),
                                        number(network->scores ? network->scores[i] : NAN)));
    return json_pack("{s:o, s:o}", "edges", edges, "usual_min_score",
                     number(network->usual_min_score));
}

static json_t *dump_aliases(const LcFile *file, LcReport *report, GError **error)
{
    g_autoptr(LcAliases) aliases = lc_read_aliases(file, report, error);
    return aliases ? json_pack("{s:o}", "aliases", dump_pairs(aliases)) : NULL;
}

static json_t *dump_variant_genes(const LcFile *file, LcReport *report, GError **error)
{
    g_autoptr(LcVariantGenes) table = lc_read_variant_genes(file, report, error);
    if (!table)
        return NULL;
    json_t *links = json_array();
    for (size_t i = 0; i < table->n_links; i++)
        json_array_append_new(
            links, json_pack("[ss]", lc_names_get(table->variants, table->links[i].variant),
                             lc_names_get(table->genes, table->links[i].gene)));
    return json_pack("{s:o}", "links", links);
}

static json_t *dump_variants(const LcFile *file, LcReport *report, GError **error)
{
    g_autoptr(LcVariantList) list = lc_read_variants(file, report, error);
    if (!list)
        return NULL;
    json_t *variants = json_array();
    for (const LcVariant *variant = list->variants; variant < list->variants + list->count;
         variant++)
        json_array_append_new(variants,
                              json_pack("[ss?I]", variant->id,
                                        name_or_null(list->chromosomes, variant->chromosome),
                                        (json_int_t)variant->position));
    return json_pack("{s:o, s:s?}", "variants", variants, "build", list->build);
}

static json_t *dump_pathways(const LcFile *file, LcReport *report, GError **error)
{
    g_autoptr(LcPathways) pathways = lc_read_pathways(file, report, error);
    if (!pathways)
        return NULL;
    json_t *sets = json_array();
    for (uint32_t set = 0; set < pathways->members->count; set++) {
        json_t *row = json_pack("[ss?]", lc_names_get(pathways->ids, set),
                                pathways->descriptions->pdata[set]);
        const uint32_t *members = lc_sets_members(pathways->members, set);
        for (size_t i = 0; i < lc_sets_size(pathways->members, set); i++)
            json_array_append_new(row, json_string(lc_names_get(pathways->genes, members[i])));
        json_array_append_new(sets, row);
    }
    return json_pack("{s:o}", "sets", sets);
}

/* A link ends with its tissues, or with how sure its coding call is. */
static json_t *dump_links(LcLinkTable *table)
{
    if (!table)
        return NULL;
    json_t *links = json_array();
    for (size_t i = 0; i < table->links.count; i++) {
        LcLink link = table->links.at[i];
        json_t *row = json_pack(
            "[sIs]", lc_names_get(table->chromosomes, lc_site_chromosome(link.site)),
            (json_int_t)lc_site_position(link.site), lc_names_get(table->genes, link.gene));
        if (!link.tissues)
            json_array_append_new(row,
                                  json_string(link.kinds & LC_LINK_CODING ? "sure" : "possibly"));
        while (link.tissues)
            json_array_append_new(
                row, json_string(lc_names_get(table->tissues, lc_link_pop_tissue(&link))));
        json_array_append_new(links, row);
    }
    json_t *dump = json_pack("{s:o, s:s?}", "links", links, "build", table->build);
    lc_link_table_free(table);
    return dump;
}

/* A row is its id, chromosome, position, two alleles and z^2. */
static json_t *dump_sumstats(const LcFile *file, LcReport *report, GError **error)
{
    g_autoptr(LcSumstats) study = lc_sumstats_open(file, &(LcColumnChoices){0}, report, error);
    if (!study)
        return NULL;
    g_autoptr(json_t) rows = json_array();
    const LcSoughtVariant *variant = &study->variant;
    while (lc_sumstats_next(study))
        json_array_append_new(rows, json_pack("[s?s?Is?s?o]", variant->id,
                                              name_or_null(study->chromosomes, variant->chromosome),
                                              (json_int_t)variant->position, variant->alleles[0],
                                              variant->alleles[1], number(study->chi_square)));
    return lc_sumstats_finish(study, error)
               ? json_pack("{s:O, s:s?}", "rows", rows, "build", study->build)
               : NULL;
}

static json_t *dump(const char *kind, const LcFile *files, size_t n_files, LcReport *report,
                    GError **error)
{
    if (strcmp(kind, "genotypes") == 0)
        return dump_genotypes(files, n_files, report, error);
    if (strcmp(kind, "table") == 0)
        return dump_table(lc_read_sample_table(files, report, error));
    if (strcmp(kind, "list") == 0)
        return dump_table(lc_read_sample_list(files, report, error));
    if (strcmp(kind, "genes") == 0)
        return dump_genes(files, report, error);
    if (strcmp(kind, "network") == 0)
        return dump_network(files, report, error);
    if (strcmp(kind, "aliases") == 0)
        return dump_aliases(files, report, error);
    if (strcmp(kind, "variants") == 0)
        return dump_variants(files, report, error);
    if (strcmp(kind, "sumstats") == 0)
        return dump_sumstats(files, report, error);
    if (strcmp(kind, "pathways") == 0)
        return dump_pathways(files, report, error);
    if (strcmp(kind, "eqtl") == 0)
        return dump_links(lc_read_eqtl(files, n_files, report, error));
    if (strcmp(kind, "coding") == 0)
        return dump_links(lc_read_coding(files, report, error));
    g_assert_cmpstr(kind, ==, "variant_genes");
    return dump_variant_genes(files, report, error);
}

int main(int argc, char **argv)
{
    g_assert_cmpint(argc, >, 2);
    size_t n_files = (size_t)argc - 2;
    g_autofree LcFile *files = g_new(LcFile, n_files);
    for (size_t i = 0; i < n_files; i++) {
        char *slash = strrchr(argv[i + 2], '/');
        files[i] = (LcFile){.path = argv[i + 2], .name = slash ? slash + 1 : argv[i + 2]};
    }
    g_autoptr(LcReport) report = lc_report_new();
    g_autoptr(GError) error = NULL;
    json_t *content = dump(argv[1], files, n_files, report, &error);
    if (!content) {
        g_printerr("%s\n", error->message);
        return 2;
    }
    json_object_set(content, "summary", lc_report_summary(report));
    json_object_set(content, "warnings", lc_report_warnings(report));
    int status = json_dumpf(content, stdout, JSON_COMPACT);
    json_decref(content);
    return status != 0;
}
