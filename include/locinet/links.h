/* Links from variants to the genes that they may act on. */
#pragma once

#include "locinet/variants.h"

typedef enum {
    LC_LINK_EQTL = 1,
    LC_LINK_PROXIMITY = 2,
    LC_LINK_CODING = 4,
    LC_LINK_POSSIBLY_CODING = 8, /* PolyPhen's "possibly damaging"; a ranking may ignore it */
    LC_LINK_REGULATORY = LC_LINK_EQTL | LC_LINK_PROXIMITY,
} LcLinkKind;

#define LC_TISSUES_PER_WORD 64
#define LC_MAX_TISSUES 4096
#define LC_MAX_LINKS 200000000 /* distinct ones, in one LcLinks */

/* A link from the variant at `site` to `gene`. The tissues of an eQTL are a bit set: bit b of
 * `tissues` stands for tissue LC_TISSUES_PER_WORD * `tissue_word` + b. A variant and a gene whose
 * tissues span several words have an LcLink for each word. */
typedef struct {
    LcSite site;
    uint64_t tissues;
    uint32_t gene;
    uint16_t tissue_word;
    uint16_t kinds; /* of LcLinkKind */
} LcLink;

static inline LcLink lc_eqtl_link(LcSite site, uint32_t gene, uint32_t tissue)
{
    return (LcLink){site, UINT64_C(1) << tissue % LC_TISSUES_PER_WORD, gene,
                    (uint16_t)(tissue / LC_TISSUES_PER_WORD), LC_LINK_EQTL};
}

/* Removes the lowest tissue from `link`, which must have one, and returns it. Call it on a copy to
 * iterate over a link's tissues. */
static inline uint32_t lc_link_pop_tissue(LcLink *link)
{
    uint32_t bit = (uint32_t)__builtin_ctzll(link->tissues);
    link->tissues &= link->tissues - 1;
    return link->tissue_word * (uint32_t)LC_TISSUES_PER_WORD + bit;
}

/* A growing array of links, which starts zeroed. The first `n_sorted` are sorted by site, gene and
 * tissue word, and no two of them agree in all three. */
typedef struct {
    LcLink *at;
    size_t count, n_sorted, capacity;
} LcLinks;

void lc_links_clear(LcLinks *links);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LcLinks, lc_links_clear)

/* Sorts and merges the links whenever the array is full, so its size follows the number of distinct
 * links, and the order of adding is not kept. */
bool lc_links_add(LcLinks *links, LcLink link, GError **error) LC_MUST_CHECK;

/* Sorts all links. Repeats become one link with the kinds and tissues of them all. */
bool lc_links_sort_and_merge(LcLinks *links, GError **error) LC_MUST_CHECK;

/* The links of one variant: a slice of an LcLinks. */
typedef struct {
    const LcLink *at;
    uint32_t count;
    uint32_t kinds; /* the union of their kinds */
} LcVariantLinks;

/* Both need sorted links. The first gives those from index `first` on that share its site. The
 * second gives those of `site`, with a count of 0 if there are none. */
LcVariantLinks lc_links_of_variant_at(const LcLinks *links, size_t first);
LcVariantLinks lc_links_find(const LcLinks *links, LcSite site);

/* The links of an eQTL collection or of a table of coding variants. Their chromosomes, tissues and
 * genes are indexes into the table's own names. */
typedef struct {
    char *source;      /* the first file's name, for messages */
    const char *build; /* NULL unless a file states it */
    LcNames *chromosomes;
    LcNames *tissues;
    LcNames *genes;
    GPtrArray *symbols; /* for each gene, a second name that the file gives it, or NULL */
    LcLinks links;      /* sorted and merged */
} LcLinkTable;

/* With no link yet. */
LcLinkTable *lc_link_table_new(const char *source);
void lc_link_table_free(LcLinkTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcLinkTable, lc_link_table_free)
