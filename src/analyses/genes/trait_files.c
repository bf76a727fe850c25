#include "analyses/genes/trait_files.h"

/* What programs and people add to a trait's name. */
static const char SUFFIXES[] =
    "(\\.(b?gz|tsv|txt|csv|tab|dat|vcf|sumstats?|stats|q?assoc|linear|logistic|hybrid|firth|glm|"
    "fastGWA|mlma|loco|regenie|saige|epacts|tbl|out|ma|h|z))+$";

/* As in ldl_chr7, chr7.ldl, ldl_c7_b0 and, where the name has no "chr", ldl.7. */
static const char CHROMOSOME[] = "[._-]?(chr(om(osome)?)?[._-]?|(?<![a-z0-9])c)"
                                 "([0-9]+|XY|[XYM]T?|[IVX]+)(?![a-z0-9])";
static const char BARE_CHROMOSOME[] =
    "(^|[._-])([0-9]{1,2}|[XY]|MT)(?=[._-]|$)(?!.*[._-][0-9]{1,2}([._-]|$))";

static char *without(const char *pattern, const char *text)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_CASELESS, 0, NULL);
    g_autofree char *rest = g_regex_replace_literal(regex, text, -1, 0, "", 0, NULL);
    return g_strdup(rest + strspn(rest, "._-"));
}

static char *study_stem(const char *file_name)
{
    g_autofree char *stem = without(SUFFIXES, file_name);
    bool has_chr = g_regex_match_simple(CHROMOSOME, stem, G_REGEX_CASELESS, 0);
    return without(has_chr ? CHROMOSOME : BARE_CHROMOSOME, stem);
}

static uint32_t add_distinct(LcNames *traits, const char *wanted)
{
    const char *stem = *wanted ? wanted : "trait";
    g_autofree char *name = g_strdup(stem);
    for (unsigned number = 2; lc_names_find(traits, name) != LC_NONE; number++) {
        g_free(name);
        name = g_strdup_printf("%s_%u", stem, number);
    }
    return lc_names_add(traits, name);
}

/* The files that have one stem, or all files. */
typedef struct {
    GPtrArray *files;
    GHashTable *chromosomes;
    bool has_overlap;
    uint32_t trait; /* LC_NONE until it has a name */
} Group;

static Group *new_group(void)
{
    Group *group = g_new(Group, 1);
    *group = (Group){g_ptr_array_new(), g_hash_table_new(NULL, NULL), .trait = LC_NONE};
    return group;
}

static void free_group(Group *group)
{
    g_ptr_array_unref(group->files);
    g_hash_table_unref(group->chromosomes);
    g_free(group);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Group, free_group)

static void add_to_group(Group *group, LcTraitFile *file)
{
    const GArray *chromosomes = file->joined->chromosomes;
    g_ptr_array_add(group->files, file);
    for (guint i = 0; i < chromosomes->len; i++)
        group->has_overlap |= !g_hash_table_add(
            group->chromosomes, GUINT_TO_POINTER(g_array_index(chromosomes, uint32_t, i)));
    /* Matches on no chromosome say nothing of where the file lies. */
    group->has_overlap |= chromosomes->len == 0 && file->joined->count > 0;
}

/* The start that all stems have, up to the end of a word; or else the first stem. */
static char *common_name(GPtrArray *stems)
{
    const char *first = stems->pdata[0];
    size_t length = strlen(first);
    for (guint i = 1; i < stems->len; i++) {
        const char *stem = stems->pdata[i];
        while (length > 0 && (strncmp(first, stem, length) != 0 || !strchr("._-", first[length]) ||
                              !strchr("._-", stem[length])))
            length--;
    }
    return length ? g_strndup(first, length) : g_strdup(first);
}

static void join_all(LcTraitFile *files, size_t count, GPtrArray *stems, LcNames *traits,
                     LcReport *report)
{
    g_autofree char *name = common_name(stems);
    add_distinct(traits, name);
    for (size_t i = 0; i < count; i++)
        files[i].trait = 0;
    for (size_t i = 1; i < count; i++) {
        if (g_str_equal(stems->pdata[0], stems->pdata[i]))
            continue;
        lc_report_warn(report, "files_joined",
                       "%s and %s hold different chromosomes, so they are taken for one study; if "
                       "they are different traits, name each with the setting trait_names",
                       files[0].name, files[i].name);
        return;
    }
}

static void join_by_stem(LcTraitFile *files, size_t count, GPtrArray *stems, GHashTable *groups,
                         LcNames *traits)
{
    for (size_t i = 0; i < count; i++) {
        Group *group = g_hash_table_lookup(groups, stems->pdata[i]);
        if (group->has_overlap || group->files->len == 1) {
            g_autofree char *name = without(SUFFIXES, files[i].name);
            files[i].trait = add_distinct(traits, name);
            continue;
        }
        if (group->trait == LC_NONE)
            group->trait = add_distinct(traits, stems->pdata[i]);
        files[i].trait = group->trait;
    }
}

LcNames *lc_group_trait_files(LcTraitFile *files, size_t count, char **given, LcReport *report)
{
    LcNames *traits = lc_names_new();
    for (size_t i = 0; given && i < count; i++)
        files[i].trait = lc_names_add(traits, given[given[1] ? i : 0]);
    if (given)
        return traits;
    g_autoptr(GPtrArray) stems = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) groups =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)free_group);
    g_autoptr(Group) all = new_group();
    for (size_t i = 0; i < count; i++) {
        char *stem = study_stem(files[i].name);
        g_ptr_array_add(stems, stem);
        if (!g_hash_table_contains(groups, stem))
            g_hash_table_insert(groups, stem, new_group());
        add_to_group(g_hash_table_lookup(groups, stem), &files[i]);
        add_to_group(all, &files[i]);
        /* Only its name can show that a file of ids that meet nothing is a part of the study. */
        all->has_overlap |= files[i].joined->is_elsewhere && !files[i].joined->names_chromosomes;
    }
    if (count > 1 && !all->has_overlap)
        join_all(files, count, stems, traits, report);
    else
        join_by_stem(files, count, stems, groups, traits);
    return traits;
}
