/* The index of a set of link files: a line of JSON with the names and what was reported, and then
 * the sorted links as they lie in memory. */
#include "base/json.h"
#include "formats/index_file.h"
#include "formats/link_table.h"
#include "locinet/builds.h"
#include "locinet/memory.h"

static const char INDEX_FORMAT[] = "links 2";

/* One checksum over all the files and their names, which matter since they name the tissues. NULL
 * if no index can be kept. */
static char *joint_checksum(const LcFile *files, size_t n_files)
{
    g_autoptr(GString) all = g_string_new(NULL);
    for (const LcFile *file = files; file < files + n_files; file++) {
        if (!file->index_folder || !file->sha256)
            return NULL;
        g_string_append_printf(all, "%s %s\n", file->sha256, file->name);
    }
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, all->str, (gssize)all->len);
}

static json_t *names_to_json(const LcNames *names)
{
    json_t *array = json_array();
    for (uint32_t i = 0; i < lc_names_count(names); i++)
        json_array_append_new(array, json_string(lc_names_get(names, i)));
    return array;
}

static void names_from_json(LcNames *names, const json_t *array)
{
    for (size_t i = 0; json_is_string(json_array_get(array, i)); i++)
        lc_names_add(names, json_string_value(json_array_get(array, i)));
}

static char *describe(const LcLinkTable *table, json_t *record)
{
    json_t *symbols = json_array();
    for (guint i = 0; i < table->symbols->len; i++)
        json_array_append_new(symbols, json_pack("s?", table->symbols->pdata[i]));
    json_t *head =
        json_pack("{s:O, s:s?, s:o, s:o, s:o, s:o, s:I}", "report", record, "build", table->build,
                  "chromosomes", names_to_json(table->chromosomes), "tissues",
                  names_to_json(table->tissues), "genes", names_to_json(table->genes), "symbols",
                  symbols, "links", (json_int_t)table->links.count);
    char *text = json_dumps(head, JSON_COMPACT);
    json_decref(head);
    return text;
}

static bool store(const LcFile *whole, const LcLinkTable *table, json_t *record, GError **error)
{
    g_autoptr(LcIndexWriter) writer = lc_index_writer_new(whole, INDEX_FORMAT, error);
    g_autofree char *head = describe(table, record);
    if (!writer || !lc_index_write(writer, head, strlen(head), error) ||
        !lc_index_write(writer, "\n", 1, error) ||
        !lc_index_write(writer, table->links.at, table->links.count * sizeof(LcLink), error))
        return false;
    g_autoptr(FILE) index = lc_index_finish(writer, error);
    return index != NULL;
}

static bool is_sound(const LcLinkTable *table)
{
    uint32_t n_chromosomes = lc_names_count(table->chromosomes);
    uint32_t n_tissues = lc_names_count(table->tissues);
    for (size_t i = 0; i < table->links.count; i++) {
        LcLink link = table->links.at[i];
        if (!link.tissues || link.gene >= table->symbols->len ||
            lc_site_chromosome(link.site) >= n_chromosomes)
            return false;
        link.tissues = UINT64_C(1) << (g_bit_storage(link.tissues) - 1);
        if (lc_link_pop_tissue(&link) >= n_tissues)
            return false;
    }
    return true;
}

static bool load_table(LcLinkTable *table, FILE *index, const json_t *head)
{
    const char *build = lc_text_at(head, "build");
    table->build = build ? lc_build_find(build) : NULL;
    names_from_json(table->chromosomes, json_object_get(head, "chromosomes"));
    names_from_json(table->tissues, json_object_get(head, "tissues"));
    names_from_json(table->genes, json_object_get(head, "genes"));
    const json_t *symbols = json_object_get(head, "symbols");
    for (uint32_t i = 0; i < lc_names_count(table->genes); i++)
        g_ptr_array_add(table->symbols, g_strdup(json_string_value(json_array_get(symbols, i))));
    size_t count = (size_t)lc_integer_at(head, "links");
    LcLink *links = count > 0 && count / 2 <= LC_MAX_LINKS ? LC_NEW(LcLink, count, NULL) : NULL;
    table->links = (LcLinks){links, count, count, count};
    return links && fread(links, sizeof *links, count, index) == count && is_sound(table);
}

/* NULL if there is no index, or it is damaged. */
static LcLinkTable *load(const LcFile *whole, LcReport *report)
{
    g_autoptr(FILE) index = lc_index_open(whole, INDEX_FORMAT);
    g_autofree char *line = NULL;
    size_t capacity = 0;
    json_t *head = index && getline(&line, &capacity, index) > 0 ? json_loads(line, 0, NULL) : NULL;
    g_autoptr(LcLinkTable) table = lc_link_table_new(whole->name);
    bool ok = head && load_table(table, index, head);
    if (ok)
        lc_report_replay(report, json_object_get(head, "report"));
    json_decref(head);
    return ok ? g_steal_pointer(&table) : NULL;
}

LcLinkTable *lc_read_links_through_index(const LcFile *files, size_t n_files, LcReadLinks read,
                                         LcReport *report, GError **error)
{
    g_autofree char *checksum = joint_checksum(files, n_files);
    if (!checksum)
        return read(files, n_files, report, error);
    LcFile whole = files[0];
    whole.sha256 = checksum;
    g_autoptr(LcLinkTable) table = load(&whole, report);
    if (table)
        return g_steal_pointer(&table);
    g_autoptr(LcReport) account = lc_report_new();
    table = read(files, n_files, account, error);
    json_t *record = lc_report_record(account);
    lc_report_replay(report, record);
    bool ok = table && store(&whole, table, record, error);
    json_decref(record);
    return ok ? g_steal_pointer(&table) : NULL;
}
