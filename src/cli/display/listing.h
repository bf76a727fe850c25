/* A server's records on standard output: aligned for people, or with --format json as they came. */
#pragma once

#include "request/parameters.h"

/* An entry for a command's table of options. */
/* clang-format off */
#define LC_FORMAT_OPTION \
    {"format", LC_PARAMETER_CHOICE, "text", LC_CHOICES("text", "json"), \
     .help = "For people, or for scripts"}
/* clang-format on */

/* LC_FORMAT_OPTION as a table. */
extern const LcParameter lc_format_options[];

/* A table of these ends with an entry that has no heading. */
typedef struct {
    const char *heading;
    const char *key;     /* by default the heading */
    const char *section; /* optional: the record's member that has the key */
    /* Optional: makes the text, or NULL, of a value that is not null. */
    char *(*describe)(const json_t *value);
    const char *for_null; /* optional: the text of a value that is null */
} LcField;

/* For `describe`. */
char *lc_describe_time(const json_t *value);
char *lc_describe_bytes(const json_t *value);

/* A line for each record of `{total, KEY: [...]}`. */
bool lc_print_list(const json_t *list, const char *key, const LcField *fields,
                   const json_t *options, GError **error) LC_MUST_CHECK;

/* A line for each field that has a value. Then come, as indented reports, the members that
 * `sections` names; that list ends with NULL, or is NULL. */
bool lc_print_record(const json_t *record, const LcField *fields, const char *const *sections,
                     const json_t *options, GError **error) LC_MUST_CHECK;

/* Only the text under `key`, as a script would capture it. */
bool lc_print_member(const json_t *record, const char *key, const json_t *options,
                     GError **error) LC_MUST_CHECK;
