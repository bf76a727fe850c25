/* A grid of small squares holds what it costs to cover each. A label takes the cheapest of the
 * places on several rings around its dot. */
#include "plot/labels.h"

#include <math.h>
#include <stdint.h>

enum {
    SQUARE = 2, /* pixels a side */
    N_DIRECTIONS = 16,
    MAX_LABEL_WIDTH = 110,
};

/* What a square holds. */
typedef enum {
    EMPTY,
    FAINT_LINE,
    MARK,
    LEADER,
    LABEL,
} Content;

static const double COST_OF_COVERING[] = {0, 0.15, 6, 40, INFINITY};
static const double COST_OF_CROSSING[] = {0, 0, 1.5, 12, INFINITY};
static const double GAPS[] = {1.5, 8, 15, 24, 34, 46, 60, 78, 100};

struct LcLabels {
    LcBox bounds;
    int n_columns, n_rows;
    uint8_t *squares;
    GArray *dots; /* of LcPoint */
};

LcLabels *lc_labels_new(LcBox bounds)
{
    LcLabels *labels = g_new(LcLabels, 1);
    *labels = (LcLabels){bounds, (int)((bounds.right - bounds.left) / SQUARE) + 1,
                         (int)((bounds.bottom - bounds.top) / SQUARE) + 1};
    labels->squares = g_new0(uint8_t, (size_t)labels->n_columns * (size_t)labels->n_rows);
    labels->dots = g_array_new(false, false, sizeof(LcPoint));
    return labels;
}

void lc_labels_free(LcLabels *labels)
{
    g_free(labels->squares);
    g_array_unref(labels->dots);
    g_free(labels);
}

/* The squares that a box touches, the last ones included. */
typedef struct {
    int left, top, right, bottom;
} Squares;

static Squares squares_of(const LcLabels *labels, LcBox box)
{
    LcBox bounds = labels->bounds;
    return (Squares){
        MAX((int)((box.left - bounds.left) / SQUARE), 0),
        MAX((int)((box.top - bounds.top) / SQUARE), 0),
        MIN((int)((box.right - bounds.left) / SQUARE), labels->n_columns - 1),
        MIN((int)((box.bottom - bounds.top) / SQUARE), labels->n_rows - 1),
    };
}

static void fill_box(LcLabels *labels, LcBox box, Content content)
{
    Squares squares = squares_of(labels, box);
    for (int row = squares.top; row <= squares.bottom; row++) {
        for (int column = squares.left; column <= squares.right; column++) {
            uint8_t *square = &labels->squares[row * labels->n_columns + column];
            *square = (uint8_t)MAX(*square, content);
        }
    }
}

static double cost_of_box(const LcLabels *labels, LcBox box, const double *costs)
{
    Squares squares = squares_of(labels, box);
    double cost = 0;
    for (int row = squares.top; row <= squares.bottom; row++)
        for (int column = squares.left; column <= squares.right; column++)
            cost += costs[labels->squares[row * labels->n_columns + column]];
    return cost;
}

typedef struct {
    LcPoint from, to;
} Line;

static int n_steps_along(Line line)
{
    return 1 + (int)(hypot(line.to.x - line.from.x, line.to.y - line.from.y) / SQUARE);
}

static LcBox step_along(Line line, int step, int n_steps)
{
    double x = line.from.x + (line.to.x - line.from.x) * step / n_steps;
    double y = line.from.y + (line.to.y - line.from.y) * step / n_steps;
    return (LcBox){x, y, x, y};
}

static void fill_line(LcLabels *labels, Line line, Content content)
{
    int n_steps = n_steps_along(line);
    for (int step = 0; step <= n_steps; step++)
        fill_box(labels, step_along(line, step, n_steps), content);
}

void lc_labels_avoid_dot(LcLabels *labels, LcPoint center, double radius)
{
    g_array_append_val(labels->dots, center);
    double reach = 0.7 * radius;
    fill_box(labels,
             (LcBox){center.x - reach, center.y - reach, center.x + reach, center.y + reach}, MARK);
}

void lc_labels_avoid_line(LcLabels *labels, LcPoint from, LcPoint to, bool is_faint)
{
    fill_line(labels, (Line){from, to}, is_faint ? FAINT_LINE : MARK);
}

