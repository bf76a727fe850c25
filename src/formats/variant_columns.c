#include "formats/variant_columns.h"

#include "locinet/builds.h"
#include "locinet/variants.h"

enum {
    MAX_INDEL = 50, /* a longer span is a region, not a variant */
    MAX_SHORT_CHROMOSOME = 4,
    COLUMNS_TO_TRY = 8,
    MAX_IN_DATE = 59, /* as the second number of a date or a time */
};

static const char DIGITS[] = "0123456789";

bool lc_is_rsid(const char *text)
{
    return g_ascii_strncasecmp(text, "rs", 2) == 0 && g_ascii_isdigit(text[2]);
}

static bool is_chromosome(const char *text)
{
    static const char *const PREFIXES[] = {"chr", "scaffold", "contig", "NC_"};
    for (size_t i = 0; i < G_N_ELEMENTS(PREFIXES); i++)
        if (g_ascii_strncasecmp(text, PREFIXES[i], strlen(PREFIXES[i])) == 0)
            return true;
    size_t length = strlen(text);
    const char *arm = text + strspn(text, DIGITS); /* as in 2L or 1H */
    if (arm > text)
        return length <= MAX_SHORT_CHROMOSOME && !strpbrk(arm, "0123456789.,");
    return length <= MAX_SHORT_CHROMOSOME && strspn(text, "IVXYMTZWivxymt") == length;
}

static bool is_plain_word(const char *text)
{
    while (g_ascii_isalnum(*text) || (*text && strchr("_.-|#", *text)))
        text++;
    return !*text;
}

static bool set_coordinate(LcCoordinate *coordinate, const char *chromosome, size_t length,
                           int64_t position)
{
    if (length == 0 || length >= sizeof coordinate->chromosome || position < 1 ||
        position > LC_MAX_POSITION)
        return false;
    memcpy(coordinate->chromosome, chromosome, length);
    coordinate->chromosome[length] = '\0';
    coordinate->position = position;
    coordinate->build = NULL;
    return strcmp(coordinate->chromosome, "0") != 0;
}

bool lc_set_coordinate(LcCoordinate *coordinate, const char *chromosome, int64_t position)
{
    return !lc_is_missing(chromosome) &&
           set_coordinate(coordinate, chromosome, strlen(chromosome), position);
}

/* Digits, perhaps in groups with commas between. Gives 0 where there is none, or far too many. */
static int64_t read_position(const char **text)
{
    int64_t position = 0;
    for (; g_ascii_isdigit(**text) || (**text == ',' && strspn(*text + 1, DIGITS) == 3);
         (*text)++) {
        if (**text != ',' && (position = 10 * position + (**text - '0')) > LC_MAX_POSITION)
            return 0;
    }
    return position;
}

/* The underscore before the position: the first after a usual chromosome, or else the last that
 * only digits follow up to the next. */
static const char *find_underscore(const char *text)
{
    const char *found = NULL;
    for (const char *at = text; (at = strchr(at, '_')); at++) {
        size_t n_digits = strspn(at + 1, DIGITS);
        if (n_digits == 0 || (at[1 + n_digits] && at[1 + n_digits] != '_'))
            continue;
        if (!found && at > text && strchr("0123456789XY", at[-1]) && at == strchr(text, '_') &&
            (size_t)(at - text) <= strlen("chr22"))
            return at;
        found = at;
    }
    return found;
}

static const char *build_in_name(const char *rest)
{
    static const char *const BUILDS[][2] = {{"_b38", "GRCh38"}, {"_b37", "GRCh37"}};
    const char *last = strrchr(rest, '_');
    for (size_t i = 0; last && i < G_N_ELEMENTS(BUILDS); i++)
        if (strcmp(last, BUILDS[i][0]) == 0)
            return BUILDS[i][1];
    return NULL;
}

bool lc_parse_coordinate(const char *text, LcCoordinate *coordinate)
{
    const char *mark = strchr(text, ':');
    mark = mark ? mark : find_underscore(text);
    mark = mark ? mark : strpbrk(text, "- ");
    if (!mark || lc_is_rsid(text) || (*mark == '-' && lc_is_number(text))) /* 2E-25 */
        return false;
    const char *rest = mark + 1 + strspn(mark + 1, " ");
    rest += g_str_has_prefix(rest, "g.") ? strlen("g.") : 0;
    if (!set_coordinate(coordinate, text, (size_t)(mark - text), read_position(&rest)))
        return false;
    if (!is_plain_word(coordinate->chromosome) ||
        (strchr("- ", *mark) && !is_chromosome(coordinate->chromosome)))
        return false;
    if (*rest == '.' && g_ascii_isdigit(rest[1])) /* 1.5e6, which has lost digits */
        return false;
    if (*rest == '-' && g_ascii_isdigit(*++rest) &&
        read_position(&rest) > coordinate->position + MAX_INDEL)
        return false;
    coordinate->build = build_in_name(rest);
    return g_ascii_tolower(*rest) != 'e';
}

