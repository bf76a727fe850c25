/* Telling what a cohort's files are, and reading them as one. */
#include "formats/cohort.h"
#include "formats/readers.h"
#include "locinet/chromosomes.h"

typedef enum {
    BED,
    BIM,
    FAM,
    VARIANT_CALLS, /* VCF or BCF */
    OTHER,
} Role;

enum {
    BGEN_MAGIC_OFFSET = 16,
    START_SIZE = 32,
};

static const char *const PLINK_SUFFIXES[] = {".bed", ".bim", ".fam"};

typedef struct {
    const LcFile *file;
    Role role;
    char *stem;
} Member;

static void clear_member(void *member)
{
    g_free(((Member *)member)->stem);
}

static bool refuse(const LcFile *file, const char *what, const char *flags, GError **error)
{
    return lc_fail(error, LC_ERROR_INPUT,
                   "%s is %s; convert it with `plink2 %s --make-bed --out NEW`", file->name, what,
                   flags);
}

static bool find_role(const LcFile *file, Role *role, GError **error)
{
    static const char PLINK_2_FLAGS[] = "--pfile PREFIX [vzs] --max-alleles 2";
    if (lc_file_has_suffix(file, ".pvar.zst") || lc_file_has_suffix(file, ".pvar") ||
        lc_file_has_suffix(file, ".psam"))
        return refuse(file, "part of a PLINK 2 set", PLINK_2_FLAGS, error);
    char start[START_SIZE + 1] = "";
    if (!lc_file_read_start(file, start, START_SIZE, error))
        return false;
    bool is_plink = g_str_has_prefix(start, "\x6c\x1b");
    if (is_plink && start[2] == 0)
        return refuse(file, "a PLINK 1 file in the old sample-major order", "--bfile PREFIX",
                      error);
    if (is_plink && start[2] != 1)
        return refuse(file, "part of a PLINK 2 set", PLINK_2_FLAGS, error);
    if (memcmp(start + BGEN_MAGIC_OFFSET, "bgen", 4) == 0 || lc_file_has_suffix(file, ".bgen"))
        return refuse(file, "BGEN", "--bgen FILE ref-first --sample SAMPLES", error);
    if (lc_file_has_suffix(file, ".ped") || lc_file_has_suffix(file, ".map"))
        return refuse(file, "part of a PLINK text set", "--pedmap PREFIX", error);
    if (is_plink)
        *role = BED;
    else if (lc_file_has_suffix(file, ".bim") || lc_file_has_suffix(file, ".fam"))
        *role = lc_file_has_suffix(file, ".bim") ? BIM : FAM;
    else if (g_str_has_prefix(start, "BCF") || strstr(start, "##fileformat=VCF") ||
             lc_file_has_suffix(file, ".vcf"))
        *role = VARIANT_CALLS;
    else
        *role = OTHER;
    return true;
}

bool lc_is_genotype_file(const LcFile *file, GError **error)
{
    Role role = OTHER;
    return find_role(file, &role, error) && role != OTHER;
}

/* By name, with chr2 before chr10, so that the order of the files changes no result. */
static int compare_members(const void *left, const void *right)
{
    const Member *a = left, *b = right;
    int order = strverscmp(a->stem, b->stem);
    return order ? order : (int)a->role - (int)b->role;
}

static GArray *list_members(const LcFile *files, size_t n_files, GError **error)
{
    g_autoptr(GArray) members = g_array_new(false, false, sizeof(Member));
    g_array_set_clear_func(members, clear_member);
    unsigned roles = 0;
    for (size_t i = 0; i < n_files; i++) {
        /* A shell pattern such as chr*.vcf.gz* also finds these. */
        if (lc_file_has_suffix(&files[i], ".tbi") || lc_file_has_suffix(&files[i], ".csi"))
            continue;
        Member member = {.file = &files[i]};
        if (!find_role(&files[i], &member.role, error))
            return NULL;
        if (member.role == OTHER) {
            lc_fail(error, LC_ERROR_INPUT,
                    "%s holds no genotypes: it does not start like a PLINK .bed, VCF or BCF, and "
                    "is not named .bim or .fam",
                    files[i].name);
            return NULL;
        }
        member.stem = lc_name_stem(files[i].name);
        g_array_append_val(members, member);
        roles |= 1U << member.role;
    }
    /* The files of a single set belong together whatever their names. */
    if (members->len == G_N_ELEMENTS(PLINK_SUFFIXES) &&
        roles == (1U << BED | 1U << BIM | 1U << FAM))
        for (size_t i = 0; i < members->len; i++)
            g_array_index(members, Member, i).stem[0] = '\0';
    g_array_sort(members, compare_members);
    return g_steal_pointer(&members);
}

