/* Reading a cohort's files as one. */
#include "formats/cohort.h"
#include "formats/genotype_files.h"
#include "formats/readers.h"
#include "locinet/chromosomes.h"

/* A part that was given twice, or beside the whole cohort, would count its variants twice. */
static bool check_is_new(const LcGenotypes *genotypes, uint32_t first,
                         uint32_t n_earlier_chromosomes, const LcFile *file, GError **error)
{
    const LcVariant *variants = genotypes->variants;
    while (first < genotypes->n_variants && variants[first].chromosome == LC_NONE)
        first++;
    if (first == genotypes->n_variants || variants[first].chromosome >= n_earlier_chromosomes)
        return true;
    for (uint32_t i = 0; i < first; i++)
        if (variants[i].position == variants[first].position &&
            variants[i].chromosome == variants[first].chromosome &&
            strcmp(variants[i].id, variants[first].id) == 0)
            return lc_fail(error, LC_ERROR_INPUT,
                           "%s starts with the variant '%.60s', which another of the files has "
                           "too; expected each variant in one file",
                           file->name, variants[i].id);
    return true;
}

static bool read_set(LcCohort *cohort, const LcGenotypeSet *set, GError **error)
{
    if (set->format == LC_VCF)
        return lc_read_vcf(cohort, set->calls, error);
    if (set->format == LC_BGEN)
        return lc_read_bgen(cohort, set->calls, set->samples, error);
    return lc_read_plink(cohort, set->format == LC_PLINK_2, set->calls, set->variants, set->samples,
                         error);
}

static bool read_sets(LcCohort *cohort, const LcGenotypeSet *sets, size_t count, GError **error)
{
    static const char *const NAMES[] = {
        [LC_PLINK_1] = "PLINK 1", [LC_PLINK_2] = "PLINK 2", [LC_BGEN] = "BGEN", [LC_VCF] = "VCF"};
    if (count == 0)
        return true;
    lc_report_text(cohort->report, "format", NAMES[sets->format]);
    for (const LcGenotypeSet *set = sets; set < sets + count; set++) {
        uint32_t first = cohort->genotypes->n_variants;
        uint32_t n_chromosomes = lc_names_count(cohort->genotypes->chromosomes);
        if (!read_set(cohort, set, error) ||
            !check_is_new(cohort->genotypes, first, n_chromosomes, set->calls, error))
            return false;
    }
    if (sets->format == LC_VCF && !lc_report_vcf(cohort, error))
        return false;
    if (sets->format != LC_PLINK_1)
        lc_report_flag(cohort->report, "has_dosages", cohort->genotypes->read_dosages != NULL);
    lc_cohort_report_counts(cohort);
    return true;
}

/* Also joins two spellings of one chromosome, such as `chr1` and `1`. */
static void report_variants(LcGenotypes *genotypes, LcReport *report)
{
    g_autofree uint32_t *first =
        lc_chromosomes_match(genotypes->chromosomes, genotypes->chromosomes);
    uint32_t n_unplaced = 0, n_chromosomes = 0;
    for (uint32_t i = 0; i < genotypes->n_variants; i++) {
        uint32_t *chromosome = &genotypes->variants[i].chromosome;
        if (*chromosome == LC_NONE)
            n_unplaced++;
        else
            *chromosome = first[*chromosome];
    }
    for (uint32_t i = 0; i < lc_names_count(genotypes->chromosomes); i++)
        n_chromosomes += first[i] == i;
    lc_report_count(report, "variants", genotypes->n_variants);
    lc_report_count(report, "chromosomes", n_chromosomes);
    if (n_unplaced)
        lc_report_count(report, "unplaced_variants", n_unplaced);
}

LcGenotypes *lc_read_genotypes(const LcFile *files, size_t n_files, LcReport *report,
                               GError **error)
{
    g_autoptr(GArray) sets = lc_find_genotype_sets(files, n_files, error);
    if (!sets)
        return NULL;
    g_autoptr(LcGenotypes) genotypes = g_new0(LcGenotypes, 1);
    genotypes->strings = g_string_chunk_new(1 << 16);
    genotypes->chromosomes = lc_names_new();
    genotypes->alleles = lc_names_new();
    LcCohort cohort = {.genotypes = genotypes, .report = report};
    if (!read_sets(&cohort, (const LcGenotypeSet *)sets->data, sets->len, error))
        return NULL;
    if (genotypes->n_variants == 0) {
        lc_fail(error, LC_ERROR_INPUT, "%s holds no variants with genotypes",
                n_files ? files[0].name : "the input");
        return NULL;
    }
    lc_report_count(report, "samples", genotypes->samples.count);
    report_variants(genotypes, report);
    lc_report_text(report, "build", genotypes->build);
    return g_steal_pointer(&genotypes);
}
