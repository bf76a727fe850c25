#include "locinet/genes.h"

#include "locinet/chromosomes.h"
#include "locinet/memory.h"

/* Why a name may mean a gene, the most reliable reason first. Of a name's candidate genes, only
 * those with the most reliable basis count. */
typedef enum {
    BY_ID,
    BY_PLAIN_ID,
    BY_SYMBOL,
    BY_ANNOTATION, /* the annotation's further ids */
    BY_ALIAS,      /* plus the basis on which the alias's other name means the gene */
    BY_SYNONYM = 2 * BY_ALIAS,
    BY_CHAIN, /* another name of something that an alias ties to the gene */
    BY_SYNONYM_CHAIN,
} Basis;

typedef struct {
    uint32_t gene;
    Basis basis;
    bool is_ambiguous;
    bool has_copy; /* another gene with the same name and basis was seen */
} Candidate;

typedef struct {
    LcNames *names;
    GArray *candidates; /* one for each name */
} Candidates;

struct LcGeneIndex {
    const LcGenes *genes;
    Candidates exact;
    Candidates folded; /* the annotation's ids and symbols in small letters */
    bool has_adopted;
};

static const double MANY_UNMATCHED = 0.25;
static const double MIN_OVERLAP = 0.05;

/* Without STRING's taxon and Ensembl's version, which is .5_2 in GENCODE for GRCh37. In other ids,
 * such as fission yeast's SPAC1.02, the dot and digits are part of the name. */
static char *plain_id(const char *name)
{
    const char *dot = name + strspn(name, "0123456789");
    if (dot > name && *dot == '.' && dot[1 + strspn(dot + 1, "0123456789")])
        name = dot + 1;
    dot = strrchr(name, '.');
    bool has_version = g_str_has_prefix(name, "ENS") && dot && g_ascii_isdigit(dot[1]) &&
                       !dot[1 + strspn(dot + 1, "0123456789_")];
    return has_version ? g_strndup(name, (size_t)(dot - name)) : g_strdup(name);
}

static Candidate *candidate_for(const Candidates *candidates, const char *name)
{
    uint32_t found = lc_names_find(candidates->names, name);
    return found == LC_NONE ? NULL : &g_array_index(candidates->candidates, Candidate, found);
}

static const char *chromosome_of(const LcGenes *genes, uint32_t gene)
{
    uint32_t chromosome = genes->genes[gene].chromosome;
    return chromosome == LC_NONE ? "" : lc_names_get(genes->chromosomes, chromosome);
}

/* Chooses between two genes that have a name on the same basis, or marks the name as ambiguous. */
static void break_tie(Candidate *held, Candidate candidate, const LcGenes *genes)
{
    const char *holder = chromosome_of(genes, held->gene),
               *rival = chromosome_of(genes, candidate.gene);
    if (lc_chromosome_is_preferred(rival, holder)) {
        /* A gene on X wins over its copy on Y. But if the name was ambiguous among main
         * chromosomes, it stays so. */
        candidate.is_ambiguous |= held->is_ambiguous && lc_chromosome_is_main(holder);
        *held = candidate;
    } else if (!lc_chromosome_is_preferred(holder, rival)) {
        held->is_ambiguous = true;
    }
    held->has_copy = true;
}

static void add_candidate(Candidates *candidates, const LcGenes *genes, const char *name,
                          Candidate candidate)
{
    uint32_t index = lc_names_add(candidates->names, name);
    if (index == candidates->candidates->len) {
        g_array_append_val(candidates->candidates, candidate);
        return;
    }
    Candidate *held = &g_array_index(candidates->candidates, Candidate, index);
    if (candidate.basis < held->basis)
        *held = candidate;
    else if (candidate.basis == held->basis && candidate.gene != held->gene)
        break_tie(held, candidate, genes);
}