bool lc_is_coordinate(const char *text)
{
    LcCoordinate coordinate;
    return lc_parse_coordinate(text, &coordinate);
}

bool lc_is_surely_coordinate(const char *text)
{
    LcCoordinate coordinate;
    return lc_parse_coordinate(text, &coordinate) && is_chromosome(coordinate.chromosome) &&
           (!g_ascii_isdigit(*text) || coordinate.position > MAX_IN_DATE);
}

static bool is_position(const char *text)
{
    int64_t position = 0;
    return lc_parse_integer(text, '.', &position) || lc_parse_integer(text, ',', &position);
}

static bool is_bare_chromosome(const char *text)
{
    return is_chromosome(text) &&
           (g_str_has_prefix(text, "scaffold") || !lc_is_coordinate(text) ||
            g_str_has_prefix(text, "contig") || g_str_has_prefix(text, "NC_"));
}

/* Whether most of the first rows have this difference between two columns of whole numbers. */
static bool mostly_differ_by(const LcRows *rows, size_t start, size_t end, int64_t difference)
{
    int balance = 0;
    for (size_t row = 0; lc_rows_preview(rows, row, 0); row++) {
        int64_t from = 0, to = 0;
        char mark = rows->layout.decimal_mark;
        bool is_span = lc_parse_integer(lc_rows_preview(rows, row, start), mark, &from) &&
                       lc_parse_integer(lc_rows_preview(rows, row, end), mark, &to);
        balance += is_span && to - from == difference ? 1 : -1;
    }
    return balance > 0;
}

/* Takes `end` for the ends of spans, if the spans are single bases as BED or ANNOVAR write them. */
static bool take_span(LcVariantColumns *columns, const LcRows *rows, size_t end)
{
    columns->is_zero_based = mostly_differ_by(rows, columns->position, end, 1);
    if (columns->is_zero_based || mostly_differ_by(rows, columns->position, end, 0))
        columns->end = end;
    return columns->end == end;
}

/* A column such as pos_hg38 or "Position (GRCh37)". Of several, none is chosen. */
static size_t find_position_with_build(LcVariantColumns *columns, LcRows *rows)
{
    size_t found = LC_NO_COLUMN;
    for (size_t column = 0; rows->header[column]; column++) {
        const char *name = rows->header[column];
        bool is_named =
            (strcasestr(name, "pos") || strcasestr(name, "bp")) && !strcasestr(name, "gene");
        if (!is_named || !lc_build_find(name) || !lc_rows_mostly(rows, column, is_position))
            continue;
        if (found == LC_NO_COLUMN) {
            found = column;
            continue;
        }
        if (columns->id == LC_NO_COLUMN)
            lc_lines_fail(rows->lines,
                          "both '%.60s' and '%.60s' hold positions; name the one to use 'pos'",
                          rows->header[found], name);
        return LC_NO_COLUMN;
    }
    columns->build = found == LC_NO_COLUMN ? NULL : lc_build_find(rows->header[found]);
    return found;
}

static void find_by_name(LcVariantColumns *columns, LcRows *rows)
{
    columns->id = lc_rows_column(rows, LC_LISTED_ID_NAMES);
    for (size_t column = 0; rows->header[column] && columns->spelled == LC_NO_COLUMN; column++)
        if (lc_is_named(rows->header[column], LC_LISTED_ID_NAMES "|" LC_COORDINATE_NAMES) &&
            lc_rows_mostly(rows, column, lc_is_coordinate))
            columns->spelled = column;
    size_t chromosome = lc_rows_column(rows, LC_CHROMOSOME_NAMES "|chrid|snpchr");
    size_t position = lc_rows_column(rows, LC_POSITION_NAMES "|" LC_START_NAMES);
    if (chromosome != LC_NO_COLUMN && position == LC_NO_COLUMN && columns->spelled == LC_NO_COLUMN)
        position = find_position_with_build(columns, rows);
    if (chromosome == LC_NO_COLUMN || position == LC_NO_COLUMN || position == columns->spelled)
        return;
    bool is_start = lc_is_named(rows->header[position], LC_START_NAMES);
    /* Beside a column of coordinates, a start is likely to be a gene's. */
    if (is_start && columns->spelled != LC_NO_COLUMN)
        return;
    columns->chromosome = chromosome;
    columns->position = position;
    size_t end = lc_rows_column(rows, LC_END_NAMES);
    if (is_start && end != LC_NO_COLUMN && !take_span(columns, rows, end))
        lc_lines_fail(rows->lines, "the starts and ends are those of regions; expected variants");
}

