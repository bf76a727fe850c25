#include "result/digits.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

enum {
    PRECISION = 10,
    LEAST_FIXED_EXPONENT = -4,
};

/* Writes no terminator, and returns the end. */
static char *write_whole(char *out, uint64_t whole)
{
    char reversed[sizeof "18446744073709551615"];
    size_t length = 0;
    do {
        reversed[length++] = (char)('0' + whole % 10);
        whole /= 10;
    } while (whole > 0);
    while (length > 0)
        *out++ = reversed[--length];
    return out;
}

LcDigits lc_integer_digits(int64_t integer)
{
    LcDigits digits = {"-"};
    write_whole(digits.text + (integer < 0), integer < 0 ? -(uint64_t)integer : (uint64_t)integer);
    return digits;
}

/* Rounds `size` to significand * 10^(exponent - 9), with ten digits in the significand. The scaled
 * size is off by less than 1e-5, so this gives up near a tie, and near a power of ten. */
static bool round_safely(double size, uint64_t *significand, int *exponent)
{
    if (!(size > 1e-290 && size < 1e290))
        return false;
    *exponent = (int)floor(log10(size));
    double scaled = size * pow(10, PRECISION - 1 - *exponent);
    *significand = (uint64_t)(scaled + 0.5);
    return scaled >= 1e9 && scaled < 1e10 - 1 && fabs(scaled - (double)*significand) < 0.499;
}

/* Writes the significand with a point after `n_whole` digits, and no zeros at the end of its
 * fraction. Returns the end. */
static char *write_significand(char *out, uint64_t significand, int n_whole)
{
    char all[PRECISION];
    int length = (int)(write_whole(all, significand) - all);
    while (length > MAX(n_whole, 1) && all[length - 1] == '0')
        length--;
    if (n_whole <= 0)
        out = mempcpy(out, "0.000", strlen("0.") + (size_t)-n_whole);
    for (int i = 0; i < length; i++) {
        if (i > 0 && i == n_whole)
            *out++ = '.';
        *out++ = all[i];
    }
    return out;
}

LcDigits lc_number_digits(double number)
{
    if (number == 0)
        return lc_integer_digits(0);
    LcDigits digits = {"-"};
    uint64_t significand = 0;
    int exponent = 0;
    if (!round_safely(fabs(number), &significand, &exponent)) {
        g_ascii_formatd(digits.text, sizeof digits.text, "%.10g", number);
        return digits;
    }
    bool is_fixed = exponent >= LEAST_FIXED_EXPONENT && exponent < PRECISION;
    char *out =
        write_significand(digits.text + (number < 0), significand, is_fixed ? exponent + 1 : 1);
    if (is_fixed)
        return digits;
    *out++ = 'e';
    *out++ = exponent < 0 ? '-' : '+';
    if (ABS(exponent) < 10)
        *out++ = '0';
    write_whole(out, (uint64_t)ABS(exponent));
    return digits;
}
