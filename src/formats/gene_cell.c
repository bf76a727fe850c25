#include "formats/gene_cell.h"

#include "formats/fields.h"

#define SEPARATORS ",;|&/"
#define DIGITS "0123456789"

enum {
    MIN_ID_DIGITS = 3
};

/* As in missense_variant or missense(0/5), but not the gene LOF1. */
static bool starts_with_effect(const char *text)
{
    char word[sizeof "nonsynonymous"] = "";
    size_t length = 0;
    for (; g_ascii_isalpha(text[length]) && length + 1 < sizeof word; length++)
        word[length] = text[length];
    return length > 0 && !g_ascii_isalnum(text[length]) &&
           lc_is_named(word, "lof|plof|missense|nonsense|synonymous|nonsynonymous|frameshift|"
                             "inframe|splice|splicing|stop|stopgain|stoploss|intron|intronic|"
                             "exonic|intergenic|upstream|downstream");
}

/* The first of `marks` that is outside parentheses, or the end of `text`. */
static const char *find_outside(const char *text, const char *marks)
{
    for (int depth = 0; *text && (depth > 0 || !strchr(marks, *text)); text++)
        depth += (*text == '(') - (*text == ')' && depth > 0);
    return text;
}

const char *lc_gene_cell_words(const char *cell)
{
    for (const char *space = cell; *(space = find_outside(space, " "));) {
        const char *next = space + strspn(space, " ");
        if (space > cell && !strchr(SEPARATORS "-", space[-1]) && !strchr(SEPARATORS "-(", *next))
            return space;
        space = next;
    }
    return NULL;
}

bool lc_gene_cell_ends_in_note(const char *cell)
{
    const char *words = lc_gene_cell_words(cell);
    bool is_note = words && words[-1] == ')';
    for (; words && !is_note; words = strchr(words + 1, ' '))
        is_note = starts_with_effect(words + 1);
    return is_note;
}

/* The `,6` of ARG5,6 or the `;1A` of PIP2;1A. After a number, it is the next Entrez id. */
static bool continues_name(const char *name, const char *mark)
{
    size_t n_digits = strspn(mark + 1, DIGITS);
    const char *after = mark + 1 + n_digits;
    after += g_ascii_isalpha(*after);
    return n_digits >= 1 && n_digits <= 2 && strchr(SEPARATORS " (", *after) &&
           name + strspn(name, DIGITS) < mark;
}

/* The only human symbols with a slash are those of immune genes, as TRAV14/DV4 and IGHV1/OR15-1. */
static bool continues_immune_gene(const char *name, const char *mark)
{
    return (g_str_has_prefix(mark, "/DV") || g_str_has_prefix(mark, "/OR")) &&
           g_regex_match_simple("^(IG[HKL][VD]|TR[AB]V)", name, G_REGEX_RAW, 0);
}

/* The GWAS Catalog writes the genes on both sides of a variant as `A - B`. */
static bool separates(const char *name, const char *mark)
{
    if (*mark == '-')
        return mark > name && mark[-1] == ' ' && mark[1] == ' ';
    if (*mark == ':')
        return starts_with_effect(mark + 1);
    return !continues_name(name, mark) && !continues_immune_gene(name, mark);
}

static char *cut_item(char **cell)
{
    char *item = *cell + strspn(*cell, " "), *end = item;
    while (*(end = (char *)find_outside(end, SEPARATORS "-:")) && !separates(item, end))
        end++;
    *cell = *end ? end + 1 : end;
    *end = '\0';
    return g_strchomp(item);
}

/* A distance, a transcript or an effect. */
static bool is_note(const char *text)
{
    static const char *const TRANSCRIPTS[] = {"NM_", "NR_", "XM_", "XR_", "ENST0"};
    for (size_t i = 0; i < G_N_ELEMENTS(TRANSCRIPTS); i++)
        if (g_str_has_prefix(text, TRANSCRIPTS[i]))
            return true;
    return !g_ascii_isalpha(*text) || strpbrk(text, "=: ") || starts_with_effect(text);
}

static size_t count_digits(const char *text)
{
    size_t count = 0;
    for (; *text; text++)
        count += g_ascii_isdigit(*text);
    return count;
}

/* Of two names, the id is the one with more digits. */
static LcCellGene read_item(char *item)
{
    char *open = g_str_has_suffix(item, ")") ? strrchr(item, '(') : NULL;
    if (!open || open == item)
        return (LcCellGene){item};
    char *inner = open + 1, *close = inner + strlen(inner) - 1;
    *open = *close = '\0';
    if (is_note(inner))
        return (LcCellGene){g_strchomp(item)};
    size_t n_outer = count_digits(item), n_inner = count_digits(inner);
    if (MAX(n_outer, n_inner) >= MIN_ID_DIGITS)
        return n_inner >= n_outer ? (LcCellGene){inner, g_strchomp(item)}
                                  : (LcCellGene){g_strchomp(item), inner};
    *open = '(';
    *close = ')';
    return (LcCellGene){item};
}

LcCellGene lc_gene_cell_next(char **cell)
{
    while (**cell && !lc_is_missing_id(*cell)) {
        LcCellGene gene = read_item(cut_item(cell));
        while (starts_with_effect(*cell + strspn(*cell, " ")))
            cut_item(cell);
        /* NONE is ANNOVAR's word for no gene. */
        if (!lc_is_missing_id(gene.name) && !g_str_equal(gene.name, "NONE"))
            return gene;
    }
    return (LcCellGene){0};
}