typedef struct {
    LcBox box;
    Line leader;
    bool has_leader;
    double cost;
} Place;

/* The box touches the end of the leader with the side or corner that faces the dot. */
static Place place_at(LcPoint center, double radius, LcPoint size, size_t ring, int direction)
{
    double angle = 2 * G_PI * direction / N_DIRECTIONS;
    double dx = sin(angle), dy = -cos(angle), reach = radius + GAPS[ring];
    LcPoint end = {center.x + reach * dx, center.y + reach * dy};
    double left = end.x + (CLAMP(1.5 * dx, -1, 1) - 1) * size.x / 2;
    double top = end.y + (CLAMP(2.7 * dy, -1, 1) - 1) * size.y / 2;
    return (Place){
        .box = {left, top, left + size.x, top + size.y},
        .leader = {{center.x + radius * dx, center.y + radius * dy}, end},
        .has_leader = ring > 0,
        .cost = GAPS[ring] + (direction % 4 == 0 ? 0 : 2) + dy,
    };
}

static double cost_of_place(const LcLabels *labels, const Place *place)
{
    LcBox box = place->box, bounds = labels->bounds;
    if (box.left < bounds.left || box.right > bounds.right || box.top < bounds.top ||
        box.bottom > bounds.bottom)
        return INFINITY;
    double cost = place->cost + cost_of_box(labels, box, COST_OF_COVERING);
    int n_steps = place->has_leader ? n_steps_along(place->leader) : 0;
    for (int step = 1; step < n_steps; step++)
        cost += cost_of_box(labels, step_along(place->leader, step, n_steps), COST_OF_CROSSING);
    return cost;
}

static double squared_distance(LcPoint point, LcBox box)
{
    double dx = point.x - CLAMP(point.x, box.left, box.right);
    double dy = point.y - CLAMP(point.y, box.top, box.bottom);
    return dx * dx + dy * dy;
}

/* Whether a dot that lies apart from the label's own is nearer to the label's edge or middle. */
static bool misleads(const LcLabels *labels, LcBox box, LcPoint own, double radius)
{
    double x = (box.left + box.right) / 2, y = (box.top + box.bottom) / 2;
    LcBox middle = {x, y, x, y};
    double to_edge = squared_distance(own, box), to_middle = squared_distance(own, middle);
    for (guint i = 0; i < labels->dots->len; i++) {
        LcPoint dot = g_array_index(labels->dots, LcPoint, i);
        if ((squared_distance(dot, box) <= to_edge || squared_distance(dot, middle) <= to_middle) &&
            hypot(dot.x - own.x, dot.y - own.y) > radius)
            return true;
    }
    return false;
}

static Place best_place(const LcLabels *labels, LcPoint center, double radius, LcPoint size)
{
    Place best = {.cost = INFINITY};
    for (size_t ring = 0; ring < G_N_ELEMENTS(GAPS) && GAPS[ring] - 1 < best.cost; ring++) {
        for (int direction = 0; direction < N_DIRECTIONS; direction++) {
            Place place = place_at(center, radius, size, ring, direction);
            place.cost = cost_of_place(labels, &place);
            if (place.cost < best.cost &&
                (place.has_leader || !misleads(labels, place.box, center, radius)))
                best = place;
        }
    }
    return best;
}

bool lc_labels_place(LcLabels *labels, LcFigure *figure, LcPoint center, double radius,
                     const char *text, LcFont font)
{
    LcPoint size = {fmin(lc_text_width(text, font), MAX_LABEL_WIDTH) + 3, font.size + 1};
    Place place = best_place(labels, center, radius, size);
    if (isinf(place.cost))
        return false;
    if (place.has_leader) {
        fill_line(labels, place.leader, LEADER);
        lc_draw_line(figure, place.leader.from, place.leader.to,
                     (LcPaint){.stroke = LC_INK, .width = 0.5});
    }
    LcBox box = place.box;
    fill_box(labels, box, LABEL);
    lc_draw_box(figure, box, (LcPaint){LC_WHITE, .opacity = 0.7});
    lc_draw_text(figure, (LcPoint){(box.left + box.right) / 2, (box.top + box.bottom) / 2}, text,
                 (LcTextStyle){font, LC_ALIGN_CENTER, .width = MAX_LABEL_WIDTH});
    return true;
}
