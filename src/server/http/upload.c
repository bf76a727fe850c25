#include "server/http/upload.h"

#include "request/dataset.h"
#include "server/service/fields.h"
#include "server/service/labels.h"
#include "server/service/limits.h"
#include "server/service/problem.h"

#include <string.h>

enum {
    PARSER_BYTES = 1 << 16,
    MAX_TEXT_BYTES = 255, /* of a build or a file's name */
};

struct LcUpload {
    struct MHD_PostProcessor *parser;
    LcStaging *files;
    json_t *fields;
    GError *error;

    /* The part of the form that is arriving. */
    char *field;
    char *file_name;
    uint64_t size;
    GString *value; /* unless it is a file */
};

static bool check_text(const char *what, const char *text, size_t size, size_t max_size,
                       GError **error)
{
    bool is_text = size <= max_size && g_utf8_validate_len(text, size, NULL);
    for (size_t i = 0; is_text && i < size; i++)
        is_text = !g_ascii_iscntrl(text[i]);
    return is_text ||
           lc_fail(error, LC_ERROR_USAGE, "%s must be one line of UTF-8 text, of at most %zu bytes",
                   what, max_size);
}

static bool check_value(const LcUpload *upload, GError **error)
{
    return check_text(upload->field, upload->value->str, upload->value->len, LC_MAX_LABEL_BYTES,
                      error);
}

static bool is_in_file(const LcUpload *upload)
{
    return g_strcmp0(upload->field, "file") == 0;
}

static bool begin_file(LcUpload *upload, const char *given_name, GError **error)
{
    if (!given_name || *given_name == '\0')
        return lc_fail(error, LC_ERROR_USAGE,
                       "the field 'file' must be a file with a name; with curl, -F file=@NAME");
    size_t index = json_array_size(lc_staging_files(upload->files));
    if (index == LC_MAX_UPLOAD_FILES)
        return lc_refuse(error, LC_TOO_LARGE, "a dataset has at most %d files",
                         LC_MAX_UPLOAD_FILES);
    g_autofree char *name = g_path_get_basename(given_name);
    g_autofree char *stored_name = g_strdup_printf("%zu", index);
    return check_text("a file's name", name, strlen(name), MAX_TEXT_BYTES, error) &&
           lc_staging_begin_file(upload->files, stored_name, name, error);
}

static bool end_part(LcUpload *upload, GError **error)
{
    if (!upload->field || is_in_file(upload))
        return true;
    if (json_object_get(upload->fields, upload->field))
        return lc_fail(error, LC_ERROR_USAGE, "the field '%s' is given twice", upload->field);
    if (!check_value(upload, error))
        return false;
    if (upload->value->len > 0) /* a browser also sends the fields that were left empty */
        json_object_set_new(upload->fields, upload->field, json_string(upload->value->str));
    return true;
}

static bool begin_part(LcUpload *upload, const char *field, const char *file_name, GError **error)
{
    static const char *const known[] = {"name", "kind", "build", "file", NULL};
    if (!field)
        return lc_refuse(error, LC_MALFORMED, "a part of the form has no name in quotes");
    if (!end_part(upload, error) || !lc_check_field("field", field, known, error))
        return false;
    g_free(upload->field);
    g_free(upload->file_name);
    upload->field = g_strdup(field);
    upload->file_name = g_strdup(file_name);
    upload->size = 0;
    g_string_truncate(upload->value, 0);
    return !is_in_file(upload) || begin_file(upload, file_name, error);
}

static bool continue_part(LcUpload *upload, const char *bytes, size_t size, GError **error)
{
    upload->size += size;
    if (is_in_file(upload))
        return lc_staging_write(upload->files, bytes, size, error);
    g_string_append_len(upload->value, bytes, (gssize)size);
    return upload->size <= LC_MAX_LABEL_BYTES || check_value(upload, error);
}

static enum MHD_Result take_piece(void *data, enum MHD_ValueKind kind G_GNUC_UNUSED,
                                  const char *field, const char *file_name,
                                  const char *type G_GNUC_UNUSED,
                                  const char *encoding G_GNUC_UNUSED, const char *bytes,
                                  uint64_t offset, size_t size)
{
    LcUpload *upload = data;
    /* The parser may open a part with an empty piece, so that two have the offset 0. */
    bool is_same_part = upload->field && offset == upload->size &&
                        g_strcmp0(field, upload->field) == 0 &&
                        g_strcmp0(file_name, upload->file_name) == 0;
    bool is_taken = (is_same_part || begin_part(upload, field, file_name, &upload->error)) &&
                    continue_part(upload, bytes, size, &upload->error);
    return is_taken ? MHD_YES : MHD_NO;
}

