#include "formats/cohort.h"

#include "formats/fields.h"
#include "locinet/builds.h"
#include "locinet/memory.h"

static bool check_limit(const LcCohort *cohort, size_t count, size_t limit, const char *what,
                        GError **error)
{
    return count <= limit || lc_fail(error, LC_ERROR_LIMIT, "%s is past the limit of %zu %s",
                                     cohort->part, limit, what);
}

static bool check_id_length(const LcCohort *cohort, size_t length, GError **error)
{
    return check_limit(cohort, length, LC_MAX_ID_BYTES, "bytes in an id", error);
}

static bool check_id(const LcCohort *cohort, const char *id, GError **error)
{
    return !id || check_id_length(cohort, strlen(id), error);
}

static const char *keep(LcCohort *cohort, const char *text)
{
    return text ? g_string_chunk_insert(cohort->genotypes->strings, text) : NULL;
}

static bool fail_other_samples(const LcCohort *cohort, GError **error)
{
    return lc_fail(error, LC_ERROR_INPUT,
                   "%s and %s differ from sample %u on; the files of one cohort must have the same "
                   "samples in the same order",
                   cohort->genotypes->samples.source, cohort->part, cohort->n_part_samples + 1);
}

bool lc_cohort_add_sample(LcCohort *cohort, LcSampleId id, GError **error)
{
    LcSamples *samples = &cohort->genotypes->samples;
    uint32_t index = cohort->n_part_samples;
    if (cohort->has_samples) {
        if (index == samples->count || g_strcmp0(samples->ids[index].family, id.family) != 0 ||
            strcmp(samples->ids[index].individual, id.individual) != 0)
            return fail_other_samples(cohort, error);
    } else {
        if (!check_limit(cohort, (size_t)index + 1, LC_MAX_SAMPLES, "samples", error) ||
            !check_id(cohort, id.family, error) || !check_id(cohort, id.individual, error) ||
            !LC_MAKE_ROOM(samples->ids, index, error))
            return false;
        if (index == 0)
            samples->source = keep(cohort, cohort->part);
        samples->ids[samples->count++] =
            (LcSampleId){keep(cohort, id.family), keep(cohort, id.individual)};
    }
    cohort->n_part_samples++;
    return true;
}

bool lc_cohort_end_samples(LcCohort *cohort, GError **error)
{
    if (cohort->n_part_samples == 0)
        return lc_fail(error, LC_ERROR_INPUT, "%s has no samples, and so no genotypes",
                       cohort->part);
    if (cohort->n_part_samples != cohort->genotypes->samples.count)
        return fail_other_samples(cohort, error);
    cohort->has_samples = true;
    cohort->n_part_samples = 0;
    return true;
}

/* Variants come chromosome by chromosome, so most need no look-up. */
static bool continues_chromosome(const LcGenotypes *genotypes, const char *chromosome)
{
    uint32_t last = genotypes->n_variants > 0
                        ? genotypes->variants[genotypes->n_variants - 1].chromosome
                        : LC_NONE;
    return last != LC_NONE && strcmp(chromosome, lc_names_get(genotypes->chromosomes, last)) == 0;
}

bool lc_cohort_add_variant(LcCohort *cohort, const char *id, const char *chromosome,
                           int64_t position, const char *alleles, GError **error)
{
    LcGenotypes *genotypes = cohort->genotypes;
    size_t id_length = strlen(id);
    bool continues = continues_chromosome(genotypes, chromosome);
    if (!check_limit(cohort, (size_t)genotypes->n_variants + 1, LC_MAX_VARIANTS, "variants",
                     error) ||
        !check_limit(cohort, lc_names_count(genotypes->chromosomes), LC_MAX_NAMES, "chromosomes",
                     error) ||
        !check_id_length(cohort, id_length, error) ||
        (!continues && !check_id(cohort, chromosome, error)) ||
        !LC_MAKE_ROOM(genotypes->variants, genotypes->n_variants, error))
        return false;
    LcVariant *variant = &genotypes->variants[genotypes->n_variants++];
    *variant = (LcVariant){
        .id = strcmp(id, ".") == 0
                  ? "."
                  : g_string_chunk_insert_len(genotypes->strings, id, (gssize)id_length),
        .chromosome = LC_NONE,
        .alleles = lc_names_add(genotypes->alleles, alleles),
        .position = position,
    };
    if (position > 0 && continues)
        variant->chromosome = variant[-1].chromosome;
    else if (position > 0 && strcmp(chromosome, "0") != 0 && !lc_is_missing(chromosome))
        variant->chromosome = lc_names_add(genotypes->chromosomes, chromosome);
    return true;
}

bool lc_cohort_note_build(LcCohort *cohort, const char *build, GError **error)
{
    LcGenotypes *genotypes = cohort->genotypes;
    if (build && genotypes->build && !lc_builds_agree(build, genotypes->build))
        return lc_fail(error, LC_ERROR_INPUT,
                       "%s is on the genome build %s, but other files of the cohort are on %s",
                       cohort->part, build, genotypes->build);
    genotypes->build = build ? build : genotypes->build;
    return true;
}

void lc_cohort_report_counts(const LcCohort *cohort)
{
    static const char *const KEYS[LC_N_VCF_COUNTS] = {
        [LC_RECORDS_WITH_DS] = "records_with_ds",
        [LC_RECORDS_WITH_DS_ALONE] = "records_with_ds_alone_read_as_diploid",
        [LC_RECORDS_WITH_INVALID_DS] = "records_with_invalid_ds_read_from_gt",
        [LC_RECORDS_WITHOUT_GT] = "records_without_gt_read_as_missing",
        [LC_MULTIALLELIC_RECORDS] = "multiallelic_records_read_as_ref_or_other",
        [LC_FILTERED_RECORDS] = "records_that_fail_a_filter",
        [LC_HAPLOID_CALLS] = "haploid_calls_read_as_homozygous",
        [LC_HALF_CALLS] = "half_calls_read_as_missing",
        [LC_POLYPLOID_CALLS] = "polyploid_calls_read_as_missing",
    };
    const uint64_t *counts = cohort->counts.of;
    for (size_t i = 0; i < LC_N_VCF_COUNTS; i++)
        if (KEYS[i] && counts[i] > 0)
            lc_report_count(cohort->report, KEYS[i], counts[i]);
    if (counts[LC_RECORDS_WITH_INVALID_DS] > 0)
        lc_report_warn(cohort->report, "invalid_dosages",
                       "GT was read in %ju of the genotypes' records, where a DS does not "
                       "have " LC_EXPECTED_DS,
                       (uintmax_t)counts[LC_RECORDS_WITH_INVALID_DS]);
    if (counts[LC_FILTERED_RECORDS] > 0)
        lc_report_warn(cohort->report, "filtered_records",
                       "%ju records of the genotypes fail a FILTER and are used all the same; "
                       "`bcftools view -f PASS,.` or `plink2 --var-filter` leaves them out",
                       (uintmax_t)counts[LC_FILTERED_RECORDS]);
}
