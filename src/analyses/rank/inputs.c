/* Checks a ranking's request, and reads its datasets into a query and a reference. The reference is
 * cached for later jobs. */
#include "analyses/rank/job.h"

#include "analyses/rank/hits.h"
#include "formats/readers.h"
#include "request/build_by_content.h"

#include <math.h>

static bool has_input(const LcRequest *request, const char *input)
{
    return lc_request_dataset(request, input, 0) != NULL;
}

static const char *chosen_links(const LcRequest *request)
{
    const char *given = lc_text_at(request->parameters, "links");
    if (given)
        return given;
    if (has_input(request, "query_genes"))
        return "none";
    if (has_input(request, "eqtl"))
        return has_input(request, "genes") ? "both" : "eqtl";
    return has_input(request, "genes") ? "proximity" : "none";
}

/* `kind` is "eqtl" or "proximity". */
static bool uses_links(const LcRequest *request, const char *kind)
{
    return g_str_equal(chosen_links(request), kind) || g_str_equal(chosen_links(request), "both");
}

static bool check_links(const LcRequest *request, GError **error)
{
    const char *links = chosen_links(request);
    if (g_str_equal(links, "none") && !has_input(request, "coding"))
        return lc_fail(error, LC_ERROR_USAGE, "nothing links variants to genes; %s",
                       lc_text_at(request->parameters, "links")
                           ? "links is 'none', which needs the input 'coding'"
                           : "give one or more of the inputs 'eqtl', 'coding' and 'genes', or give "
                             "a list of genes as 'query_genes'");
    if (uses_links(request, "eqtl") && !has_input(request, "eqtl"))
        return lc_fail(error, LC_ERROR_USAGE, "links is '%s', which needs the input 'eqtl'", links);
    if (uses_links(request, "proximity") && !has_input(request, "genes"))
        return lc_fail(error, LC_ERROR_USAGE, "links is '%s', which needs the input 'genes'",
                       links);
    return true;
}

static bool check_query(const LcRequest *request, GError **error)
{
    static const char *const OF_VARIANTS[] = {"eqtl", "coding", "background", "variant_ids"};
    bool has_genes = has_input(request, "query_genes");
    if (has_input(request, "variants") + has_input(request, "sumstats") + has_genes != 1)
        return lc_fail(
            error, LC_ERROR_USAGE,
            "a ranking needs one query: give the input 'variants', 'sumstats' or 'query_genes'");
    if (!has_genes && has_input(request, "background_genes"))
        return lc_fail(
            error, LC_ERROR_USAGE,
            "'background_genes' goes with 'query_genes'; for variants, give 'background'");
    for (size_t i = 0; has_genes && i < G_N_ELEMENTS(OF_VARIANTS); i++) {
        if (has_input(request, OF_VARIANTS[i]))
            return lc_fail(
                error, LC_ERROR_USAGE,
                "the input '%s' is for a query of variants, and has no use with 'query_genes'",
                OF_VARIANTS[i]);
    }
    for (const LcParameter *at = request->type->parameters; has_genes && at->name; at++) {
        if (g_str_has_suffix(at->name, "_column") && lc_text_at(request->parameters, at->name))
            return lc_fail(error, LC_ERROR_USAGE,
                           "'%s' needs a query of variants; every row of 'query_genes' counts",
                           at->name);
    }
    if (has_genes && !g_str_equal(chosen_links(request), "none"))
        return lc_fail(error, LC_ERROR_USAGE, "'links' needs a query of variants");
    return has_genes || check_links(request, error);
}

/* Refuses a parameter that would have no effect, unless it has its default value, which front ends
 * send anyway. */
static bool check_effects(const LcRequest *request, GError **error)
{
    const char *proximity = "proximity links: the input 'genes', and links 'proximity' or 'both'";
    const char *variants = "a query of variants";
    bool has_variants = !has_input(request, "query_genes");
    const struct {
        const char *name, *need;
        bool is_met;
    } needs[] = {
        {"tissue", "eQTL links", uses_links(request, "eqtl")},
        {"window", proximity, uses_links(request, "proximity")},
        {"anchor", proximity, uses_links(request, "proximity")},
        {"polyphen", "the input 'coding'", has_input(request, "coding")},
        {"min_score", "the input 'network'", has_input(request, "network")},
        {"p_threshold", variants, has_variants},
        {"weighting", variants, has_variants},
        {"null_model", variants, has_variants},
        {"locus_gap", variants, has_variants},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(needs); i++) {
        const char *name = needs[i].name;
        if (!needs[i].is_met &&
            !lc_parameter_is_default(request->type->parameters, request->parameters, name))
            return lc_fail(error, LC_ERROR_USAGE, "'%s' needs %s", name, needs[i].need);
    }
    return true;
}

