#include "plot/axes.h"

#include <math.h>

enum {
    Y_AXIS_WIDTH = 48,
    TICK_LENGTH = 4,
    MAX_TICKS = 64,
    MAX_LINEAR_LOG_P = 40,
};

static const LcPaint AXIS = {.stroke = LC_INK, .width = 0.8};
static const LcPaint GRID = {.stroke = "#eee", .width = 0.8};

LcPanel lc_panel_new(LcFigure *figure, double height, LcScale x, LcScale y)
{
    LcBox box = {.left = LC_FIGURE_MARGIN + Y_AXIS_WIDTH, .top = figure->bottom + 12};
    box.right = figure->width - LC_FIGURE_MARGIN;
    box.bottom = box.top + height;
    figure->bottom = box.bottom + LC_X_AXIS_HEIGHT;
    return (LcPanel){box, x, y};
}

static double transform(LcScaleType type, double value)
{
    if (type == LC_SCALE_LOG_FROM_TEN)
        return value > 10 ? 10 * log10(value) : value;
    return type == LC_SCALE_LINEAR ? value : type == LC_SCALE_LOG ? log(value) : log1p(value);
}

LcScale lc_log_p_scale(double highest, double headroom, double footroom, const char *title)
{
    if (highest <= MAX_LINEAR_LOG_P)
        return (LcScale){LC_SCALE_LINEAR, -footroom * highest, (1 + headroom) * highest, title};
    double height = transform(LC_SCALE_LOG_FROM_TEN, highest);
    return (LcScale){LC_SCALE_LOG_FROM_TEN, -footroom * height, pow(highest, 1 + headroom), title};
}

void lc_caption_log_p_scale(LcFigure *figure, LcScale scale)
{
    if (scale.type == LC_SCALE_LOG_FROM_TEN)
        lc_figure_caption(figure, "Above 10, the vertical scale is logarithmic.");
}

/* From 0 at the low end to 1 at the high one. */
static double share_of(LcScale scale, double value)
{
    double low = transform(scale.type, scale.low);
    double share = (transform(scale.type, value) - low) / (transform(scale.type, scale.high) - low);
    return fmin(fmax(share, 0), 1);
}

double lc_panel_x(const LcPanel *panel, double x)
{
    return panel->box.left + share_of(panel->x, x) * (panel->box.right - panel->box.left);
}

LcPoint lc_panel_point(const LcPanel *panel, double x, double y)
{
    double height = panel->box.bottom - panel->box.top;
    return (LcPoint){lc_panel_x(panel, x), panel->box.bottom - share_of(panel->y, y) * height};
}

typedef struct {
    double values[MAX_TICKS];
    size_t count;
    int n_decimals;
} Ticks;

static void offer_tick(Ticks *ticks, LcScale scale, double value)
{
    if (value >= scale.low && value <= scale.high && ticks->count < MAX_TICKS)
        ticks->values[ticks->count++] = value;
}

/* Multiples of 1, 2 or 5 times a power of ten. */
static Ticks linear_ticks(LcScale scale, double max_count)
{
    double least = (scale.high - scale.low) / max_count;
    double step = pow(10, floor(log10(least)));
    step *= least <= step ? 1 : least <= 2 * step ? 2 : least <= 5 * step ? 5 : 10;
    Ticks ticks = {.n_decimals = (int)fmax(ceil(-log10(step) - 1e-9), 0)};
    for (int i = 0; i <= max_count; i++)
        offer_tick(&ticks, scale, (ceil(scale.low / step) + i) * step);
    return ticks;
}

/* Powers of ten and, as there is room, 2 and 5 times them, or all their multiples. */
static Ticks log_ticks(LcScale scale, double max_count)
{
    double room_in_decade = max_count / log10(fmax(scale.high, 2) / fmax(scale.low, 1));
    Ticks ticks = {0};
    offer_tick(&ticks, scale, 0);
    for (int exponent = 0; exponent <= log10(scale.high); exponent++)
        for (int digit = 1; digit < 10; digit++)
            if (digit == 1 || room_in_decade > (digit == 2 || digit == 5 ? 2 : 14))
                offer_tick(&ticks, scale, digit * pow(10, exponent));
    return ticks;
}

