/* Users' names as the text of a figure or an XML file. Widths are those of Helvetica, which Arial
 * and Liberation Sans share. Every function takes any bytes. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    double size;
    bool is_bold;
} LcFont;

/* Appends `text`, escaped for an element or an attribute. U+FFFD stands for each character that XML
 * forbids, or that would break or turn the line. */
void lc_xml_append(GString *out, const char *text);

double lc_text_width(const char *text, LcFont font);

/* `text`, or as much of it as fits `width` with an ellipsis. Free it with g_free(). */
char *lc_text_shorten(const char *text, LcFont font, double width);

/* One to `max_lines` lines, broken between words where possible; the last may be shortened. */
GStrv lc_text_wrap(const char *text, LcFont font, double width, unsigned max_lines);

/* What a pathway goes by: the first column of its GMT, or the optional second where the first is an
 * id and the second a name. */
const char *lc_pathway_label(const char *id, const char *name);

/* Numbers for a caption. */
typedef struct {
    char text[32];
} LcNumeral;

/* Such as "20,114". */
LcNumeral lc_whole_text(size_t count);

/* With two significant digits. */
LcNumeral lc_rounded_text(double number);
