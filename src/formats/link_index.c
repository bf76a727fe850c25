/* The index of a set of link files, with the links sorted. */
#include "formats/link_table.h"
#include "formats/table_index.h"
#include "locinet/builds.h"
#include "locinet/memory.h"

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

static json_t *describe(const void *content)
{
    const LcLinkTable *table = content;
    json_t *symbols = json_array();
    for (guint i = 0; i < table->symbols->len; i++)
        json_array_append_new(symbols, json_pack("s?", table->symbols->pdata[i]));
    return json_pack("{s:s?, s:o, s:o, s:o, s:o, s:I}", "build", table->build, "chromosomes",
                     lc_names_to_json(table->chromosomes), "tissues",
                     lc_names_to_json(table->tissues), "genes", lc_names_to_json(table->genes),
                     "symbols", symbols, "links", (json_int_t)table->links.count);
}

static bool write_links(const void *content, LcIndexWriter *writer)
{
    const LcLinkTable *table = content;
    return lc_index_write(writer, table->links.at, table->links.count * sizeof(LcLink), NULL);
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
    lc_names_add_json(table->chromosomes, json_object_get(head, "chromosomes"));
    lc_names_add_json(table->tissues, json_object_get(head, "tissues"));
    lc_names_add_json(table->genes, json_object_get(head, "genes"));
    const json_t *symbols = json_object_get(head, "symbols");
    for (uint32_t i = 0; i < lc_names_count(table->genes); i++)
        g_ptr_array_add(table->symbols, g_strdup(json_string_value(json_array_get(symbols, i))));
    size_t count = (size_t)lc_integer_at(head, "links");
    LcLink *links = count > 0 && count / 2 <= LC_MAX_LINKS ? LC_NEW(LcLink, count, NULL) : NULL;
    table->links = (LcLinks){links, count, count, count};
    return links && fread(links, sizeof *links, count, index) == count && is_sound(table);
}

static void *load(const char *name, const json_t *head, FILE *arrays)
{
    g_autoptr(LcLinkTable) table = lc_link_table_new(name);
    return load_table(table, arrays, head) ? g_steal_pointer(&table) : NULL;
}

LcLinkTable *lc_read_links_through_index(const LcFile *files, size_t n_files, LcReadLinks read,
                                         LcReport *report, GError **error)
{
    LcTableIndex index = {"links 2", (LcParseTable)read, describe, write_links,
                          load,      joint_checksum};
    return lc_read_through_index(&index, files, n_files, report, error);
}