/* Those of a logarithmic scale from 10 on, and 0 and 5 below. */
static Ticks log_from_ten_ticks(LcScale scale, double max_count)
{
    Ticks all = log_ticks(scale, max_count), ticks = {0};
    for (size_t i = 0; i < all.count; i++)
        if (all.values[i] >= 10 || fmod(all.values[i], 5) == 0)
            offer_tick(&ticks, scale, all.values[i]);
    return ticks;
}

static Ticks ticks_of(LcScale scale, double max_count)
{
    if (scale.type == LC_SCALE_LOG_FROM_TEN)
        return log_from_ten_ticks(scale, max_count);
    return (scale.type == LC_SCALE_LINEAR ? linear_ticks : log_ticks)(scale, max_count);
}

static char *tick_text(const Ticks *ticks, size_t index)
{
    double value = ticks->values[index];
    if (value >= 1000 && ticks->n_decimals == 0)
        return g_strdup(lc_whole_text((size_t)value).text);
    return g_strdup_printf("%s%.*f", value < 0 ? "−" : "", ticks->n_decimals, fabs(value));
}

void lc_draw_x_title(LcFigure *figure, const LcPanel *panel)
{
    LcBox box = panel->box;
    lc_draw_line(figure, (LcPoint){box.left, box.bottom}, (LcPoint){box.right, box.bottom}, AXIS);
    lc_draw_text(figure, (LcPoint){(box.left + box.right) / 2, box.bottom + 31}, panel->x.title,
                 (LcTextStyle){{12}, LC_ALIGN_CENTER});
}

void lc_draw_x_tick(LcFigure *figure, const LcPanel *panel, double pixel, const char *text)
{
    double bottom = panel->box.bottom;
    if (pixel + lc_text_width(text, LC_SMALL_FONT) / 2 > figure->width)
        return;
    lc_draw_line(figure, (LcPoint){pixel, bottom}, (LcPoint){pixel, bottom + TICK_LENGTH}, AXIS);
    lc_draw_text(figure, (LcPoint){pixel, bottom + 13}, text,
                 (LcTextStyle){LC_SMALL_FONT, LC_ALIGN_CENTER});
}

void lc_draw_x_axis(LcFigure *figure, const LcPanel *panel)
{
    LcBox box = panel->box;
    Ticks ticks = ticks_of(panel->x, (box.right - box.left) / 32);
    if (ticks.n_decimals > 0 || panel->x.high >= 1000)
        ticks = ticks_of(panel->x, (box.right - box.left) / 55);
    for (size_t i = 0; i < ticks.count; i++) {
        double x = lc_panel_x(panel, ticks.values[i]);
        g_autofree char *text = tick_text(&ticks, i);
        lc_draw_line(figure, (LcPoint){x, box.top}, (LcPoint){x, box.bottom}, GRID);
        lc_draw_x_tick(figure, panel, x, text);
    }
    lc_draw_x_title(figure, panel);
}

void lc_draw_y_axis(LcFigure *figure, const LcPanel *panel)
{
    LcBox box = panel->box;
    Ticks ticks = ticks_of(panel->y, (box.bottom - box.top) / 35);
    for (size_t i = 0; i < ticks.count; i++) {
        double y = lc_panel_point(panel, panel->x.low, ticks.values[i]).y;
        g_autofree char *text = tick_text(&ticks, i);
        if (y < box.bottom)
            lc_draw_line(figure, (LcPoint){box.left, y}, (LcPoint){box.right, y}, GRID);
        lc_draw_line(figure, (LcPoint){box.left - TICK_LENGTH, y}, (LcPoint){box.left, y}, AXIS);
        lc_draw_text(figure, (LcPoint){box.left - TICK_LENGTH - 3, y}, text,
                     (LcTextStyle){LC_SMALL_FONT, LC_ALIGN_RIGHT});
    }
    lc_draw_line(figure, (LcPoint){box.left, box.top}, (LcPoint){box.left, box.bottom}, AXIS);
    lc_draw_text(figure, (LcPoint){LC_FIGURE_MARGIN + 4, (box.top + box.bottom) / 2},
                 panel->y.title, (LcTextStyle){{12}, LC_ALIGN_CENTER, .is_upright = true});
}
