/* A VCF or BCF joins a cohort by way of its index, which holds, in this order:
 *
 *     each variant's calls or dosages, as a record of a .pgen
 *     each sample's name, ending in NUL
 *     each variant's Entry, then its chromosome, id and alleles, each ending in NUL
 *     a Trailer */
#include "formats/calls.h"
#include "formats/cohort.h"
#include "formats/index_file.h"
#include "formats/pgen.h"
#include "locinet/builds.h"

static const char INDEX_FORMAT[] = "calls 3";

typedef struct {
    int64_t position;
    uint32_t type, size; /* of its record */
} Entry;

typedef struct {
    uint64_t n_samples, is_binary, records_size;
    LcVcfCounts counts;
    char build[32];
} Trailer;

static bool write_text(LcIndexWriter *writer, const char *text, GError **error)
{
    return lc_index_write(writer, text, strlen(text) + 1, error);
}

static bool write_lists(LcIndexWriter *writer, const LcGenotypes *genotypes, uint32_t first,
                        GArray *entries, GError **error)
{
    for (uint32_t i = 0; i < genotypes->samples.count; i++)
        if (!write_text(writer, genotypes->samples.ids[i].individual, error))
            return false;
    for (uint32_t i = first; i < genotypes->n_variants; i++) {
        const LcVariant *variant = &genotypes->variants[i];
        bool is_placed = variant->chromosome != LC_NONE;
        if (!lc_index_write(writer, &g_array_index(entries, Entry, i - first), sizeof(Entry),
                            error) ||
            !write_text(writer,
                        is_placed ? lc_names_get(genotypes->chromosomes, variant->chromosome) : "0",
                        error) ||
            !write_text(writer, variant->id, error) ||
            !write_text(writer, lc_names_get(genotypes->alleles, variant->alleles), error))
            return false;
    }
    return true;
}

static bool add_records(LcCohort *cohort, LcVcf *vcf, LcIndexWriter *writer, GArray *entries,
                        GError **error)
{
    for (uint32_t i = 0; i < vcf->n_samples; i++)
        if (!lc_cohort_add_sample(cohort, (LcSampleId){.individual = vcf->samples[i]}, error))
            return false;
    if (!lc_cohort_end_samples(cohort, error))
        return false;
    g_autofree uint8_t *record = g_malloc(lc_pgen_max_size(vcf->n_samples));
    while (lc_vcf_next(vcf)) {
        size_t size = vcf->has_dosages
                          ? lc_pgen_encode_dosages(vcf->dosages, vcf->n_samples, record)
                          : lc_pgen_encode_calls(vcf->calls, vcf->n_samples, record);
        Entry entry = {vcf->position, vcf->has_dosages ? LC_PGEN_MARKED_DOSAGES : 0,
                       (uint32_t)size};
        g_array_append_val(entries, entry);
        if (!lc_cohort_add_variant(cohort, vcf->id, vcf->chromosome, vcf->position,
                                   vcf->alt_and_ref->str, error) ||
            !lc_index_write(writer, record, size, error))
            return false;
    }
    return lc_lines_finish(vcf->lines, error);
}

/* Adds the file's samples and variants to the cohort, and returns its new index. */
static FILE *parse(LcCohort *cohort, const LcFile *file, GArray *entries, Trailer *trailer,
                   GError **error)
{
    uint32_t first = cohort->genotypes->n_variants;
    g_autoptr(LcVcf) vcf = lc_vcf_open(file, error);
    g_autoptr(LcIndexWriter) writer = vcf ? lc_index_writer_new(file, INDEX_FORMAT, error) : NULL;
    if (!writer || !add_records(cohort, vcf, writer, entries, error))
        return NULL;
    *trailer = (Trailer){vcf->n_samples, vcf->is_binary, .counts = vcf->counts};
    for (guint i = 0; i < entries->len; i++)
        trailer->records_size += g_array_index(entries, Entry, i).size;
    g_strlcpy(trailer->build, vcf->build ? vcf->build : "", sizeof trailer->build);
    bool ok = write_lists(writer, cohort->genotypes, first, entries, error) &&
              lc_index_write(writer, trailer, sizeof *trailer, error);
    return ok ? lc_index_finish(writer, error) : NULL;
}

typedef struct {
    char *text;
    size_t capacity;
} Buffer;

static void buffer_clear(Buffer *buffer)
{
    free(buffer->text);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Buffer, buffer_clear)

static bool read_text(FILE *index, Buffer *buffer)
{
    return getdelim(&buffer->text, &buffer->capacity, '\0', index) > 0;
}

static bool fail_damaged(const LcCohort *cohort, GError **error)
{
    return lc_fail(
        error, LC_ERROR_SYSTEM,
        "the stored index of %s is damaged; once its .index file is deleted, it is made anew",
        cohort->part);
}

