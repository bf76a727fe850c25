#include "locinet/samples.h"

#include "locinet/memory.h"
#include "locinet/spelling.h"

enum {
    N_SHOWN_IDS = 3
};

void lc_sample_column_clear(LcSampleColumn *column)
{
    g_free(column->values);
    lc_names_free(column->levels);
    g_free(column->level_of);
}

void lc_sample_table_free(LcSampleTable *table)
{
    if (!table)
        return;
    for (size_t i = 0; i < table->n_columns; i++)
        lc_sample_column_clear(&table->columns[i]);
    if (table->samples.across)
        g_free(table->samples.across->ids);
    g_free(table->samples.across);
    g_free(table->lines);
    g_free(table->columns);
    g_free(table->samples.ids);
    g_clear_pointer(&table->strings, g_string_chunk_free);
    g_free(table);
}

static bool has_families(const LcSamples *samples)
{
    for (uint32_t i = 0; i < samples->count; i++)
        if (samples->ids[i].family && strcmp(samples->ids[i].family, "0") != 0)
            return true;
    return false;
}

/* No id holds a tab, so the pairs ("a b", "c") and ("a", "b c") keep apart. */
static char *make_key(LcSampleId id, bool by_family)
{
    return by_family ? g_strjoin("\t", id.family, id.individual, NULL) : g_strdup(id.individual);
}

static char *describe(LcSampleId id)
{
    return id.family ? g_strdup_printf("FID '%.60s' IID '%.60s'", id.family, id.individual)
                     : g_strdup_printf("'%.60s'", id.individual);
}

/* The samples' keys, numbered like the samples. */
static LcNames *index_samples(const LcSamples *samples, const LcSamples *other, bool by_family,
                              GError **error)
{
    g_autoptr(LcNames) keys = lc_names_new();
    for (uint32_t i = 0; i < samples->count; i++) {
        g_autofree char *key = make_key(samples->ids[i], by_family);
        if (lc_names_add(keys, key) == i)
            continue;
        g_autofree char *id = describe(samples->ids[i]);
        if (by_family || !has_families(samples))
            lc_fail(error, LC_ERROR_INPUT, "%s has the sample %s twice", samples->source, id);
        else
            lc_fail(error, LC_ERROR_INPUT,
                    "%s has the IID '%.60s' twice, and %s has no FID to tell the two apart",
                    samples->source, samples->ids[i].individual, other->source);
        return NULL;
    }
    return g_steal_pointer(&keys);
}

static char *describe_first(const LcSamples *samples)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s has %u", samples->source, samples->count);
    for (uint32_t i = 0; i < MIN(samples->count, N_SHOWN_IDS); i++) {
        g_autofree char *id = describe(samples->ids[i]);
        g_string_append_printf(text, "%s%s", i == 0 ? ", such as " : ", ", id);
    }
    return g_string_free(text, false);
}

static uint32_t count_among(const LcSamples *samples, GHashTable *individuals)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < samples->count; i++)
        count += g_hash_table_contains(individuals, samples->ids[i].individual) != 0;
    return count;
}

bool lc_samples_lie_across(const LcSamples *genotyped, const LcSamples *table)
{
    if (!table->across)
        return false;
    g_autoptr(GHashTable) individuals = g_hash_table_new(g_str_hash, g_str_equal);
    for (uint32_t i = 0; i < genotyped->count; i++)
        g_hash_table_add(individuals, (char *)genotyped->ids[i].individual);
    return count_among(table->across, individuals) >
               MIN(genotyped->count, table->across->count) / 2 &&
           count_among(table, individuals) == 0;
}

uint32_t *lc_samples_join(const LcSamples *genotyped, const LcSamples *table, bool may_be_empty,
                          LcReport *report, GError **error)
{
    table = lc_samples_lie_across(genotyped, table) ? table->across : table;
    bool by_family = has_families(genotyped) && has_families(table);
    g_autoptr(LcNames) samples = index_samples(genotyped, table, by_family, error);
    g_autoptr(LcNames) keys = samples ? index_samples(table, genotyped, by_family, error) : NULL;
    g_autofree uint32_t *rows = keys ? LC_NEW(uint32_t, genotyped->count, error) : NULL;
    if (!rows)
        return NULL;
    uint32_t n_shared = 0;
    for (uint32_t i = 0; i < genotyped->count; i++) {
        rows[i] = lc_names_find(keys, lc_names_get(samples, i));
        n_shared += rows[i] != LC_NONE;
    }
    if (n_shared == 0 && !may_be_empty) {
        g_autofree char *first = describe_first(genotyped);
        g_autofree char *second = describe_first(table);
        lc_fail(error, LC_ERROR_INPUT, "no sample id is shared: %s; %s", first, second);
        return NULL;
    }
    for (uint32_t row = 0; row < table->count; row++)
        if (lc_names_find(samples, lc_names_get(keys, row)) == LC_NONE)
            lc_report_drop(report, "samples_without_genotypes", "%s", table->ids[row].individual);
    lc_report_text(report, "joined_on", by_family ? "FID and IID" : "IID");
    lc_report_count(report, "genotyped_samples", n_shared);
    return g_steal_pointer(&rows);
}

const LcSampleColumn *lc_find_column(const LcSampleTable *table, const char *parameter,
                                     const char *name, GError **error)
{
    const LcSampleColumn *similar = NULL;
    size_t n_similar = 0;
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (const LcSampleColumn *column = table->columns; column < table->columns + table->n_columns;
         column++) {
        if (g_str_equal(column->name, name))
            return column;
        if (g_ascii_strcasecmp(column->name, name) == 0) {
            similar = column;
            n_similar++;
        }
        g_ptr_array_add(known, (char *)column->name);
    }
    if (n_similar == 1)
        return similar;
    lc_fail_unknown(error, "column", name, known);
    g_prefix_error(error, "%s, in %s: ", parameter, table->samples.source);
    return NULL;
}
