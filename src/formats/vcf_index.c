/* A VCF or BCF joins a cohort by way of its index, which holds, in this order:
 *
 *     the packed calls of each variant
 *     each sample's name, ending in NUL
 *     each variant's position, then its chromosome, id and alleles, each ending in NUL
 *     a Trailer */
#include "formats/calls.h"
#include "formats/cohort.h"
#include "formats/index_file.h"
#include "locinet/builds.h"

static const char INDEX_FORMAT[] = "calls 2";

typedef struct {
    uint64_t n_samples, is_binary;
    LcVcfCounts counts;
    char build[32];
} Trailer;

static bool write_text(LcIndexWriter *writer, const char *text, GError **error)
{
    return lc_index_write(writer, text, strlen(text) + 1, error);
}

static bool write_lists(LcIndexWriter *writer, const LcGenotypes *genotypes, uint32_t first,
                        GError **error)
{
    for (uint32_t i = 0; i < genotypes->samples.count; i++)
        if (!write_text(writer, genotypes->samples.ids[i].individual, error))
            return false;
    for (uint32_t i = first; i < genotypes->n_variants; i++) {
        const LcVariant *variant = &genotypes->variants[i];
        bool is_placed = variant->chromosome != LC_NONE;
        if (!lc_index_write(writer, &variant->position, sizeof variant->position, error) ||
            !write_text(writer,
                        is_placed ? lc_names_get(genotypes->chromosomes, variant->chromosome) : "0",
                        error) ||
            !write_text(writer, variant->id, error) ||
            !write_text(writer, lc_names_get(genotypes->alleles, variant->alleles), error))
            return false;
    }
    return true;
}

static bool add_records(LcCohort *cohort, LcVcf *vcf, LcIndexWriter *writer, GError **error)
{
    for (uint32_t i = 0; i < vcf->n_samples; i++)
        if (!lc_cohort_add_sample(cohort, (LcSampleId){.individual = vcf->samples[i]}, error))
            return false;
    if (!lc_cohort_end_samples(cohort, error))
        return false;
    while (lc_vcf_next(vcf))
        if (!lc_cohort_add_variant(cohort, vcf->id, vcf->chromosome, vcf->position,
                                   vcf->alt_and_ref->str, error) ||
            !lc_index_write(writer, vcf->calls, lc_packed_size(vcf->n_samples), error))
            return false;
    return lc_lines_finish(vcf->lines, error);
}

/* Adds the file's samples and variants to the cohort, and returns its new index. */
static FILE *parse(LcCohort *cohort, const LcFile *file, Trailer *trailer, GError **error)
{
    uint32_t first = cohort->genotypes->n_variants;
    g_autoptr(LcVcf) vcf = lc_vcf_open(file, error);
    g_autoptr(LcIndexWriter) writer = vcf ? lc_index_writer_new(file, INDEX_FORMAT, error) : NULL;
    if (!writer || !add_records(cohort, vcf, writer, error))
        return NULL;
    *trailer = (Trailer){vcf->n_samples, vcf->is_binary, vcf->counts};
    g_strlcpy(trailer->build, vcf->build ? vcf->build : "", sizeof trailer->build);
    bool ok = write_lists(writer, cohort->genotypes, first, error) &&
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

static bool load_lists(LcCohort *cohort, FILE *index, const Trailer *trailer, GError **error)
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
        int64_t position = 0;
        if (fread(&position, sizeof position, 1, index) != 1 || !read_text(index, &chromosome) ||
            !read_text(index, &id) || !read_text(index, &alleles))
            return fail_damaged(cohort, error);
        if (!lc_cohort_add_variant(cohort, id.text, chromosome.text, position, alleles.text, error))
            return false;
    }
    return lc_cohort_end_samples(cohort, error);
}