static const Candidate *exact_candidate(const LcGeneIndex *index, const char *name)
{
    const Candidate *candidate = candidate_for(&index->exact, name);
    if ((candidate && candidate->basis == BY_ID) || !strchr(name, '.'))
        return candidate;
    g_autofree char *plain = plain_id(name);
    const Candidate *plain_candidate = candidate_for(&index->exact, plain);
    return candidate && (!plain_candidate || candidate->basis <= plain_candidate->basis)
               ? candidate
               : plain_candidate;
}

static void add_name(LcGeneIndex *index, const char *name, uint32_t gene, Basis basis)
{
    Candidate candidate = {.gene = gene, .basis = basis};
    add_candidate(&index->exact, index->genes, name, candidate);
    g_autofree char *folded = g_ascii_strdown(name, -1);
    add_candidate(&index->folded, index->genes, folded, candidate);
}

/* Makes the gene that `known` means a candidate for `name`, if `known` means it on a basis more
 * reliable than `limit`. */
static void add_through_alias(LcGeneIndex *index, const char *known, const char *name, Basis limit,
                              Basis basis)
{
    const Candidate *found = exact_candidate(index, known);
    if (!found || found->basis >= limit)
        return;
    Candidate candidate = *found;
    candidate.basis = basis == BY_ALIAS ? BY_ALIAS + found->basis : basis;
    g_autofree char *plain = plain_id(name);
    add_candidate(&index->exact, index->genes, plain, candidate);
}

void lc_gene_index_add_aliases(LcGeneIndex *index, const LcAliases *aliases)
{
    for (size_t i = 0; i < aliases->count; i++) {
        LcAlias alias = aliases->pairs[i];
        Basis basis = alias.is_synonym ? BY_SYNONYM : BY_ALIAS;
        add_through_alias(index, alias.other_name, alias.name, BY_ALIAS, basis);
        add_through_alias(index, alias.name, alias.other_name, BY_ALIAS, basis);
    }
    /* One way only, or a name that two proteins share would tie one to the other's gene. */
    for (size_t i = 0; i < aliases->count; i++) {
        LcAlias alias = aliases->pairs[i];
        add_through_alias(index, alias.name, alias.other_name, BY_CHAIN,
                          alias.is_synonym ? BY_SYNONYM_CHAIN : BY_CHAIN);
    }
}

static Candidates new_candidates(void)
{
    return (Candidates){lc_names_new(), g_array_new(false, false, sizeof(Candidate))};
}

static void free_candidates(Candidates candidates)
{
    lc_names_free(candidates.names);
    g_array_unref(candidates.candidates);
}

static void add_gene(LcGeneIndex *index, uint32_t gene)
{
    const LcGene *named = &index->genes->genes[gene];
    g_autofree char *plain = plain_id(named->id);
    add_name(index, named->id, gene, BY_ID);
    if (!g_str_equal(plain, named->id))
        add_name(index, plain, gene, BY_PLAIN_ID);
    if (named->symbol)
        add_name(index, named->symbol, gene, BY_SYMBOL);
}

LcGeneIndex *lc_gene_index_new(const LcGenes *genes, const LcAliases *aliases)
{
    LcGeneIndex *index = g_new(LcGeneIndex, 1);
    *index = (LcGeneIndex){.genes = genes, .exact = new_candidates(), .folded = new_candidates()};
    for (uint32_t gene = 0; gene < genes->count; gene++)
        add_gene(index, gene);
    for (size_t i = 0; genes->aliases && i < genes->aliases->count; i++) {
        LcAlias alias = genes->aliases->pairs[i];
        add_through_alias(index, alias.name, alias.other_name, BY_PLAIN_ID, BY_ANNOTATION);
    }
    if (aliases)
        lc_gene_index_add_aliases(index, aliases);
    return index;
}

void lc_gene_index_free(LcGeneIndex *index)
{
    if (!index)
        return;
    free_candidates(index->exact);
    free_candidates(index->folded);
    g_free(index);
}

const LcGenes *lc_gene_index_genes(const LcGeneIndex *index)
{
    return index->genes;
}

