/* One column of a sample table: its cells as they are read, and what they turn out to hold. */
#pragma once

#include "formats/rows.h"
#include "locinet/samples.h"

typedef struct {
    size_t field;
    LcSampleColumn column;
    bool shows_point, shows_comma; /* some number can only have that decimal mark */
} LcColumnReader;

/* Takes the column's field from the current row, which is the table's `row`. */
void lc_column_read(LcColumnReader *reader, LcRows *rows, uint32_t row);

/* After the last row: the column, which passes to the caller. It is not settled. */
LcSampleColumn lc_column_finish(LcColumnReader *reader, uint32_t n_rows);

void lc_column_clear(void *reader);

/* The cells of one row of `table` as a column. */
LcSampleColumn lc_column_of_row(const LcSampleTable *table, uint32_t row);

/* Decides what a column of `table` holds, and says so in `report`, which never gets a value.
 * `codes` is an array of LcValueCode, or NULL. */
void lc_column_settle(LcSampleColumn *column, const LcSampleTable *table, const GArray *codes,
                      LcReport *report);
