#include "request/dataset.h"

#include "formats/readers.h"
#include "formats/sumstats.h"
#include "locinet/builds.h"
#include "locinet/spelling.h"

#include <errno.h>
#include <stddef.h>
#include <unistd.h>

typedef void *(*ReadFiles)(const LcFile *files, size_t n_files, LcReport *report, GError **error);

typedef struct {
    const char *name;
    LcReadFile read_file; /* one of these two */
    ReadFiles read_files;
    GDestroyNotify free_content;
    char **(*expand_path)(const char *path); /* optional */
    bool has_positions, may_differ_in_build, uses_file_names;
    size_t build_offset; /* with positions: where the content has its `const char *build` */
} Kind;

#define POSITIONS_IN(Content) .has_positions = true, .build_offset = offsetof(Content, build)

static const Kind KINDS[LC_N_KINDS] = {
    [LC_KIND_GENOTYPES] = {"genotypes", .read_files = (ReadFiles)lc_read_genotypes,
                           .free_content = (GDestroyNotify)lc_genotypes_free,
                           .expand_path = lc_genotype_paths, POSITIONS_IN(LcGenotypes)},
    [LC_KIND_TABLE] = {"table", .read_file = (LcReadFile)lc_read_sample_table,
                       .free_content = (GDestroyNotify)lc_sample_table_free},
    [LC_KIND_GENES] = {"genes", .read_file = (LcReadFile)lc_read_genes,
                       .free_content = (GDestroyNotify)lc_genes_free, POSITIONS_IN(LcGenes)},
    [LC_KIND_VARIANT_GENES] = {"variant_genes", .read_file = (LcReadFile)lc_read_variant_genes,
                               .free_content = (GDestroyNotify)lc_variant_genes_free},
    [LC_KIND_NETWORK] = {"network", .read_file = (LcReadFile)lc_read_network,
                         .free_content = (GDestroyNotify)lc_network_free},
    [LC_KIND_ALIASES] = {"aliases", .read_file = (LcReadFile)lc_read_aliases,
                         .free_content = (GDestroyNotify)lc_aliases_free},
    [LC_KIND_PATHWAYS] = {"pathways", .read_file = (LcReadFile)lc_read_pathways,
                          .free_content = (GDestroyNotify)lc_pathways_free},
    [LC_KIND_EQTL] = {"eqtl", .read_files = (ReadFiles)lc_read_eqtl,
                      .free_content = (GDestroyNotify)lc_link_table_free, POSITIONS_IN(LcLinkTable),
                      .uses_file_names = true},
    [LC_KIND_CODING] = {"coding", .read_file = (LcReadFile)lc_read_coding,
                        .free_content = (GDestroyNotify)lc_link_table_free,
                        POSITIONS_IN(LcLinkTable)},
    [LC_KIND_VARIANTS] = {"variants", .read_file = (LcReadFile)lc_read_variants,
                          .free_content = (GDestroyNotify)lc_variant_list_free,
                          POSITIONS_IN(LcVariantList)},
    [LC_KIND_VARIANT_IDS] = {"variant_ids", .read_file = (LcReadFile)lc_read_variants,
                             .free_content = (GDestroyNotify)lc_variant_list_free,
                             POSITIONS_IN(LcVariantList)},
    /* Its positions never meet those of another input, so its build does not matter. */
    [LC_KIND_GENE_SCORES] = {"gene_scores", .read_file = (LcReadFile)lc_read_gene_scores,
                             .free_content = (GDestroyNotify)lc_gene_scores_free,
                             .uses_file_names = true},
    [LC_KIND_SUMSTATS] = {"sumstats", .read_files = (ReadFiles)lc_read_sumstats,
                          .free_content = g_free, POSITIONS_IN(LcSumstatsFacts),
                          .may_differ_in_build = true, .uses_file_names = true},
    [LC_KIND_GENE_LIST] = {"gene_list", .read_file = (LcReadFile)lc_read_gene_names,
                           .free_content = (GDestroyNotify)lc_names_free},
};

const char *lc_kind_name(LcKind kind)
{
    return KINDS[kind].name;
}

bool lc_kind_parse(const char *name, LcKind *kind, GError **error)
{
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (LcKind candidate = 0; candidate < LC_N_KINDS; candidate++) {
        if (g_str_equal(name, KINDS[candidate].name)) {
            *kind = candidate;
            return true;
        }
        g_ptr_array_add(known, (char *)KINDS[candidate].name);
    }
    /* Users take these names of inputs for kinds, and the usual hint would suggest "genotypes". */
    if (g_str_has_prefix(name, "pheno") || g_str_has_prefix(name, "covar"))
        return lc_fail(error, LC_ERROR_USAGE,
                       "unknown kind '%.40s'; phenotypes and covariates are of the kind 'table'",
                       name);
    return lc_fail_unknown(error, "kind", name, known);
}

bool lc_kind_has_positions(LcKind kind)
{
    return KINDS[kind].has_positions;
}

bool lc_kind_shares_build(LcKind kind)
{
    return KINDS[kind].has_positions && !KINDS[kind].may_differ_in_build;
}

