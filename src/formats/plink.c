/* PLINK 1: samples in .fam, variants in .bim, and their calls in .bed. */
#include "formats/calls.h"
#include "formats/cohort.h"
#include "formats/index_file.h"
#include "formats/rows.h"

#include <sys/stat.h>

enum {
    BED_HEADER_SIZE = 3,
    FEWEST_COLUMNS = 5, /* a .fam may lack its trait, and a .bim its genetic distance */
};

static const char INDEX_FORMAT[] = "bed 1";

/* The .bed goes by the order of their lines, so no line may be taken for a title or a comment. */
static const LcRowsFormat FAM_FORMAT = {
    .known_names = "fid|iid", .min_columns = FEWEST_COLUMNS, .has_only_rows = true};
static const LcRowsFormat BIM_FORMAT = {
    .known_names = "chr|chrom", .min_columns = FEWEST_COLUMNS, .has_only_rows = true};

static LcRows *open_list(const LcFile *file, const LcRowsFormat *format, const char *columns,
                         LcReport *report, GError **error)
{
    g_autoptr(LcRows) rows = lc_rows_open(file, format, report, error);
    if (rows && rows->layout.n_required < FEWEST_COLUMNS) {
        lc_fail(error, LC_ERROR_INPUT, "%s has %zu columns; expected %s", file->name,
                rows->layout.n_required, columns);
        return NULL;
    }
    return g_steal_pointer(&rows);
}

static bool read_fam(LcCohort *cohort, const LcFile *file, GError **error)
{
    g_autoptr(LcRows) rows = open_list(file, &FAM_FORMAT, "FID, IID, father, mother, sex and trait",
                                       cohort->report, error);
    if (!rows)
        return false;
    cohort->part = file->name;
    while (lc_rows_next(rows))
        if (!lc_cohort_add_sample(cohort, (LcSampleId){rows->fields.at[0], rows->fields.at[1]},
                                  error))
            return false;
    return lc_lines_finish(rows->lines, error) && lc_cohort_end_samples(cohort, error);
}

/* Joins two fields of a line with a tab, in place. `second` is lost. */
static const char *join_fields(char *first, const char *second)
{
    char *end = first;
    while (*end)
        end++;
    *end++ = '\t';
    if (end != second)
        memmove(end, second, strlen(second) + 1);
    return first;
}

/* PLINK excludes a variant whose position is negative. `excluded` gets the rows of those. */
static bool read_bim(LcCohort *cohort, const LcFile *file, GArray *excluded, GError **error)
{
    g_autoptr(LcRows) rows = open_list(
        file, &BIM_FORMAT, "chromosome, id, cM, position and two alleles", cohort->report, error);
    if (!rows)
        return false;
    cohort->part = file->name;
    size_t position_column = rows->layout.n_required == FEWEST_COLUMNS ? 2 : 3;
    int64_t position = 0;
    while (lc_rows_next(rows) && lc_rows_integer(rows, position_column, &position)) {
        char **fields = rows->fields.at;
        if (position < 0) {
            lc_report_drop(cohort->report, "variants_with_negative_position", "%.60s", fields[1]);
            g_array_append_val(excluded, (size_t){rows->count - 1});
            continue;
        }
        const char *alleles = join_fields(fields[position_column + 1], fields[position_column + 2]);
        if (!lc_cohort_add_variant(cohort, fields[1], fields[0], position, alleles, error))
            return false;
    }
    return lc_lines_finish(rows->lines, error);
}

/* Copies a .bed without its compression and its `excluded` rows, but not far past the size that it
 * should have. An index goes by the .bed alone, so a copy that depends on the .bim is not kept. */
static FILE *unpack(LcStream *stream, size_t row_size, size_t n_rows, const GArray *excluded,
                    GError **error)
{
    LcFile file = *stream->file;
    file.index_folder = excluded->len > 0 ? NULL : file.index_folder;
    FILE *index = lc_index_open(&file, INDEX_FORMAT);
    if (index)
        return index;
    g_autoptr(LcIndexWriter) writer = lc_index_writer_new(&file, INDEX_FORMAT, error);
    g_autofree uint8_t *bytes = g_malloc(MAX(row_size, BED_HEADER_SIZE));
    stream->max_expansion = LC_MAX_GENOTYPE_EXPANSION;
    if (!writer || lc_stream_read(stream, bytes, BED_HEADER_SIZE, error) < 0 ||
        !lc_index_write(writer, bytes, BED_HEADER_SIZE, error))
        return NULL;
    ssize_t size = 1;
    for (size_t row = 0, next = 0; size > 0 && row <= n_rows; row++) {
        if ((size = lc_stream_read(stream, bytes, row_size, error)) < 0)
            return NULL;
        if ((size_t)size == row_size && next < excluded->len &&
            row == g_array_index(excluded, size_t, next))
            next++;
        else if (!lc_index_write(writer, bytes, (size_t)size, error))
            return NULL;
    }
    return lc_index_finish(writer, error);
}

static bool attach_bed(LcGenotypes *genotypes, const LcFile *file, uint32_t n_variants,
                       const GArray *excluded, GError **error)
{
    size_t row_size = lc_packed_size(genotypes->samples.count);
    size_t n_rows = (size_t)n_variants + excluded->len;
    uint64_t expected = BED_HEADER_SIZE + (uint64_t)n_rows * row_size;
    g_autoptr(LcStream) stream = lc_stream_open(file, error);
    g_autoptr(FILE) unpacked = NULL;
    if (!stream || ((stream->bgzf->is_compressed || excluded->len > 0) &&
                    !(unpacked = unpack(stream, row_size, n_rows, excluded, error))))
        return false;
    int descriptor = unpacked ? fileno(unpacked) : stream->descriptor;
    off_t start = unpacked ? ftello(unpacked) : 0;
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return lc_fail_errno(error, "%s cannot be read", file->name);
    uint64_t size = excluded->len > 0 ? stream->n_read : (uint64_t)(status.st_size - start);
    if (size != expected)
        return lc_fail(
            error, LC_ERROR_INPUT,
            "%s has %ju bytes, but the %u samples of its .fam and the %zu variants of its "
            ".bim need %ju: %sthe three files are not of one set",
            file->name, (uintmax_t)size, genotypes->samples.count, n_rows, (uintmax_t)expected,
            size < expected ? "it is truncated, or " : "");
    return lc_calls_attach(genotypes, descriptor, start + BED_HEADER_SIZE, n_variants, error);
}

bool lc_read_plink(LcCohort *cohort, const LcFile *bed, const LcFile *bim, const LcFile *fam,
                   GError **error)
{
    LcGenotypes *genotypes = cohort->genotypes;
    uint32_t n_before = genotypes->n_variants;
    g_autoptr(GArray) excluded = g_array_new(false, false, sizeof(size_t));
    return read_fam(cohort, fam, error) && read_bim(cohort, bim, excluded, error) &&
           attach_bed(genotypes, bed, genotypes->n_variants - n_before, excluded, error);
}
