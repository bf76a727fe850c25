#include "formats/fields.h"

#include "formats/input_limits.h"

#include <math.h>
#include <simde/x86/sse2.h>

enum {
    MAX_NUMBER_BYTES = 128,
    MAX_EXACT_DIGITS = 15,
    MAX_NAME_BYTES = 64,
    VECTOR_BYTES = sizeof(simde__m128i),
    STRETCH_BYTES = 64, /* a bit for each in a word */
};

static const char DIGITS[] = "0123456789";
static const char MINUS_SIGN[] = "\u2212";

void lc_fields_clear(LcFields *fields)
{
    g_free(fields->at);
    *fields = (LcFields){0};
}

static bool is_padding(char character, char separator)
{
    return character == ' ' || (character == '\t' && separator != '\t');
}

static char *find_separator(char *from, char *end, char separator)
{
    if (separator == ' ')
        return from + strcspn(from, " \t");
    char *found = memchr(from, separator, (size_t)(end - from));
    return found ? found : end;
}

/* The quote that closes the field which opens at `quote`; NULL if the field goes on after it. */
static char *find_closing_quote(char *quote, char separator)
{
    char *closing = strchr(quote + 1, '"');
    while (closing && closing[1] == '"')
        closing = strchr(closing + 2, '"');
    if (!closing)
        return NULL;
    const char *after = closing + 1;
    while (separator != ' ' && is_padding(*after, separator))
        after++;
    return !*after || *after == separator || is_padding(*after, separator) ? closing : NULL;
}

static void unquote(char *quote, const char *closing)
{
    char *out = quote;
    for (const char *in = quote + 1; in < closing; in += *in == '"' ? 2 : 1)
        *out++ = (char)(*in == '\t' ? ' ' : *in);
    *out = '\0';
    g_strstrip(quote);
}

static void trim_end(char *field, char *end, char separator)
{
    while (end > field && is_padding(end[-1], separator))
        end--;
    *end = '\0';
    if (separator != '\t' && separator != ' ')
        g_strdelimit(field, "\t", ' ');
}

static void make_room(LcFields *fields, size_t n_more)
{
    if (fields->count + n_more <= fields->capacity)
        return;
    fields->capacity = 2 * fields->capacity + n_more;
    fields->at = g_renew(char *, fields->at, fields->capacity);
}

static void split_any_line(LcFields *fields, char *line, size_t length, char separator)
{
    char *end = line + length;
    for (char *field = line; field <= end && fields->count <= LC_MAX_FIELDS;) {
        while (is_padding(*field, separator))
            field++;
        if (separator == ' ' && field == end)
            break;
        char *closing = *field == '"' ? find_closing_quote(field, separator) : NULL;
        char *stop = find_separator(closing ? closing : field, end, separator);
        if (closing)
            unquote(field, closing);
        else
            trim_end(field, stop, separator);
        make_room(fields, 1);
        fields->at[fields->count++] = field;
        field = stop + 1;
    }
}

/* Bit i tells whether line[from + i] is `a` or `b`. The line is at least one vector long. */
static unsigned find_in_vector(const char *line, size_t length, size_t from, char a, char b)
{
    size_t start = MIN(from, length - VECTOR_BYTES);
    simde__m128i bytes = simde_mm_loadu_si128(line + start);
    simde__m128i found = simde_mm_or_si128(simde_mm_cmpeq_epi8(bytes, simde_mm_set1_epi8(a)),
                                           simde_mm_cmpeq_epi8(bytes, simde_mm_set1_epi8(b)));
    return (unsigned)simde_mm_movemask_epi8(found) >> (from - start);
}

/* Whether the line has nothing to unquote or trim, as in most large files. */
static bool is_bare(const char *line, size_t length, char separator)
{
    if (length < VECTOR_BYTES || length > LC_MAX_FIELDS || (separator != '\t' && separator != ' '))
        return false;
    unsigned found = 0;
    for (size_t from = 0; from < length; from += VECTOR_BYTES)
        found |= find_in_vector(line, length, from, '"', separator == ' ' ? '"' : ' ');
    return !found;
}

/* A whole stretch is searched before any of it is written, since a vector that is read just after
 * one of its bytes was written has to wait. */