/* Adds the samples and variants of an index to the cohort, and leaves it where it was. */
static bool load(LcCohort *cohort, FILE *index, Trailer *trailer, GError **error)
{
    off_t start = ftello(index);
    if (fseeko(index, -(off_t)sizeof *trailer, SEEK_END) != 0 ||
        fread(trailer, sizeof *trailer, 1, index) != 1 ||
        fseeko(index,
               start + (off_t)(trailer->counts.of[LC_RECORDS] * lc_packed_size(trailer->n_samples)),
               SEEK_SET) != 0)
        return fail_damaged(cohort, error);
    trailer->build[sizeof trailer->build - 1] = '\0';
    return load_lists(cohort, index, trailer, error) &&
           (fseeko(index, start, SEEK_SET) == 0 || fail_damaged(cohort, error));
}

static bool add_trailer(LcCohort *cohort, const Trailer *trailer, GError **error)
{
    for (size_t i = 0; i < LC_N_VCF_COUNTS; i++)
        cohort->counts.of[i] += trailer->counts.of[i];
    lc_report_text(cohort->report, "format", trailer->is_binary ? "BCF" : "VCF");
    LcGenotypes *genotypes = cohort->genotypes;
    const char *build = lc_build_find(trailer->build);
    if (build && genotypes->build && !lc_builds_agree(build, genotypes->build))
        return lc_fail(error, LC_ERROR_INPUT,
                       "%s is on the genome build %s, but other files of the cohort are on %s",
                       cohort->part, build, genotypes->build);
    genotypes->build = build ? build : genotypes->build;
    return true;
}

bool lc_read_vcf(LcCohort *cohort, const LcFile *file, GError **error)
{
    cohort->part = file->name;
    Trailer trailer = {0};
    g_autoptr(FILE) index = lc_index_open(file, INDEX_FORMAT);
    if (index ? !load(cohort, index, &trailer, error)
              : !(index = parse(cohort, file, &trailer, error)))
        return false;
    return add_trailer(cohort, &trailer, error) &&
           lc_calls_attach(cohort->genotypes, fileno(index), ftello(index),
                           (uint32_t)trailer.counts.of[LC_RECORDS], error);
}

bool lc_report_vcf(const LcCohort *cohort, GError **error)
{
    static const char *const KEYS[LC_N_VCF_COUNTS] = {
        [LC_RECORDS_WITHOUT_GT] = "records_without_gt_read_as_missing",
        [LC_MULTIALLELIC_RECORDS] = "multiallelic_records_read_as_ref_or_other",
        [LC_FILTERED_RECORDS] = "records_that_fail_a_filter",
        [LC_HAPLOID_CALLS] = "haploid_calls_read_as_homozygous",
        [LC_HALF_CALLS] = "half_calls_read_as_missing",
        [LC_POLYPLOID_CALLS] = "polyploid_calls_read_as_missing",
    };
    const uint64_t *counts = cohort->counts.of;
    uint64_t n_records = counts[LC_RECORDS];
    const char *name = cohort->genotypes->samples.source;
    if (n_records > 0 && counts[LC_RECORDS_WITHOUT_GT] == n_records)
        return lc_fail(error, LC_ERROR_INPUT,
                       "%s has no GT calls; turn dosages into calls with `plink2 --vcf FILE "
                       "dosage=DS --make-bed --out NEW`",
                       name);
    if (2 * counts[LC_POLYPLOID_CALLS] > n_records * cohort->genotypes->samples.count)
        return lc_fail(
            error, LC_ERROR_INPUT,
            "most calls of %s have more than two alleles; expected haploid or diploid calls", name);
    for (size_t i = 0; i < LC_N_VCF_COUNTS; i++)
        if (KEYS[i] && counts[i] > 0)
            lc_report_count(cohort->report, KEYS[i], counts[i]);
    if (counts[LC_FILTERED_RECORDS] > 0)
        lc_report_warn(cohort->report, "filtered_records",
                       "%ju records of the genotypes fail a FILTER and are used all the same; "
                       "`bcftools view -f PASS,.` leaves them out",
                       (uintmax_t)counts[LC_FILTERED_RECORDS]);
    return true;
}
