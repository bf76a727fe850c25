/* Telling a table's separator, title and header from its first lines. */
#include "formats/decimal_mark.h"
#include "formats/row_similarity.h"
#include "formats/rows.h"

enum {
    PREVIEW_ROWS = 100,
    MAX_TITLE_ROWS = 20,
    MAX_SEARCHED_NAMES = 1000,
};

/* One of the first lines that is not empty, as one separator splits it. */
typedef struct {
    size_t number;
    const char *start; /* in the text, up to a line break */
    GStrv fields;
    size_t width;    /* the number of fields */
    size_t extent;   /* the same, without the empty ones at the end */
    size_t n_filled; /* the fields that are not empty */
    bool is_comment, has_tab, is_quoted;
} Line;

/* How the first lines look under one separator. */
typedef struct {
    char separator;
    GArray *lines;
    size_t width, extent; /* of most lines */
    size_t n_regular;     /* lines of that width */
    size_t header;        /* an index into `lines`, or SIZE_MAX */
} Split;

bool lc_is_comment(const char *line)
{
    return line[0] == '#' || (line[0] == '`' && g_str_has_prefix(line, "```")) ||
           (line[0] == 't' && g_str_has_prefix(line, "track name=")) ||
           (line[0] == 'b' && g_str_has_prefix(line, "browser "));
}

static void clear_line(void *line)
{
    g_strfreev(((Line *)line)->fields);
}

static const Line *line_at(const Split *split, size_t index)
{
    return &g_array_index(split->lines, Line, index);
}

static Line split_line(const char *start, size_t length, char separator, bool is_comment)
{
    size_t n_marks = is_comment ? strspn(start, "# ") : 0;
    g_autofree char *copy = g_strndup(start + n_marks, length - n_marks);
    Line line = {
        .is_comment = is_comment, .has_tab = strchr(copy, '\t') != NULL, .is_quoted = *copy == '"'};
    g_auto(LcFields) fields = {0};
    lc_fields_split(&fields, copy, length - n_marks, separator);
    line.width = fields.count;
    line.fields = g_new0(char *, fields.count + 1);
    for (size_t i = 0; i < fields.count; i++) {
        line.fields[i] = g_strdup(fields.at[i]);
        if (*fields.at[i]) {
            line.n_filled++;
            line.extent = i + 1;
        }
    }
    return line;
}

/* Of a run of comments only the last is kept, since it may be the header. */
static GArray *split_lines(const char *text, char separator, const LcRowsFormat *format)
{
    GArray *lines = g_array_new(false, false, sizeof(Line));
    g_array_set_clear_func(lines, clear_line);
    for (size_t number = 1; *text && lines->len < PREVIEW_ROWS; number++) {
        const char *start = text;
        size_t length = strcspn(start, "\n");
        text += length + 1;
        bool is_comment = !format->has_only_rows && lc_is_comment(start);
        if (strspn(start, " \t,;") == length ||
            (is_comment && (start[1] == '#' || lc_is_comment(text))))
            continue;
        Line line = split_line(start, length, separator, is_comment);
        line.number = number;
        line.start = start;
        if (line.n_filled > 0)
            g_array_append_val(lines, line);
        else
            clear_line(&line);
    }
    return lines;
}

/* Counts the lines as wide as `model`. With `needs_tab`, only lines with a tab count, so that in a
 * table with tabs a title cannot make another separator win. */
static size_t count_lines_like(const Split *split, const Line *model, bool needs_tab)
{
    size_t count = 0;
    for (size_t i = 0; i < split->lines->len; i++) {
        const Line *line = line_at(split, i);
        count += !line->is_comment && line->width == model->width && (line->has_tab || !needs_tab);
    }
    return count;
}

static void measure(Split *split)
{
    size_t n_with_tab = 0;
    for (size_t i = 0; i < split->lines->len; i++)
        n_with_tab += line_at(split, i)->has_tab;
    bool needs_tab = split->separator != '\t' && 2 * n_with_tab > split->lines->len;
    for (size_t i = 0; i < split->lines->len; i++) {
        size_t count = count_lines_like(split, line_at(split, i), needs_tab);
        if (count > 0 && count >= split->n_regular) {
            split->n_regular = count;
            split->width = line_at(split, i)->width;
        }
    }
    for (size_t i = 0; i < split->lines->len; i++)
        if (!line_at(split, i)->is_comment && line_at(split, i)->width == split->width)
            split->extent = MAX(split->extent, line_at(split, i)->extent);
}

static bool ends_in_digit(const char *text)
{
    return *text && g_ascii_isdigit(text[strlen(text) - 1]);
}

/* How many of the line's fields are known column names; 0 if it cannot be the header. Right below a
 * row of data, names that end in a digit are not counted, since ID1 and ID2 are also genes, and a
 * single known name is not enough. */
