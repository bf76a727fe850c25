#include "formats/row_similarity.h"

#include "formats/fields.h"

#include <string.h>

static const char DIGITS[] = "0123456789";

static bool differ_only_in_digits(const char *text, const char *other)
{
    while (*text && *other) {
        if (g_ascii_isdigit(*text) && g_ascii_isdigit(*other)) {
            text += strspn(text, DIGITS);
            other += strspn(other, DIGITS);
        } else if (*text++ != *other++) {
            return false;
        }
    }
    return *text == *other;
}

static bool has_name_like(const GPtrArray *rows, const char *name)
{
    for (size_t row = 0; row < rows->len; row++)
        for (char **field = rows->pdata[row]; *field; field++)
            if (differ_only_in_digits(*field, name))
                return true;
    return false;
}

static bool has_same_numbers(char **fields, char **row)
{
    for (; *fields && *row; fields++, row++)
        if (!lc_is_missing(*fields) && lc_is_number(*fields) != lc_is_number(*row))
            return false;
    return true;
}

static bool has_enough_digits(char **fields, char **row, bool has_free_names)
{
    if (has_free_names && !strpbrk(fields[0], DIGITS))
        return false;
    size_t count = 0;
    for (; *fields && *row; fields++, row++)
        count += strpbrk(*fields, DIGITS) != NULL;
    bool is_nearly_as_wide = !row[0] || !row[1];
    return count >= 2 && is_nearly_as_wide;
}

bool lc_is_similar_to_rows(char **fields, const GPtrArray *rows, bool has_free_names)
{
    if (!fields[0] || lc_is_missing(fields[0]))
        return false;
    bool has_like_name = !lc_is_number(fields[0]) && has_name_like(rows, fields[0]);
    for (size_t i = 0; i < rows->len; i++) {
        char **row = rows->pdata[i];
        if (has_same_numbers(fields, row) &&
            (has_like_name || has_enough_digits(fields, row, has_free_names)))
            return true;
    }
    return false;
}
