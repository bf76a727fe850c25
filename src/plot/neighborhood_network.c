#include "plot/neighborhood_network.h"

#include "plot/labels.h"

enum {
    MAX_DRAWN_NEIGHBORS = 120, /* shared among the neighborhoods */
    MAX_DRAWN_OF_ONE = 40,
};

/* The part of the network that is drawn. The centers are its first nodes too. */
typedef struct {
    const LcNeighborhoods *all;
    GArray *members; /* of each node */
    GArray *links;   /* between nodes */
    LcPoint *places;
} Drawing;

static void clear_drawing(Drawing *drawing)
{
    g_array_unref(drawing->members);
    g_array_unref(drawing->links);
    g_free(drawing->places);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Drawing, clear_drawing)

bool lc_neighborhoods_fit_figure(const LcNeighborhoods *neighborhoods)
{
    return neighborhoods->members->len - neighborhoods->n_centers <= MAX_DRAWN_NEIGHBORS;
}

/* A member is drawn only if its parent is, so that no node hangs loose. */
static Drawing choose_nodes(const LcNeighborhoods *all)
{
    Drawing drawing = {all, g_array_new(false, false, sizeof(uint32_t)),
                       g_array_new(false, false, sizeof(LcNodePair))};
    size_t quota = lc_neighborhoods_fit_figure(all)
                       ? SIZE_MAX
                       : MIN(MAX_DRAWN_NEIGHBORS / all->n_centers, MAX_DRAWN_OF_ONE);
    g_autofree size_t *n_drawn = g_new0(size_t, all->n_centers);
    g_autofree uint32_t *node_of = g_new(uint32_t, all->members->len);
    for (uint32_t m = 0; m < all->members->len; m++) {
        const LcMember *member = lc_member(all, m);
        bool is_drawn = member->is_center || (node_of[member->parent] != LC_NONE &&
                                              n_drawn[member->neighborhood]++ < quota);
        node_of[m] = is_drawn ? g_array_append_val(drawing.members, m)->len - 1 : LC_NONE;
    }
    for (guint e = 0; e < all->links->len; e++) {
        LcNodePair link = g_array_index(all->links, LcNodePair, e);
        link = (LcNodePair){node_of[link.from], node_of[link.to]};
        if (link.from != LC_NONE && link.to != LC_NONE)
            g_array_append_val(drawing.links, link);
    }
    drawing.places = g_new(LcPoint, drawing.members->len);
    return drawing;
}

/* A center's edges stand out from those among its neighbors, which can be thousands. */
static void draw_edges(LcFigure *figure, LcLabels *labels, const Drawing *drawing)
{
    g_autoptr(GString) spokes = g_string_new(NULL);
    g_autoptr(GString) others = g_string_new(NULL);
    for (guint e = 0; e < drawing->links->len; e++) {
        LcNodePair link = g_array_index(drawing->links, LcNodePair, e);
        GString *path = link.from < drawing->all->n_centers ? spokes : others;
        lc_path_move(path, drawing->places[link.from]);
        lc_path_line(path, drawing->places[link.to]);
        lc_labels_avoid_line(labels, drawing->places[link.from], drawing->places[link.to], true);
    }
    lc_draw_path(figure, others, (LcPaint){.stroke = "#d4d4d4", .width = 0.6});
    lc_draw_path(figure, spokes, (LcPaint){.stroke = LC_GREY, .width = 0.9});
}

static double radius_of(const LcMember *member)
{
    return member->is_center ? 8 : 4.5;
}

static void draw_nodes(LcFigure *figure, LcLabels *labels, const Drawing *drawing,
                       const LcNodeStyle *styles)
{
    const uint32_t *members = &g_array_index(drawing->members, uint32_t, 0);
    for (guint node = 0; node < drawing->members->len; node++) {
        const LcMember *member = lc_member(drawing->all, members[node]);
        LcPaint paint = {styles[members[node]].colour, member->is_center ? LC_INK : LC_DARK_GREY,
                         member->is_center ? 1.4 : 0.8};
        lc_draw_circle(figure, drawing->places[node], radius_of(member), paint);
        lc_labels_avoid_dot(labels, drawing->places[node], radius_of(member));
    }
    for (guint node = 0; node < drawing->members->len; node++) {
        const LcMember *member = lc_member(drawing->all, members[node]);
        lc_labels_place(labels, figure, drawing->places[node], radius_of(member),
                        styles[members[node]].label,
                        member->is_center ? (LcFont){12, .is_bold = true} : (LcFont){9});
    }
}

void lc_draw_neighborhoods(LcFigure *figure, const LcNeighborhoods *neighborhoods,
                           const LcNodeStyle *styles, const LcKey *keys, size_t n_keys)
{
    g_auto(Drawing) drawing = choose_nodes(neighborhoods);
    if (drawing.members->len < neighborhoods->members->len)
        lc_figure_caption(figure, "%s of their %s genes are drawn; the GraphML file has all.",
                          lc_whole_text(drawing.members->len).text,
                          lc_whole_text(neighborhoods->members->len).text);
    lc_figure_legend(figure, keys, n_keys);
    double top = figure->bottom + 6;
    figure->bottom = lc_lay_out_network(drawing.members->len, drawing.links, top, drawing.places);
    g_autoptr(LcLabels) labels =
        lc_labels_new((LcBox){2, top, LC_FIGURE_WIDTH - 2, figure->bottom});
    draw_edges(figure, labels, &drawing);
    draw_nodes(figure, labels, &drawing, styles);
}