static size_t count_known_names(const Line *line, const LcRowsFormat *format, bool is_below_data)
{
    bool may_hold_numbers =
        format->has_free_names &&
        (!*line->fields[0] || lc_is_named(line->fields[0], format->known_names));
    size_t count = 0;
    for (size_t i = 0; i < MIN(line->width, MAX_SEARCHED_NAMES); i++) {
        if (!may_hold_numbers && lc_is_number(line->fields[i]))
            return 0;
        count += lc_is_named(line->fields[i], format->known_names) &&
                 !(is_below_data && ends_in_digit(line->fields[i]));
    }
    return is_below_data && count == 1 ? 0 : count;
}

static bool is_right_below(const Split *split, size_t index)
{
    return index > 0 && line_at(split, index - 1)->number + 1 == line_at(split, index)->number;
}

/* A header may lack one name, as R's does; but a comment must fit exactly, and one word is a title.
 */
static bool is_as_wide_as_rows(const Split *split, const Line *line)
{
    if (line->width == split->width || line->extent == split->extent)
        return true;
    return !line->is_comment && line->extent > 1 && line->width + 1 >= split->extent;
}

/* The line with the most known names. */
static void find_header(Split *split, const LcRowsFormat *format)
{
    size_t most = 0;
    size_t n_candidates = MIN(split->lines->len, format->has_only_rows ? 1 : MAX_TITLE_ROWS);
    for (size_t i = 0; format->known_names && i < n_candidates; i++) {
        const Line *line = line_at(split, i);
        const Line *above = is_right_below(split, i) ? line_at(split, i - 1) : NULL;
        bool is_below_data = above && !above->is_comment && above->n_filled >= line->n_filled;
        size_t count =
            is_as_wide_as_rows(split, line) ? count_known_names(line, format, is_below_data) : 0;
        if (count > most && (!format->is_header || format->is_header(line->fields))) {
            most = count;
            split->header = i;
        }
    }
}

static Split split_with(const char *text, char separator, const LcRowsFormat *format)
{
    Split split = {
        .separator = separator,
        .lines = split_lines(text, separator, format),
        .header = SIZE_MAX,
    };
    measure(&split);
    find_header(&split, format);
    return split;
}

/* Whether the separator seems to be a decimal comma, as in "s1 s1 0,5". */
static bool splits_decimals(const Split *split)
{
    const Line *last = line_at(split, split->lines->len - 1);
    return split->separator == ',' && last->width > 1 && strchr(last->fields[0], ' ') &&
           g_ascii_isdigit(last->fields[1][0]);
}

/* Higher is better. A separator must split the lines at all. Then one that shows a header as wide
 * as the rows wins, and then the one that gives the most lines the same width. */
static size_t separator_score(const Split *split, const LcRowsFormat *format)
{
    if (format->is_ragged) {
        size_t n_split = 0;
        for (size_t i = 0; i < split->lines->len; i++)
            n_split += line_at(split, i)->width >= MAX(2, format->min_columns);
        return 2 * n_split > split->lines->len;
    }
    if (split->width < MAX(2, format->min_columns))
        return 0;
    bool has_header =
        split->header != SIZE_MAX && line_at(split, split->header)->width == split->width;
    if (has_header)
        return 2 * (split->n_regular + PREVIEW_ROWS);
    return 2 * split->n_regular - splits_decimals(split);
}

static Split best_split(const char *text, const LcRowsFormat *format)
{
    if (format->separator)
        return split_with(text, format->separator, format);
    Split best = split_with(text, '\t', format);
    for (const char *separator = ";, "; *separator; separator++) {
        Split other = split_with(text, *separator, format);
        bool is_better = separator_score(&other, format) > separator_score(&best, format);
        g_array_unref(is_better ? best.lines : other.lines);
        if (is_better)
            best = other;
    }
    return best;
}

/* Without a header to go by, a title is a line of one field, or lines that are no rows and have
 * an empty line below them. Returns the index of the first line after it. */
static size_t skip_title(const Split *split)
{
    size_t first = 0;
    for (size_t i = 0; i + 1 < MIN(split->lines->len, MAX_TITLE_ROWS); i++) {
        const Line *line = line_at(split, i);
        bool is_lone = line->n_filled == 1 && line->extent == 1 && split->extent > 1;
        if (line->is_comment || is_lone) {
            first += first == i;
            continue;
        }
        if (line->width == split->width && (split->extent > 1 || !strchr(line->fields[0], ' ')))
            break;
        if (!is_right_below(split, i + 1))
            first = i + 1;
    }
    return first;
}

/* R writes no name above its row names. */
static bool lacks_first_name(const Split *split, const Line *header, const Line *row)
{
    return header->width + 1 == split->extent && row->extent == split->extent &&
           header->extent == header->width;
}

static void take_header(LcRowsLayout *layout, const Line *header, bool has_row_names)
{
    layout->n_above = layout->header_line = header->number;
    layout->n_columns = layout->n_required = header->extent + has_row_names;
    layout->header = g_new0(char *, layout->n_columns + 1);
    for (size_t i = 0; i < layout->n_columns; i++)
        layout->header[i] =
            g_strdup(has_row_names && i == 0 ? "" : header->fields[i - has_row_names]);
}