static const Candidate *best_candidate(const LcGeneIndex *index, const char *name)
{
    const Candidate *candidate = exact_candidate(index, name);
    if (candidate)
        return candidate;
    g_autofree char *plain = plain_id(name);
    g_autofree char *folded = g_ascii_strdown(plain, -1);
    return candidate_for(&index->folded, folded);
}

uint32_t lc_gene_index_find(const LcGeneIndex *index, const char *name)
{
    const Candidate *candidate = best_candidate(index, name);
    return candidate && !candidate->is_ambiguous ? candidate->gene : LC_NONE;
}

/* What a spreadsheet makes of SEPT2 or MARCH1: 2-Sep, Sep-02, 2024-03-01 or 01/03/2024. */
static bool looks_like_date(const char *name)
{
    static const char PATTERN[] =
        "^(\\d\\d?[-. ]+(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)([- ]\\d+)?|"
        "(feb|mar|apr|sep|oct|nov|dec)-\\d\\d|\\d+[-/]\\d\\d?[-/]\\d+( 00:00:00)?)$";
    bool may_be = strlen(name) <= strlen("2024-03-01 00:00:00") && strpbrk(name, "-/ ");
    return may_be && g_regex_match_simple(PATTERN, name, G_REGEX_CASELESS, 0);
}

static void report_unmatched(const LcGeneIndex *index, const char *name, const char *source,
                             LcReport *report)
{
    if (best_candidate(index, name)) {
        lc_report_drop(report, "ambiguous_gene_names", "%s", name);
    } else if (looks_like_date(name)) {
        lc_report_drop(report, "gene_names_turned_into_dates", "%s", name);
        lc_report_warn(report, "gene_names_are_dates",
                       "a spreadsheet has turned gene names in %s into dates; they are left out",
                       source);
    } else {
        lc_report_drop(report, "unknown_gene_names", "%s", name);
    }
}

static void report_matches(const LcGeneIndex *index, const LcNames *names, const uint32_t *genes,
                           const char *source, LcReport *report)
{
    uint32_t count = lc_names_count(names);
    uint32_t n_matched = 0, n_folded = 0, n_with_copy = 0;
    for (uint32_t i = 0; i < count; i++) {
        const char *name = lc_names_get(names, i);
        if (genes[i] == LC_NONE) {
            report_unmatched(index, name, source, report);
            continue;
        }
        const Candidate *exact = exact_candidate(index, name);
        const Candidate *candidate = exact ? exact : best_candidate(index, name);
        n_matched++;
        n_folded += candidate && !exact;
        n_with_copy += candidate && candidate->has_copy && !candidate->is_ambiguous;
    }
    lc_report_count(report, "gene_names", count);
    if (!index->has_adopted) /* or else a name may have matched only itself */
        lc_report_count(report, "gene_names_matched", n_matched);
    if (n_folded)
        lc_report_count(report, "matched_in_another_letter_case", n_folded);
    if (n_with_copy)
        lc_report_count(report, "matched_to_x_or_main_chromosome_copy", n_with_copy);
    if (count - n_matched > MANY_UNMATCHED * count)
        lc_report_warn(report, "unmatched_genes",
                       "%u of the %u gene names in %s match no single gene of %s; if the two name "
                       "genes in different ways, give aliases",
                       count - n_matched, count, source, index->genes->source);
}

static uint32_t *find_all(const LcGeneIndex *index, const LcNames *names, const LcAliases *further,
                          GError **error)
{
    uint32_t *genes = LC_NEW(uint32_t, lc_names_count(names), error);
    if (!genes)
        return NULL;
    for (uint32_t i = 0; i < lc_names_count(names); i++)
        genes[i] = lc_gene_index_find(index, lc_names_get(names, i));
    for (size_t i = 0; further && i < further->count; i++) {
        uint32_t name = lc_names_find(names, further->pairs[i].name);
        if (name != LC_NONE && genes[name] == LC_NONE)
            genes[name] = lc_gene_index_find(index, further->pairs[i].other_name);
    }
    return genes;
}

