#include "plot/figure.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_CAPTION_LINES = 5,
    DOTS_IN_PATH = 2000, /* some editors refuse longer paths */
    KEY_WIDTH = 20,
    MAX_KEY_TEXT_WIDTH = 320,
    KEY_GAP = 16,
    KEY_HEIGHT = 16,
    NOTICE_HEIGHT = 90,
};

/* From the middle of capital letters down to their baseline, over the font's size. */
static const double BASELINE_DROP = 0.35;

/* Lengths are written to a tenth of a pixel. */
static long tenths(double length)
{
    return lround(10 * length);
}

static void append_tenths(GString *out, long value)
{
    g_string_append_printf(out, value < 0 ? "-%ld" : "%ld", labs(value) / 10);
    if (value % 10 != 0)
        g_string_append_printf(out, ".%ld", labs(value) % 10);
}

static void append_length(GString *out, const char *name, double length)
{
    g_string_append_printf(out, " %s=\"", name);
    append_tenths(out, tenths(length));
    g_string_append_c(out, '"');
}

static void append_step(GString *path, char command, long x, long y)
{
    append_tenths(g_string_append_c(path, command), x);
    append_tenths(g_string_append_c(path, ' '), y);
}

static void append_element(GString *out, const char *name, const char *text)
{
    g_string_append_printf(out, "<%s>", name);
    lc_xml_append(out, text);
    g_string_append_printf(out, "</%s>\n", name);
}

static void end_shape(GString *out, LcPaint paint)
{
    g_string_append_printf(out, " fill=\"%s\"", paint.fill ? paint.fill : "none");
    if (paint.stroke)
        g_string_append_printf(out, " stroke=\"%s\"", paint.stroke);
    if (paint.width > 0)
        append_length(out, "stroke-width", paint.width);
    if (paint.opacity > 0)
        append_length(out, "opacity", paint.opacity);
    if (paint.is_dashed)
        g_string_append(out, " stroke-dasharray=\"4 3\"");
    if (paint.is_round)
        g_string_append(out, " stroke-linecap=\"round\"");
    g_string_append(out, "/>\n");
}

void lc_path_move(GString *path, LcPoint to)
{
    append_step(path, 'M', tenths(to.x), tenths(to.y));
}

void lc_path_line(GString *path, LcPoint to)
{
    append_step(path, path->len == 0 ? 'M' : 'L', tenths(to.x), tenths(to.y));
}

void lc_path_link(GString *path, LcPoint from, LcPoint to)
{
    long middle = tenths((from.x + to.x) / 2);
    lc_path_move(path, from);
    append_step(path, 'C', middle, tenths(from.y));
    append_step(path, ' ', middle, tenths(to.y));
    append_step(path, ' ', tenths(to.x), tenths(to.y));
}

void lc_draw_path(LcFigure *figure, const GString *path, LcPaint paint)
{
    if (path->len == 0)
        return;
    g_string_append_printf(figure->body, "<path d=\"%s\"", path->str);
    end_shape(figure->body, paint);
}

void lc_draw_line(LcFigure *figure, LcPoint from, LcPoint to, LcPaint paint)
{
    g_autoptr(GString) path = g_string_new(NULL);
    lc_path_move(path, from);
    lc_path_line(path, to);
    lc_draw_path(figure, path, paint);
}

void lc_draw_box(LcFigure *figure, LcBox box, LcPaint paint)
{
    GString *out = g_string_append(figure->body, "<rect");
    append_length(out, "x", box.left);
    append_length(out, "y", box.top);
    append_length(out, "width", box.right - box.left);
    append_length(out, "height", box.bottom - box.top);
    end_shape(out, paint);
}

void lc_draw_circle(LcFigure *figure, LcPoint center, double radius, LcPaint paint)
{
    GString *out = g_string_append(figure->body, "<circle");
    append_length(out, "cx", center.x);
    append_length(out, "cy", center.y);
    append_length(out, "r", radius);
    end_shape(out, paint);
}

/* Keeps the first point in each square of a grid. */
static void thin(GArray *points, double spacing)
{
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    guint n_kept = 0;
    for (guint i = 0; i < points->len; i++) {
        LcPoint point = g_array_index(points, LcPoint, i);
        long square = lround(point.x / spacing) << 16 | lround(point.y / spacing);
        if (g_hash_table_add(taken, GINT_TO_POINTER(square)))
            g_array_index(points, LcPoint, n_kept++) = point;
    }
    g_array_set_size(points, n_kept);
}