static bool load_lists(LcCohort *cohort, FILE *index, const Trailer *trailer, GArray *entries,
                       GError **error)
{
    g_auto(Buffer) id = {0};
    g_auto(Buffer) chromosome = {0};
    g_auto(Buffer) alleles = {0};
    for (uint64_t i = 0; i < trailer->n_samples; i++) {
        if (!read_text(index, &id))
            return fail_damaged(cohort, error);
        if (!lc_cohort_add_sample(cohort, (LcSampleId){.individual = id.text}, error))
            return false;
    }
    for (uint64_t i = 0; i < trailer->counts.of[LC_RECORDS]; i++) {
        Entry entry = {0};
        if (fread(&entry, sizeof entry, 1, index) != 1 || !read_text(index, &chromosome) ||
            !read_text(index, &id) || !read_text(index, &alleles))
            return fail_damaged(cohort, error);
        g_array_append_val(entries, entry);
        if (!lc_cohort_add_variant(cohort, id.text, chromosome.text, entry.position, alleles.text,
                                   error))
            return false;
    }
    return lc_cohort_end_samples(cohort, error);
}

/* Adds the samples and variants of an index to the cohort, and leaves it where it was. */
static bool load(LcCohort *cohort, FILE *index, GArray *entries, Trailer *trailer, GError **error)
{
    off_t start = ftello(index);
    if (fseeko(index, -(off_t)sizeof *trailer, SEEK_END) != 0 ||
        fread(trailer, sizeof *trailer, 1, index) != 1 ||
        fseeko(index, start + (off_t)trailer->records_size, SEEK_SET) != 0)
        return fail_damaged(cohort, error);
    trailer->build[sizeof trailer->build - 1] = '\0';
    return load_lists(cohort, index, trailer, entries, error) &&
           (fseeko(index, start, SEEK_SET) == 0 || fail_damaged(cohort, error));
}

static bool add_trailer(LcCohort *cohort, const Trailer *trailer, GError **error)
{
    for (size_t i = 0; i < LC_N_VCF_COUNTS; i++)
        cohort->counts.of[i] += trailer->counts.of[i];
    lc_report_text(cohort->report, "format", trailer->is_binary ? "BCF" : "VCF");
    return lc_cohort_note_build(cohort, lc_build_find(trailer->build), error);
}

static bool attach(LcCohort *cohort, FILE *index, const GArray *entries, GError **error)
{
    g_autofree char *name = g_strconcat("the packed form of ", cohort->part, NULL);
    g_autoptr(LcRecords) records =
        lc_records_new(name, fileno(index), cohort->genotypes->samples.count, error);
    uint64_t offset = (uint64_t)ftello(index);
    for (guint i = 0; records && i < entries->len; i++) {
        Entry entry = g_array_index(entries, Entry, i);
        if (!lc_records_add(records, (uint8_t)entry.type, offset, entry.size, error))
            return false;
        offset += entry.size;
    }
    return records && lc_pgen_prepare(records, error) &&
           lc_calls_attach(cohort->genotypes, g_steal_pointer(&records), NULL, error);
}

bool lc_read_vcf(LcCohort *cohort, const LcFile *file, GError **error)
{
    cohort->part = file->name;
    Trailer trailer = {0};
    g_autoptr(GArray) entries = g_array_new(false, false, sizeof(Entry));
    g_autoptr(FILE) index = lc_index_open(file, INDEX_FORMAT);
    if (index ? !load(cohort, index, entries, &trailer, error)
              : !(index = parse(cohort, file, entries, &trailer, error)))
        return false;
    return add_trailer(cohort, &trailer, error) && attach(cohort, index, entries, error);
}

bool lc_report_vcf(const LcCohort *cohort, GError **error)
{
    const uint64_t *counts = cohort->counts.of;
    uint64_t n_records = counts[LC_RECORDS];
    const char *name = cohort->genotypes->samples.source;
    if (n_records > 0 && counts[LC_RECORDS_WITHOUT_GT] == n_records)
        return lc_fail(error, LC_ERROR_INPUT,
                       "%s has neither GT nor DS, and GP and HDS are not read; convert those with "
                       "`plink2 --vcf FILE dosage=GP --make-pgen --out NEW`, or dosage=HDS",
                       name);
    if (2 * counts[LC_POLYPLOID_CALLS] > n_records * cohort->genotypes->samples.count)
        return lc_fail(
            error, LC_ERROR_INPUT,
            "most calls of %s have more than two alleles; expected haploid or diploid calls", name);
    lc_report_text(cohort->report, "read_from",
                   counts[LC_RECORDS_WITH_DS] == 0                 ? "GT"
                   : counts[LC_RECORDS_WITH_DS_ALONE] == n_records ? "DS"
                                                                   : "DS, or else GT");
    return true;
}