static bool read_plink_set(LcCohort *cohort, const Member *set, size_t n_left, GError **error)
{
    for (Role role = BED; role <= FAM; role++)
        if (role >= n_left || set[role].role != role || strcmp(set[role].stem, set->stem) != 0)
            return lc_fail(error, LC_ERROR_INPUT,
                           "%s comes without its %s; a PLINK set is a .bed, a .bim and a .fam "
                           "of the same name",
                           set->file->name, PLINK_SUFFIXES[role]);
    return lc_read_plink(cohort, set[BED].file, set[BIM].file, set[FAM].file, error);
}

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

static bool read_members(LcCohort *cohort, const Member *members, size_t count, GError **error)
{
    bool is_vcf = count > 0 && members->role == VARIANT_CALLS;
    for (size_t i = 1; i < count; i++)
        if ((members[i].role == VARIANT_CALLS) != is_vcf)
            return lc_fail(
                error, LC_ERROR_INPUT,
                "%s and %s are of different formats; give either PLINK sets or VCF and BCF files",
                members->file->name, members[i].file->name);
    lc_report_text(cohort->report, "format", is_vcf ? "VCF" : "PLINK 1");
    for (size_t i = 0; i < count; i += is_vcf ? 1 : G_N_ELEMENTS(PLINK_SUFFIXES)) {
        uint32_t first = cohort->genotypes->n_variants;
        uint32_t n_chromosomes = lc_names_count(cohort->genotypes->chromosomes);
        bool ok = is_vcf ? lc_read_vcf(cohort, members[i].file, error)
                         : read_plink_set(cohort, &members[i], count - i, error);
        if (!ok || !check_is_new(cohort->genotypes, first, n_chromosomes, members[i].file, error))
            return false;
    }
    return !is_vcf || lc_report_vcf(cohort, error);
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
    g_autoptr(GArray) members = list_members(files, n_files, error);
    if (!members)
        return NULL;
    g_autoptr(LcGenotypes) genotypes = g_new0(LcGenotypes, 1);
    genotypes->strings = g_string_chunk_new(1 << 16);
    genotypes->chromosomes = lc_names_new();
    genotypes->alleles = lc_names_new();
    LcCohort cohort = {.genotypes = genotypes, .report = report};
    if (!read_members(&cohort, (const Member *)members->data, members->len, error))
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

/* The file of a set with that suffix, in either letter case and perhaps gzipped; or NULL. */
static char *find_member(const char *prefix, const char *suffix)
{
    g_autofree char *capitals = g_ascii_strup(suffix, -1);
    const char *const endings[][2] = {{suffix, ""}, {capitals, ""}, {suffix, ".gz"}};
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
        g_autofree char *path = g_strconcat(prefix, endings[i][0], endings[i][1], NULL);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return g_steal_pointer(&path);
    }
    return NULL;
}

char **lc_genotype_paths(const char *path)
{
    g_autofree char *name = g_strdup(path);
    const LcFile named = {.name = name};
    bool is_member = false;
    for (Role role = BED; role <= FAM; role++)
        is_member |= lc_file_has_suffix(&named, PLINK_SUFFIXES[role]);
    g_autofree char *prefix = is_member ? lc_name_stem(path) : g_strdup(path);
    g_autofree char *bed = find_member(prefix, ".bed");
    g_autofree char *pgen = find_member(prefix, ".pgen");
    char **paths = g_new0(char *, G_N_ELEMENTS(PLINK_SUFFIXES) + 1);
    if (!is_member && (!bed || g_file_test(path, G_FILE_TEST_IS_REGULAR))) {
        paths[0] = g_strdup(pgen && !g_file_test(path, G_FILE_TEST_EXISTS) ? pgen : path);
        return paths;
    }
    for (Role role = BED; role <= FAM; role++) {
        const char *suffix = PLINK_SUFFIXES[role];
        paths[role] =
            lc_file_has_suffix(&named, suffix) ? g_strdup(path) : find_member(prefix, suffix);
        if (!paths[role])
            paths[role] = g_strconcat(prefix, suffix, NULL);
    }
    return paths;
}