static int compare_points(const void *left, const void *right)
{
    const LcPoint *a = left, *b = right;
    long order = lround(a->x) - lround(b->x);
    return (int)(order ? order : tenths(a->y) - tenths(b->y));
}

/* To keep the file small, each dot is a tiny line with round ends, placed relative to the one
 * before. */
void lc_draw_dots(LcFigure *figure, GArray *points, double radius, const char *colour)
{
    thin(points, 0.8 * radius);
    g_array_sort(points, compare_points);
    for (guint first = 0; first < points->len; first += DOTS_IN_PATH) {
        g_autoptr(GString) path = g_string_new(NULL);
        long x = 0, y = 0;
        for (guint i = first; i < MIN(points->len, first + DOTS_IN_PATH); i++) {
            LcPoint point = g_array_index(points, LcPoint, i);
            append_step(path, 'm', tenths(point.x) - x, tenths(point.y) - y);
            g_string_append(path, "h.1");
            x = tenths(point.x) + 1;
            y = tenths(point.y);
        }
        lc_draw_path(figure, path,
                     (LcPaint){.stroke = colour, .width = 2 * radius, .is_round = true});
    }
}

static void draw_text_line(GString *out, LcPoint at, const char *text, LcTextStyle style)
{
    g_string_append(out, style.is_upright ? "<text transform=\"rotate(-90)\"" : "<text");
    append_length(out, "x", style.is_upright ? -at.y : at.x);
    append_length(out, "y", (style.is_upright ? at.x : at.y) + BASELINE_DROP * style.font.size);
    if (style.font.size != LC_FONT.size)
        append_length(out, "font-size", style.font.size);
    if (style.font.is_bold)
        g_string_append(out, " font-weight=\"bold\"");
    if (style.align != LC_ALIGN_LEFT)
        g_string_append_printf(out, " text-anchor=\"%s\"",
                               style.align == LC_ALIGN_RIGHT ? "end" : "middle");
    if (style.colour)
        g_string_append_printf(out, " fill=\"%s\"", style.colour);
    lc_xml_append(g_string_append_c(out, '>'), text);
    g_string_append(out, "</text>\n");
}

void lc_draw_text(LcFigure *figure, LcPoint at, const char *text, LcTextStyle style)
{
    if (style.width == 0 || lc_text_width(text, style.font) <= style.width) {
        draw_text_line(figure->body, at, text, style);
        return;
    }
    g_auto(GStrv) lines = lc_text_wrap(text, style.font, style.width, MAX(style.max_lines, 1));
    double step = style.font.size + 1;
    at.y -= step * (g_strv_length(lines) - 1) / 2;
    append_element(g_string_append(figure->body, "<g>"), "title", text);
    for (char **line = lines; *line; line++) {
        draw_text_line(figure->body, at, *line, style);
        at.y += step;
    }
    g_string_append(figure->body, "</g>\n");
}

static double inner_width(const LcFigure *figure)
{
    return figure->width - 2 * LC_FIGURE_MARGIN;
}

LcFigure *lc_figure_new(const char *title, double width)
{
    LcFigure *figure = g_new(LcFigure, 1);
    *figure =
        (LcFigure){width, g_strdup(title), g_string_new(NULL), g_string_new(NULL), .bottom = 32};
    lc_draw_text(figure, (LcPoint){LC_FIGURE_MARGIN, 20}, title,
                 (LcTextStyle){{14, .is_bold = true}, .width = inner_width(figure)});
    return figure;
}

void lc_figure_free(LcFigure *figure)
{
    g_free(figure->title);
    g_string_free(figure->description, true);
    g_string_free(figure->body, true);
    g_free(figure);
}

