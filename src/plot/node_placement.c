/* Each connected part is drawn so that distances on the page are close to those along the edges, by
 * the stochastic gradient descent of Zheng, Pawar and Goodman (2019). It is then stretched over a
 * box whose area goes with its nodes, and nodes that are too close are pushed apart. */
#include "plot/node_placement.h"

#include <math.h>

enum {
    N_EPOCHS = 30,
    N_PUSHES = 120,
    SEED = 1,
};

static const double MAX_WIDTH = LC_FIGURE_WIDTH - 2 * LC_FIGURE_MARGIN;
static const double AREA_FOR_A_NODE = 3300;
static const LcPoint SPACING = {48, 32}; /* between nodes; labels make it wider than high */
static const LcPoint PADDING = {40, 24}; /* between a node and the side of its box */

typedef struct {
    size_t count;
    uint32_t *nodes;
    double *distances; /* count by count */
    LcPoint *places;
    LcPoint size; /* of its box */
} Part;

/* Edges are longer where many meet, which opens up hubs and cliques. */
static double *all_distances(size_t n, const GArray *links)
{
    g_autofree double *degrees = g_new0(double, n);
    size_t n_pairs = n * n;
    double *distances = g_new0(double, n_pairs);
    for (size_t i = 0; i < n * n; i++)
        distances[i] = i / n == i % n ? 0 : INFINITY;
    for (guint e = 0; e < links->len; e++) {
        degrees[g_array_index(links, LcNodePair, e).from]++;
        degrees[g_array_index(links, LcNodePair, e).to]++;
    }
    for (guint e = 0; e < links->len; e++) {
        LcNodePair link = g_array_index(links, LcNodePair, e);
        distances[link.from * n + link.to] = distances[link.to * n + link.from] =
            1 + sqrt(degrees[link.from] + degrees[link.to]) / 2;
    }
    for (size_t via = 0; via < n; via++)
        for (size_t a = 0; a < n; a++)
            for (size_t b = 0; isfinite(distances[a * n + via]) && b < n; b++)
                distances[a * n + b] =
                    MIN(distances[a * n + b], distances[a * n + via] + distances[via * n + b]);
    return distances;
}

/* The part that holds `first`, or one of no nodes if that is not its first. */
static Part part_of(const double *distances, size_t n, size_t first)
{
    Part part = {.nodes = g_new(uint32_t, n)};
    for (uint32_t node = 0; node < n; node++)
        if (isfinite(distances[first * n + node]))
            part.nodes[part.count++] = node;
    if (part.count == 0 || part.nodes[0] != first)
        part.count = 0;
    part.places = g_new0(LcPoint, part.count);
    size_t n_pairs = part.count * part.count;
    part.distances = g_new(double, n_pairs);
    for (size_t a = 0; a < part.count; a++)
        for (size_t b = 0; b < part.count; b++)
            part.distances[a * part.count + b] = distances[part.nodes[a] * n + part.nodes[b]];
    return part;
}

static void clear_part(void *data)
{
    Part *part = data;
    g_free(part->nodes);
    g_free(part->distances);
    g_free(part->places);
}

/* Moves two points along their line, each by `share` of the way between them, toward each other. */
static void pull_together(LcPoint *a, LcPoint *b, double share)
{
    LcPoint step = {share * (b->x - a->x), share * (b->y - a->y)};
    *a = (LcPoint){a->x + step.x, a->y + step.y};
    *b = (LcPoint){b->x - step.x, b->y - step.y};
}

static void descend(Part *part)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    size_t n = part->count;
    double longest = 1;
    for (size_t i = 0; i < n * n; i++)
        longest = fmax(longest, part->distances[i]);
    for (size_t i = 0; i < n; i++) {
        part->places[i].x = g_rand_double(random);
        part->places[i].y = g_rand_double(random);
    }
    for (int epoch = 0; epoch < N_EPOCHS; epoch++) {
        double rate = longest * longest * pow(0.05 / (longest * longest), epoch / (N_EPOCHS - 1.0));
        for (size_t i = 0; i < n * n; i++) {
            size_t pair = (size_t)g_rand_int_range(random, 0, (gint32)(n * n));
            LcPoint *a = &part->places[pair / n], *b = &part->places[pair % n];
            double wanted = part->distances[pair], now = hypot(a->x - b->x, a->y - b->y);
            if (now > 0)
                pull_together(a, b, fmin(rate / (wanted * wanted), 1) * (now - wanted) / now / 2);
        }
    }
}

