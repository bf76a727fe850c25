/* The layout of a result file, which its writer and its reader share.
 *
 * It is an SQLite database. `_tables (name, n_rows)` and `_columns (table_name, name, type,
 * is_key)` describe the job's tables in order. Each of those has its own name and column names, and
 * its rows are numbered from 1 by rowid. Its columns declare no type, since a REAL one would turn
 * -0 into 0. */
#pragma once

enum {
    LC_RESULT_APPLICATION_ID = 0x4c4f4352, /* "LOCR" */
    LC_RESULT_VERSION = 1,
};
