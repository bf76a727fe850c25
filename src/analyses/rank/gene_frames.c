#include "analyses/rank/gene_frames.h"

enum {
    OPENS = 1,
    CLOSES = 2,
    MAX_GENES_NEAR = 10000,
    MAX_LINKS = 50000000,
};

void lc_gene_frame_clear(LcGeneFrame *gene_frame)
{
    lc_links_clear(&gene_frame->links);
    lc_frame_clear(&gene_frame->frame);
}

static LcSite clamped_site(uint32_t chromosome, int64_t position)
{
    return lc_site(chromosome, CLAMP(position, 1, LC_MAX_POSITION));
}

/* Lists, in genome order, the first position of each gene's window and the first position after it.
 * They are stored as links of the kind OPENS or CLOSES, to reuse the sort for links. */
static bool find_borders(LcLinks *borders, const LcGenes *genes, LcWindow window, GError **error)
{
    for (uint32_t g = 0; g < genes->count; g++) {
        const LcGene *gene = &genes->genes[g];
        if (gene->chromosome == LC_NONE)
            continue;
        LcInterval interval = lc_gene_window(gene, window);
        LcLink opens = {clamped_site(gene->chromosome, interval.first), .gene = g, .kinds = OPENS};
        LcLink closes = {clamped_site(gene->chromosome, interval.last + 1), .gene = g,
                         .kinds = CLOSES};
        if (!lc_links_add(borders, opens, error) || !lc_links_add(borders, closes, error))
            return false;
    }
    return lc_links_sort_and_merge(borders, error);
}

/* Points the intervals to their links. This waits until all are added, since the array of links
 * moves as it grows. */
static bool finish_frame(LcGeneFrame *out, GError **error)
{
    const LcLink *next = out->links.at;
    for (size_t s = 0; s < out->frame.count; s++) {
        out->frame.intervals[s].links.at = next;
        next += out->frame.intervals[s].links.count;
    }
    return lc_frame_finish(&out->frame, error);
}

bool lc_gene_frame_of_windows(LcGeneFrame *out, const LcGenes *genes, LcWindow window,
                              GError **error)
{
    g_auto(LcLinks) borders = {0};
    if (!find_borders(&borders, genes, window, error))
        return false;
    /* Sweeps along the genome. From one border to the next, the same genes have an open window. */
    g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (size_t b = 0; b + 1 < borders.count; b++) {
        const LcLink *border = &borders.at[b];
        if (border->kinds & OPENS)
            g_array_append_val(open, border->gene);
        for (guint i = 0; border->kinds & CLOSES && i < open->len; i++) {
            if (g_array_index(open, uint32_t, i) == border->gene)
                g_array_remove_index(open, i);
        }
        if (open->len > MAX_GENES_NEAR || out->links.count > MAX_LINKS)
            return lc_fail(error, LC_ERROR_LIMIT,
                           "the windows of the genes of %s overlap too much; the limits are %d "
                           "genes near one position, and %d overlaps in all",
                           genes->source, MAX_GENES_NEAR, MAX_LINKS);
        uint64_t length = border[1].site - border->site;
        if (open->len == 0 || length == 0)
            continue;
        for (guint i = 0; i < open->len; i++) {
            LcLink link = {border->site, .gene = g_array_index(open, uint32_t, i),
                           .kinds = LC_LINK_PROXIMITY};
            if (!lc_links_add(&out->links, link, error))
                return false;
        }
        LcVariantLinks links = {.count = open->len, .kinds = LC_LINK_PROXIMITY};
        if (!lc_frame_add(&out->frame, border->site, length, links, error))
            return false;
    }
    return lc_links_sort_and_merge(&out->links, error) && finish_frame(out, error);
}

bool lc_gene_frame_of_bodies(LcGeneFrame *out, const LcGenes *genes, const uint32_t *node_of_gene,
                             GError **error)
{
    for (uint32_t g = 0; g < genes->count; g++) {
        const LcGene *gene = &genes->genes[g];
        if (gene->chromosome == LC_NONE || node_of_gene[g] == LC_NONE)
            continue;
        LcLink link = {clamped_site(gene->chromosome, gene->start), .gene = g};
        if (!lc_links_add(&out->links, link, error))
            return false;
    }
    if (!lc_links_sort_and_merge(&out->links, error))
        return false;
    for (size_t i = 0; i < out->links.count; i++) {
        const LcLink *link = &out->links.at[i];
        const LcGene *gene = &genes->genes[link->gene];
        uint64_t length = (uint64_t)(gene->end - gene->start + 1);
        if (!lc_frame_add(&out->frame, link->site, length, (LcVariantLinks){.count = 1}, error))
            return false;
    }
    return finish_frame(out, error);
}