/* Turns the part so that its longest direction is horizontal. */
static void turn(Part *part)
{
    LcPoint mean = {0};
    LcPoint *end = part->places + part->count;
    for (LcPoint *at = part->places; at < end; at++)
        mean =
            (LcPoint){mean.x + at->x / (double)part->count, mean.y + at->y / (double)part->count};
    double along = 0, across = 0;
    for (LcPoint *at = part->places; at < end; at++) {
        *at = (LcPoint){at->x - mean.x, at->y - mean.y};
        along += at->x * at->x - at->y * at->y;
        across += 2 * at->x * at->y;
    }
    double angle = atan2(across, along) / 2;
    for (LcPoint *at = part->places; at < end; at++)
        *at = (LcPoint){at->x * cos(angle) + at->y * sin(angle),
                        at->y * cos(angle) - at->x * sin(angle)};
}

/* Chooses the room that the nodes get, and stretches them over it. */
static LcPoint stretch(Part *part)
{
    LcBox span = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    for (const LcPoint *at = part->places; at < part->places + part->count; at++)
        span = (LcBox){fmin(span.left, at->x), fmin(span.top, at->y), fmax(span.right, at->x),
                       fmax(span.bottom, at->y)};
    double width = fmax(span.right - span.left, 1e-9);
    double height = fmax(span.bottom - span.top, width / 4);
    double area = AREA_FOR_A_NODE * (double)(part->count - 1);
    LcPoint room = {fmin(sqrt(1.2 * area * width / height), MAX_WIDTH - 2 * PADDING.x)};
    room.y = area / fmax(room.x, 1);
    for (LcPoint *at = part->places; at < part->places + part->count; at++)
        *at = (LcPoint){room.x * (at->x - span.left) / width,
                        room.y * (0.5 + (at->y - (span.top + span.bottom) / 2) / height)};
    return room;
}

static void push_apart(Part *part, LcPoint room)
{
    LcPoint *end = part->places + part->count;
    for (int round = 0; round < N_PUSHES; round++) {
        for (LcPoint *a = part->places; a < end; a++) {
            for (LcPoint *b = a + 1; b < end; b++) {
                double dx = (a->x - b->x) / SPACING.x, dy = (a->y - b->y) / SPACING.y;
                double apart = sqrt(dx * dx + dy * dy);
                if (apart == 0)
                    *b = (LcPoint){b->x + (b->x > 0 ? -2 : 2), b->y + (b->y > 0 ? -1 : 1)};
                else if (apart < 1)
                    pull_together(a, b, (apart - 1) / apart / 2);
            }
        }
        for (LcPoint *at = part->places; at < end; at++)
            *at = (LcPoint){CLAMP(at->x, 0, room.x), CLAMP(at->y, 0, room.y)};
    }
}

static void lay_out_part(Part *part)
{
    descend(part);
    turn(part);
    LcPoint room = stretch(part);
    push_apart(part, room);
    part->size = (LcPoint){room.x + 2 * PADDING.x, room.y + 2 * PADDING.y};
}

/* Spreads as many parts as fit over one row, and returns how many that is. */
static size_t fill_row(const Part *parts, size_t n_parts, double *top, LcPoint *places)
{
    size_t count = 0;
    LcPoint size = {0};
    for (; count < n_parts && (count == 0 || size.x + parts[count].size.x <= MAX_WIDTH); count++)
        size = (LcPoint){size.x + parts[count].size.x, fmax(size.y, parts[count].size.y)};
    double gap = (MAX_WIDTH - size.x) / (double)(count + 1), left = LC_FIGURE_MARGIN + gap;
    for (const Part *part = parts; part < parts + count; part++) {
        LcPoint origin = {left + PADDING.x, *top + (size.y - part->size.y) / 2 + PADDING.y};
        for (size_t i = 0; i < part->count; i++)
            places[part->nodes[i]] =
                (LcPoint){origin.x + part->places[i].x, origin.y + part->places[i].y};
        left += part->size.x + gap;
    }
    *top += size.y;
    return count;
}

double lc_lay_out_network(size_t n_nodes, const GArray *links, double top, LcPoint *places)
{
    g_autofree double *distances = all_distances(n_nodes, links);
    g_autoptr(GArray) parts = g_array_new(false, false, sizeof(Part));
    g_array_set_clear_func(parts, clear_part);
    for (size_t node = 0; node < n_nodes; node++) {
        Part part = part_of(distances, n_nodes, node);
        if (part.count == 0) {
            clear_part(&part);
            continue;
        }
        lay_out_part(&part);
        g_array_append_val(parts, part);
    }
    for (size_t done = 0; done < parts->len;)
        done += fill_row(&g_array_index(parts, Part, done), parts->len - done, &top, places);
    return top;
}
