#include "server/queue/submission.h"

#include "analyses/list.h"
#include "request/reference.h"
#include "server/queue/follow_up.h"
#include "server/queue/job_record.h"
#include "server/service/fields.h"
#include "server/service/labels.h"
#include "server/service/limits.h"
#include "server/service/problem.h"
#include "server/store/datasets.h"
#include "server/store/redaction.h"
#include "server/store/references.h"

#include <string.h>

/* What resolving the inputs of one request needs. */
typedef struct {
    const LcStore *store;
    const LcUser *user;
    LcSubmission *submission;
} Resolver;

static json_t *stage_lines(LcStaging *staging, const LcInput *input, const json_t *lines,
                           GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(lines); i++) {
        const char *line = json_string_value(json_array_get(lines, i));
        if (!line || strpbrk(line, "\r\n")) {
            lc_fail(error, LC_ERROR_USAGE, "item %zu must be a text of one line", i + 1);
            return NULL;
        }
        g_string_append_c(g_string_append(text, line), '\n');
    }
    g_autofree char *name = lc_inline_file_name(input->name);
    if (!lc_staging_begin_file(staging, name, name, error) ||
        !lc_staging_write(staging, text->str, text->len, error))
        return NULL;
    return json_pack("{s:I}", "lines", (json_int_t)json_array_size(lines));
}

/* `given` is `{lines, build}`. */
static json_t *stage_list(LcStaging *staging, const LcInput *input, json_t *given, GError **error)
{
    json_t *lines = NULL, *build = NULL;
    if (json_unpack(given, "{s:o, s?o !}", "lines", &lines, "build", &build) != 0 ||
        !json_is_array(lines) || (build && !json_is_null(build) && !json_is_string(build))) {
        lc_fail(error, LC_ERROR_USAGE,
                "expected {lines, build}: a list of texts, and perhaps a genome build's name");
        return NULL;
    }
    if (json_is_string(build) && !lc_check_name(json_string_value(build), error)) {
        g_prefix_error(error, "'build': ");
        return NULL;
    }
    json_t *record = stage_lines(staging, input, lines, error);
    if (record && json_is_string(build))
        json_object_set_new(record, "build", json_deep_copy(build));
    return record;
}

static json_t *find_dataset(const Resolver *resolver, const char *reference, GError **error)
{
    g_autoptr(GError) cause = NULL;
    json_t *dataset = lc_datasets_find(resolver->store, resolver->user, reference, &cause);
    /* It is the field that is wrong; a 404 would say that the route is. */
    if (cause && g_error_matches(cause, LC_REFUSAL, LC_NOT_FOUND))
        lc_fail(error, LC_ERROR_USAGE, "%s", cause->message);
    else if (cause)
        g_propagate_error(error, g_steal_pointer(&cause));
    return dataset;
}

/* Returns the id of the dataset that `reference` names. */
static json_t *resolve_dataset(const Resolver *resolver, const json_t *reference, GError **error)
{
    if (!json_is_string(reference)) {
        lc_fail(error, LC_ERROR_USAGE, "expected the id or name of a dataset");
        return NULL;
    }
    g_autoptr(json_t) dataset = find_dataset(resolver, json_string_value(reference), error);
    if (!dataset)
        return NULL;
    const char *name = lc_text_at(dataset, "name");
    if (lc_text_is(dataset, "status", "failed")) {
        lc_fail(error, LC_ERROR_INPUT, "the dataset %s failed to import: %s", name,
                lc_text_at(json_object_get(dataset, "error"), "detail"));
        return NULL;
    }
    LcSubmission *submission = resolver->submission;
    if (lc_text_is(dataset, "status", "importing") && !submission->importing)
        submission->importing = g_strdup(name);
    if (lc_holds_samples(dataset) && !lc_text_is(dataset, "owner", resolver->user->name))
        json_object_set_new(submission->fields, "borrows_samples", json_true());
    json_t *id = json_object_get(dataset, "id");
    json_array_append(json_object_get(submission->fields, "datasets"), id);
    return json_deep_copy(id);
}

static json_t *resolve_input(const Resolver *resolver, const LcInput *input, json_t *given,
                             GError **error)
{
    if (json_is_object(given) && lc_input_may_be_inline(input))
        return stage_list(resolver->submission->inline_files, input, given, error);
    if (!json_is_array(given))
        return resolve_dataset(resolver, given, error);
    if (lc_input_may_be_inline(input))
        return stage_lines(resolver->submission->inline_files, input, given, error);
    if (json_array_size(given) > LC_MAX_INPUT_DATASETS) {
        lc_fail(error, LC_ERROR_USAGE, "expected at most %d datasets", LC_MAX_INPUT_DATASETS);
        return NULL;
    }
    g_autoptr(json_t) ids = json_array();
    for (size_t i = 0; i < json_array_size(given); i++)
        if (json_array_append_new(ids, resolve_dataset(resolver, json_array_get(given, i), error)))
            return NULL;
    return g_steal_pointer(&ids);
}

