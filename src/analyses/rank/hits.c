#include "analyses/rank/hits.h"

#include "formats/sumstats.h"

#include <math.h>
#include <sys/stat.h>

static const double GENOME_WIDE_P = 5e-8;

typedef struct {
    LcRequest *request;
    const char *input;
    LcColumnChoices choices;
    double threshold;
    LcVariantList *hits;
    LcNames *covered; /* the chromosomes of the files so far */
    uint64_t n_tested;
    float largest_chi_square;
} Selection;

/* Returns whether the request names any column. */
static bool choose_columns(const json_t *parameters, LcColumnChoices *choices)
{
    bool has_any = false;
    for (LcColumnRole role = 0; role < LC_N_ROLES; role++) {
        g_autofree char *name = g_strconcat(lc_column_role_key(role), "_column", NULL);
        has_any |= (choices->of[role] = lc_text_at(parameters, name)) != NULL;
    }
    return has_any;
}

static void add_hit(LcVariantList *hits, LcSumstats *study)
{
    const LcSoughtVariant *row = &study->variant;
    LcLines *lines = study->rows->lines;
    if (!LC_GROW(lines, hits->variants, hits->count))
        return;
    LcVariant *hit = &hits->variants[hits->count++];
    *hit = (LcVariant){.chromosome = LC_NONE};
    g_autofree char *spelled = NULL;
    if (row->chromosome != LC_NONE && row->position > 0) {
        const char *chromosome = lc_names_get(study->chromosomes, row->chromosome);
        hit->chromosome = lc_names_add(hits->chromosomes, chromosome);
        hit->position = row->position;
        spelled = g_strdup_printf("%s:%" G_GINT64_FORMAT, chromosome, row->position);
    }
    const char *id = row->id ? row->id : spelled;
    hit->id = g_string_chunk_insert(hits->strings, id ? id : "");
}

/* The files of a dataset may be a study's chromosomes, or else several traits. */
static bool check_is_one_study(Selection *selection, const LcSumstats *study, GError **error)
{
    uint32_t n_before = lc_names_count(selection->covered);
    for (uint32_t c = 0; c < lc_names_count(study->chromosomes); c++) {
        const char *name = lc_names_get(study->chromosomes, c);
        if (lc_names_add(selection->covered, name) < n_before)
            return lc_fail(error, LC_ERROR_INPUT,
                           "%s and an earlier file both have chromosome %.40s, so they are "
                           "different studies; a ranking takes one",
                           study->rows->lines->name, name);
    }
    return true;
}

static bool select_from(Selection *selection, const LcFile *file, LcReport *report, GError **error)
{
    g_autoptr(LcSumstats) study = lc_sumstats_open(file, &selection->choices, report, error);
    if (!study)
        return false;
    float least = (float)lc_chi_square_of_p(selection->threshold);
    uint32_t n_before = selection->hits->count;
    while (lc_sumstats_next(study)) {
        if (study->chi_square > least)
            add_hit(selection->hits, study);
    }
    if (!lc_sumstats_finish(study, error) || !check_is_one_study(selection, study, error) ||
        !lc_request_use_positions(selection->request, selection->input, study->build, error))
        return false;
    selection->n_tested += study->count;
    selection->largest_chi_square = fmaxf(selection->largest_chi_square, study->largest_chi_square);
    uint32_t n_passed = selection->hits->count - n_before;
    lc_report_count(report, "under_p_threshold", n_passed);
    lc_report_drop_more(report, "not_under_p_threshold", study->count - n_passed);
    if (n_passed < study->count && !lc_sumstats_check_is_whole(study, NULL))
        lc_report_warn(report, "hits_were_filtered",
                       "%s is a list of hits already, and only %u of its %ju have p under %g; to "
                       "keep all, set p_threshold to 1",
                       file->name, n_passed, (uintmax_t)study->count, selection->threshold);
    return true;
}

static LcVariantList *select_hits(Selection *selection, LcReport *report, GError **error)
{
    const LcDataset *dataset = lc_request_dataset(selection->request, selection->input, 0);
    LcReport *section = lc_request_section(selection->request, selection->input, 0, report);
    g_autoptr(LcNames) covered = selection->covered = lc_names_new();
    g_autoptr(LcVariantList) hits = selection->hits = g_new(LcVariantList, 1);
    *hits = (LcVariantList){g_strdup(dataset->files->name), .chromosomes = lc_names_new(),
                            .strings = g_string_chunk_new(1 << 16)};
    for (size_t i = 0; i < dataset->n_files; i++) {
        if (!select_from(selection, &dataset->files[i],
                         lc_sumstats_section(section, dataset->files, dataset->n_files, i), error))
            return NULL;
    }
    lc_report_text(section, "build", dataset->build);
    lc_report_count(lc_report_section(report, "query"), "tested_variants", selection->n_tested);
    if (hits->count > 0)
        return g_steal_pointer(&hits);
    lc_fail(error, LC_ERROR_INPUT,
            "none of the %ju variants of %s has p under %g, and the smallest is %.2g; raise "
            "p_threshold, or run `enrich`, which needs no hits",
            (uintmax_t)selection->n_tested, hits->source, selection->threshold,
            erfc(sqrt(selection->largest_chi_square / 2.0)));
    return NULL;
}

static bool is_pipe(const LcFile *file)
{
    struct stat status;
    return stat(file->path, &status) == 0 && S_ISFIFO(status.st_mode);
}

LcVariantList *lc_rank_read_hits(LcRequest *request, const char *input, LcReport *report,
                                 GError **error)
{
    Selection selection = {request, input};
    const LcDataset *dataset = lc_request_dataset(request, input, 0);
    bool is_asked = choose_columns(request->parameters, &selection.choices) ||
                    dataset->kind == LC_KIND_SUMSTATS ||
                    !isnan(lc_parameter_number(request->parameters, "p_threshold"));
    /* To tell a whole study from a list of hits, the file is read twice. */
    if (!is_asked && is_pipe(dataset->files) && !lc_file_spool(dataset->files, error))
        return NULL;
    if (!is_asked && !lc_is_sumstats(dataset->files))
        return lc_request_read(request, input, 0, report, error);
    lc_parameter_settle(request->parameters, "p_threshold", json_real(GENOME_WIDE_P));
    selection.threshold = lc_parameter_number(request->parameters, "p_threshold");
    return select_hits(&selection, report, error);
}
