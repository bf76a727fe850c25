/* Links from variants to the genes that they may act on. */
#pragma once

#include "locinet/variants.h"

typedef enum {
    LC_LINK_EQTL = 1,
    LC_LINK_PROXIMITY = 2,
    LC_LINK_CODING = 4,
    LC_LINK_POSSIBLY_CODING = 8, /* PolyPhen's weaker call; a ranking takes it or leaves it */
    LC_LINK_REGULATORY = LC_LINK_EQTL | LC_LINK_PROXIMITY,
} LcLinkKind;

#define LC_BANK_SIZE 64
#define LC_MAX_TISSUES 4096
#define LC_MAX_LINKS 200000000 /* distinct ones, in one LcLinks */

/* Bit b of `tissues` stands for tissue LC_BANK_SIZE x `bank` + b. A pair whose tissues lie in
 * several banks has a link for each. */
typedef struct {
    LcSite site;
    uint64_t tissues;
    uint32_t gene;
    uint16_t bank;
    uint16_t kinds; /* of LcLinkKind */
} LcLink;

static inline LcLink lc_eqtl_link(LcSite site, uint32_t gene, uint32_t tissue)
{
    return (LcLink){site, UINT64_C(1) << tissue % LC_BANK_SIZE, gene,
                    (uint16_t)(tissue / LC_BANK_SIZE), LC_LINK_EQTL};
}

/* Takes the first tissue off a copy of a link that still has one. */
static inline uint32_t lc_link_pop_tissue(LcLink *link)
{
    uint32_t bit = (uint32_t)__builtin_ctzll(link->tissues);
    link->tissues &= link->tissues - 1;
    return link->bank * (uint32_t)LC_BANK_SIZE + bit;
}

/* Starts zeroed. The first `n_settled` links are sorted by site, gene and bank, and no two of them
 * agree in all three. */
typedef struct {
    LcLink *at;
    size_t count, n_settled, capacity;
} LcLinks;

void lc_links_clear(LcLinks *links);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LcLinks, lc_links_clear)

/* Repeats are merged before the array grows, so its size follows the number of distinct pairs. */
bool lc_links_add(LcLinks *links, LcLink link, GError **error) LC_MUST_CHECK;

/* Settles all links. Repeats become one link with the kinds and tissues of them all. */
bool lc_links_settle(LcLinks *links, GError **error) LC_MUST_CHECK;

/* The links of one variant. */
typedef struct {
    const LcLink *at;
    uint32_t count;
    uint32_t kinds; /* of all of them */
} LcSpan;

/* Among settled links: those from `first` on that share its site, and those of `site`, if any. */
LcSpan lc_links_span(const LcLinks *links, size_t first);
LcSpan lc_links_find(const LcLinks *links, LcSite site);

/* The links of an eQTL collection or of a table of coding variants, in its own numbering. */
typedef struct {
    char *source;      /* the first file's name, for messages */
    const char *build; /* NULL unless a file states it */
    LcNames *chromosomes;
    LcNames *tissues;
    LcNames *genes;
    GPtrArray *symbols; /* for each gene, a second name that the file gives it, or NULL */
    LcLinks links;      /* settled */
} LcLinkTable;

/* With no link yet. */
LcLinkTable *lc_link_table_new(const char *source);
void lc_link_table_free(LcLinkTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcLinkTable, lc_link_table_free)