static void split_bare_line(LcFields *fields, char *line, size_t length, char separator)
{
    char *field = line;
    for (size_t from = 0; from <= length; from += STRETCH_BYTES) {
        uint64_t stops = length - from < STRETCH_BYTES ? UINT64_C(1) << (length - from) : 0;
        for (size_t at = 0; at < MIN(STRETCH_BYTES, length - from); at += VECTOR_BYTES)
            stops |= (uint64_t)find_in_vector(line, length, from + at, separator, '\t') << at;
        make_room(fields, STRETCH_BYTES);
        char **next = fields->at + fields->count;
        for (; stops; stops &= stops - 1) {
            char *stop = line + from + __builtin_ctzll(stops);
            *stop = '\0';
            *next = field;
            next += stop > field || separator != ' ';
            field = stop + 1;
        }
        fields->count = (size_t)(next - fields->at);
    }
}

void lc_fields_split(LcFields *fields, char *line, size_t length, char separator)
{
    fields->count = 0;
    if (is_bare(line, length, separator))
        split_bare_line(fields, line, length, separator);
    else
        split_any_line(fields, line, length, separator);
}

int lc_name_rank(const char *text, const char *names)
{
    char plain[MAX_NAME_BYTES];
    size_t length = 0;
    for (; *text && length < sizeof plain; text++)
        if (g_ascii_isalnum(*text))
            plain[length++] = g_ascii_tolower(*text);
    for (int rank = 0; *names; rank++) {
        size_t size = strcspn(names, "|");
        if (size == length && memcmp(names, plain, size) == 0)
            return rank;
        names += size + (names[size] == '|');
    }
    return -1;
}

bool lc_is_named(const char *text, const char *names)
{
    return lc_name_rank(text, names) >= 0;
}

bool lc_is_missing(const char *text)
{
    static const char *const WORDS[] = {"NA", "NaN", "N/A", "NULL", "#N/A", "<NA>", "-nan"};
    if (!text[0] || !text[1])
        return !text[0] || strchr(".-?", text[0]);
    if ((text[0] | ' ') != 'n' && text[0] != '#' && text[0] != '<' && text[0] != '-')
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(WORDS); i++)
        if (g_ascii_strcasecmp(text, WORDS[i]) == 0)
            return true;
    return false;
}

bool lc_is_missing_id(const char *text)
{
    return *text != 'n' && lc_is_missing(text);
}

/* Most numbers in large files are a few digits, which need no strtod(). */
static bool parse_digits(const char *text, int64_t *integer)
{
    int64_t value = 0;
    size_t i = 0;
    for (; i < MAX_EXACT_DIGITS && text[i] >= '0' && text[i] <= '9'; i++)
        value = 10 * value + (text[i] - '0');
    *integer = value;
    return i > 0 && !text[i];
}

/* Appends the digits that `text` starts with to `value`, and returns what follows them. */
static const char *take_digits(const char *text, uint64_t *value)
{
    for (; *text >= '0' && *text <= '9'; text++)
        *value = 10 * *value + (uint64_t)(*text - '0');
    return text;
}

/* A number such as -12.345 or 1.5e-08 needs no strtod() either: its digits and the power of ten are
 * both exact as doubles, so their quotient is correctly rounded. */