bool lc_rank_check_request(const LcRequest *request, GError **error)
{
    double min_size = lc_parameter_number(request->parameters, "min_pathway_size");
    if (min_size > lc_parameter_number(request->parameters, "max_pathway_size"))
        return lc_fail(error, LC_ERROR_USAGE,
                       "'max_pathway_size' is below 'min_pathway_size', which is %.0f", min_size);
    return check_query(request, error) && check_effects(request, error);
}

static LcShared *make_variant_ids(LcRequest *request, const void *context G_GNUC_UNUSED,
                                  LcReport *report, GError **error)
{
    LcVariantList *ids = lc_request_read(request, "variant_ids", 0, report, error);
    if (!ids)
        return NULL;
    return lc_shared_new(ids, 0, (GDestroyNotify)lc_variant_list_free);
}

static const LcDerived VARIANT_IDS = {
    .name = "variant ids",
    .inputs = (const char *const[]){"variant_ids", NULL},
    .parameters = (const char *const[]){NULL},
    .make = make_variant_ids,
};

/* Checks the genome build of `list`, and looks up the positions of its variants that have only an
 * id. `input` is the one that it came from. Does nothing if `list` or `ids` is NULL. */
static void place_by_ids(LcVariantList *list, const LcVariantList *ids, LcRequest *request,
                         const char *input, LcReport *report, GError **error)
{
    if (list && ids && lc_check_build_by_sites(request, input, list, ids, report, error))
        lc_variant_list_place(list, ids, lc_request_section(request, input, 0, report));
}

static bool add_pathways(LcRankReference *reference, LcRequest *request, LcReport *report,
                         GError **error)
{
    g_autoptr(LcPathways) pathways = lc_request_read(request, "pathways", 0, report, error);
    json_int_t min_size = lc_integer_at(request->parameters, "min_pathway_size");
    json_int_t max_size = lc_integer_at(request->parameters, "max_pathway_size");
    return pathways &&
           lc_rank_set_pathways(reference, pathways, (size_t)min_size,
                                max_size ? (size_t)max_size : SIZE_MAX,
                                lc_request_section(request, "pathways", 0, report), error);
}

/* `min_score` applies to the networks that have scores, and is an error only if none has. */
static bool add_networks(LcRankReference *reference, LcRequest *request, LcReport *report,
                         GError **error)
{
    double min_score = lc_parameter_number(request->parameters, "min_score");
    bool has_scores = false;
    for (size_t i = 0; lc_request_dataset(request, "network", i); i++) {
        g_autoptr(LcNetwork) network = lc_request_read(request, "network", i, report, error);
        if (!network ||
            !lc_rank_add_network(reference, network, network->scores ? min_score : NAN,
                                 lc_request_section(request, "network", i, report), error))
            return false;
        has_scores |= network->scores != NULL;
    }
    return has_scores || isnan(min_score) ||
           lc_fail(error, LC_ERROR_INPUT, "min_score is given, but no network has scores");
}

/* liver/eqtl.tsv and lung/eqtl.tsv would be one tissue. `seen` has the names of earlier files. */
static bool check_file_names(const LcDataset *dataset, const LcLinkTable *table, LcNames *seen,
                             GError **error)
{
    for (const LcFile *file = dataset->files; file < dataset->files + dataset->n_files; file++) {
        g_autofree char *tissue = lc_tissue_of_file(file->name);
        uint32_t n_seen = lc_names_count(seen);
        if (lc_names_find(table->tissues, tissue) != LC_NONE &&
            lc_names_add(seen, file->name) < n_seen)
            return lc_fail(error, LC_ERROR_INPUT,
                           "two files of eQTLs are called %s, so their tissues cannot be told "
                           "apart; name each after its tissue, or give it a column 'tissue'",
                           file->name);
    }
    return true;
}

