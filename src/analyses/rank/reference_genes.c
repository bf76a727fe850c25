/* Matches the gene names of the inputs, and checks that the inputs have genes in common. */
#include "analyses/rank/reference_internal.h"

enum {
    N_EXAMPLES = 5,
    WALK_ROLES = 1 << LC_ROLE_PATHWAY | 1 << LC_ROLE_NETWORK,
    LINK_ROLES = 1 << LC_ROLE_EQTL | 1 << LC_ROLE_CODING | 1 << LC_ROLE_PROXIMITY,
};

/* If a smaller fraction of an input's genes is in the other inputs, they probably use different
 * naming schemes, and the matches are accidents. */
static const double MIN_PARTNERED_FRACTION = 0.1;

/* A gene of one input matters to the walk only if it also has one of the `partners` roles. For
 * example, a gene with an eQTL must be in a pathway or a network. `input` is the name in the
 * summary. */
static const struct {
    const char *input;
    unsigned partners;
} ROLES[LC_N_ROLES] = {
    [LC_ROLE_PATHWAY] = {"pathways", LINK_ROLES | 1 << LC_ROLE_NETWORK},
    [LC_ROLE_NETWORK] = {"network", LINK_ROLES | 1 << LC_ROLE_PATHWAY},
    [LC_ROLE_EQTL] = {"eqtl", WALK_ROLES},
    [LC_ROLE_CODING] = {"coding", WALK_ROLES},
    [LC_ROLE_PROXIMITY] = {"genes", WALK_ROLES},
};

uint32_t *lc_reference_match_genes(LcRankReference *reference, const LcNames *names,
                                   const LcAliases *further, const char *source, LcReport *report,
                                   GError **error)
{
    if (!lc_gene_index_adopt(reference->index, reference->genes, names, further, error))
        return NULL;
    return lc_gene_index_match(reference->index, names, further, source, report, error);
}

void lc_reference_add_role(LcRankReference *reference, uint32_t gene, LcRole role,
                           const char *source)
{
    while (reference->roles->len <= gene)
        g_byte_array_append(reference->roles, &(guint8){0}, 1);
    reference->roles->data[gene] |= (guint8)(1 << role);
    if (!reference->sources[role])
        reference->sources[role] = g_strdup(source);
}

/* Gives the symbol and the id, so that users find the gene whichever of them their file uses. */
static char *example_name(const LcGene *gene)
{
    bool has_both = gene->symbol && !g_str_equal(gene->symbol, gene->id);
    return has_both ? g_strdup_printf("%s (%s)", gene->symbol, gene->id) : g_strdup(gene->id);
}

/* Such as "pathways.gmt (names such as 'TP53')", for each of `roles` that an input has. */
static char *describe_roles(const LcRankReference *reference, unsigned roles)
{
    GString *text = g_string_new(NULL);
    for (LcRole role = 0; role < LC_N_ROLES; role++) {
        if (!(roles & 1 << role) || !reference->sources[role])
            continue;
        uint32_t gene = 0;
        while (!(reference->roles->data[gene] & 1 << role))
            gene++;
        g_autofree char *name = example_name(&reference->genes->genes[gene]);
        g_string_append_printf(text, "%s%s (names such as '%.60s')", text->len ? " or " : "",
                               reference->sources[role], name);
    }
    return g_string_free(text, false);
}

static bool check_role(const LcRankReference *reference, LcRole role, LcReport *report,
                       GError **error)
{
    uint32_t n_genes = 0, n_without_partner = 0, n_unannotated = 0;
    uint32_t examples[N_EXAMPLES]; /* of the genes without a partner */
    for (uint32_t gene = 0; gene < reference->roles->len; gene++) {
        unsigned roles = reference->roles->data[gene];
        if (!(roles & 1 << role))
            continue;
        n_genes++;
        n_unannotated += gene >= reference->n_annotated;
        if (roles & ROLES[role].partners)
            continue;
        if (n_without_partner < N_EXAMPLES)
            examples[n_without_partner] = gene;
        n_without_partner++;
    }

    LcReport *section =
        lc_report_section(lc_report_section(report, "gene_matching"), ROLES[role].input);
    lc_report_count(section, "genes", n_genes);
    if (reference->n_annotated > 0)
        lc_report_count(section, "not_in_annotation", n_unannotated);
    LcReport *without_partner = lc_report_section(section, "without_partner");
    lc_report_count(without_partner, "count", n_without_partner);
    for (uint32_t i = 0; i < MIN(n_without_partner, N_EXAMPLES); i++) {
        g_autofree char *name = example_name(&reference->genes->genes[examples[i]]);
        lc_report_append(without_partner, "examples", name);
    }

    uint32_t n_partnered = n_genes - n_without_partner;
    if (n_partnered >= MIN_PARTNERED_FRACTION * n_genes)
        return true;
    g_autofree char *own = describe_roles(reference, 1U << role);
    g_autofree char *others = describe_roles(reference, ROLES[role].partners);
    const char *advice = "if they name genes in different ways, give an annotation (genes) or "
                         "aliases that hold both";
    /* A short table of coding variants may well miss every pathway. */
    if (n_partnered == 0 && role != LC_ROLE_CODING)
        return lc_fail(error, LC_ERROR_INPUT, "no gene of %s is in %s; %s", own, others, advice);
    lc_report_warn(report, "few_genes_in_common", "only %u of the %u genes of %s are in %s; %s",
                   n_partnered, n_genes, own, others, advice);
    return true;
}

bool lc_reference_check_roles(const LcRankReference *reference, bool needs_links, LcReport *report,
                              GError **error)
{
    if (!needs_links && !reference->sources[LC_ROLE_NETWORK])
        return true; /* the pathways have only the query to meet */
    if (needs_links && reference->table_links.count == 0 && reference->nearby.links.count == 0)
        return lc_fail(error, LC_ERROR_INPUT,
                       "the inputs link no variant to any gene; give eqtl, coding with damaging "
                       "calls, or genes with their positions");
    for (LcRole role = 0; role < LC_N_ROLES; role++) {
        if (reference->sources[role] && !check_role(reference, role, report, error))
            return false;
    }
    return true;
}
