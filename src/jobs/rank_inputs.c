/* From a ranking's datasets to its reference, which later jobs take from the cache. */
#include "jobs/rank_job.h"

#include "locinet/rank_reference.h"

#include <math.h>

enum {
    BYTES_FOR_AN_ID = 16
};

static const json_t *parameter(const LcRequest *request, const char *name)
{
    return json_object_get(request->parameters, name);
}

static bool is_set_to(const LcRequest *request, const char *name, const char *choice)
{
    return g_strcmp0(json_string_value(parameter(request, name)), choice) == 0;
}

static bool has_input(const LcRequest *request, const char *input)
{
    return lc_request_dataset(request, input, 0) != NULL;
}

static bool uses_eqtl(const LcRequest *request)
{
    return is_set_to(request, "links", "eqtl") || is_set_to(request, "links", "both");
}

static bool uses_proximity(const LcRequest *request)
{
    return is_set_to(request, "links", "proximity") || is_set_to(request, "links", "both");
}

bool lc_rank_choose_links(LcRequest *request, LcReport *report, GError **error)
{
    bool has_eqtl = has_input(request, "eqtl"), has_genes = has_input(request, "genes");
    if (json_is_null(parameter(request, "links")))
        json_object_set_new(request->parameters, "links",
                            json_string(has_eqtl    ? "eqtl"
                                        : has_genes ? "proximity"
                                                    : "none"));
    const char *links = json_string_value(parameter(request, "links"));
    if (is_set_to(request, "links", "none") && !has_input(request, "coding"))
        return lc_fail(error, LC_ERROR_USAGE,
                       "nothing links variants to genes; give one or more of the inputs 'eqtl', "
                       "'coding' and 'genes'");
    if (uses_eqtl(request) && !has_eqtl)
        return lc_fail(error, LC_ERROR_USAGE, "links is '%s', which needs the input 'eqtl'", links);
    if (uses_proximity(request) && !has_genes)
        return lc_fail(error, LC_ERROR_USAGE, "links is '%s', which needs the input 'genes'",
                       links);
    if (!uses_eqtl(request) && !json_is_null(parameter(request, "tissue")))
        return lc_fail(error, LC_ERROR_USAGE, "tissue is given, but no eQTL links are in use");
    if (!has_input(request, "network") && !json_is_null(parameter(request, "min_score")))
        return lc_fail(error, LC_ERROR_USAGE, "min_score is given, but there is no network");
    if (has_eqtl && !uses_eqtl(request))
        lc_report_warn(report, "unused_input", "links is '%s', so the input 'eqtl' is not used",
                       links);
    return true;
}

static LcShared *make_variant_ids(LcRequest *request, LcReport *report, GError **error)
{
    LcVariantList *ids = lc_request_read(request, "variant_ids", 0, report, error);
    if (!ids)
        return NULL;
    return lc_shared_new(ids, ids->count * (sizeof(LcVariant) + BYTES_FOR_AN_ID),
                         (GDestroyNotify)lc_variant_list_free);
}

static const LcDerived VARIANT_IDS = {
    .name = "variant ids",
    .inputs = (const char *const[]){"variant_ids", NULL},
    .parameters = (const char *const[]){NULL},
    .make = make_variant_ids,
};

void *lc_rank_read_variants(LcRequest *request, const char *input, LcReport *report, GError **error)
{
    g_autoptr(LcVariantList) list = lc_request_read(request, input, 0, report, error);
    if (!list || !has_input(request, "variant_ids"))
        return g_steal_pointer(&list);
    g_autoptr(LcShared) ids = lc_request_derive(request, &VARIANT_IDS, report, error);
    if (!ids)
        return NULL;
    lc_variant_list_place(list, ids->value, lc_request_section(request, input, 0, report));
    return g_steal_pointer(&list);
}

