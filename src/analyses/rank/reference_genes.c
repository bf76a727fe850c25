/* Which genes the inputs have in common. */
#include "analyses/rank/reference.h"

enum {
    N_EXAMPLES = 5,
    WALKED = 1 << LC_ROLE_PATHWAY | 1 << LC_ROLE_NETWORK,
    LINKED = 1 << LC_ROLE_EQTL | 1 << LC_ROLE_CODING | 1 << LC_ROLE_PROXIMITY,
};

/* Below this share, the genes that do meet are likely to be accidents of spelling. */
static const double FEW_PARTNERS = 0.1;

/* A role is of use only through genes that also have one of its `partners`. */
static const struct {
    const char *input;
    unsigned partners;
} ROLES[LC_N_ROLES] = {
    [LC_ROLE_PATHWAY] = {"pathways", LINKED | 1 << LC_ROLE_NETWORK},
    [LC_ROLE_NETWORK] = {"network", LINKED | 1 << LC_ROLE_PATHWAY},
    [LC_ROLE_EQTL] = {"eqtl", WALKED},
    [LC_ROLE_CODING] = {"coding", WALKED},
    [LC_ROLE_PROXIMITY] = {"genes", WALKED},
};

uint32_t *lc_reference_meet(LcRankReference *reference, const LcNames *names,
                            const LcAliases *further, const char *source, LcReport *report,
                            GError **error)
{
    if (!lc_gene_index_adopt(reference->index, reference->genes, names, further, error))
        return NULL;
    return lc_gene_index_match(reference->index, names, further, source, report, error);
}

void lc_reference_cast(LcRankReference *reference, uint32_t gene, LcRole role, const char *source)
{
    while (reference->roles->len <= gene)
        g_byte_array_append(reference->roles, &(guint8){0}, 1);
    reference->roles->data[gene] |= (guint8)(1 << role);
    if (!reference->sources[role])
        reference->sources[role] = g_strdup(source);
}

typedef struct {
    uint32_t n_genes, n_without_partner, n_unannotated;
    const LcGene *examples[N_EXAMPLES]; /* of those without a partner */
} Census;

static Census take_census(const LcRankReference *reference, LcRole role)
{
    Census census = {0};
    for (uint32_t gene = 0; gene < reference->roles->len; gene++) {
        unsigned roles = reference->roles->data[gene];
        if (!(roles & 1 << role))
            continue;
        census.n_genes++;
        census.n_unannotated += gene >= reference->n_annotated;
        if (roles & ROLES[role].partners)
            continue;
        if (census.n_without_partner < N_EXAMPLES)
            census.examples[census.n_without_partner] = &reference->genes->genes[gene];
        census.n_without_partner++;
    }
    return census;
}

/* Both names, so that users find the gene in their file whichever that uses. */
static char *example_name(const LcGene *gene)
{
    bool has_both = gene->symbol && !g_str_equal(gene->symbol, gene->id);
    return has_both ? g_strdup_printf("%s (%s)", gene->symbol, gene->id) : g_strdup(gene->id);
}

static void report_census(const LcRankReference *reference, const Census *census, LcReport *report)
{
    lc_report_count(report, "genes", census->n_genes);
    if (reference->n_annotated > 0)
        lc_report_count(report, "not_in_annotation", census->n_unannotated);
    LcReport *alone = lc_report_section(report, "without_partner");
    lc_report_count(alone, "count", census->n_without_partner);
    for (uint32_t i = 0; i < MIN(census->n_without_partner, N_EXAMPLES); i++) {
        g_autofree char *name = example_name(census->examples[i]);
        lc_report_append(alone, "examples", name);
    }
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

static bool judge_census(const LcRankReference *reference, LcRole role, const Census *census,
                         LcReport *report, GError **error)
{
    uint32_t n_met = census->n_genes - census->n_without_partner;
    if (n_met >= FEW_PARTNERS * census->n_genes)
        return true;
    g_autofree char *own = describe_roles(reference, 1U << role);
    g_autofree char *others = describe_roles(reference, ROLES[role].partners);
    const char *advice = "if they name genes in different ways, give an annotation (genes) or "
                         "aliases that hold both";
    /* A short table of coding variants may well miss every pathway. */
    if (n_met == 0 && role != LC_ROLE_CODING)
        return lc_fail(error, LC_ERROR_INPUT, "no gene of %s is in %s; %s", own, others, advice);
    lc_report_warn(report, "few_genes_in_common", "only %u of the %u genes of %s are in %s; %s",
                   n_met, census->n_genes, own, others, advice);
    return true;
}

bool lc_reference_check_roles(const LcRankReference *reference, LcReport *report, GError **error)
{
    if (reference->table.count == 0 && reference->nearby.links.count == 0)
        return lc_fail(error, LC_ERROR_INPUT,
                       "the inputs link no variant to any gene; give eqtl, coding with damaging "
                       "calls, or genes with their positions");
    for (LcRole role = 0; role < LC_N_ROLES; role++) {
        if (!reference->sources[role])
            continue;
        Census census = take_census(reference, role);
        LcReport *section = lc_report_section(report, "gene_matching");
        report_census(reference, &census, lc_report_section(section, ROLES[role].input));
        if (!judge_census(reference, role, &census, report, error))
            return false;
    }
    return true;
}
