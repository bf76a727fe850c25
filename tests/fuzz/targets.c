#include "targets.h"

#include "base/json.h"
#include "formats/readers.h"
#include "formats/recognize.h"
#include "request/panel_join.h"

#include <math.h>
#include <sys/mman.h>
#include <unistd.h>

static void check_text(const char *text)
{
    g_assert_true(!text || g_utf8_validate(text, -1, NULL));
    for (; text && *text; text = g_utf8_next_char(text))
        g_assert_false(g_unichar_iscntrl(g_utf8_get_char(text)));
}

static void check_names(const LcNames *names)
{
    for (uint32_t i = 0; names && i < lc_names_count(names); i++)
        check_text(lc_names_get(names, i));
}

static void check_samples(const LcSamples *samples, LcReport *report)
{
    for (uint32_t i = 0; i < samples->count; i++) {
        check_text(samples->ids[i].family);
        check_text(samples->ids[i].individual);
    }
    g_autofree uint32_t *rows = lc_samples_join(samples, samples, false, report, NULL);
    for (uint32_t i = 0; rows && i < samples->count; i++)
        g_assert_cmpuint(rows[i], ==, i);
}

/* A variant that is read alone is the same as among `all` others, which may be NULL. */
static bool check_variant(const LcGenotypes *read, uint32_t variant, const LcDosage *all,
                          GError **error)
{
    size_t n_samples = read->samples.count;
    g_autofree uint8_t *calls = g_malloc(lc_packed_size(n_samples));
    g_autofree uint8_t *nearest = g_malloc(lc_packed_size(n_samples));
    g_autofree LcDosage *dosages = g_new(LcDosage, n_samples);
    if (!read->read_calls(read->source, variant, 1, calls, error))
        return false;
    if (!read->read_dosages)
        return true;
    g_assert_true(read->read_dosages(read->source, variant, 1, dosages, NULL));
    lc_nearest_calls(dosages, n_samples, nearest);
    for (size_t i = 0; i < n_samples; i++) {
        g_assert_true(dosages[i] <= LC_DOSAGE_TWO || dosages[i] == LC_DOSAGE_MISSING);
        g_assert_cmpint(lc_call_at(calls, i), ==, lc_call_at(nearest, i));
        g_assert_true(!all || dosages[i] == all[variant * n_samples + i]);
    }
    return true;
}

static bool genotypes(const LcFile *files, size_t n_files, LcReport *report, GError **error)
{
    g_autoptr(LcGenotypes) read = lc_read_genotypes(files, n_files, report, error);
    if (!read)
        return false;
    check_samples(&read->samples, report);
    check_names(read->chromosomes);
    g_autofree LcDosage *all = g_new(LcDosage, (size_t)read->n_variants * read->samples.count);
    bool has_all =
        read->read_dosages && read->read_dosages(read->source, 0, read->n_variants, all, NULL);
    for (uint32_t i = 0; i < read->n_variants; i++) {
        check_text(read->variants[i].id);
        g_assert_true(read->variants[i].chromosome + 1 <= lc_names_count(read->chromosomes));
        if (!check_variant(read, i, has_all ? all : NULL, error)) {
            g_assert_false(has_all);
            /* Only these are decoded late, and so can show damage now. */
            g_assert_true(lc_text_is(lc_report_summary(report), "format", "PLINK 2") ||
                          lc_text_is(lc_report_summary(report), "format", "BGEN"));
            return false;
        }
    }
    return true;
}

static bool table(const LcFile *file, size_t n_files G_GNUC_UNUSED, LcReport *report,
                  GError **error)
{
    lc_sample_table_free(lc_read_sample_list(file, report, NULL));
    g_autoptr(LcSampleTable) read = lc_read_sample_table(file, report, error);
    if (!read)
        return false;
    check_samples(&read->samples, report);
    for (size_t i = 0; i < read->n_columns; i++) {
        const LcSampleColumn *column = &read->columns[i];
        check_text(column->name);
        check_names(column->levels);
        for (uint32_t row = 0; row < read->samples.count; row++)
            g_assert_false(column->levels ? column->values[row] >= lc_names_count(column->levels)
                                          : isinf(column->values[row]));
    }
    return true;
}

