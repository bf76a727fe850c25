#include "plot/text.h"

#include <math.h>
#include <string.h>

#define ELLIPSIS "…"

// clang-format off
/* In thousandths of the font's size, from the space to the tilde. */
static const short WIDTHS[] = {
    278, 278, 355, 556, 556, 889, 667, 191, 333, 333, 389, 584, 278, 333, 278, 278,
    556, 556, 556, 556, 556, 556, 556, 556, 556, 556, 278, 278, 584, 584, 584, 556,
    1015, 667, 667, 722, 722, 667, 611, 778, 722, 278, 500, 667, 556, 833, 722, 778,
    667, 778, 722, 667, 611, 722, 667, 944, 667, 667, 611, 278, 278, 278, 469, 556,
    333, 556, 556, 500, 556, 556, 278, 556, 556, 222, 222, 500, 222, 833, 556, 556,
    556, 556, 333, 500, 278, 556, 500, 722, 500, 500, 500, 334, 260, 334, 584,
};
// clang-format on

static const double BOLD_WIDENING = 1.1;

static bool is_unprintable(gunichar c)
{
    bool turns_text = (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
    return g_unichar_iscntrl(c) || turns_text || c == 0xfffe || c == 0xffff;
}

static char *printable(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *out = g_string_new(NULL);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        g_string_append_unichar(out, is_unprintable(c) ? 0xfffd : c);
    }
    return g_string_free(out, false);
}

void lc_xml_append(GString *out, const char *text)
{
    g_autofree char *clean = printable(text);
    g_autofree char *escaped = g_markup_escape_text(clean, -1);
    g_string_append(out, escaped);
}

/* Beyond ASCII, it errs on the wide side. */
static double character_width(gunichar c, LcFont font)
{
    double share = 1;
    if (c >= ' ' && c <= '~')
        share = WIDTHS[c - ' '] / 1000.0;
    else if (g_unichar_islower(c) || g_unichar_ismark(c))
        share = 0.65;
    return share * font.size * (font.is_bold ? BOLD_WIDENING : 1);
}

double lc_text_width(const char *text, LcFont font)
{
    g_autofree char *clean = printable(text);
    double width = 0;
    for (const char *at = clean; *at; at = g_utf8_next_char(at))
        width += character_width(g_utf8_get_char(at), font);
    return width;
}

/* The end of the longest start of the printable `text` that fits, but at least one character. */
static const char *fitting_end(const char *text, LcFont font, double width)
{
    const char *at = text;
    for (; *at; at = g_utf8_next_char(at)) {
        width -= character_width(g_utf8_get_char(at), font);
        if (width < 0 && at > text)
            break;
    }
    return at;
}

char *lc_text_shorten(const char *text, LcFont font, double width)
{
    g_autofree char *clean = printable(text);
    if (*fitting_end(clean, font, width) == '\0')
        return g_steal_pointer(&clean);
    const char *end = fitting_end(clean, font, width - lc_text_width(ELLIPSIS, font));
    clean[end - clean] = '\0';
    return g_strconcat(g_strchomp(clean), ELLIPSIS, NULL);
}

/* Pathways' names often have hyphens or underscores in place of spaces. */
static const char *line_end(const char *line, const char *fitting)
{
    for (const char *at = fitting; at > line + (fitting - line) / 3; at--)
        if (*at == ' ' || strchr("-_/", at[-1]))
            return at;
    return fitting;
}

GStrv lc_text_wrap(const char *text, LcFont font, double width, unsigned max_lines)
{
    g_autofree char *clean = printable(text);
    GStrv lines = g_new0(char *, max_lines + 1);
    const char *rest = clean;
    unsigned count = 0;
    for (; count + 1 < max_lines; count++) {
        const char *end = fitting_end(rest, font, width);
        if (*end == '\0')
            break;
        end = line_end(rest, end);
        lines[count] = g_strndup(rest, (size_t)(end - rest));
        rest = end + strspn(end, " ");
    }
    lines[count] = lc_text_shorten(rest, font, width);
    return lines;
}

/* Such as R-HSA-1280215, GO:0006915, hsa04110 or WP254: no words, and a run of digits. */
static bool looks_like_id(const char *text)
{
    size_t length = strlen(text), n_digits = 0;
    for (const char *at = text; *at; at++)
        n_digits += g_ascii_isdigit(*at);
    return !strchr(text, ' ') && 4 * n_digits >= length;
}

const char *lc_pathway_label(const char *id, const char *name)
{
    bool is_name =
        name && !looks_like_id(name) && !strstr(name, "://") && g_ascii_strcasecmp(name, "na") != 0;
    return is_name && looks_like_id(id) ? name : id;
}

LcNumeral lc_whole_text(size_t count)
{
    LcNumeral digits, grouped = {0};
    int n_digits = g_snprintf(digits.text, sizeof digits.text, "%zu", count);
    char *out = grouped.text;
    for (int i = 0; i < n_digits; i++) {
        if (i > 0 && (n_digits - i) % 3 == 0)
            *out++ = ',';
        *out++ = digits.text[i];
    }
    return grouped;
}

LcNumeral lc_rounded_text(double number)
{
    LcNumeral numeral;
    g_ascii_formatd(numeral.text, sizeof numeral.text, fabs(number) >= 10 ? "%.0f" : "%.2g",
                    number);
    return numeral;
}