static bool parse_decimal(const char *text, double *number)
{
    static const double POWERS[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                    1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    const char *start = text + (*text == '-');
    uint64_t digits = 0, exponent = 0;
    const char *point = take_digits(start, &digits);
    if (*point != '.')
        return false;
    const char *end = take_digits(point + 1, &digits);
    size_t n_decimals = (size_t)(end - point) - 1;
    if (n_decimals == 0 || end - start > MAX_EXACT_DIGITS + 1)
        return false;
    if ((*end == 'e' || *end == 'E') && end[1] == '-' && end[2] && (!end[3] || !end[4]))
        end = take_digits(end + 2, &exponent);
    if (*end || n_decimals + exponent >= G_N_ELEMENTS(POWERS))
        return false;
    *number = (start > text ? -1 : 1) * (double)digits / POWERS[n_decimals + exponent];
    return true;
}

/* The length of the digits in groups of three that `text` starts with, as in 12,345; or 0. */
static size_t grouped_length(const char *text)
{
    size_t length = strspn(text, DIGITS);
    char mark = text[length];
    if (length == 0 || length > 3 || text[0] == '0' || !mark || !strchr(",. '", mark))
        return 0;
    size_t first = length;
    while (text[length] == mark && strspn(text + length + 1, DIGITS) == 3)
        length += 4;
    return length > first ? length : 0;
}

/* Writes the unsigned `text` to `plain` as C spells it. */
static LcNumberKind respell(const char *text, char decimal_mark, char *plain)
{
    size_t n_grouped = grouped_length(text);
    char mark = text[strspn(text, DIGITS)];
    char after = text[n_grouped];
    if (n_grouped && n_grouped <= strlen("123,456") && strchr(",.", mark) && after != ',' &&
        after != '.') {
        if (mark != decimal_mark && !after)
            return LC_AMBIGUOUS_NUMBER;
        n_grouped = 0;
    }
    if (n_grouped && after == mark)
        return LC_NOT_A_NUMBER;
    for (size_t i = 0; text[i]; i++)
        if (i >= n_grouped || text[i] != mark)
            *plain++ = (char)(text[i] == ',' ? '.' : text[i]);
    *plain = '\0';
    return LC_NUMBER;
}

LcNumberKind lc_parse_number(const char *text, char decimal_mark, double *number)
{
    int64_t integer = 0;
    if (parse_digits(text, &integer)) {
        *number = (double)integer;
        return LC_NUMBER;
    }
    if (decimal_mark == '.' && parse_decimal(text, number))
        return LC_NUMBER;
    bool has_minus_sign = g_str_has_prefix(text, MINUS_SIGN);
    double sign = has_minus_sign || *text == '-' ? -1 : 1;
    text += has_minus_sign ? strlen(MINUS_SIGN) : (size_t)(*text == '-' || *text == '+');
    size_t length = strspn(text, "0123456789.,eE+- '");
    if (text[length] || length >= MAX_NUMBER_BYTES || strspn(text, "0123456789.,") == 0)
        return LC_NOT_A_NUMBER;
    char plain[MAX_NUMBER_BYTES];
    LcNumberKind kind = respell(text, decimal_mark, plain);
    if (kind != LC_NUMBER)
        return kind;
    char *end = NULL;
    *number = sign * g_ascii_strtod(plain, &end);
    return !*end && isfinite(*number) ? LC_NUMBER : LC_NOT_A_NUMBER;
}

/* R writes 1e+05 only where that is exact, but a spreadsheet cuts digits off before its E. */
static bool is_rounded(const char *text, double number)
{
    size_t n_digits = 0;
    for (; *text && *text != 'E'; text++)
        n_digits += g_ascii_isdigit(*text);
    return *text == 'E' && fabs(number) >= pow(10, (double)n_digits);
}

bool lc_parse_integer(const char *text, char decimal_mark, int64_t *integer)
{
    if (parse_digits(text, integer))
        return true;
    double number = 0;
    size_t n_grouped = grouped_length(text);
    if (n_grouped && !text[n_grouped] && n_grouped <= strlen("123,456")) {
        /* 1,234 is a whole number only if the mark groups thousands. */
        if (text[n_grouped - 4] == decimal_mark)
            return false;
        *integer = 1000 * g_ascii_strtoll(text, NULL, 10) +
                   g_ascii_strtoll(text + n_grouped - 3, NULL, 10);
        return true;
    }
    if (lc_parse_number(text, decimal_mark, &number) != LC_NUMBER || number != floor(number) ||
        fabs(number) >= pow(10, MAX_EXACT_DIGITS) || is_rounded(text, number))
        return false;
    *integer = (int64_t)number;
    return true;
}

const char *lc_plain_label(char *text, char decimal_mark)
{
    int64_t integer = 0;
    if (!g_ascii_isdigit(*text) || lc_is_digits(text) || text[strspn(text, "0123456789.,eE+ ")] ||
        !strpbrk(text, "., +") || !lc_parse_integer(text, decimal_mark, &integer))
        return text;
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    size_t length = (size_t)g_snprintf(digits, sizeof digits, "%" G_GINT64_FORMAT, integer);
    return length > strlen(text) ? text : memcpy(text, digits, length + 1);
}

bool lc_is_number(const char *text)
{
    double number = 0;
    return lc_parse_number(text, '.', &number) != LC_NOT_A_NUMBER;
}

bool lc_is_digits(const char *text)
{
    return *text && !text[strspn(text, DIGITS)];
}

bool lc_is_string_protein(const char *text)
{
    size_t n_digits = strspn(text, "0123456789");
    return n_digits > 0 && text[n_digits] == '.' && g_ascii_isalpha(text[n_digits + 1]) &&
           !lc_is_number(text);
}

bool lc_is_clean_text(const char *text)
{
    if (!g_utf8_validate(text, -1, NULL))
        return false;
    for (; *text; text = g_utf8_next_char(text))
        if (g_unichar_iscntrl(g_utf8_get_char(text)))
            return false;
    return true;
}