static bool genes(const LcFile *file, size_t n_files G_GNUC_UNUSED, LcReport *report,
                  GError **error)
{
    g_autoptr(LcGenes) read = lc_read_genes(file, report, error);
    if (!read)
        return false;
    check_names(read->chromosomes);
    g_autoptr(LcGeneIndex) index = lc_gene_index_new(read, NULL);
    for (uint32_t i = 0; i < read->count; i++) {
        const LcGene *gene = &read->genes[i];
        check_text(gene->id);
        check_text(gene->symbol);
        g_assert_cmpint(gene->start, <=, gene->end);
        g_assert_cmpuint(lc_gene_index_find(index, gene->id), ==, i);
    }
    return true;
}

static bool gene_list(const LcFile *file, size_t n_files G_GNUC_UNUSED, LcReport *report,
                      GError **error)
{
    g_autoptr(LcNames) names = lc_read_gene_names(file, report, error);
    if (names)
        check_names(names);
    return names != NULL;
}

static bool gene_scores(const LcFile *file, size_t n_files G_GNUC_UNUSED, LcReport *report,
                        GError **error)
{
    g_autoptr(LcGeneScores) read = lc_read_gene_scores(file, report, error);
    if (!read)
        return false;
    check_names(read->trait_names);
    check_names(read->genes->chromosomes);
    for (uint32_t t = 0; t < lc_names_count(read->trait_names); t++) {
        for (uint32_t i = 0; i < read->traits[t].count; i++) {
            const LcGeneScore *score = &read->traits[t].scores[i];
            g_assert_cmpuint(score->gene, <, read->genes->count);
            g_assert_cmpfloat(score->log_p, <=, 0);
            const LcGene *gene = &read->genes->genes[score->gene];
            check_text(gene->id);
            check_text(gene->symbol);
            g_assert_cmpint(gene->start, <=, gene->end);
        }
    }
    return true;
}

static bool network(const LcFile *file, size_t n_files G_GNUC_UNUSED, LcReport *report,
                    GError **error)
{
    g_autoptr(LcNetwork) read = lc_read_network(file, report, error);
    if (!read)
        return false;
    check_names(read->nodes);
    g_autoptr(LcGenes) nodes = lc_genes_from_names("nodes", read->nodes, NULL);
    g_autoptr(LcGeneIndex) index = lc_gene_index_new(nodes, read->aliases);
    lc_graph_free(lc_network_graph(read, index, NAN, report, NULL));
    return true;
}

static bool aliases(const LcFile *file, size_t n_files G_GNUC_UNUSED, LcReport *report,
                    GError **error)
{
    g_autoptr(LcAliases) read = lc_read_aliases(file, report, error);
    for (size_t i = 0; read && i < read->count; i++) {
        check_text(read->pairs[i].name);
        check_text(read->pairs[i].other_name);
    }
    return read != NULL;
}

static bool variant_genes(const LcFile *file, size_t n_files G_GNUC_UNUSED, LcReport *report,
                          GError **error)
{
    g_autoptr(LcVariantGenes) read = lc_read_variant_genes(file, report, error);
    if (!read)
        return false;
    check_names(read->variants);
    check_names(read->genes);
    return true;
}

static bool variants(const LcFile *file, size_t n_files G_GNUC_UNUSED, LcReport *report,
                     GError **error)
{
    g_autoptr(LcVariantList) read = lc_read_variants(file, report, error);
    if (!read)
        return false;
    check_names(read->chromosomes);
    for (uint32_t i = 0; i < read->count; i++)
        check_text(read->variants[i].id);
    return true;
}

static bool pathways(const LcFile *file, size_t n_files G_GNUC_UNUSED, LcReport *report,
                     GError **error)
{
    g_autoptr(LcPathways) read = lc_read_pathways(file, report, error);
    if (!read)
        return false;
    check_names(read->ids);
    check_names(read->genes);
    g_assert_cmpuint(lc_names_count(read->ids), ==, read->members->count);
    return true;
}

static bool check_links(LcLinkTable *table)
{
    g_autoptr(LcLinkTable) read = table;
    if (!read)
        return false;
    check_names(read->chromosomes);
    check_names(read->tissues);
    check_names(read->genes);
    for (size_t i = 0; i < read->links.count; i++)
        g_assert_cmpuint(read->links.at[i].gene, <, read->symbols->len);
    return true;
}