uint32_t *lc_gene_index_match(const LcGeneIndex *index, const LcNames *names,
                              const LcAliases *further, const char *source, LcReport *report,
                              GError **error)
{
    uint32_t *genes = find_all(index, names, further, error);
    if (genes)
        report_matches(index, names, genes, source, report);
    return genes;
}

/* A few candidate genes may meet a whole network, and a small network a whole annotation. */
bool lc_gene_index_check_overlap(const LcGeneIndex *index, const LcNames *names,
                                 const LcAliases *further, const char *source, GError **error)
{
    g_autofree uint32_t *found = find_all(index, names, further, error);
    if (!found)
        return false;
    const LcGenes *genes = index->genes;
    uint32_t count = lc_names_count(names), n_matched = 0;
    const char *stranger = "";
    for (uint32_t i = count; i-- > 0;) {
        n_matched += found[i] != LC_NONE;
        stranger = found[i] == LC_NONE ? lc_names_get(names, i) : stranger;
    }
    return n_matched >= MIN_OVERLAP * MIN(count, genes->count) ||
           lc_fail(error, LC_ERROR_INPUT,
                   "%u of the %u gene names in %s match one of the %u genes of %s, which is too "
                   "few: the one has names such as '%.60s', the other such as '%.60s'; if they "
                   "name genes in different ways, give aliases or an annotation that has both",
                   n_matched, count, source, genes->count, genes->source, stranger,
                   genes->genes[0].id);
}

/* There must be room for it. `symbol` may be NULL. */
static uint32_t add_unplaced(LcGeneIndex *index, LcGenes *genes, const char *id, const char *symbol)
{
    genes->genes[genes->count] = (LcGene){
        g_string_chunk_insert(genes->strings, id),
        symbol ? g_string_chunk_insert(genes->strings, symbol) : NULL, LC_NONE, .strand = '.'};
    add_gene(index, genes->count);
    return genes->count++;
}

bool lc_gene_index_adopt(LcGeneIndex *index, LcGenes *genes, const LcNames *names,
                         const LcAliases *further, GError **error)
{
    g_autofree uint32_t *found = find_all(index, names, further, error);
    if (!found || !LC_RESIZE(genes->genes, (size_t)genes->count + lc_names_count(names) + 1, error))
        return false;
    index->has_adopted = true;
    for (uint32_t i = 0; i < lc_names_count(names); i++) {
        const char *name = lc_names_get(names, i);
        /* Another version of this id may just have been adopted. */
        const Candidate *candidate = found[i] == LC_NONE ? exact_candidate(index, name) : NULL;
        if (found[i] != LC_NONE || (candidate && !candidate->is_ambiguous) || looks_like_date(name))
            continue;
        add_unplaced(index, genes, name, NULL);
    }
    if (further)
        lc_gene_index_add_aliases(index, further);
    return true;
}

uint32_t *lc_gene_index_merge(LcGeneIndex *index, LcGenes *genes, const LcGenes *other,
                              GError **error)
{
    g_autofree uint32_t *found = LC_NEW(uint32_t, other->count, error);
    if (!found || !LC_RESIZE(genes->genes, (size_t)genes->count + other->count + 1, error))
        return NULL;
    for (uint32_t g = 0; g < other->count; g++) {
        const LcGene *gene = &other->genes[g];
        found[g] = other == genes ? g : lc_gene_index_find(index, gene->id);
        if (found[g] == LC_NONE && gene->symbol)
            found[g] = lc_gene_index_find(index, gene->symbol);
    }
    /* Only now, so that no gene is taken for another of `other` that has the same symbol. */
    for (uint32_t g = 0; g < other->count; g++)
        if (found[g] == LC_NONE)
            found[g] = add_unplaced(index, genes, other->genes[g].id, other->genes[g].symbol);
    return g_steal_pointer(&found);
}
