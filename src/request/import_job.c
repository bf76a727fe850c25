#include "request/import_job.h"

#include "request/request.h"

static void *plan(LcRequest *request, LcReport *report, const LcStop *stop G_GNUC_UNUSED,
                  LcEstimate *estimate G_GNUC_UNUSED, GError **error)
{
    g_autoptr(GPtrArray) datasets = lc_request_datasets(request);
    LcDataset *dataset = datasets->pdata[0];
    for (size_t i = 0; i < dataset->n_files; i++)
        if (!lc_kind_check_file(dataset->kind, &dataset->files[i], error))
            return NULL;
    void *content = lc_dataset_read(dataset, NULL, report, error);
    if (!content)
        return NULL;
    lc_kind_free_content(dataset->kind, content);
    return request;
}

const LcJobType lc_import_job = {
    .name = "import",
    .help = "Check a dataset and describe it",
    .inputs = (const LcInput[]){{"dataset", .required = true, .help = "the files to read"}, {0}},
    .parameters = (const LcParameter[]){{0}},
    .plan = plan,
};
