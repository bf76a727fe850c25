/* A binary file of genotypes, with a record for each variant, that is read at any place and by any
 * number of threads at once. */
#pragma once

#include "formats/file.h"
#include "locinet/genotypes.h"

#include <string.h>

enum {
    LC_RECORD_OVERREAD = 64 /* bytes after those of a window that may be read, and ignored */
};

typedef struct LcRecords LcRecords;

struct LcRecords {
    char *name;
    int descriptor;
    uint64_t size; /* of the file */
    size_t n_samples;

    /* Where records differ in length, each lies between its offset and the next one. */
    uint32_t count;
    uint64_t *offsets;
    uint8_t *types;    /* the meaning of these two is the format's */
    unsigned encoding; /* of the whole file */
    uint64_t start;    /* of the first record, where all have one length */

    /* As in LcGenotypes. One of the two may be NULL. */
    bool (*read_calls)(const LcRecords *records, uint32_t first, uint32_t count, uint8_t *calls,
                       GError **error);
    bool (*read_dosages)(const LcRecords *records, uint32_t first, uint32_t count,
                         LcDosage *dosages, GError **error);
};

/* With no records yet. Takes a copy of the descriptor. */
LcRecords *lc_records_new(const char *name, int descriptor, size_t n_samples, GError **error);

/* The same for a user's file. Refuses one that is compressed as a whole. */
LcRecords *lc_records_open(const LcFile *file, size_t n_samples, GError **error);

void lc_records_free(LcRecords *records);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcRecords, lc_records_free)

/* Lists the next record. It fails unless the record lies in the file and is no longer than the
 * limit. The record before it then ends at `offset`. */
bool lc_records_add(LcRecords *records, uint8_t type, uint64_t offset, uint64_t size,
                    GError **error) LC_MUST_CHECK;

/* Fails if the file ends before these bytes do. */
bool lc_records_read(const LcRecords *records, uint64_t offset, void *bytes, size_t size,
                     GError **error) LC_MUST_CHECK;

/* Says that the record of a variant, counted from 0, is damaged. Returns false. */
bool lc_records_fail(const LcRecords *records, uint32_t variant, GError **error);

/* The bytes of the file that one thread has read last. It starts with only `records` set. */
typedef struct {
    const LcRecords *records;
    uint8_t *bytes;
    uint64_t from, to;
    size_t capacity;
} LcFileWindow;

void lc_file_window_clear(LcFileWindow *window);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LcFileWindow, lc_file_window_clear)

/* `size` bytes at `offset`, which last until the next call; NULL if the file ends before they do.
 * Where it has to read, it may read on up to `horizon`. */
const uint8_t *lc_file_window_at(LcFileWindow *window, uint64_t offset, uint64_t size,
                                 uint64_t horizon, GError **error);

/* A little-endian number of up to 8 bytes. */
static inline uint64_t lc_load_number(const uint8_t *bytes, size_t size)
{
    uint64_t number = 0;
    memcpy(&number, bytes, size);
    return GUINT64_FROM_LE(number);
}
