/* A job's inputs, genome builds and provenance. */
#include "engine/pool.h"

#include "analyses/list.h"
#include "locinet/builds.h"
#include "locinet/genes.h"
#include "request/import_job.h"

#include <semaphore.h>
#include <string.h>
#include <unistd.h>

static const char GENES[] = "gene\tchrom\tstart\tend\nA\t1\t10\t20\n";
static const char GENES_SHA256[] =
    "aa77268a77b7c32281ac6484329466f60610d9ab261fe07f8dd70b626386150a";
static const char GENES_ON_GRCH38[] = "##gff-version 3\n#!genome-build GRCh38.p14\n"
                                      "1\t.\tgene\t10\t20\t.\t+\t.\tID=A\n";

static void *read_all(LcRequest *request, LcReport *report, const LcStop *stop G_GNUC_UNUSED,
                      LcEstimate *estimate G_GNUC_UNUSED, GError **error)
{
    lc_genes_free(lc_request_read(request, "genes", 0, report, error));
    for (size_t i = 0; i < 3; i++)
        lc_genes_free(lc_request_read(request, "more", i, report, error));
    json_object_set_new(request->parameters, "chosen", json_string("by the plan"));
    return *error ? NULL : request;
}

static const LcJobType READER = {
    .name = "reader",
    .inputs = (const LcInput[]){{"genes", LC_KIND_GENES, .required = true, .help = "some genes"},
                                {"more", LC_KIND_GENES, .several = true},
                                {0}},
    .parameters = (const LcParameter[]){{"seed", LC_PARAMETER_INTEGER, "1", 0, 9},
                                        {"chosen", LC_PARAMETER_TEXT},
                                        {0}},
    .plan = read_all,
};

static void remove_file(void *path)
{
    unlink(path);
    g_free(path);
}

static LcDataset *genes_of(const char *content, const char *build)
{
    char *path = NULL;
    close(g_file_open_tmp(NULL, &path, NULL));
    g_test_queue_destroy(remove_file, path);
    g_assert_true(g_file_set_contents_full(path, content, -1, 0, 0600, NULL));
    LcDataset *dataset = lc_dataset_new(LC_KIND_GENES, build);
    lc_dataset_add_file(dataset, path, "genes.txt", NULL);
    return dataset;
}

static void add(LcJob *job, const char *input, LcDataset *dataset)
{
    g_assert_true(lc_job_add_input(job, input, dataset, NULL));
}

static void on_ended(LcJob *job G_GNUC_UNUSED, void *ended)
{
    sem_post(ended);
}

static const LcOutcome *run(LcJob *job)
{
    sem_t ended;
    sem_init(&ended, 0, 0);
    LcPool *pool = lc_pool_new((LcResources){2}, NULL);
    lc_pool_submit(pool, job, on_ended, &ended);
    sem_wait(&ended);
    lc_pool_free(pool);
    return lc_job_outcome(job);
}

/* The value at a path such as "files/0/name". */
static const json_t *at(const json_t *value, const char *path)
{
    g_auto(GStrv) steps = g_strsplit(path, "/", -1);
    for (char **step = steps; *step; step++)
        value = json_is_array(value) ? json_array_get(value, g_ascii_strtoull(*step, NULL, 10))
                                     : json_object_get(value, *step);
    return value;
}

static const char *text_at(const json_t *value, const char *path)
{
    return json_string_value(at(value, path));
}

static void assert_usage_error(GError **error, const char *message)
{
    g_assert_error(*error, LC_ERROR, LC_ERROR_USAGE);
    g_assert_cmpstr((*error)->message, ==, message);
    g_clear_error(error);
}

static void test_inputs_are_checked(void)
{
    GError *error = NULL;
    g_autoptr(LcJob) job = lc_job_new(&READER, NULL, NULL);
    g_assert_false(lc_job_check_inputs(job, &error));
    assert_usage_error(&error, "the input 'genes' is missing (some genes)");
    g_assert_false(lc_job_add_input(job, "gene", genes_of(GENES, NULL), &error));
    assert_usage_error(&error, "unknown input 'gene'; did you mean 'genes'?");
    g_assert_false(lc_job_add_input(job, "genes", lc_dataset_new(LC_KIND_TABLE, NULL), &error));
    assert_usage_error(&error,
                       "the input 'genes' takes a dataset of the kind 'genes', not 'table'");
    add(job, "genes", genes_of(GENES, NULL));
    g_assert_false(lc_job_add_input(job, "genes", genes_of(GENES, NULL), &error));
    assert_usage_error(&error, "the input 'genes' takes only one dataset");
    g_assert_true(lc_job_check_inputs(job, NULL));
}