static bool eqtl(const LcFile *files, size_t n_files, LcReport *report, GError **error)
{
    return check_links(lc_read_eqtl(files, n_files, report, error));
}

static bool coding(const LcFile *file, size_t n_files G_GNUC_UNUSED, LcReport *report,
                   GError **error)
{
    return check_links(lc_read_coding(file, report, error));
}

/* A VCF is the panel, and the second file the study. */
static bool sumstats(const LcFile *files, size_t n_files G_GNUC_UNUSED, LcReport *report,
                     GError **error)
{
    g_free(lc_read_sumstats(&files[1], 1, report, NULL));
    g_autoptr(LcGenotypes) panel = lc_read_genotypes(files, 1, report, error);
    g_autoptr(LcPanelJoin) join = panel ? lc_panel_join_new(panel, NULL, error) : NULL;
    g_autoptr(LcSumstats) study =
        join ? lc_sumstats_open(&files[1], &(LcColumnChoices){0}, report, error) : NULL;
    g_autoptr(LcJoinedFile) joined =
        study ? lc_panel_join_read(join, study, NULL, report, error) : NULL;
    if (!joined)
        return false;
    check_names(study->chromosomes);
    for (uint32_t i = 0; i < joined->count; i++) {
        LcPanelMatch match = joined->matches[i];
        g_assert_cmpuint(match.variant, <, panel->n_variants);
        g_assert_true(i == 0 || joined->matches[i - 1].variant < match.variant);
        g_assert_true(isfinite(match.chi_square) && match.chi_square >= 0);
    }
    return lc_joined_file_check(joined, error);
}

static bool recognize(const LcFile *file, size_t n_files G_GNUC_UNUSED,
                      LcReport *report G_GNUC_UNUSED, GError **error)
{
    LcKind kind = 0;
    lc_find_misplaced(file, LC_KIND_PATHWAYS);
    return lc_recognize(file, &kind, error);
}

const FuzzTarget FUZZ_TARGETS[] = {
    {"plink", "a.fam a.bim a.bed", genotypes},
    {"pgen", "a.psam a.pvar a.pgen", genotypes},
    {"bgen", "a.sample a.bgen", genotypes},
    {"vcf", "a.vcf", genotypes},
    {"bcf", "a.bcf", genotypes},
    {"table", "a.txt", table},
    {"gff", "a.gff", genes},
    {"gene_table", "a.txt", genes},
    {"gene_list", "a.txt", gene_list},
    {"gene_scores", "a.txt", gene_scores},
    {"network", "a.txt", network},
    {"sif", "a.sif", network},
    {"aliases", "a.txt", aliases},
    {"variant_genes", "a.txt", variant_genes},
    {"variants", "a.txt", variants},
    {"pathways", "a.gmt", pathways},
    {"eqtl", "a.txt", eqtl},
    {"coding", "a.txt", coding},
    {"sumstats", "a.vcf a.txt", sumstats},
    {"recognize", "a.txt", recognize},
    {0},
};

bool fuzz_run(const FuzzTarget *target, const uint8_t *bytes, size_t size)
{
    g_auto(GStrv) names = g_strsplit(target->file_names, " ", 0);
    size_t n_files = g_strv_length(names);
    g_autofree LcFile *files = g_new0(LcFile, n_files);
    g_autofree int *descriptors = g_new(int, n_files);
    for (size_t i = 0, start = 0; i < n_files; i++) {
        const uint8_t *cut = i + 1 < n_files ? memchr(bytes + start, '\f', size - start) : NULL;
        size_t end = cut ? (size_t)(cut - bytes) : size;
        descriptors[i] = memfd_create(names[i], 0);
        g_assert_cmpint(write(descriptors[i], bytes + start, end - start), ==,
                        (ssize_t)(end - start));
        files[i] = (LcFile){g_strdup_printf("/proc/self/fd/%d", descriptors[i]), names[i]};
        start = MIN(end + 1, size);
    }
    g_autoptr(LcReport) report = lc_report_new();
    g_autoptr(GError) error = NULL;
    bool is_accepted = target->read(files, n_files, report, &error);
    g_assert_true(is_accepted == (error == NULL));
    for (size_t i = 0; i < n_files; i++) {
        close(descriptors[i]);
        g_free(files[i].path);
    }
    return is_accepted;
}
