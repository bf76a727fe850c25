#include "formats/decimal_mark.h"

#include "formats/fields.h"

#include <string.h>

char lc_shown_decimal_mark(const char *text)
{
    const char *first = strpbrk(text, ".,");
    if (!first)
        return 0;
    const char *second = strpbrk(first + 1, ".,");
    bool is_comma = (*first == ',') != (second != NULL);
    double number = 0;
    if (lc_parse_number(text, is_comma ? '.' : ',', &number) != LC_NUMBER)
        return 0;
    return is_comma ? ',' : '.';
}

/* As 987 and 1.234 are, in a column where the point groups thousands. */
static bool mixes_hundreds_with_points(const GPtrArray *preview)
{
    for (size_t row = 1; row < preview->len; row++) {
        char **above = preview->pdata[row - 1], **below = preview->pdata[row];
        for (; *above && *below; above++, below++) {
            const char *plain = strchr(*above, '.') ? *below : *above;
            const char *other = plain == *above ? *below : *above;
            double number = 0;
            if (strlen(plain) == 3 && lc_is_digits(plain) &&
                lc_parse_number(other, ',', &number) == LC_AMBIGUOUS_NUMBER)
                return true;
        }
    }
    return false;
}

char lc_detect_decimal_mark(const GPtrArray *preview, char separator)
{
    bool has_comma = false;
    for (size_t row = 0; row < preview->len; row++) {
        for (char **field = preview->pdata[row]; *field; field++) {
            char mark = lc_shown_decimal_mark(*field);
            if (mark == '.')
                return '.';
            has_comma |= mark == ',';
        }
    }
    if (has_comma)
        return ',';
    return separator == ';' || mixes_hundreds_with_points(preview) ? 0 : '.';
}
