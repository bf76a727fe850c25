#include "request/request.h"

#include "base/allowance.h"
#include "locinet/builds.h"
#include "locinet/numerics.h"
#include "request/checksums.h"

void lc_request_init(LcRequest *request, const LcJobType *type, json_t *parameters)
{
    request->type = type;
    request->parameters = parameters;
    request->inputs =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
}

void lc_request_clear(LcRequest *request)
{
    g_hash_table_unref(request->inputs);
    json_decref(request->parameters);
    json_decref(request->reference);
}

void lc_request_add(LcRequest *request, const LcInput *input, LcDataset *dataset)
{
    GPtrArray *datasets = g_hash_table_lookup(request->inputs, input->name);
    if (!datasets) {
        datasets = g_ptr_array_new_with_free_func((GDestroyNotify)lc_dataset_free);
        g_hash_table_insert(request->inputs, (char *)input->name, datasets);
    }
    g_ptr_array_add(datasets, dataset);
}

static LcDataset *dataset_at(const LcRequest *request, const char *input, size_t index)
{
    GPtrArray *datasets = g_hash_table_lookup(request->inputs, input);
    return datasets && index < datasets->len ? datasets->pdata[index] : NULL;
}

const LcDataset *lc_request_dataset(const LcRequest *request, const char *input, size_t index)
{
    return dataset_at(request, input, index);
}

GPtrArray *lc_request_datasets(const LcRequest *request)
{
    GPtrArray *all = g_ptr_array_new();
    for (const LcInput *input = request->type->inputs; input->name; input++) {
        GPtrArray *datasets = g_hash_table_lookup(request->inputs, input->name);
        if (datasets)
            g_ptr_array_extend(all, datasets, NULL, NULL);
    }
    return all;
}

static const char *dataset_name(const LcDataset *dataset)
{
    return dataset->n_files > 0 ? dataset->files[0].name : lc_kind_name(dataset->kind);
}

LcReport *lc_request_section(const LcRequest *request, const char *input, size_t index,
                             LcReport *report)
{
    LcReport *section = lc_input_report(report, input);
    if (!lc_job_type_input(request->type, input, NULL)->several)
        return section;
    const char *name = dataset_name(dataset_at(request, input, index));
    bool is_taken = false;
    for (size_t earlier = 0; earlier < index; earlier++)
        is_taken |= g_str_equal(name, dataset_name(dataset_at(request, input, earlier)));
    g_autofree char *key = is_taken ? g_strdup_printf("%s (%zu)", name, index + 1) : g_strdup(name);
    return lc_report_section(section, key);
}

static bool shares_build(const LcDataset *dataset)
{
    return dataset->lends_positions || lc_kind_shares_build(dataset->kind);
}

static bool check_builds(const LcRequest *request, GError **error)
{
    g_autoptr(GPtrArray) datasets = lc_request_datasets(request);
    const LcDataset *first = NULL;
    for (guint i = 0; i < datasets->len; i++) {
        const LcDataset *dataset = datasets->pdata[i];
        if (!shares_build(dataset) || !dataset->build)
            continue;
        first = first ? first : dataset;
        if (lc_builds_agree(first->build, dataset->build))
            continue;
        bool is_certain = lc_build_is_known(first->build) && lc_build_is_known(dataset->build);
        return lc_fail(error, LC_ERROR_INPUT,
                       "%s is on the genome build %s, but %s is on %s; use files of one build%s",
                       dataset_name(first), first->build, dataset_name(dataset), dataset->build,
                       is_certain ? "" : " or, if these are one, state the same name for both");
    }
    return true;
}

void *lc_request_read(LcRequest *request, const char *input, size_t index, LcReport *report,
                      GError **error)
{
    LcDataset *dataset = dataset_at(request, input, index);
    if (!dataset || (error && *error))
        return NULL;
    LcReport *section = lc_request_section(request, input, index, report);
    LcReadFile read_file = lc_job_type_input(request->type, input, NULL)->read_file;
    void *content = lc_dataset_read(dataset, read_file, section, error);
    if (content && !check_builds(request, error)) {
        lc_kind_free_content(dataset->kind, content);
        return NULL;
    }
    return content;
}

bool lc_request_use_positions(LcRequest *request, const char *input, const char *build_in_file,
                              GError **error)
{
    LcDataset *dataset = dataset_at(request, input, 0);
    dataset->lends_positions = true;
    return lc_dataset_settle_build(dataset, build_in_file, error) && check_builds(request, error);
}

void lc_request_warn_of_builds(const LcRequest *request, LcReport *report)
{
    g_autoptr(GString) unstated = g_string_new(NULL);
    size_t n_with_positions = 0;
    for (const LcInput *input = request->type->inputs; input->name; input++) {
        bool is_stated = true;
        const LcDataset *dataset = NULL;
        for (size_t i = 0; (dataset = dataset_at(request, input->name, i)); i++) {
            n_with_positions += shares_build(dataset);
            is_stated &= !shares_build(dataset) || dataset->build;
        }
        if (!is_stated)
            g_string_append_printf(unstated, "%s%s", unstated->len ? ", " : "", input->name);
    }
    if (n_with_positions > 1 && unstated->len > 0)
        lc_report_warn(report, "build_unstated",
                       "no genome build is stated for %s, so it could not be checked that all "
                       "positions are on one build",
                       unstated->str);
}

