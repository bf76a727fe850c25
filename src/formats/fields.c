#include "formats/fields.h"

#include "formats/input_limits.h"

#include <math.h>

enum {
    MAX_NUMBER_BYTES = 128,
    MAX_EXACT_DIGITS = 15,
    MAX_NAME_BYTES = 64,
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

void lc_fields_split(LcFields *fields, char *line, size_t length, char separator)
{
    char *end = line + length;
    fields->count = 0;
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
        if (fields->count == fields->capacity) {
            fields->capacity = 2 * fields->capacity + 16;
            fields->at = g_renew(char *, fields->at, fields->capacity);
        }
        fields->at[fields->count++] = field;
        field = stop + 1;
    }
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
    if (!strchr("Nn#<-", text[0]))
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

/* A number such as -12.345 needs no strtod() either: its digits and the power of ten are both exact
 * as doubles, so their quotient is correctly rounded. */
static bool parse_decimal(const char *text, double *number)
{
    double sign = *text == '-' ? -1 : 1;
    text += *text == '-';
    int64_t digits = 0, scale = 0;
    size_t i = 0;
    for (; i < MAX_EXACT_DIGITS && (g_ascii_isdigit(text[i]) || (text[i] == '.' && !scale)); i++) {
        scale = text[i] == '.' ? 1 : 10 * scale;
        digits = text[i] == '.' ? digits : 10 * digits + (text[i] - '0');
    }
    *number = sign * (double)digits / (double)MAX(scale, 1);
    return scale > 1 && !text[i];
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