static bool add_links(LcRankReference *reference, LcRequest *request, LcReport *report,
                      GError **error)
{
    const char *tissue = lc_text_at(request->parameters, "tissue");
    g_autoptr(LcNames) seen = lc_names_new();
    for (size_t i = 0; uses_links(request, "eqtl") && lc_request_dataset(request, "eqtl", i); i++) {
        g_autoptr(LcLinkTable) table = lc_request_read(request, "eqtl", i, report, error);
        if (!table ||
            !check_file_names(lc_request_dataset(request, "eqtl", i), table, seen, error) ||
            !lc_rank_add_eqtl(reference, table, tissue,
                              lc_request_section(request, "eqtl", i, report), error))
            return false;
    }
    if (has_input(request, "coding")) {
        g_autoptr(LcLinkTable) table = lc_request_read(request, "coding", 0, report, error);
        if (!table || !lc_rank_add_coding(reference, table,
                                          lc_text_is(request->parameters, "polyphen", "possibly"),
                                          lc_request_section(request, "coding", 0, report), error))
            return false;
    }
    return !uses_links(request, "proximity") ||
           lc_rank_add_proximity(reference, lc_integer_at(request->parameters, "window"),
                                 lc_text_is(request->parameters, "anchor", "tss"), error);
}

static LcShared *make_reference(LcRequest *request, const void *ids, LcReport *report,
                                GError **error)
{
    LcGenes *genes = lc_request_read(request, "genes", 0, report, error);
    LcAliases *aliases = lc_request_read(request, "aliases", 0, report, error);
    g_autoptr(LcRankReference) reference = lc_rank_reference_new(genes, aliases);
    if (*error || !add_pathways(reference, request, report, error) ||
        !add_networks(reference, request, report, error) ||
        !add_links(reference, request, report, error))
        return NULL;
    g_autoptr(LcVariantList) background = lc_request_read(request, "background", 0, report, error);
    place_by_ids(background, ids, request, "background", report, error);
    if (*error || !lc_rank_reference_finish(reference, background,
                                            !has_input(request, "query_genes"), report, error))
        return NULL;
    return lc_shared_new(g_steal_pointer(&reference), 0, (GDestroyNotify)lc_rank_reference_free);
}

static LcShared *derive_reference(LcRequest *request, const LcVariantList *ids, LcReport *report,
                                  GError **error)
{
    /* The reference depends on variant_ids only through the background. */
    const char *const inputs[] = {
        "genes", "aliases", "pathways",   "network",
        "eqtl",  "coding",  "background", has_input(request, "background") ? "variant_ids" : NULL,
        NULL};
    static const char *const PARAMETERS[] = {
        "min_pathway_size", "max_pathway_size", "min_score", "links", "tissue",
        "window",           "anchor",           "polyphen",  NULL};
    LcDerived reference = {"ranking's reference", inputs, PARAMETERS, make_reference, ids};
    return lc_request_derive(request, &reference, report, error);
}

/* `list`, which came from `input`, may be NULL. */
static bool check_genes_build(const LcRequest *request, const char *input,
                              const LcVariantList *list, const LcRankReference *reference,
                              GError **error)
{
    return !list || !uses_links(request, "proximity") ||
           lc_check_builds_by_ends(request, input, LC_POSITIONS_OF(list, count),
                                   lc_rank_genes(reference), error);
}

static const char *file_name(const LcRequest *request, const char *input)
{
    return has_input(request, input) ? lc_request_dataset(request, input, 0)->files->name : NULL;
}

LcShared *lc_rank_read_inputs(LcRequest *request, LcGivenQuery *query, LcReport *report,
                              GError **error)
{
    lc_parameter_settle(request->parameters, "links", json_string(chosen_links(request)));
    if (has_input(request, "eqtl") && !uses_links(request, "eqtl"))
        lc_report_warn(report, "unused_input", "links is '%s', so the input 'eqtl' is not used",
                       chosen_links(request));
    query->exclude_regions = lc_parameter_list(request->parameters, "exclude_regions");
    query->genes = lc_request_read(request, "query_genes", 0, report, error);
    query->genes_source = file_name(request, "query_genes");
    query->background_genes = lc_request_read(request, "background_genes", 0, report, error);
    query->background_source = file_name(request, "background_genes");
    const char *input = has_input(request, "sumstats") ? "sumstats" : "variants";
    if (has_input(request, input))
        query->variants = lc_rank_read_hits(request, input, report, error);
    g_autoptr(LcShared) shared_ids = NULL;
    if (query->variants && has_input(request, "variant_ids"))
        shared_ids = lc_request_derive(request, &VARIANT_IDS, report, error);
    const LcVariantList *ids = shared_ids ? shared_ids->value : NULL;
    place_by_ids(query->variants, ids, request, input, report, error);
    g_autoptr(LcShared) reference = *error ? NULL : derive_reference(request, ids, report, error);
    if (!reference ||
        !check_genes_build(request, input, query->variants, reference->value, error) ||
        !check_genes_build(request, "variant_ids", ids, reference->value, error))
        return NULL;
    return g_steal_pointer(&reference);
}
