/* Aligned columns, numbers and words, for people to read. */
#pragma once

#include "base/json.h"

typedef struct LcTextTable LcTextTable;

LcTextTable *lc_text_table_new(void);
void lc_text_table_free(LcTextTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcTextTable, lc_text_table_free)

void lc_text_table_begin_row(LcTextTable *table);

/* Adds a cell to the last row. A column with a number in it is aligned to the right. */
void lc_text_table_add_text(LcTextTable *table, const char *text);
void lc_text_table_add_number(LcTextTable *table, const char *text);

/* Appends the heading, the indented rows and an empty line; nothing if there are no rows. */
void lc_text_table_append(const LcTextTable *table, const char *heading, GString *out);

/* Only the rows. */
void lc_text_table_append_rows(const LcTextTable *table, int indent, GString *out);

/* The texts that these return are freed with g_free(). */

/* An integer with its thousands marked, or a real to three digits. */
char *lc_number_text(const json_t *number);
char *lc_count_text(int64_t count);

/* Such as "40 s" or "2.5 h". */
char *lc_duration_text(double seconds);

/* A report's key with spaces for its underscores. */
char *lc_key_in_words(const char *key);
