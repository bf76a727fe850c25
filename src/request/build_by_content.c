#include "request/build_by_content.h"

#include "locinet/builds.h"
#include "locinet/site_agreement.h"

static const char *guess_variants_build(LcPositions variants)
{
    g_autofree int64_t *last = g_new0(int64_t, lc_names_count(variants.chromosomes) + 1);
    for (const LcVariant *at = variants.at; at < variants.at + variants.count; at++)
        if (at->chromosome != LC_NONE)
            last[at->chromosome] = MAX(last[at->chromosome], at->position);
    return lc_build_of_positions(variants.chromosomes, last);
}

static const char *guess_genes_build(const LcGenes *genes)
{
    g_autofree int64_t *last = g_new0(int64_t, lc_names_count(genes->chromosomes) + 1);
    for (const LcGene *gene = genes->genes; gene < genes->genes + genes->count; gene++)
        if (gene->chromosome != LC_NONE)
            last[gene->chromosome] = MAX(last[gene->chromosome], gene->end);
    return lc_build_of_positions(genes->chromosomes, last);
}

static bool can_be_guessed(const char *build)
{
    return build && (lc_builds_agree(build, "GRCh37") || lc_builds_agree(build, "GRCh38"));
}

bool lc_check_builds_by_ends(const LcRequest *request, const char *input, LcPositions variants,
                             const LcGenes *genes, GError **error)
{
    const char *of_variants = lc_request_dataset(request, input, 0)->build;
    const char *of_genes = lc_request_dataset(request, "genes", 0)->build;
    of_variants = of_variants ? of_variants : guess_variants_build(variants);
    of_genes = of_genes ? of_genes : guess_genes_build(genes);
    return !can_be_guessed(of_variants) || !can_be_guessed(of_genes) ||
           lc_builds_agree(of_variants, of_genes) ||
           lc_fail(error, LC_ERROR_INPUT,
                   "by where their chromosomes end, the input '%s' is on %s and %s on %s, so genes "
                   "would get the wrong variants; use an annotation on the variants' build or, if "
                   "they are on one, state that build for both",
                   input, of_variants, genes->source, of_genes);
}

static bool fail_by_ids(const LcVariantList *list, const LcVariantList *known, const char *where,
                        LcSiteAgreement agreement, GError **error)
{
    const LcVariant *given = agreement.moved, *twin = agreement.moved_to;
    return lc_fail(
        error, LC_ERROR_INPUT,
        "%s is on another genome build than %s: of its %u known rsIDs, %u have another "
        "position there. Use inputs on its build, or give its rsIDs alone. For one, %.40s "
        "is at %.40s:%jd, and there at %.40s:%jd",
        list->source, where, agreement.n_moved + agreement.n_in_place, agreement.n_moved, given->id,
        lc_names_get(list->chromosomes, given->chromosome), (intmax_t)given->position,
        lc_names_get(known->chromosomes, twin->chromosome), (intmax_t)twin->position);
}

bool lc_check_build_by_sites(LcRequest *request, const char *input, const LcVariantList *list,
                             const LcVariantList *known, LcReport *report, GError **error)
{
    const char *build = lc_request_dataset(request, "variant_ids", 0)->build;
    bool is_stated = lc_request_dataset(request, input, 0)->build != NULL;
    g_autofree char *where =
        build ? g_strdup_printf("%s (%s)", known->source, build) : g_strdup(known->source);
    LcSiteAgreement agreement = lc_site_agreement(list, known);
    LcBuildVerdict verdict = lc_site_agreement_verdict(agreement);
    if (verdict == LC_BUILD_OTHER_BY_IDS)
        return fail_by_ids(list, known, where, agreement, error);
    if (verdict == LC_BUILD_OTHER_BY_POSITIONS && !is_stated)
        return lc_fail(error, LC_ERROR_INPUT,
                       "%s seems to be on another genome build than %s: its positions are those "
                       "of known variants in only %u of %u regions. Use inputs on its build or, "
                       "if its variants are rare ones on this build, state its build",
                       list->source, where, agreement.n_agreeing, agreement.n_regions);
    /* A list of ids alone gets all its positions from `known`. */
    bool has_positions = lc_names_count(list->chromosomes) > 0;
    if (is_stated || !build || (has_positions && verdict != LC_BUILD_SAME))
        return true;
    lc_report_text(lc_request_section(request, input, 0, report), "build", build);
    return lc_request_use_positions(request, input, build, error);
}
