#include "formats/table_index.h"

#include "locinet/memory.h"

#include <sys/stat.h>

enum {
    LARGE_FILE_BYTES = 4 << 20
};

bool lc_is_worth_an_index(const LcFile *file)
{
    struct stat status;
    return stat(file->path, &status) == 0 && status.st_size >= LARGE_FILE_BYTES;
}

/* Where it cannot be stored, the next job parses the files again. */
static void store(const LcTableIndex *index, const LcFile *whole, const void *content,
                  json_t *record)
{
    g_autoptr(LcIndexWriter) writer = lc_index_writer_new(whole, index->format, NULL);
    g_autoptr(json_t) head = writer ? index->describe(content) : NULL;
    g_autofree char *line =
        json_object_set(head, "report", record) == 0 ? json_dumps(head, JSON_COMPACT) : NULL;
    if (!line || !lc_index_write(writer, line, strlen(line), NULL) ||
        !lc_index_write(writer, "\n", 1, NULL) ||
        (index->write_arrays && !index->write_arrays(content, writer)))
        return;
    FILE *stored = lc_index_finish(writer, NULL);
    if (stored)
        fclose(stored);
}

static void *load(const LcTableIndex *index, const LcFile *whole, LcReport *report)
{
    g_autoptr(FILE) stream = lc_index_open(whole, index->format);
    g_autofree char *line = NULL;
    size_t capacity = 0;
    g_autoptr(json_t) head =
        stream && getline(&line, &capacity, stream) > 0 ? json_loads(line, 0, NULL) : NULL;
    void *content = head ? index->load(whole->name, head, stream) : NULL;
    if (content)
        lc_report_replay(report, json_object_get(head, "report"));
    return content;
}

void *lc_read_through_index(const LcTableIndex *index, const LcFile *files, size_t n_files,
                            LcReport *report, GError **error)
{
    g_autofree char *checksum =
        index->checksum ? index->checksum(files, n_files) : g_strdup(files->sha256);
    if (!checksum || !files->index_folder)
        return index->parse(files, n_files, report, error);
    LcFile whole = files[0];
    whole.sha256 = checksum;
    void *content = load(index, &whole, report);
    if (content)
        return content;
    g_autoptr(LcReport) account = lc_report_new();
    content = index->parse(files, n_files, account, error);
    g_autoptr(json_t) record = lc_report_record(account);
    lc_report_replay(report, record);
    if (content)
        store(index, &whole, content, record);
    return content;
}

json_t *lc_names_to_json(const LcNames *names)
{
    json_t *array = json_array();
    for (uint32_t i = 0; i < lc_names_count(names); i++)
        json_array_append_new(array, json_string(lc_names_get(names, i)));
    return array;
}

void lc_names_add_json(LcNames *names, const json_t *array)
{
    for (size_t i = 0; json_is_string(json_array_get(array, i)); i++)
        lc_names_add(names, json_string_value(json_array_get(array, i)));
}

json_t *lc_aliases_to_json(const LcAliases *aliases)
{
    json_t *array = aliases ? json_array() : json_null();
    for (size_t i = 0; aliases && i < aliases->count; i++) {
        const LcAlias *alias = &aliases->pairs[i];
        json_array_append_new(
            array, json_pack("[ssb]", alias->name, alias->other_name, alias->is_synonym));
    }
    return array;
}

bool lc_aliases_from_json(const json_t *array, LcAliases **aliases)
{
    if (!json_is_array(array))
        return json_is_null(array);
    LcAliases *made = *aliases = lc_aliases_new();
    for (; made->count < json_array_size(array); made->count++) {
        const char *name = NULL, *other_name = NULL;
        int is_synonym = 0;
        if (json_unpack(json_array_get(array, made->count), "[ssb]", &name, &other_name,
                        &is_synonym) != 0 ||
            !LC_MAKE_ROOM(made->pairs, made->count, NULL))
            return false;
        made->pairs[made->count] =
            (LcAlias){g_string_chunk_insert(made->strings, name),
                      g_string_chunk_insert(made->strings, other_name), is_synonym};
    }
    return true;
}