static size_t first_column_with(const LcRows *rows, bool (*test)(const char *text))
{
    for (size_t column = 0; column < MIN(rows->layout.n_required, COLUMNS_TO_TRY); column++)
        if (lc_rows_mostly(rows, column, test))
            return column;
    return LC_NO_COLUMN;
}

static bool is_span_of_region(const LcRows *rows)
{
    for (size_t row = 0; lc_rows_preview(rows, row, 0); row++) {
        int64_t start = 0, end = 0;
        if (!lc_parse_integer(lc_rows_preview(rows, row, 1), '.', &start) ||
            !lc_parse_integer(lc_rows_preview(rows, row, 2), '.', &end) || end <= start)
            return false;
    }
    return true;
}

static void find_by_value(LcVariantColumns *columns, LcRows *rows)
{
    size_t width = rows->layout.n_required;
    bool starts_with_chromosome = width > 1 && lc_rows_mostly(rows, 0, is_bare_chromosome);
    bool is_bim =
        starts_with_chromosome && (width == 5 || width == 6) &&
        lc_rows_mostly(rows, width - 3, is_position) &&
        (!lc_rows_mostly(rows, 1, is_position) || g_str_has_suffix(rows->lines->name, ".bim"));
    if (is_bim) {
        *columns = (LcVariantColumns){1, LC_NO_COLUMN, 0, width - 3, LC_NO_COLUMN};
    } else if (starts_with_chromosome && lc_rows_mostly(rows, 1, is_position)) {
        *columns = (LcVariantColumns){first_column_with(rows, lc_is_rsid), LC_NO_COLUMN, 0, 1,
                                      LC_NO_COLUMN};
        if (!take_span(columns, rows, 2) && is_span_of_region(rows))
            lc_lines_fail(rows->lines, "columns 2 and 3 are the starts and ends of regions; "
                                       "expected variants");
    } else if (starts_with_chromosome && lc_rows_mostly(rows, 2, is_position)) {
        size_t position = lc_rows_mostly(rows, 3, is_position) && width == 4 ? 3 : 2; /* .map */
        *columns = (LcVariantColumns){1, LC_NO_COLUMN, 0, position, LC_NO_COLUMN};
    } else if (lc_rows_mostly(rows, 1, is_bare_chromosome) &&
               lc_rows_mostly(rows, 2, is_position)) {
        *columns = (LcVariantColumns){0, LC_NO_COLUMN, 1, 2, LC_NO_COLUMN};
    } else {
        columns->spelled = first_column_with(rows, lc_is_coordinate);
    }
}

LcVariantColumns lc_variant_columns_find(LcRows *rows)
{
    LcVariantColumns columns = {LC_NO_COLUMN, LC_NO_COLUMN, LC_NO_COLUMN, LC_NO_COLUMN,
                                LC_NO_COLUMN};
    if (rows->header)
        find_by_name(&columns, rows);
    if (columns.id == LC_NO_COLUMN && columns.spelled == LC_NO_COLUMN &&
        columns.position == LC_NO_COLUMN)
        find_by_value(&columns, rows);
    if (columns.id == LC_NO_COLUMN && columns.position == LC_NO_COLUMN)
        columns.id = first_column_with(rows, lc_is_rsid);
    if (columns.id == LC_NO_COLUMN && columns.position == LC_NO_COLUMN)
        columns.id = columns.spelled == LC_NO_COLUMN ? 0 : columns.spelled;
    if (columns.spelled == LC_NO_COLUMN)
        columns.spelled = columns.id;
    return columns;
}

bool lc_variant_columns_hold(const LcVariantColumns *columns, size_t column)
{
    return column == columns->id || column == columns->spelled || column == columns->chromosome ||
           column == columns->position || column == columns->end;
}

bool lc_variant_columns_coordinate(const LcVariantColumns *columns, LcRows *rows,
                                   LcCoordinate *coordinate)
{
    bool is_spelled = lc_parse_coordinate(lc_rows_field(rows, columns->spelled), coordinate);
    if (columns->position == LC_NO_COLUMN || lc_is_missing(lc_rows_field(rows, columns->position)))
        return is_spelled;
    /* After lifting over, ids keep their old positions and builds. */
    LcCoordinate spelled = is_spelled ? *coordinate : (LcCoordinate){0};
    int64_t position = 0;
    if (!lc_rows_integer(rows, columns->position, &position) ||
        !lc_set_coordinate(coordinate, lc_rows_label(rows, columns->chromosome),
                           position + columns->is_zero_based))
        return false;
    coordinate->build =
        spelled.build && spelled.position == coordinate->position ? spelled.build : columns->build;
    return true;
}

void lc_note_build(LcLines *lines, const char **known, const char *build)
{
    if (build && *known && strcmp(build, *known) != 0)
        lc_lines_fail(lines, "this is on the genome build %s, but what came before is on %s", build,
                      *known);
    else if (build)
        *known = build;
}
