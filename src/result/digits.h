/* The digits of a table's numbers. TSV and JSON round alike, so they hold the same numbers. */
#pragma once

#include <glib.h>
#include <stdint.h>

typedef struct {
    char text[G_ASCII_DTOSTR_BUF_SIZE];
} LcDigits;

LcDigits lc_integer_digits(int64_t integer);

/* What printf() gives for "%.10g" in the C locale, several times as fast. Zero has no sign. */
LcDigits lc_number_digits(double number);
