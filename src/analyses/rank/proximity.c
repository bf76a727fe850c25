#include "analyses/rank/proximity.h"

enum {
    OPENS = 1,
    CLOSES = 2,
    MAX_GENES_NEAR = 10000,
    MAX_LINKS = 50000000,
};

void lc_regions_clear(LcRegions *regions)
{
    lc_links_clear(&regions->links);
    lc_circle_clear(&regions->circle);
}

static LcSite clamped_site(uint32_t chromosome, int64_t position)
{
    return lc_site(chromosome, CLAMP(position, 1, LC_MAX_POSITION));
}

/* Where each gene's window opens, and the first position after it. They are kept as links, with
 * OPENS or CLOSES for a kind, to be sorted as those are. */
static bool find_borders(LcLinks *borders, const LcGenes *genes, int64_t window, bool is_from_start,
                         GError **error)
{
    for (uint32_t g = 0; g < genes->count; g++) {
        const LcGene *gene = &genes->genes[g];
        if (gene->chromosome == LC_NONE)
            continue;
        int64_t start = gene->start;
        int64_t end = gene->end;
        if (is_from_start)
            start = end = gene->strand == '-' ? gene->end : gene->start;
        LcLink opens = {clamped_site(gene->chromosome, start - window), .gene = g, .kinds = OPENS};
        LcLink closes = {clamped_site(gene->chromosome, end + window + 1), .gene = g,
                         .kinds = CLOSES};
        if (!lc_links_add(borders, opens, error) || !lc_links_add(borders, closes, error))
            return false;
    }
    return lc_links_settle(borders, error);
}

static void cross_border(GArray *open, const LcLink *border)
{
    if (border->kinds & OPENS)
        g_array_append_val(open, border->gene);
    for (guint i = 0; border->kinds & CLOSES && i < open->len; i++) {
        if (g_array_index(open, uint32_t, i) == border->gene)
            g_array_remove_index(open, i);
    }
}

static bool add_stretch(LcRegions *regions, LcSite start, LcSite end, const GArray *open,
                        GError **error)
{
    for (guint i = 0; i < open->len; i++) {
        LcLink link = {start, .gene = g_array_index(open, uint32_t, i), .kinds = LC_LINK_PROXIMITY};
        if (!lc_links_add(&regions->links, link, error))
            return false;
    }
    LcSpan links = {.count = open->len, .kinds = LC_LINK_PROXIMITY};
    return lc_circle_add(&regions->circle, start, end - start, links, error);
}

/* The links have stopped moving, so the stretches can now point to them. */
static bool close_regions(LcRegions *regions, GError **error)
{
    const LcLink *next = regions->links.at;
    for (size_t s = 0; s < regions->circle.count; s++) {
        regions->circle.stretches[s].links.at = next;
        next += regions->circle.stretches[s].links.count;
    }
    return lc_circle_close(&regions->circle, error);
}

bool lc_regions_near_genes(LcRegions *regions, const LcGenes *genes, int64_t window,
                           bool is_from_start, GError **error)
{
    g_auto(LcLinks) borders = {0};
    if (!find_borders(&borders, genes, window, is_from_start, error))
        return false;
    g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (size_t b = 0; b + 1 < borders.count; b++) {
        const LcLink *border = &borders.at[b];
        cross_border(open, border);
        if (open->len > MAX_GENES_NEAR || regions->links.count > MAX_LINKS)
            return lc_fail(error, LC_ERROR_LIMIT,
                           "the windows of the genes of %s overlap too much; the limits are %d "
                           "genes near one position, and %d overlaps in all",
                           genes->source, MAX_GENES_NEAR, MAX_LINKS);
        if (open->len > 0 && border[1].site > border->site &&
            !add_stretch(regions, border->site, border[1].site, open, error))
            return false;
    }
    return lc_links_settle(&regions->links, error) && close_regions(regions, error);
}

bool lc_regions_of_genes(LcRegions *regions, const LcGenes *genes, const uint32_t *node_of_gene,
                         GError **error)
{
    for (uint32_t g = 0; g < genes->count; g++) {
        const LcGene *gene = &genes->genes[g];
        if (gene->chromosome == LC_NONE || node_of_gene[g] == LC_NONE)
            continue;
        LcLink link = {clamped_site(gene->chromosome, gene->start), .gene = g};
        if (!lc_links_add(&regions->links, link, error))
            return false;
    }
    if (!lc_links_settle(&regions->links, error))
        return false;
    for (size_t i = 0; i < regions->links.count; i++) {
        const LcLink *link = &regions->links.at[i];
        const LcGene *gene = &genes->genes[link->gene];
        uint64_t length = (uint64_t)(gene->end - gene->start + 1);
        if (!lc_circle_add(&regions->circle, link->site, length, (LcSpan){.count = 1}, error))
            return false;
    }
    return close_regions(regions, error);
}
