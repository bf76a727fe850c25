/* An SVG image that grows downward as it is drawn. It has only presentation attributes, so that it
 * also shows under a strict content security policy. Lengths are in CSS pixels. */
#pragma once

#include "plot/text.h"

/* At 96 pixels an inch this is 190 mm, a journal's full width, and the text has 8 points. */
#define LC_FIGURE_WIDTH 720.0
#define LC_FIGURE_MARGIN 16.0
#define LC_FONT ((LcFont){11})
#define LC_SMALL_FONT ((LcFont){10})
#define LC_LINE_HEIGHT 13.0

/* The colours are from Okabe and Ito's palette for colour-blind readers. */
#define LC_BLUE "#0072b2"
#define LC_SKY "#56b4e9"
#define LC_GREEN "#009e73"
#define LC_ORANGE "#e69f00"
#define LC_VERMILION "#d55e00"
#define LC_PURPLE "#cc79a7"
#define LC_YELLOW "#f0e442"
#define LC_INK "#222"
#define LC_DARK_GREY "#595959"
#define LC_GREY "#999"
#define LC_LIGHT_GREY "#e3e3e3"
#define LC_WHITE "#fff"

typedef struct {
    double x, y;
} LcPoint;

typedef struct {
    double left, top, right, bottom;
} LcBox;

typedef struct {
    double width;
    char *title;
    GString *description; /* all captions, for those who cannot see the image */
    GString *body;
    double bottom; /* of what has been drawn */
} LcFigure;

/* Starts with its title. */
LcFigure *lc_figure_new(const char *title, double width);
void lc_figure_free(LcFigure *figure);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcFigure, lc_figure_free)

GString *lc_figure_to_svg(const LcFigure *figure);

/* These four go below what has been drawn. */

void lc_figure_caption(LcFigure *figure, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Such as "20,114 genes tested, none significant.", for the `noun` "gene". */
void lc_figure_caption_tests(LcFigure *figure, const char *noun, size_t n_tested,
                             size_t n_significant);

/* A panel that says why there is nothing to draw. Returns true, so that a plot can end with it. */
bool lc_figure_notice(LcFigure *figure, const char *text);

typedef enum {
    LC_MARK_DOT,
    LC_MARK_RING,
    LC_MARK_BOX,
    LC_MARK_LINE,
    LC_MARK_DASHES,
} LcMark;

typedef struct {
    LcMark mark;
    const char *colour;
    const char *text; /* NULL leaves the key out */
} LcKey;

void lc_figure_legend(LcFigure *figure, const LcKey *keys, size_t n_keys);

/* Shapes. */

typedef struct {
    const char *fill, *stroke; /* NULL for none */
    double width;              /* of the stroke; 0 stands for 1 */
    double opacity;            /* 0 stands for 1 */
    bool is_dashed;
    bool is_round; /* the ends of lines */
} LcPaint;

void lc_draw_line(LcFigure *figure, LcPoint from, LcPoint to, LcPaint paint);
void lc_draw_box(LcFigure *figure, LcBox box, LcPaint paint);
void lc_draw_circle(LcFigure *figure, LcPoint center, double radius, LcPaint paint);

/* A path is the text of SVG's `d`. A line that starts it only moves there. */
void lc_path_move(GString *path, LcPoint to);
void lc_path_line(GString *path, LcPoint to);
/* An S that leaves and arrives horizontally. */
void lc_path_link(GString *path, LcPoint from, LcPoint to);
void lc_draw_path(LcFigure *figure, const GString *path, LcPaint paint);

/* Draws a GArray of LcPoint, and reorders it. Dots that others would hide are left out, so the size
 * of the file is bounded by the area that they cover. */
void lc_draw_dots(LcFigure *figure, GArray *points, double radius, const char *colour);

/* Text. */

typedef enum {
    LC_ALIGN_LEFT,
    LC_ALIGN_CENTER,
    LC_ALIGN_RIGHT,
} LcAlign;

typedef struct {
    LcFont font;
    LcAlign align;
    const char *colour; /* NULL for LC_INK */
    bool is_upright;    /* reads from the bottom up */
    double width;       /* if not 0, longer text is shortened, and shown whole as a tooltip */
    unsigned max_lines; /* within `width`; 0 stands for 1 */
} LcTextStyle;

/* `at.y` is the middle of the text's height. */
void lc_draw_text(LcFigure *figure, LcPoint at, const char *text, LcTextStyle style);
