/* Reading one column of a sample table, whose type (numbers or text) is known only after the last
 * row. */
#pragma once

#include "formats/rows.h"
#include "locinet/samples.h"

typedef struct {
    size_t field;
    LcSampleColumn column; /* `values` holds the numbers alone until the end */
    uint32_t *level_of;    /* for each row from the first text on; LC_NONE where it has none */
    uint32_t first_text_row;
    uint32_t n_numbers, n_texts;
    uint32_t n_measures;    /* texts that start like a number, such as "12 cm" */
    size_t first_text_line; /* or 0 */
    size_t minus_nine_line; /* the first with a plain -9, or 0 */
    double lowest;          /* of the negative numbers */
    size_t lowest_line;
} LcColumnReader;

/* Takes the column's field from the current row, which is the table's `row`. */
void lc_column_read(LcColumnReader *reader, LcRows *rows, uint32_t row);

/* Decides what the column holds, and says so in `report`, which never gets a value. The column that
 * is returned passes to the caller, with its `fault` in `strings`. */
LcSampleColumn lc_column_finish(LcColumnReader *reader, const LcSamples *samples,
                                GStringChunk *strings, LcReport *report);

void lc_column_clear(void *reader);
