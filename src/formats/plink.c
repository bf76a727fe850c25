/* A PLINK set: a list of samples, a list of variants, and their calls in a .bed or a .pgen. */
#include "formats/calls.h"
#include "formats/index_file.h"
#include "formats/pgen.h"
#include "formats/plink_lists.h"

enum {
    BED_HEADER_SIZE = 3,
    COPY_BYTES = 1 << 16,
};

static const char INDEX_FORMAT[] = "bed 1";

/* Unpacks a compressed .bed, but not far past the size that it should have. */
static FILE *unpack(LcStream *stream, uint64_t expected_size, GError **error)
{
    FILE *index = lc_index_open(stream->file, INDEX_FORMAT);
    if (index)
        return index;
    g_autoptr(LcIndexWriter) writer = lc_index_writer_new(stream->file, INDEX_FORMAT, error);
    g_autofree uint8_t *bytes = g_malloc(COPY_BYTES);
    stream->max_expansion = LC_MAX_GENOTYPE_EXPANSION;
    for (ssize_t size = 1; size > 0 && stream->n_read <= expected_size;)
        if (!writer || (size = lc_stream_read(stream, bytes, COPY_BYTES, error)) < 0 ||
            !lc_index_write(writer, bytes, (size_t)size, error))
            return NULL;
    return lc_index_finish(writer, error);
}

static bool read_bed_calls(const LcRecords *records, uint32_t first, uint32_t count, uint8_t *calls,
                           GError **error)
{
    size_t row_size = lc_packed_size(records->n_samples);
    return lc_records_read(records, records->start + first * row_size, calls, count * row_size,
                           error);
}

static LcRecords *open_bed(const LcFile *file, size_t n_samples, size_t n_variants, GError **error)
{
    uint64_t expected = BED_HEADER_SIZE + (uint64_t)n_variants * lc_packed_size(n_samples);
    g_autoptr(LcStream) stream = lc_stream_open(file, error);
    g_autoptr(FILE) unpacked = NULL;
    if (!stream ||
        (lc_stream_is_compressed(stream) && !(unpacked = unpack(stream, expected, error))))
        return NULL;
    g_autoptr(LcRecords) records = lc_records_new(
        file->name, unpacked ? fileno(unpacked) : stream->descriptor, n_samples, error);
    if (!records)
        return NULL;
    uint64_t start = unpacked ? (uint64_t)ftello(unpacked) : 0, size = records->size - start;
    if (size != expected) {
        lc_fail(error, LC_ERROR_INPUT,
                "%s has %ju bytes, but the %zu samples of its .fam and the %zu variants of its "
                ".bim need %ju: %sthe three files are not of one set",
                file->name, (uintmax_t)size, n_samples, n_variants, (uintmax_t)expected,
                size < expected ? "it is truncated, or " : "");
        return NULL;
    }
    records->start = start + BED_HEADER_SIZE;
    records->read_calls = read_bed_calls;
    return g_steal_pointer(&records);
}

bool lc_read_plink(LcCohort *cohort, bool is_pgen, const LcFile *calls, const LcFile *variants,
                   const LcFile *samples, GError **error)
{
    LcGenotypes *genotypes = cohort->genotypes;
    uint32_t n_before = genotypes->n_variants;
    g_autoptr(GArray) excluded = g_array_new(false, false, sizeof(uint32_t));
    if (!lc_read_plink_samples(cohort, samples, error) ||
        !lc_read_plink_variants(cohort, variants, excluded, error))
        return false;
    size_t n_rows = (size_t)genotypes->n_variants - n_before + excluded->len;
    LcRecords *records =
        (is_pgen ? lc_pgen_open : open_bed)(calls, genotypes->samples.count, n_rows, error);
    return records && lc_calls_attach(genotypes, records, excluded, error);
}
