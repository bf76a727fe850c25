#include "formats/genotype_files.h"

#include "formats/cohort.h"
#include "formats/readers.h"

/* The first four are the files of genotypes themselves, as LcGenotypeFormat numbers them. */
typedef enum {
    PLINK_VARIANTS = LC_VCF + 1,
    PLINK_SAMPLES,
    BGEN_SAMPLES,
    OTHER,
} Role;

enum {
    BGEN_MAGIC_OFFSET = 16,
    START_SIZE = 32,
};

/* The suffixes of the files of a set, in the order of LcGenotypeSet. A .pgen may come with the
 * lists of PLINK 1. */
static const char *const SUFFIXES[][3][3] = {
    [LC_PLINK_1] = {{".bed"}, {".bim"}, {".fam"}},
    [LC_PLINK_2] = {{".pgen"}, {".pvar", ".bim"}, {".psam", ".fam"}},
    [LC_BGEN] = {{".bgen"}, {NULL}, {".sample"}},
};

enum {
    CALLS,
    VARIANTS,
    SAMPLES,
    N_PLACES,
};

typedef struct {
    const LcFile *file;
    unsigned role;
    char *stem;
    bool is_used;
} Member;

static void clear_member(void *member)
{
    g_free(((Member *)member)->stem);
}

static bool has_any_suffix(const LcFile *file, const char *const *suffixes)
{
    while (*suffixes && !lc_file_has_suffix(file, *suffixes))
        suffixes++;
    return *suffixes != NULL;
}

static bool refuse(const LcFile *file, const char *what, const char *flags, GError **error)
{
    return lc_fail(error, LC_ERROR_INPUT,
                   "%s is %s; convert it with `plink2 %s --make-pgen --out NEW`", file->name, what,
                   flags);
}

static bool find_role(const LcFile *file, unsigned *role, GError **error)
{
    char start[START_SIZE + 1] = "";
    if (!lc_file_read_start(file, start, START_SIZE, error))
        return false;
    bool is_plink = g_str_has_prefix(start, "\x6c\x1b");
    bool is_binary = strlen(start) < BGEN_MAGIC_OFFSET;
    if (is_plink && start[2] == 0)
        return refuse(file, "a PLINK 1 file in the old sample-major order", "--bfile PREFIX",
                      error);
    if (lc_file_has_suffix(file, ".ped") || lc_file_has_suffix(file, ".map"))
        return refuse(file, "part of a PLINK text set", "--pedmap PREFIX", error);
    if (lc_file_has_suffix(file, ".gen"))
        return refuse(file, "in Oxford's text format", "--gen FILE ref-first --sample SAMPLES",
                      error);
    if (is_plink)
        *role = start[2] == 1 ? LC_PLINK_1 : LC_PLINK_2;
    else if (is_binary && (g_str_has_prefix(start + BGEN_MAGIC_OFFSET, "bgen") ||
                           lc_file_has_suffix(file, ".bgen")))
        *role = LC_BGEN;
    else if (has_any_suffix(file, SUFFIXES[LC_PLINK_2][VARIANTS]))
        *role = PLINK_VARIANTS;
    else if (has_any_suffix(file, SUFFIXES[LC_PLINK_2][SAMPLES]))
        *role = PLINK_SAMPLES;
    else if (has_any_suffix(file, SUFFIXES[LC_BGEN][SAMPLES]))
        *role = BGEN_SAMPLES;
    else if (g_str_has_prefix(start, "BCF") || strstr(start, "##fileformat=VCF") ||
             lc_file_has_suffix(file, ".vcf"))
        *role = LC_VCF;
    else
        *role = OTHER;
    return true;
}

bool lc_is_genotype_file(const LcFile *file, GError **error)
{
    unsigned role = OTHER;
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
    static const char *const INDEXES[] = {".tbi", ".csi", ".bgi", ".pgi", NULL};
    g_autoptr(GArray) members = g_array_new(false, false, sizeof(Member));
    g_array_set_clear_func(members, clear_member);
    for (const LcFile *file = files; file < files + n_files; file++) {
        /* A shell pattern such as chr*.vcf.gz* also finds these. */
        if (has_any_suffix(file, INDEXES))
            continue;
        Member member = {file};
        if (!find_role(file, &member.role, error))
            return NULL;
        if (member.role == OTHER) {
            lc_fail(error, LC_ERROR_INPUT,
                    "%s holds no genotypes: it does not start like a .bed, .pgen, BGEN, VCF or "
                    "BCF, and is not named .bim, .fam, .pvar, .psam or .sample",
                    file->name);
            return NULL;
        }
        member.stem = lc_name_stem(file->name);
        g_array_append_val(members, member);
    }
    g_array_sort(members, compare_members);
    return g_steal_pointer(&members);
}

/* The list in `role` that has the name of `calls`. Where all files have only one such list and it
 * `may_differ`, that one. */
static const LcFile *find_list(GArray *members, const Member *calls, Role role, bool may_differ)
{
    Member *named = NULL, *last = NULL;
    size_t count = 0;
    for (guint i = 0; i < members->len; i++) {
        Member *member = &g_array_index(members, Member, i);
        if (member->role != role)
            continue;
        count++;
        last = member;
        named = !named && g_str_equal(member->stem, calls->stem) ? member : named;
    }
    Member *found = count == 1 && may_differ ? last : named;
    if (found)
        found->is_used = true;
    return found ? found->file : NULL;
}

/* The files of a single set belong together whatever their names. One .sample, and one .psam as
 * 1000 Genomes has it, may serve all chromosomes. */
