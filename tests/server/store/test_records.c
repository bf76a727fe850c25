/* The orders of events that a test over HTTP cannot force. */
#include "fixture.h"
#include "server/service/problem.h"
#include "server/store/datasets.h"
#include "server/store/dispatch.h"
#include "server/store/jobs.h"
#include "server/store/result.h"

static LcUser admin;
static const LcOutcome SUCCESS = {NULL};

static char *add_dataset(const LcStore *store, const char *name)
{
    g_autoptr(LcStaging) files = lc_staging_new(store);
    g_autoptr(json_t) fields = json_pack("{s:s, s:s}", "name", name, "kind", "genes");
    g_assert_true(lc_staging_begin_file(files, "0", "genes.tsv", NULL));
    char *id = lc_datasets_add(store, &admin, fields, files, NULL);
    g_assert_cmpstr(id, ==, lc_staging_id(files));
    return id;
}

static char *add_job(const LcStore *store, const char *dataset, GError **error)
{
    g_autoptr(LcStaging) files = lc_staging_new(store);
    g_autoptr(json_t) fields = json_pack("{s:s, s:{}, s:{}, s:[s, s]}", "type", "toy", "inputs",
                                         "parameters", "datasets", dataset, dataset);
    g_assert_true(lc_staging_begin_file(files, "lines.txt", "lines.txt", NULL));
    bool is_added = lc_jobs_add(store, &admin, fields, files, 100, error);
    g_assert_true(has_files(store, LC_AREA_INLINE, lc_staging_id(files)) == is_added);
    return is_added ? g_strdup(lc_staging_id(files)) : NULL;
}

static size_t count_rows(json_t *rows)
{
    g_assert_nonnull(rows);
    size_t n_rows = json_array_size(rows);
    json_decref(rows);
    return n_rows;
}

static void test_job_waits_for_its_import(void)
{
    g_autoptr(LcStore) store = open_test_store(&admin);
    g_autofree char *dataset = add_dataset(store, "genes");
    g_autofree char *job = add_job(store, dataset, NULL);
    g_assert_cmpuint(count_rows(lc_jobs_startable(store, 9, NULL)), ==, 0);
    g_assert_cmpuint(count_rows(lc_datasets_finish(store, dataset, &SUCCESS, NULL)), ==, 0);
    g_assert_cmpuint(count_rows(lc_jobs_startable(store, 9, NULL)), ==, 1);
}

static void test_failed_import_fails_its_jobs(void)
{
    g_autoptr(LcStore) store = open_test_store(&admin);
    g_autofree char *dataset = add_dataset(store, "genes");
    g_autofree char *id = add_job(store, dataset, NULL);
    LcOutcome failure = {.error = &(GError){LC_ERROR, LC_ERROR_INPUT, "line 3 is 100% wrong"}};
    g_assert_cmpuint(count_rows(lc_datasets_finish(store, dataset, &failure, NULL)), ==, 1);

    g_autoptr(json_t) job = lc_jobs_find(store, &admin, id, NULL);
    g_assert_cmpstr(lc_text_at(job, "status"), ==, "failed");
    g_assert_cmpstr(lc_text_at(json_object_get(job, "error"), "detail"), ==,
                    "the dataset genes failed to import: line 3 is 100% wrong");
    g_autoptr(GError) error = NULL;
    g_assert_null(add_job(store, dataset, &error));
    g_assert_error(error, LC_REFUSAL, LC_CONFLICT);
    g_free(add_dataset(store, "genes"));
}

static void test_cancellation_stands(void)
{
    g_autoptr(LcStore) store = open_test_store(&admin);
    g_autofree char *dataset = add_dataset(store, "genes");
    g_autofree char *early = add_job(store, dataset, NULL);
    g_assert_true(lc_jobs_cancel(store, early, NULL));
    g_assert_cmpuint(count_rows(lc_jobs_claim(store, early, NULL)), ==, 0);

    g_autofree char *late = add_job(store, dataset, NULL);
    g_assert_cmpuint(count_rows(lc_jobs_claim(store, late, NULL)), ==, 1);
    g_autoptr(GPtrArray) tables = g_ptr_array_new();
    g_assert_true(lc_result_write(store, late, tables, NULL, NULL));
    g_assert_true(lc_jobs_cancel(store, late, NULL));
    g_assert_cmpuint(count_rows(lc_jobs_finish(store, late, &SUCCESS, NULL)), ==, 0);
    g_assert_false(has_files(store, LC_AREA_RESULTS, late));
    g_assert_cmpuint(count_rows(lc_jobs_requeue(store, NULL)), ==, 0);
    g_assert_true(lc_datasets_delete(store, &admin, dataset, NULL));
}

/* A quick job can end before the call that submitted it has cleaned up. */
static void test_result_keeps_clear_of_the_submission(void)
{
    g_autoptr(LcStore) store = open_test_store(&admin);
    g_autoptr(LcStaging) files = lc_staging_new(store);
    g_assert_true(lc_staging_begin_file(files, "lines.txt", "lines.txt", NULL));
    g_autoptr(GPtrArray) tables = g_ptr_array_new();
    g_assert_true(lc_result_write(store, lc_staging_id(files), tables, NULL, NULL));
}

static void test_full_database_undoes_the_change(void)
{
    g_autoptr(LcStore) store = open_test_store(&admin);
    g_autofree char *dataset = add_dataset(store, "genes");
    json_decref(lc_database_write(store->database, "PRAGMA max_page_count = 1", NULL, NULL));
    g_autofree char *text = g_strnfill(100000, 'x');
    g_autoptr(json_t) summary = json_pack("{s:s}", "text", text);
    g_autoptr(GError) error = NULL;
    g_assert_null(lc_datasets_finish(store, dataset, &(LcOutcome){.summary = summary}, &error));
    g_assert_cmpuint(lc_problem_status(error), ==, 507);

    g_assert_cmpuint(count_rows(lc_datasets_importing(store, 9, NULL)), ==, 1);
    g_assert_cmpuint(count_rows(lc_datasets_finish(store, dataset, &SUCCESS, NULL)), ==, 0);
    g_assert_cmpuint(count_rows(lc_datasets_importing(store, 9, NULL)), ==, 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/records/job-waits-for-its-import", test_job_waits_for_its_import);
    g_test_add_func("/records/failed-import-fails-its-jobs", test_failed_import_fails_its_jobs);
    g_test_add_func("/records/cancellation-stands", test_cancellation_stands);
    g_test_add_func("/records/result-keeps-clear", test_result_keeps_clear_of_the_submission);
    g_test_add_func("/records/full-database", test_full_database_undoes_the_change);
    return g_test_run();
}