static void test_provenance_and_sections(void)
{
    g_autoptr(LcJob) job = lc_job_new(&READER, NULL, NULL);
    LcDataset *with_checksum = genes_of(GENES, "hg38");
    with_checksum->files[0].sha256 = g_strdup("known");
    add(job, "genes", genes_of(GENES, "b38"));
    add(job, "more", with_checksum);
    add(job, "more", genes_of(GENES_ON_GRCH38, NULL));
    const LcOutcome *outcome = run(job);
    g_assert_no_error(outcome->error);

    const json_t *provenance = outcome->provenance;
    g_assert_cmpstr(text_at(provenance, "version"), ==, LOCINET_VERSION);
    g_assert_nonnull(text_at(provenance, "instruction_set"));
    g_assert_cmpint(json_integer_value(at(provenance, "parameters/seed")), ==, 1);
    g_assert_cmpstr(text_at(provenance, "parameters/chosen"), ==, "by the plan");
    g_assert_cmpstr(text_at(provenance, "inputs/genes/files/0/sha256"), ==, GENES_SHA256);
    g_assert_cmpstr(text_at(provenance, "inputs/more/0/files/0/sha256"), ==, "known");

    g_assert_cmpstr(text_at(outcome->summary, "inputs/genes/build"), ==, "b38");
    g_assert_cmpstr(text_at(outcome->summary, "inputs/more/genes.txt/build"), ==, "hg38");
    g_assert_true(
        g_str_has_prefix(text_at(outcome->summary, "inputs/more/genes.txt (2)/build"), "GRCh38"));
}

static void test_builds_must_agree(void)
{
    static const struct {
        const char *first_build, *second_content, *second_build, *error, *warning;
    } CASES[] = {
        {"hg38", GENES_ON_GRCH38},
        {"MyAssembly", GENES, "myassembly"},
        {NULL, GENES_ON_GRCH38, .warning = "build_unstated"},
        {"hg19", GENES_ON_GRCH38, .error = "use files of one build"},
        {"hg19", GENES_ON_GRCH38, "hg19", .error = "but it was given as hg19"},
        {"Oar_v3.1", GENES, "oviAri3", .error = "state the same name for both"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(LcJob) job = lc_job_new(&READER, NULL, NULL);
        add(job, "genes", genes_of(GENES, CASES[i].first_build));
        add(job, "more", genes_of(CASES[i].second_content, CASES[i].second_build));
        const LcOutcome *outcome = run(job);
        g_assert_cmpstr(text_at(outcome->warnings, "0/code"), ==, CASES[i].warning);
        if (!CASES[i].error) {
            g_assert_no_error(outcome->error);
            continue;
        }
        g_assert_error(outcome->error, LC_ERROR, LC_ERROR_INPUT);
        g_assert_nonnull(strstr(outcome->error->message, CASES[i].error));
    }
}

static void test_names_of_builds(void)
{
    g_assert_true(lc_builds_agree("GRCh37.p13", "hg19"));
    g_assert_true(lc_builds_agree("R64-1-1", "sacCer3"));
    g_assert_false(lc_builds_agree("GRCh38", "GRCm38"));
    g_assert_false(lc_builds_agree("mm10", "mm100"));
    g_assert_false(lc_builds_agree("Sscrofa11.1", "Sscrofa11.2"));
    g_assert_false(lc_builds_agree("unheard-of", "hg38"));
}

static void test_import(void)
{
    g_autoptr(LcJob) job = lc_job_new_import(&lc_import_job, genes_of(GENES, "hg19"));
    const LcOutcome *outcome = run(job);
    g_assert_no_error(outcome->error);
    g_assert_cmpstr(text_at(outcome->summary, "build"), ==, "hg19");
    g_assert_cmpstr(text_at(outcome->provenance, "inputs/dataset/files/0/sha256"), ==,
                    GENES_SHA256);

    g_autoptr(LcJob) malformed = lc_job_new_import(&lc_import_job, genes_of("", NULL));
    outcome = run(malformed);
    g_assert_error(outcome->error, LC_ERROR, LC_ERROR_INPUT);
    g_autoptr(LcJob) without_files =
        lc_job_new_import(&lc_import_job, lc_dataset_new(LC_KIND_GENOTYPES, NULL));
    outcome = run(without_files);
    g_assert_error(outcome->error, LC_ERROR, LC_ERROR_USAGE);
}

static void test_every_kind_and_type_is_found_by_name(void)
{
    for (LcKind kind = 0; kind < LC_N_KINDS; kind++) {
        LcKind found = LC_N_KINDS;
        g_assert_true(lc_kind_parse(lc_kind_name(kind), &found, NULL));
        g_assert_cmpint(found, ==, kind);
    }
    for (const LcJobType *const *type = lc_job_types(); *type; type++) {
        g_assert_true(lc_job_type_find((*type)->name, NULL) == *type);
        g_autoptr(GError) error = NULL;
        g_autoptr(LcJob) with_defaults = lc_job_new(*type, NULL, &error);
        g_assert_no_error(error);
    }
    g_assert_null(lc_job_type_find("import", NULL));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/job/inputs", test_inputs_are_checked);
    g_test_add_func("/job/provenance", test_provenance_and_sections);
    g_test_add_func("/job/builds", test_builds_must_agree);
    g_test_add_func("/job/build-names", test_names_of_builds);
    g_test_add_func("/job/import", test_import);
    g_test_add_func("/job/names", test_every_kind_and_type_is_found_by_name);
    return g_test_run();
}