static bool resolve_inputs(const Resolver *resolver, const LcJobType *type, json_t *inputs,
                           GError **error)
{
    json_t *resolved = json_object_get(resolver->submission->fields, "inputs");
    const char *name = NULL;
    json_t *given = NULL;
    json_object_foreach (inputs, name, given) {
        const LcInput *input = lc_job_type_input(type, name, error);
        if (!input)
            return false;
        if (!json_is_null(given) &&
            json_object_set_new(resolved, name, resolve_input(resolver, input, given, error)) !=
                0) {
            g_prefix_error(error, "the input '%s': ", name);
            return false;
        }
    }
    return true;
}

static bool fill_from_reference(const Resolver *resolver, const LcJobType *type,
                                const json_t *request, GError **error)
{
    const json_t *name = json_object_get(request, "reference");
    if (!name || json_is_null(name))
        return true;
    if (!json_is_string(name))
        return lc_fail(error, LC_ERROR_USAGE, "'reference' must be the name of a published one");
    g_autoptr(json_t) reference =
        lc_references_find(resolver->store, json_string_value(name), error);
    if (!reference)
        return false;
    json_t *fields = resolver->submission->fields;
    json_t *used = lc_reference_for_job(reference, type, json_object_get(request, "inputs"));
    json_object_set_new(fields, "reference", used);
    const char *input = NULL;
    const json_t *credits = NULL;
    json_object_foreach (json_object_get(used, "inputs"), input, credits) {
        const json_t *entry = json_object_get(json_object_get(reference, "inputs"), input);
        g_autoptr(GError) cause = NULL;
        json_t *id = resolve_dataset(resolver, json_object_get(entry, "dataset"), &cause);
        if (json_object_set_new(json_object_get(fields, "inputs"), input, id) != 0)
            return lc_fail(error, LC_ERROR_USAGE,
                           "the input '%s' of the reference %s cannot be had, so an administrator "
                           "must publish it again: %s",
                           input, lc_text_at(reference, "name"), cause->message);
    }
    return true;
}

static bool check_shape(json_t *request, GError **error)
{
    static const char *const fields[] = {"type", "name", "reference", "inputs", "parameters", NULL};
    if (!json_is_object(request))
        return lc_fail(error, LC_ERROR_USAGE,
                       "expected an object: {type, name, reference, inputs, parameters}");
    const char *field = NULL;
    json_t *value = NULL;
    json_object_foreach (request, field, value) {
        if (!lc_check_field("field", field, fields, error))
            return false;
    }
    if (!lc_text_at(request, "type"))
        return lc_fail(error, LC_ERROR_USAGE, "'type' must name a job type, such as \"scan\"");
    const json_t *inputs = json_object_get(request, "inputs");
    if (inputs && !json_is_object(inputs))
        return lc_fail(error, LC_ERROR_USAGE, "'inputs' must be an object of names and datasets");
    const json_t *name = json_object_get(request, "name");
    if (!name || json_is_null(name))
        return true;
    return json_is_string(name) ? lc_label_settle(request, error)
                                : lc_fail(error, LC_ERROR_USAGE, "'name' must be a text");
}

LcSubmission *lc_submission_new(const LcStore *store, const LcUser *user, json_t *body,
                                GError **error)
{
    if (!check_shape(body, error))
        return NULL;
    g_autoptr(LcSubmission) submission = g_new0(LcSubmission, 1);
    submission->inline_files = lc_staging_new(store);
    g_autoptr(json_t) inputs = json_object();
    g_autoptr(json_t) request =
        lc_expand_follow_up(store, user, body, submission->inline_files, inputs, error);
    if (!request)
        return NULL;
    const LcJobType *type = lc_job_type_find(lc_text_at(request, "type"), error);
    const json_t *given = json_object_get(request, "parameters");
    json_t *parameters = type ? lc_parameters_resolve(type->parameters, given, error) : NULL;
    if (!parameters)
        return NULL;

    submission->fields = json_pack("{s:s, s:s?, s:O, s:o, s:[]}", "type", type->name, "name",
                                   lc_text_at(request, "name"), "inputs", inputs, "parameters",
                                   parameters, "datasets");
    Resolver resolver = {store, user, submission};
    if (!resolve_inputs(&resolver, type, json_object_get(request, "inputs"), error) ||
        !fill_from_reference(&resolver, type, request, error))
        return NULL;
    g_autofree char *folder =
        lc_store_path(store, LC_AREA_TEMPORARY, lc_staging_id(submission->inline_files));
    submission->job = lc_job_from_record(store, submission->fields, folder, error);
    if (submission->job)
        lc_job_set_owner(submission->job, user->id);
    return submission->job ? g_steal_pointer(&submission) : NULL;
}

void lc_submission_free(LcSubmission *submission)
{
    if (!submission)
        return;
    lc_job_free(submission->job);
    lc_staging_free(submission->inline_files);
    json_decref(submission->fields);
    g_free(submission->importing);
    g_free(submission);
}
