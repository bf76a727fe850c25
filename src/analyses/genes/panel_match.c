#include "analyses/genes/panel_match.h"

#include "analyses/genes/trait_files.h"

#include <math.h>

enum {
    FEWEST_FOR_LAMBDA = 1000 /* variants; fewer may all be in LD with one locus */
};

/* Height, in the largest studies, has about 5. */
static const double LEAST_LAMBDA = 0.6, GREATEST_LAMBDA = 7;

static void clear_file(void *file)
{
    lc_joined_file_free(((LcTraitFile *)file)->joined);
}

static LcColumnChoices choices_of(const json_t *parameters)
{
    LcColumnChoices choices;
    for (LcColumnRole role = 0; role < LC_N_ROLES; role++) {
        g_autofree char *name = g_strconcat(lc_column_role_key(role), "_column", NULL);
        choices.of[role] = lc_text_at(parameters, name);
    }
    return choices;
}

static bool check_names(const LcRequest *request, char **names, GError **error)
{
    size_t n_files = 0;
    const LcDataset *dataset = NULL;
    for (size_t i = 0; (dataset = lc_request_dataset(request, "sumstats", i)); i++)
        n_files += dataset->n_files;
    if (!names || g_strv_length(names) <= 1 || g_strv_length(names) == n_files)
        return true;
    return lc_fail(error, LC_ERROR_USAGE,
                   "trait_names has %u names, but sumstats has %zu file%s; give a name for each "
                   "file, or one for all",
                   g_strv_length(names), n_files, n_files == 1 ? "" : "s");
}

static bool join_dataset(LcPanelJoin *join, const LcDataset *dataset,
                         const LcColumnChoices *choices, LcReport *report, const LcStop *stop,
                         GArray *files, GError **error)
{
    for (size_t i = 0; i < dataset->n_files; i++) {
        LcFile file = dataset->files[i];
        file.stop = stop;
        LcReport *section = lc_sumstats_section(report, dataset->files, dataset->n_files, i);
        g_autoptr(LcSumstats) study = lc_sumstats_open(&file, choices, section, error);
        if (!study)
            return false;
        LcTraitFile joined = {file.name,
                              lc_panel_join_read(join, study, dataset->build, section, error)};
        g_array_append_val(files, joined);
        if (!joined.joined || !lc_sumstats_check_is_whole(study, error) ||
            (!joined.joined->is_elsewhere && !lc_joined_file_check(joined.joined, error)))
            return false;
        lc_report_text(section, "build", study->build ? study->build : dataset->build);
    }
    return true;
}

/* An array of LcTraitFile. */
static GArray *join_files(const LcRequest *request, const LcGenotypes *panel, LcReport *report,
                          const LcStop *stop, GError **error)
{
    g_autoptr(LcPanelJoin) join =
        lc_panel_join_new(panel, lc_request_dataset(request, "panel", 0)->build, error);
    if (!join)
        return NULL;
    g_autoptr(GArray) files = g_array_new(false, false, sizeof(LcTraitFile));
    g_array_set_clear_func(files, clear_file);
    LcColumnChoices choices = choices_of(request->parameters);
    const LcDataset *dataset = NULL;
    for (size_t i = 0; (dataset = lc_request_dataset(request, "sumstats", i)); i++)
        if (!join_dataset(join, dataset, &choices,
                          lc_request_section(request, "sumstats", i, report), stop, files, error))
            return NULL;
    return g_steal_pointer(&files);
}

/* Takes over the file's matches. Of two files that the user has given one trait, the first keeps a
 * variant that both have. */
static void add_file(LcGeneTrait *trait, const LcTraitFile *file, LcInflation *inflation)
{
    LcReport *section = lc_report_section(trait->report, "sumstats");
    lc_report_append(section, "files", file->name);
    g_autofree LcPanelMatch *matches = g_steal_pointer(&file->joined->matches);
    uint64_t n_repeated = 0;
    for (const LcPanelMatch *match = matches; match < matches + file->joined->count; match++) {
        if (!isnan(trait->chi_squares[match->variant])) {
            n_repeated++;
            continue;
        }
        trait->chi_squares[match->variant] = match->chi_square;
        lc_inflation_add(inflation, match->chi_square);
    }
    lc_report_drop_more(section, "variants_in_an_earlier_file", n_repeated);
}

static void report_lambda(const LcGeneTrait *trait, const LcInflation *inflation)
{
    double lambda = lc_inflation_lambda(inflation);
    lc_report_number(trait->report, "lambda", round(1e3 * lambda) / 1e3);
    if (inflation->count >= FEWEST_FOR_LAMBDA &&
        (lambda < LEAST_LAMBDA || lambda > GREATEST_LAMBDA))
        lc_report_warn(trait->report, "implausible_lambda",
                       "the genomic inflation factor of %s is %.3g, where studies have about 1 to "
                       "5; check that the summary's `columns` are the right ones, that the "
                       "p-values are not adjusted, and that the file was not filtered by them",
                       trait->name, lambda);
}

static bool fill_trait(LcGeneTrait *trait, uint32_t index, const GArray *files, GError **error)
{
    g_autofree LcInflation *inflation = g_new0(LcInflation, 1);
    const LcJoinedFile *last = NULL;
    uint64_t n_rows = 0;
    for (guint i = 0; i < files->len; i++) {
        const LcTraitFile *file = &g_array_index(files, LcTraitFile, i);
        if (file->trait != index)
            continue;
        add_file(trait, file, inflation);
        last = file->joined;
        n_rows += last->n_rows;
    }
    LcReport *section = lc_report_section(trait->report, "sumstats");
    lc_report_count(section, "variants", n_rows);
    lc_report_count(section, "matched", inflation->count);
    report_lambda(trait, inflation);
    g_assert(last);
    return inflation->count > 0 || lc_joined_file_check(last, error);
}

GPtrArray *lc_match_sumstats(LcRequest *request, LcSampleSubset panel, LcReport *report,
                             const LcStop *stop, GError **error)
{
    g_auto(GStrv) given = lc_parameter_list(request->parameters, "trait_names");
    g_autoptr(GArray) files = check_names(request, given, error)
                                  ? join_files(request, panel.genotypes, report, stop, error)
                                  : NULL;
    if (!files)
        return NULL;
    g_autoptr(LcNames) names = lc_group_trait_files((LcTraitFile *)files->data, files->len,
                                                    given && *given ? given : NULL, report);
    g_autoptr(GPtrArray) traits = lc_gene_traits_new();
    for (uint32_t i = 0; i < lc_names_count(names); i++) {
        LcGeneTrait *trait =
            lc_gene_traits_add(traits, lc_names_get(names, i), panel, report, error);
        if (!trait || !fill_trait(trait, i, files, error))
            return NULL;
    }
    return g_steal_pointer(&traits);
}