GString *lc_figure_to_svg(const LcFigure *figure)
{
    int width = (int)figure->width, height = (int)ceil(figure->bottom + LC_FIGURE_MARGIN / 2);
    GString *svg = g_string_new(NULL);
    g_string_printf(svg,
                    "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\""
                    " viewBox=\"0 0 %d %d\" role=\"img\" fill=\"" LC_INK "\" font-size=\"%d\""
                    " font-family=\"Helvetica, Arial, 'Liberation Sans', sans-serif\">\n",
                    width, height, width, height, (int)LC_FONT.size);
    append_element(svg, "title", figure->title);
    append_element(svg, "desc", figure->description->str);
    g_string_append_printf(svg, "<rect width=\"%d\" height=\"%d\" fill=\"" LC_WHITE "\"/>\n", width,
                           height);
    g_string_append_len(svg, figure->body->str, (gssize)figure->body->len);
    return g_string_append(svg, "</svg>\n");
}

static void describe(LcFigure *figure, const char *text)
{
    g_string_append_printf(figure->description, figure->description->len ? " %s" : "%s", text);
}

void lc_figure_caption(LcFigure *figure, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    describe(figure, text);
    g_auto(GStrv) lines = lc_text_wrap(text, LC_FONT, inner_width(figure), MAX_CAPTION_LINES);
    for (char **line = lines; *line; line++) {
        lc_draw_text(figure, (LcPoint){LC_FIGURE_MARGIN, figure->bottom + LC_LINE_HEIGHT / 2},
                     *line, (LcTextStyle){LC_FONT, .colour = LC_DARK_GREY});
        figure->bottom += LC_LINE_HEIGHT + 1;
    }
}

void lc_figure_caption_tests(LcFigure *figure, const char *noun, size_t n_tested,
                             size_t n_significant)
{
    LcNumeral significant = lc_whole_text(n_significant);
    lc_figure_caption(figure, "%s %s%s tested, %s significant.", lc_whole_text(n_tested).text, noun,
                      n_tested == 1 ? "" : "s", n_significant > 0 ? significant.text : "none");
}

bool lc_figure_notice(LcFigure *figure, const char *text)
{
    LcBox box = {LC_FIGURE_MARGIN, figure->bottom + 6, figure->width - LC_FIGURE_MARGIN,
                 figure->bottom + NOTICE_HEIGHT};
    describe(figure, text);
    lc_draw_box(figure, box, (LcPaint){.stroke = LC_LIGHT_GREY});
    lc_draw_text(
        figure, (LcPoint){figure->width / 2, (box.top + box.bottom) / 2}, text,
        (LcTextStyle){
            {12}, LC_ALIGN_CENTER, LC_DARK_GREY, .width = inner_width(figure), .max_lines = 3});
    figure->bottom = box.bottom + 6;
    return true;
}

static void draw_mark(LcFigure *figure, LcPoint at, const LcKey *key)
{
    if (key->mark == LC_MARK_DOT)
        lc_draw_circle(figure, at, 4, (LcPaint){key->colour});
    else if (key->mark == LC_MARK_RING)
        lc_draw_circle(figure, at, 4, (LcPaint){LC_WHITE, key->colour, 1.2});
    else if (key->mark == LC_MARK_BOX)
        lc_draw_box(figure, (LcBox){at.x - 7, at.y - 4, at.x + 7, at.y + 4},
                    (LcPaint){key->colour});
    else
        lc_draw_line(figure, (LcPoint){at.x - 8, at.y}, (LcPoint){at.x + 8, at.y},
                     (LcPaint){NULL, key->colour, 1.5, .is_dashed = key->mark == LC_MARK_DASHES});
}

void lc_figure_legend(LcFigure *figure, const LcKey *keys, size_t n_keys)
{
    LcPoint at = {LC_FIGURE_MARGIN, figure->bottom + KEY_HEIGHT * 0.75};
    for (const LcKey *key = keys; key < keys + n_keys; key++) {
        if (!key->text)
            continue;
        double width = KEY_WIDTH + fmin(lc_text_width(key->text, LC_FONT), MAX_KEY_TEXT_WIDTH);
        if (at.x + width > figure->width - LC_FIGURE_MARGIN)
            at = (LcPoint){LC_FIGURE_MARGIN, at.y + KEY_HEIGHT};
        draw_mark(figure, (LcPoint){at.x + 8, at.y}, key);
        lc_draw_text(figure, (LcPoint){at.x + KEY_WIDTH, at.y}, key->text,
                     (LcTextStyle){LC_FONT, .width = MAX_KEY_TEXT_WIDTH});
        at.x += width + KEY_GAP;
        figure->bottom = at.y + KEY_HEIGHT / 2.0;
    }
}
