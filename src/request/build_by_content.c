#include "request/build_by_content.h"

#include "locinet/builds.h"
#include "locinet/chromosomes.h"
#include "locinet/site_agreement.h"

/* How far variants or genes reach on each of their chromosomes. */
typedef struct {
    const LcNames *chromosomes;
    int64_t *first, *last, *count; /* `first` owns all three */
} Extents;

static Extents new_extents(const LcNames *chromosomes)
{
    size_t n = lc_names_count(chromosomes);
    int64_t *room = g_new0(int64_t, 3 * n + 1);
    return (Extents){chromosomes, room, room + n, room + 2 * n};
}

static void clear_extents(Extents *extents)
{
    g_free(extents->first);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Extents, clear_extents)

static void extend(Extents *extents, uint32_t chromosome, int64_t position)
{
    if (chromosome == LC_NONE)
        return;
    if (extents->count[chromosome]++ == 0 || position < extents->first[chromosome])
        extents->first[chromosome] = position;
    extents->last[chromosome] = MAX(extents->last[chromosome], position);
}

/* Builds of one species differ little in length. So it is another species if the variants run well
 * past the genes, or cover each chromosome from its start and yet end in its first third. */
static bool are_of_other_species(const Extents *variants, const Extents *genes)
{
    enum {
        FEWEST_POSITIONS = 100,
        FEWEST_CHROMOSOMES = 3
    };
    g_autofree uint32_t *partners = lc_chromosomes_match(variants->chromosomes, genes->chromosomes);
    size_t n_shared = 0, n_short = 0, n_long = 0;
    for (uint32_t c = 0; c < lc_names_count(variants->chromosomes); c++) {
        if (partners[c] == LC_NONE ||
            MIN(variants->count[c], genes->count[partners[c]]) < FEWEST_POSITIONS)
            continue;
        int64_t last = variants->last[c], end = genes->last[partners[c]];
        n_shared++;
        n_short += last < end / 3 && variants->first[c] < last / 2;
        n_long += last - end > end / 10;
    }
    return n_long >= FEWEST_CHROMOSOMES || (n_short >= FEWEST_CHROMOSOMES && n_short == n_shared);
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
    g_auto(Extents) placed = new_extents(variants.chromosomes);
    g_auto(Extents) annotated = new_extents(genes->chromosomes);
    for (const LcVariant *at = variants.at; at < variants.at + variants.count; at++)
        extend(&placed, at->chromosome, at->position);
    for (const LcGene *gene = genes->genes; gene < genes->genes + genes->count; gene++)
        extend(&annotated, gene->chromosome, gene->end);
    if (!of_variants && of_genes && lc_build_is_known(of_genes) &&
        are_of_other_species(&placed, &annotated))
        return lc_fail(error, LC_ERROR_INPUT,
                       "by the lengths of its chromosomes, the input '%s' is of another species "
                       "than %s (%s); use its own species' annotation or, if it is on that build, "
                       "state so",
                       input, genes->source, of_genes);
    of_variants =
        of_variants ? of_variants : lc_build_of_positions(placed.chromosomes, placed.last);
    of_genes = of_genes ? of_genes : lc_build_of_positions(annotated.chromosomes, annotated.last);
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
