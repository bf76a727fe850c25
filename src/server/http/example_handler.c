#include "analyses/list.h"
#include "server/http/embedded.h"
#include "server/http/handlers.h"
#include "server/store/datasets.h"

enum {
    MAX_FILES = 3
};

typedef struct {
    const char *name;
    const char *kind;
    const char *files[MAX_FILES + 1];
} ExampleDataset;

/* The example's job requests use these names. */
static const ExampleDataset DATASETS[] = {
    {"example-genotypes", "genotypes", {"cohort.bed", "cohort.bim", "cohort.fam"}},
    {"example-traits", "table", {"traits.tsv"}},
    {"example-covariates", "table", {"covariates.tsv"}},
    {"example-genes", "genes", {"genes.tsv"}},
    {"example-network", "network", {"network.tsv"}},
    {"example-hits", "variants", {"hits.txt"}},
    {"example-pathways", "pathways", {"pathways.gmt"}},
    {"example-eqtl", "eqtl", {"blood.tsv", "liver.tsv", "muscle.tsv"}},
    {"example-coding", "coding", {"coding.tsv"}},
    {"example-stature", "sumstats", {"stature.tsv"}},
};

static char *add_dataset(const LcCall *call, const ExampleDataset *example, GError **error)
{
    g_autoptr(LcStaging) staging = lc_staging_new(call->api->store);
    for (size_t i = 0; example->files[i]; i++) {
        const LcEmbeddedFile *file = lc_embedded_find(lc_example_files, example->files[i]);
        g_autofree char *stored_name = g_strdup_printf("%zu", i);
        if (!lc_staging_begin_file(staging, stored_name, file->name, error) ||
            !lc_staging_write(staging, file->bytes, file->size, error))
            return NULL;
    }
    g_autoptr(json_t) fields = json_pack("{s:s, s:s, s:s}", "name", example->name, "kind",
                                         example->kind, "build", "example");
    return lc_datasets_add(call->api->store, &call->user, fields, staging, error);
}

/* The caller's record of it. */
static json_t *provide_dataset(const LcCall *call, const ExampleDataset *example, GError **error)
{
    g_autofree char *id = add_dataset(call, example, error);
    lc_queue_wake(call->api->queue);
    return id ? lc_datasets_find(call->api->store, &call->user, id, error) : NULL;
}

/* The example has a request for a job type if it has the file TYPE.json. */
static json_t *job_requests(void)
{
    json_t *requests = json_array();
    for (const LcJobType *const *type = lc_job_types(); *type; type++) {
        g_autofree char *name = g_strconcat((*type)->name, ".json", NULL);
        const LcEmbeddedFile *file = lc_embedded_find(lc_example_files, name);
        if (file)
            json_array_append_new(requests, json_loadb(file->bytes, file->size, 0, NULL));
    }
    return requests;
}

bool lc_handle_load_example(LcCall *call, GError **error)
{
    g_autoptr(json_t) datasets = json_array();
    for (size_t i = 0; i < G_N_ELEMENTS(DATASETS); i++) {
        json_t *dataset = provide_dataset(call, &DATASETS[i], error);
        if (!dataset)
            return false;
        json_array_append_new(datasets, dataset);
    }
    return lc_call_answer_json(
        call, json_pack("{s:O, s:o}", "datasets", datasets, "jobs", job_requests()));
}
