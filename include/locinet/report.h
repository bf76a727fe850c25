/* What readers and analyses report of their work: what was read, used and dropped, and what
 * deserves a warning. It becomes a job's `summary` and `warnings`.
 *
 * Keys keep their order and are snake_case. One thread writes a report at a time. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct LcReport LcReport;
struct json_t;

LcReport *lc_report_new(void);

/* Frees a report made by lc_report_new(), with all its sections. */
void lc_report_free(LcReport *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcReport, lc_report_free)

/* The part of `report` under `key`, made on first use and owned by `report`. */
LcReport *lc_report_section(LcReport *report, const char *key);

/* The section of a job's report on one of its inputs. */
LcReport *lc_input_report(LcReport *report, const char *input);

/* Copies in all keys of `other`, but not its warnings. The copies take no further entries. */
void lc_report_include(LcReport *report, const LcReport *other);

void lc_report_count(LcReport *report, const char *key, uint64_t count);
void lc_report_flag(LcReport *report, const char *key, bool flag);

/* A number that is not finite, like a NULL text, is reported as missing. */
void lc_report_number(LcReport *report, const char *key, double number);
void lc_report_text(LcReport *report, const char *key, const char *text);

/* Adds `text` to the list under `key`. */
void lc_report_append(LcReport *report, const char *key, const char *text);

/* Adds a list of texts to the list under `key`; with no texts, only makes sure that it exists. */
void lc_report_append_list(LcReport *report, const char *key, const char *const *texts,
                           size_t count);

/* Counts one thing as dropped: `dropped.REASON` is `{count, examples}`. Only the first few examples
 * are formatted and kept, so a reader may call this for every line. */
void lc_report_drop(LcReport *report, const char *reason, const char *example_format, ...)
    G_GNUC_PRINTF(3, 4);

/* Adds `count` to the things dropped for `reason`, without examples. */
void lc_report_drop_more(LcReport *report, const char *reason, uint64_t count);

/* How many things were dropped for `reason`. */
uint64_t lc_report_dropped(const LcReport *report, const char *reason);

/* Adds `{code, detail}`, once, to the warnings that all sections of a report share. */
void lc_report_warn(LcReport *report, const char *code, const char *detail_format, ...)
    G_GNUC_PRINTF(3, 4);

/* The report as a JSON object and its warnings as an array; both stay the report's. */
struct json_t *lc_report_summary(const LcReport *report);
struct json_t *lc_report_warnings(const LcReport *report);

/* A copy of all that `report` holds, for the caller to release. Replaying it adds the same to
 * another report, which lets work that is done once be accounted for in each job that uses it. */
struct json_t *lc_report_record(const LcReport *report);
void lc_report_replay(LcReport *report, const struct json_t *record);
