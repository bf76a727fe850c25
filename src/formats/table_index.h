/* The indexes of text tables: a line of JSON with the names and what the reader reported, and then
 * any arrays as they lie in memory. */
#pragma once

#include "base/json.h"
#include "formats/index_file.h"
#include "locinet/genes.h"

typedef void *(*LcParseTable)(const LcFile *files, size_t n_files, LcReport *report,
                              GError **error);

typedef struct {
    const char *format; /* as for lc_index_open() */
    LcParseTable parse;
    json_t *(*describe)(const void *content);
    bool (*write_arrays)(const void *content, LcIndexWriter *writer);  /* optional */
    void *(*load)(const char *name, const json_t *head, FILE *arrays); /* NULL if it is damaged */

    /* Optional: what names the index, in place of the one file's own checksum; NULL for none. */
    char *(*checksum)(const LcFile *files, size_t n_files);
} LcTableIndex;

/* What `parse` makes of the files: from their index if they have one, and else leaving one where
 * they have an `index_folder` that can be written. */
void *lc_read_through_index(const LcTableIndex *index, const LcFile *files, size_t n_files,
                            LcReport *report, GError **error);

/* Whether the file takes long enough to parse that an index of it pays. */
bool lc_is_worth_an_index(const LcFile *file);

json_t *lc_names_to_json(const LcNames *names);
void lc_names_add_json(LcNames *names, const json_t *array);

/* Both turn NULL into JSON's null, and back. */
json_t *lc_aliases_to_json(const LcAliases *aliases);
bool lc_aliases_from_json(const json_t *array, LcAliases **aliases) LC_MUST_CHECK;