static bool add_pathways(LcRankReference *reference, LcRequest *request, LcReport *report,
                         GError **error)
{
    g_autoptr(LcPathways) pathways = lc_request_read(request, "pathways", 0, report, error);
    json_int_t min_size = json_integer_value(parameter(request, "min_pathway_size"));
    json_int_t max_size = json_integer_value(parameter(request, "max_pathway_size"));
    return pathways &&
           lc_rank_set_pathways(reference, pathways, (size_t)min_size,
                                max_size ? (size_t)max_size : SIZE_MAX,
                                lc_request_section(request, "pathways", 0, report), error);
}

/* Among several networks, one without scores has nothing for `min_score` to filter. */
static bool add_networks(LcRankReference *reference, LcRequest *request, LcReport *report,
                         GError **error)
{
    const json_t *given = parameter(request, "min_score");
    bool are_several = lc_request_dataset(request, "network", 1) != NULL;
    for (size_t i = 0; lc_request_dataset(request, "network", i); i++) {
        g_autoptr(LcNetwork) network = lc_request_read(request, "network", i, report, error);
        if (!network)
            return false;
        bool is_filtered = json_is_number(given) && (network->scores || !are_several);
        if (!lc_rank_add_network(reference, network, is_filtered ? json_number_value(given) : NAN,
                                 lc_request_section(request, "network", i, report), error))
            return false;
    }
    return true;
}

static bool add_links(LcRankReference *reference, LcRequest *request, LcReport *report,
                      GError **error)
{
    const char *tissue = json_string_value(parameter(request, "tissue"));
    for (size_t i = 0; uses_eqtl(request) && lc_request_dataset(request, "eqtl", i); i++) {
        g_autoptr(LcLinkTable) table = lc_request_read(request, "eqtl", i, report, error);
        if (!table || !lc_rank_add_eqtl(reference, table, tissue,
                                        lc_request_section(request, "eqtl", i, report), error))
            return false;
    }
    if (has_input(request, "coding")) {
        g_autoptr(LcLinkTable) table = lc_request_read(request, "coding", 0, report, error);
        if (!table ||
            !lc_rank_add_coding(reference, table, is_set_to(request, "polyphen", "possibly"),
                                lc_request_section(request, "coding", 0, report), error))
            return false;
    }
    return !uses_proximity(request) ||
           lc_rank_add_proximity(reference, json_integer_value(parameter(request, "window")),
                                 is_set_to(request, "anchor", "tss"), error);
}

static LcShared *make_reference(LcRequest *request, LcReport *report, GError **error)
{
    LcGenes *genes = lc_request_read(request, "genes", 0, report, error);
    LcAliases *aliases = lc_request_read(request, "aliases", 0, report, error);
    g_autoptr(LcRankReference) reference = lc_rank_reference_new(genes, aliases);
    if (*error || !add_pathways(reference, request, report, error) ||
        !add_networks(reference, request, report, error) ||
        !add_links(reference, request, report, error))
        return NULL;
    g_autoptr(LcVariantList) background =
        lc_rank_read_variants(request, "background", report, error);
    if (*error || !lc_rank_reference_finish(reference, background, report, error))
        return NULL;
    size_t bytes = lc_rank_reference_bytes(reference);
    return lc_shared_new(g_steal_pointer(&reference), bytes,
                         (GDestroyNotify)lc_rank_reference_free);
}

LcShared *lc_rank_derive_reference(LcRequest *request, LcReport *report, GError **error)
{
    /* The ids matter here only for the background. */
    const char *const inputs[] = {
        "genes", "aliases", "pathways",   "network",
        "eqtl",  "coding",  "background", has_input(request, "background") ? "variant_ids" : NULL,
        NULL};
    static const char *const PARAMETERS[] = {
        "min_pathway_size", "max_pathway_size", "min_score", "links", "tissue",
        "window",           "anchor",           "polyphen",  NULL};
    LcDerived reference = {"ranking's reference", inputs, PARAMETERS, make_reference};
    return lc_request_derive(request, &reference, report, error);
}