bool lc_kind_uses_file_names(LcKind kind)
{
    return KINDS[kind].uses_file_names;
}

LcDataset *lc_dataset_new(LcKind kind, const char *build)
{
    LcDataset *dataset = g_new0(LcDataset, 1);
    dataset->kind = kind;
    dataset->build = build && *build ? g_utf8_make_valid(build, -1) : NULL;
    return dataset;
}

void lc_dataset_free(LcDataset *dataset)
{
    if (!dataset)
        return;
    for (size_t i = 0; i < dataset->n_files; i++) {
        g_free(dataset->files[i].path);
        g_free(dataset->files[i].name);
        g_free(dataset->files[i].sha256);
        g_free(dataset->files[i].index_folder);
    }
    g_free(dataset->files);
    g_free(dataset->build);
    g_free(dataset->build_in_files);
    g_free(dataset);
}

void lc_dataset_add_file(LcDataset *dataset, const char *path, const char *name, const char *sha256)
{
    dataset->files = g_renew(LcFile, dataset->files, dataset->n_files + 1);
    dataset->files[dataset->n_files++] = (LcFile){
        .path = g_strdup(path),
        .name = g_utf8_make_valid(name, -1),
        .sha256 = g_strdup(sha256),
    };
}

void lc_dataset_set_index_folder(LcDataset *dataset, const char *folder)
{
    for (LcFile *file = dataset->files; file < dataset->files + dataset->n_files; file++) {
        g_free(file->index_folder);
        file->index_folder = g_strdup(folder);
    }
}

bool lc_kind_check_file(LcKind kind, const LcFile *file, GError **error)
{
    LcMisplaced found = lc_find_misplaced(file, kind);
    if (!found.what)
        return true;
    if (found.remedy)
        return lc_fail(error, LC_ERROR_INPUT, "%s is %s; %s", file->name, found.what, found.remedy);
    return lc_fail(error, LC_ERROR_INPUT, "%s is %s, so it is of the kind %s%s, not %s", file->name,
                   found.what, lc_kind_name(found.kind),
                   found.kind == LC_KIND_TABLE ? " (phenotypes or covariates)" : "",
                   lc_kind_name(kind));
}

static bool add_local_file(LcDataset *dataset, const char *path, GError **error)
{
    /* A shell pattern such as cohort.* names each file of a set, and each stands for all. */
    for (size_t i = 0; i < dataset->n_files; i++)
        if (g_str_equal(path, dataset->files[i].path))
            return true;
    if (access(path, R_OK) != 0)
        return lc_fail(error, LC_ERROR_INPUT, "cannot read '%s': %s", path, g_strerror(errno));
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return lc_fail(error, LC_ERROR_INPUT, "'%s' is a folder; expected a file", path);
    g_autofree char *name = g_path_get_basename(path);
    lc_dataset_add_file(dataset, path, name, NULL);
    return lc_kind_check_file(dataset->kind, &dataset->files[dataset->n_files - 1], error);
}

bool lc_dataset_add_path(LcDataset *dataset, const char *path, GError **error)
{
    const Kind *kind = &KINDS[dataset->kind];
    if (!kind->expand_path)
        return add_local_file(dataset, path, error);
    g_auto(GStrv) paths = kind->expand_path(path);
    for (char **each = paths; *each; each++)
        if (!add_local_file(dataset, *each, error))
            return false;
    return true;
}

bool lc_dataset_settle_build(LcDataset *dataset, const char *in_file, GError **error)
{
    if (!in_file)
        return true;
    if (!dataset->build)
        dataset->build = g_strdup(in_file);
    if (!dataset->build_in_files)
        dataset->build_in_files = g_strdup(in_file);
    if (lc_builds_contradict(in_file, dataset->build))
        return lc_fail(error, LC_ERROR_INPUT,
                       "%s says that its genome build is %s, but it was given as %s",
                       dataset->files[0].name, in_file, dataset->build);
    return true;
}

void *lc_dataset_read(LcDataset *dataset, LcReadFile read_file, LcReport *report, GError **error)
{
    const Kind *kind = &KINDS[dataset->kind];
    if (dataset->n_files == 0 || (kind->read_file && dataset->n_files > 1)) {
        lc_fail(error, LC_ERROR_USAGE, "an input of the kind '%s' takes one file%s, but got %zu",
                kind->name, kind->read_file ? "" : " or more", dataset->n_files);
        return NULL;
    }
    read_file = read_file ? read_file : kind->read_file;
    char *content = read_file ? read_file(dataset->files, report, error)
                              : kind->read_files(dataset->files, dataset->n_files, report, error);
    if (!content || !kind->has_positions)
        return content;
    if (!lc_dataset_settle_build(
            dataset, G_STRUCT_MEMBER(const char *, content, kind->build_offset), error)) {
        kind->free_content(content);
        return NULL;
    }
    lc_report_text(report, "build", dataset->build);
    return content;
}

void lc_kind_free_content(LcKind kind, void *content)
{
    KINDS[kind].free_content(content);
}