static bool find_lists(GArray *members, const Member *calls, LcGenotypeSet *set, GError **error)
{
    if (set->format == LC_BGEN)
        set->samples = find_list(members, calls, BGEN_SAMPLES, true);
    if (set->format > LC_PLINK_2)
        return true;
    bool is_single = members->len == N_PLACES;
    set->variants = find_list(members, calls, PLINK_VARIANTS, is_single);
    set->samples = find_list(members, calls, PLINK_SAMPLES, is_single || set->format == LC_PLINK_2);
    const char *const(*suffixes)[3] = SUFFIXES[set->format];
    return (set->variants && set->samples) ||
           lc_fail(error, LC_ERROR_INPUT,
                   "%s comes without its %s; a PLINK set is a %s, a %s and a %s of the same name",
                   calls->file->name, suffixes[set->variants ? SAMPLES : VARIANTS][0],
                   suffixes[CALLS][0], suffixes[VARIANTS][0], suffixes[SAMPLES][0]);
}

static bool check_all_are_used(const GArray *members, GError **error)
{
    for (guint i = 0; i < members->len; i++) {
        const Member *member = &g_array_index(members, Member, i);
        if (member->role > LC_VCF && !member->is_used)
            return lc_fail(error, LC_ERROR_INPUT,
                           "%s comes without its %s, or beside another list of the same set",
                           member->file->name,
                           member->role == BGEN_SAMPLES ? ".bgen" : ".bed or .pgen");
    }
    return true;
}

GArray *lc_find_genotype_sets(const LcFile *files, size_t n_files, GError **error)
{
    g_autoptr(GArray) members = list_members(files, n_files, error);
    g_autoptr(GArray) sets = g_array_new(false, false, sizeof(LcGenotypeSet));
    for (guint i = 0; members && i < members->len; i++) {
        const Member *member = &g_array_index(members, Member, i);
        if (member->role > LC_VCF)
            continue;
        LcGenotypeSet set = {member->role, member->file};
        const LcGenotypeSet *first = sets->len ? &g_array_index(sets, LcGenotypeSet, 0) : &set;
        if (set.format != first->format) {
            lc_fail(error, LC_ERROR_INPUT,
                    "%s and %s are of different formats; give a cohort in one of PLINK 1, PLINK 2, "
                    "BGEN, or VCF and BCF",
                    first->calls->name, set.calls->name);
            return NULL;
        }
        if (!find_lists(members, member, &set, error))
            return NULL;
        g_array_append_val(sets, set);
    }
    return members && check_all_are_used(members, error) ? g_steal_pointer(&sets) : NULL;
}

/* The file of a set with one of the suffixes, in either letter case and perhaps compressed; or
 * NULL. */
static char *find_member(const char *prefix, const char *const *suffixes)
{
    for (; *suffixes; suffixes++) {
        g_autofree char *capitals = g_ascii_strup(*suffixes, -1);
        const char *const endings[][2] = {
            {*suffixes, ""}, {capitals, ""}, {*suffixes, ".gz"}, {*suffixes, ".zst"}};
        for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
            g_autofree char *path = g_strconcat(prefix, endings[i][0], endings[i][1], NULL);
            if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
                return g_steal_pointer(&path);
        }
    }
    return NULL;
}

static bool is_named_like(const LcFile *file, size_t format)
{
    return has_any_suffix(file, SUFFIXES[format][CALLS]) ||
           has_any_suffix(file, SUFFIXES[format][VARIANTS]) ||
           has_any_suffix(file, SUFFIXES[format][SAMPLES]);
}

/* Of the formats that have such a file, or of all for a prefix, the first whose genotypes exist.
 * Otherwise the first that has such a file, or LC_VCF for a file that stands alone. */
static size_t find_format(const LcFile *file, char **prefix)
{
    size_t named = 0;
    while (named < LC_VCF && !is_named_like(file, named))
        named++;
    *prefix = named < LC_VCF ? lc_name_stem(file->name) : g_strdup(file->name);
    if (named == LC_VCF && g_file_test(file->name, G_FILE_TEST_IS_REGULAR))
        return LC_VCF;
    for (size_t format = 0; format < LC_VCF; format++) {
        g_autofree char *calls = find_member(*prefix, SUFFIXES[format][CALLS]);
        if (calls && (named == LC_VCF || is_named_like(file, format)))
            return format;
    }
    return named;
}

char **lc_genotype_paths(const char *path)
{
    g_autofree char *name = g_strdup(path), *prefix = NULL;
    const LcFile named = {.name = name};
    size_t format = find_format(&named, &prefix), count = 0;
    char **paths = g_new0(char *, N_PLACES + 1);
    for (size_t place = 0; format != LC_VCF && place < N_PLACES; place++) {
        const char *const *suffixes = SUFFIXES[format][place];
        paths[count] =
            has_any_suffix(&named, suffixes) ? g_strdup(path) : find_member(prefix, suffixes);
        /* A path to nothing makes the caller say what is lacking. But a list of samples that other
         * chromosomes share has a name of its own. */
        bool may_lack = format == LC_BGEN ||
                        (format == LC_PLINK_2 &&
                         (place == SAMPLES || has_any_suffix(&named, SUFFIXES[format][SAMPLES])));
        if (!paths[count] && !may_lack)
            paths[count] = g_strconcat(prefix, suffixes[0], NULL);
        count += paths[count] != NULL;
    }
    if (format == LC_VCF)
        paths[0] = g_strdup(path);
    return paths;
}