/* libmicrohttpd takes all that follows "boundary=" for the boundary, and reads the request's own
 * header. So the header loses its other parameters, in place. */
static void keep_only_boundary(char *parameters)
{
    g_autoptr(GRegex) pattern =
        g_regex_new(";\\s*boundary=(\"[^\"]+\"|[^;\\s]+)", G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(pattern, parameters, 0, &match))
        return;
    g_autofree char *boundary = g_match_info_fetch(match, 1);
    g_snprintf(parameters, strlen(parameters) + 1, ";boundary=%s", boundary);
}

LcUpload *lc_upload_new(const LcStore *store, struct MHD_Connection *connection, GError **error)
{
    static const char form[] = MHD_HTTP_POST_ENCODING_MULTIPART_FORMDATA;
    const char *type =
        MHD_lookup_connection_value(connection, MHD_HEADER_KIND, MHD_HTTP_HEADER_CONTENT_TYPE);
    g_autoptr(LcUpload) upload = g_new(LcUpload, 1);
    *upload = (LcUpload){
        .files = lc_staging_new(store),
        .fields = json_object(),
        .value = g_string_new(NULL),
    };
    if (type && g_ascii_strncasecmp(type, form, strlen(form)) == 0) {
        keep_only_boundary((char *)type + strlen(form));
        upload->parser = MHD_create_post_processor(connection, PARSER_BYTES, take_piece, upload);
    }
    if (upload->parser)
        return g_steal_pointer(&upload);
    lc_refuse(error, LC_WRONG_MEDIA_TYPE,
              "expected %s with a boundary, as from curl -F name=NAME -F kind=KIND -F file=@FILE; "
              "or application/json, for files under a data root",
              form);
    return NULL;
}

void lc_upload_free(LcUpload *upload)
{
    if (!upload)
        return;
    g_clear_pointer(&upload->parser, MHD_destroy_post_processor);
    lc_staging_free(upload->files);
    json_decref(upload->fields);
    g_free(upload->field);
    g_free(upload->file_name);
    g_string_free(upload->value, true);
    g_free(upload);
}

bool lc_upload_feed(LcUpload *upload, const char *bytes, size_t size, GError **error)
{
    if (MHD_post_process(upload->parser, bytes, size) == MHD_YES)
        return true;
    g_clear_pointer(&upload->files, lc_staging_free);
    if (!upload->error)
        return lc_refuse(error, LC_MALFORMED, "the multipart form is malformed");
    g_propagate_error(error, g_steal_pointer(&upload->error));
    return false;
}

static bool check_whole(LcUpload *upload, GError **error)
{
    if (MHD_destroy_post_processor(g_steal_pointer(&upload->parser)) != MHD_YES)
        return lc_refuse(error, LC_MALFORMED, "the multipart form ends before its last boundary");
    return end_part(upload, error) && lc_check_dataset_fields(upload->fields, error) &&
           (json_array_size(lc_staging_files(upload->files)) > 0 ||
            lc_fail(error, LC_ERROR_USAGE, "the field 'file' is missing"));
}

bool lc_check_build_field(json_t *fields, GError **error)
{
    if (lc_text_is(fields, "build", ""))
        json_object_set_new(fields, "build", json_null());
    const char *build = lc_text_at(fields, "build");
    return !build || check_text("build", build, strlen(build), MAX_TEXT_BYTES, error);
}

bool lc_check_dataset_fields(json_t *fields, GError **error)
{
    LcKind kind = 0;
    return lc_require_text(fields, "name", error) && lc_require_text(fields, "kind", error) &&
           lc_dataset_label_settle(fields, error) &&
           lc_kind_parse(lc_text_at(fields, "kind"), &kind, error) &&
           lc_check_build_field(fields, error);
}

json_t *lc_upload_finish(LcUpload *upload, GError **error)
{
    return check_whole(upload, error) ? json_incref(upload->fields) : NULL;
}

LcStaging *lc_upload_files(const LcUpload *upload)
{
    return upload->files;
}
