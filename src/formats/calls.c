#include "formats/calls.h"

enum {
    CONVERSION_BYTES = 1 << 18
};

/* Consecutive variants, which are consecutive records of one file. */
typedef struct {
    const LcRecords *records;
    uint32_t first_variant, first_record, count;
} Run;

typedef struct {
    GPtrArray *files; /* of LcRecords */
    GArray *runs;
    uint32_t n_variants;
} Source;

/* As many of `count` variants from `first` on as are in one run. */
static Run run_at(const Source *source, uint32_t first, uint32_t count)
{
    const Run *runs = (const Run *)source->runs->data;
    size_t low = 0;
    for (size_t high = source->runs->len; high - low > 1;) {
        size_t middle = (low + high) / 2;
        *(runs[middle].first_variant <= first ? &low : &high) = middle;
    }
    uint32_t n_before = first - runs[low].first_variant;
    return (Run){runs[low].records, first, runs[low].first_record + n_before,
                 MIN(count, runs[low].count - n_before)};
}

static bool read_nearest_calls(Run run, uint8_t *calls, GError **error)
{
    size_t n_samples = run.records->n_samples;
    uint32_t batch = (uint32_t)MIN(run.count, 1 + CONVERSION_BYTES / sizeof(LcDosage) / n_samples);
    g_autofree LcDosage *dosages = g_new(LcDosage, batch * n_samples);
    for (uint32_t i = 0; i < run.count; i++, calls += lc_packed_size(n_samples)) {
        if (i % batch == 0 && !run.records->read_dosages(run.records, run.first_record + i,
                                                         MIN(batch, run.count - i), dosages, error))
            return false;
        lc_nearest_calls(dosages + i % batch * n_samples, n_samples, calls);
    }
    return true;
}

static bool read_whole_dosages(Run run, LcDosage *dosages, GError **error)
{
    size_t n_samples = run.records->n_samples, row_size = lc_packed_size(n_samples);
    g_autofree uint8_t *calls = g_malloc(run.count * row_size);
    if (!run.records->read_calls(run.records, run.first_record, run.count, calls, error))
        return false;
    for (uint32_t i = 0; i < run.count; i++)
        lc_dosages_of_calls(calls + i * row_size, n_samples, dosages + i * n_samples);
    return true;
}

static bool read_calls(const void *source, uint32_t first, uint32_t count, uint8_t *calls,
                       GError **error)
{
    for (uint32_t done = 0; done < count;) {
        Run run = run_at(source, first + done, count - done);
        const LcRecords *records = run.records;
        uint8_t *to = calls + done * lc_packed_size(records->n_samples);
        if (records->read_calls
                ? !records->read_calls(records, run.first_record, run.count, to, error)
                : !read_nearest_calls(run, to, error))
            return false;
        done += run.count;
    }
    return true;
}

static bool read_dosages(const void *source, uint32_t first, uint32_t count, LcDosage *dosages,
                         GError **error)
{
    for (uint32_t done = 0; done < count;) {
        Run run = run_at(source, first + done, count - done);
        const LcRecords *records = run.records;
        LcDosage *to = dosages + done * records->n_samples;
        if (records->read_dosages
                ? !records->read_dosages(records, run.first_record, run.count, to, error)
                : !read_whole_dosages(run, to, error))
            return false;
        done += run.count;
    }
    return true;
}

static void free_source(void *data)
{
    Source *source = data;
    g_ptr_array_unref(source->files);
    g_array_unref(source->runs);
    g_free(source);
}

bool lc_calls_attach(LcGenotypes *genotypes, LcRecords *records, const GArray *excluded,
                     GError **error)
{
    Source *source = genotypes->source;
    if (!source) {
        source = genotypes->source = g_new(Source, 1);
        *source = (Source){g_ptr_array_new_with_free_func((GDestroyNotify)lc_records_free),
                           g_array_new(false, false, sizeof(Run))};
        genotypes->read_calls = read_calls;
        genotypes->free_source = free_source;
    }
    if (records->read_dosages)
        genotypes->read_dosages = read_dosages;
    g_ptr_array_add(source->files, records);
    uint32_t first = source->n_variants;
    for (uint32_t record = 0, next = 0; source->n_variants < genotypes->n_variants; next++) {
        Run run = {records, source->n_variants, record, genotypes->n_variants - source->n_variants};
        if (excluded && next < excluded->len)
            run.count = g_array_index(excluded, uint32_t, next) - record;
        if (run.count > 0)
            g_array_append_val(source->runs, run);
        source->n_variants += run.count;
        record += run.count + 1;
    }
    g_autofree uint8_t *calls = g_malloc(lc_packed_size(records->n_samples));
    return first == source->n_variants ||
           (read_calls(source, first, 1, calls, error) &&
            read_calls(source, source->n_variants - 1, 1, calls, error));
}