static json_t *describe_dataset(const LcDataset *dataset)
{
    json_t *files = json_array();
    for (const LcFile *file = dataset->files; file < dataset->files + dataset->n_files; file++)
        json_array_append_new(files,
                              json_pack("{s:s, s:s?}", "name", file->name, "sha256", file->sha256));
    return json_pack("{s:s, s:s?, s:o}", "kind", lc_kind_name(dataset->kind), "build",
                     dataset->build, "files", files);
}

static json_t *describe_input(const LcInput *input, const GPtrArray *datasets)
{
    if (!input->several)
        return describe_dataset(datasets->pdata[0]);
    json_t *list = json_array();
    for (guint i = 0; i < datasets->len; i++)
        json_array_append_new(list, describe_dataset(datasets->pdata[i]));
    return list;
}

json_t *lc_request_provenance(const LcRequest *request)
{
    json_t *inputs = json_object();
    for (const LcInput *input = request->type->inputs; input->name; input++) {
        const GPtrArray *datasets = g_hash_table_lookup(request->inputs, input->name);
        if (datasets)
            json_object_set_new(inputs, input->name, describe_input(input, datasets));
    }
    return json_pack("{s:s, s:s, s:s, s:O, s:o, s:o*}", "version", LOCINET_VERSION,
                     "instruction_set", lc_numerics_isa(), "type", request->type->name,
                     "parameters", request->parameters, "inputs", inputs, "reference",
                     json_deep_copy(request->reference));
}

/* The datasets of the inputs that something is derived from. */
static GPtrArray *sources_of(const LcRequest *request, const LcDerived *derived)
{
    GPtrArray *sources = g_ptr_array_new();
    for (const char *const *input = derived->inputs; *input; input++)
        for (size_t i = 0; dataset_at(request, *input, i); i++)
            g_ptr_array_add(sources, dataset_at(request, *input, i));
    return sources;
}

/* The files' names are part of the key, since they name tissues and stand in reports. */
char *lc_request_key(const LcRequest *request, const LcDerived *derived)
{
    g_autoptr(GPtrArray) sources = sources_of(request, derived);
    g_autoptr(GPtrArray) without_checksum = lc_files_to_checksum(sources);
    if (without_checksum->len > 0)
        return NULL;
    g_autoptr(json_t) key = json_pack("[s]", derived->name);
    for (const char *const *input = derived->inputs; *input; input++) {
        json_array_append_new(key, json_string(*input));
        for (size_t i = 0; dataset_at(request, *input, i); i++)
            json_array_append_new(key, describe_dataset(dataset_at(request, *input, i)));
    }
    for (const char *const *name = derived->parameters; *name; name++)
        json_array_append(key, json_object_get(request->parameters, *name));
    return json_dumps(key, JSON_COMPACT);
}

static LcShared *make_with_notes(LcRequest *request, const LcDerived *derived, LcReport *report,
                                 GError **error)
{
    g_autoptr(LcReport) own_report = lc_report_new();
    LcShared *shared = derived->make(request, derived->context, own_report, error);
    g_autoptr(json_t) record = lc_report_record(own_report);
    lc_report_replay(report, record);
    if (!shared)
        return NULL;
    g_autoptr(GPtrArray) sources = sources_of(request, derived);
    json_t *builds = json_array();
    for (guint i = 0; i < sources->len; i++)
        json_array_append_new(builds, json_pack("s?", ((LcDataset *)sources->pdata[i])->build));
    shared->notes = json_pack("{s:O, s:o}", "report", record, "builds", builds);
    return shared;
}

static bool replay_notes(LcRequest *request, const LcDerived *derived, const json_t *notes,
                         LcReport *report, GError **error)
{
    lc_report_replay(report, json_object_get(notes, "report"));
    g_autoptr(GPtrArray) sources = sources_of(request, derived);
    for (guint i = 0; i < sources->len; i++) {
        LcDataset *dataset = sources->pdata[i];
        const json_t *build = json_array_get(json_object_get(notes, "builds"), i);
        if (!dataset->build)
            dataset->build = g_strdup(json_string_value(build));
    }
    return check_builds(request, error);
}

LcShared *lc_request_derive(LcRequest *request, const LcDerived *derived, LcReport *report,
                            GError **error)
{
    g_autofree char *key = lc_request_key(request, derived);
    g_autoptr(LcShared) found = lc_cache_find(request->cache, key);
    if (found) {
        lc_allowance_count((int64_t)found->bytes);
        return lc_allowance_check(0, error) &&
                       replay_notes(request, derived, found->notes, report, error)
                   ? g_steal_pointer(&found)
                   : NULL;
    }
    int64_t held = lc_allowance_held();
    g_autoptr(LcShared) made = make_with_notes(request, derived, report, error);
    if (!made || !lc_allowance_check(0, error)) /* it may have been cut short */
        return NULL;
    made->bytes = (size_t)MAX(lc_allowance_held() - held, 0);
    lc_cache_offer(request->cache, key, made);
    return g_steal_pointer(&made);
}
