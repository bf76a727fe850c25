/* Whether two spellings of a variant's alleles can be those of one variant. */
#include "locinet/variant_finder.h"

#include <string.h>

typedef struct {
    const char *bases; /* NULL if unknown */
    size_t length;
} Allele;

/* PLINK writes 0 for an allele that it has not seen. */
static Allele allele_of(const char *text, size_t length)
{
    bool is_unknown = length == 0 || (length == 1 && (*text == '0' || *text == '.'));
    return is_unknown ? (Allele){0} : (Allele){text, length == 1 && *text == '-' ? 0 : length};
}

static char complement(char base)
{
    static const char BASES[] = "acgt";
    const char *found = strchr(BASES, base | ' ');
    return found ? BASES[3 - (found - BASES)] : '\0';
}

/* A list of bases, as a VCF has for a site with several ALT alleles, counts too. */
static bool is_dna(Allele allele)
{
    for (size_t i = 0; i < allele.length; i++)
        if (!complement(allele.bases[i]) && allele.bases[i] != ',')
            return false;
    return true;
}

static bool are_equal(Allele a, Allele b, bool on_other_strand)
{
    if (!a.bases || !b.bases || a.length != b.length)
        return !a.bases || !b.bases;
    for (size_t i = 0; i < a.length; i++)
        if ((a.bases[i] | ' ') !=
            (on_other_strand ? complement(b.bases[a.length - 1 - i]) : b.bases[i] | ' '))
            return false;
    return true;
}

static bool are_one_pair(const Allele *a, const Allele *b, bool on_other_strand)
{
    return (are_equal(a[0], b[0], on_other_strand) && are_equal(a[1], b[1], on_other_strand)) ||
           (are_equal(a[0], b[1], on_other_strand) && are_equal(a[1], b[0], on_other_strand));
}

/* Cuts off the bases that both alleles have, so that TAA/TA, TA/T and A/- come out alike. */
static void trim(Allele *pair)
{
    Allele *a = &pair[0], *b = &pair[1];
    for (; a->length && b->length && (a->bases[0] | ' ') == (b->bases[0] | ' ');
         a->length--, b->length--) {
        a->bases++;
        b->bases++;
    }
    while (a->length && b->length &&
           (a->bases[a->length - 1] | ' ') == (b->bases[b->length - 1] | ' ')) {
        a->length--;
        b->length--;
    }
}

/* Meta-analyses write I and D, or R for the reference, for any insertion or deletion. */
static bool is_coded_indel(const Allele *pair)
{
    return pair[0].length == 1 && pair[1].length == 1 && strchr("IDRidr", *pair[0].bases) &&
           strchr("IDRidr", *pair[1].bases);
}

static bool is_snp(const Allele *pair)
{
    return pair[0].length == 1 && pair[1].length == 1 && is_dna(pair[0]) && is_dna(pair[1]);
}

LcAlleleFit lc_alleles_fit(const char *const alleles[2], const char *genotyped)
{
    const char *tab = strchr(genotyped, '\t');
    if (!tab || (!alleles[0] && !alleles[1]))
        return LC_ALLELES_UNKNOWN;
    Allele sought[2], known[2] = {allele_of(genotyped, (size_t)(tab - genotyped)),
                                  allele_of(tab + 1, strlen(tab + 1))};
    for (size_t i = 0; i < 2; i++)
        sought[i] = allele_of(alleles[i], alleles[i] ? strlen(alleles[i]) : 0);
    if (are_one_pair(sought, known, false))
        return LC_ALLELES_SAME;
    if ((is_coded_indel(sought) && is_snp(known)) || (is_coded_indel(known) && is_snp(sought)))
        return LC_ALLELES_DIFFER;
    if (!is_dna(sought[0]) || !is_dna(sought[1]) || !is_dna(known[0]) || !is_dna(known[1]))
        return LC_ALLELES_UNKNOWN;
    if (are_one_pair(sought, known, true))
        return LC_ALLELES_RESPELLED;
    trim(sought);
    trim(known);
    return are_one_pair(sought, known, false) ? LC_ALLELES_RESPELLED : LC_ALLELES_DIFFER;
}