/* Whether the rows below a line each start with a whole number of their own. */
static bool is_above_row_numbers(const Split *split, size_t index)
{
    g_autoptr(LcNames) numbers = lc_names_new();
    for (size_t i = index + 1; i < split->lines->len; i++) {
        const Line *row = line_at(split, i);
        uint32_t n_seen = lc_names_count(numbers);
        if (!row->is_comment &&
            (!lc_is_digits(row->fields[0]) || lc_names_add(numbers, row->fields[0]) < n_seen))
            return false;
    }
    return lc_names_count(numbers) > 0;
}

/* As in ",0,1" from pandas: a header, whatever its names, since no row lacks its number. */
static bool leaves_row_numbers_unnamed(const Split *split, size_t index)
{
    const Line *line = line_at(split, index);
    return split->extent > 2 && line->extent == split->extent && !*line->fields[0] &&
           is_above_row_numbers(split, index);
}

/* Whether a line that has no known name is nevertheless R's header. */
static bool is_r_header(const Split *split, size_t index)
{
    if (index + 1 >= split->lines->len || !is_right_below(split, index + 1))
        return false;
    const Line *line = line_at(split, index);
    return !line->is_comment && lacks_first_name(split, line, line_at(split, index + 1)) &&
           !lc_is_number(line->fields[line->width - 1]) &&
           g_strcmp0(line->fields[0], line->fields[1]) != 0;
}

/* Sets the header and what is above the rows, and returns the index of the first row. */
static size_t find_first_row(LcRowsLayout *layout, const Split *split, const LcRowsFormat *format)
{
    if (split->header != SIZE_MAX) {
        const Line *header = line_at(split, split->header);
        const Line *row = line_at(split, MIN(split->header + 1, split->lines->len - 1));
        take_header(layout, header,
                    lacks_first_name(split, header, row) &&
                        (format->has_free_names || header->is_quoted ||
                         is_above_row_numbers(split, split->header)));
        return split->header + 1;
    }
    if (format->has_only_rows || format->is_ragged || split->lines->len == 0)
        return 0;
    size_t first = skip_title(split);
    if (leaves_row_numbers_unnamed(split, first)) {
        take_header(layout, line_at(split, first), false);
        return first + 1;
    }
    /* R's header for a single column is one field, so skip_title() has taken it for a title. */
    size_t candidate = first > 0 && split->extent == 2 ? first - 1 : first;
    if (is_r_header(split, candidate) &&
        (format->has_free_names || (split->extent > 2 && is_above_row_numbers(split, candidate)))) {
        take_header(layout, line_at(split, candidate), true);
        return candidate + 1;
    }
    layout->n_above = first > 0 ? line_at(split, first - 1)->number : 0;
    return first;
}

/* Without a header, a row that was pasted from elsewhere may have another separator. */
static bool is_row(const Line *line, const LcRowsLayout *layout, const LcRowsFormat *format)
{
    size_t length = strcspn(line->start, "\n");
    g_autofree char *text = g_strndup(line->start, length);
    if (format->is_row && format->is_row(text))
        return true;
    for (const char *separator = "\t;, "; *separator; separator++) {
        if (layout->header && *separator != layout->separator)
            continue;
        g_auto(GStrv) fields = split_line(text, length, *separator, false).fields;
        if (lc_is_similar_to_rows(fields, layout->preview, format->has_free_names))
            return true;
    }
    return false;
}

static void fill_preview(LcRowsLayout *layout, const Split *split, size_t first)
{
    g_ptr_array_set_size(layout->preview, 0);
    for (size_t i = first; i < split->lines->len; i++) {
        const Line *line = line_at(split, i);
        if (!line->is_comment && line->number != layout->header_line)
            g_ptr_array_add(layout->preview, g_strdupv(line->fields));
    }
}

/* What looks like data is no title, even above the header. It is read, or refused, like any row. */
static void reclaim_rows(LcRowsLayout *layout, const Split *split, const LcRowsFormat *format,
                         size_t first)
{
    for (size_t i = 0; i < first; i++) {
        const Line *line = line_at(split, i);
        if (line->is_comment || line->number == layout->header_line ||
            !is_row(line, layout, format))
            continue;
        layout->n_above = line->number - 1;
        fill_preview(layout, split, i);
        return;
    }
}

LcRowsLayout lc_layout_detect(const char *text, const LcRowsFormat *format)
{
    Split split = best_split(text, format);
    LcRowsLayout layout = {
        .separator = split.separator,
        .n_columns = split.width,
        .n_required = split.extent,
        .preview = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev),
    };
    size_t first = find_first_row(&layout, &split, format);
    fill_preview(&layout, &split, first);
    reclaim_rows(&layout, &split, format, first);
    layout.decimal_mark = lc_detect_decimal_mark(layout.preview, layout.separator);
    g_array_unref(split.lines);
    return layout;
}
