#include "engine/unit_log.h"

#include "locinet/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <nettle/sha2.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char FORMAT[] = "locinet units 1\n";

/* Special values of a record's phase number. */
#define HEADER UINT64_MAX
#define SEAL (UINT64_MAX - 1)

enum {
    FORMAT_BYTES = sizeof FORMAT - 1,
    CHECKSUM_BYTES = 8,
    CHUNK_BYTES = 64 << 10,
};

/* Comes before the `size` bytes of each record. */
typedef struct {
    uint64_t phase, n_units, unit, size;
    uint8_t checksum[CHECKSUM_BYTES]; /* of the fields above and the bytes: a shortened SHA-256 */
} Frame;

/* What can be read of one phase. */
typedef struct {
    uint64_t phase, n_units;
    LcUnitRange units;
    uint64_t cursor; /* no record that is still to be read lies before it */
} Run;

struct LcUnitLog {
    int file;
    uint64_t end; /* of the last sound record */
    json_t *header;
    GHashTable *runs; /* a set of Run, by phase */
    size_t last_phase;
    Frame last;
};

void lc_unit_log_free(LcUnitLog *log)
{
    if (!log)
        return;
    close(log->file);
    json_decref(log->header);
    g_hash_table_unref(log->runs);
    g_free(log);
}

static LcUnitLog *open_file(const char *path, int flags, GError **error)
{
    int file = open(path, flags | O_CLOEXEC | O_NONBLOCK, S_IRUSR | S_IWUSR);
    if (file < 0) {
        lc_fail_errno(error, "cannot open it");
        return NULL;
    }
    LcUnitLog *log = g_new(LcUnitLog, 1);
    *log = (LcUnitLog){.file = file, .end = FORMAT_BYTES};
    log->runs = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    return log;
}

/* Both set errno where they fail. */

static bool read_at(const LcUnitLog *log, void *bytes, size_t size, uint64_t offset)
{
    for (size_t done = 0; done < size;) {
        errno = ENODATA;
        ssize_t n = pread(log->file, (char *)bytes + done, size - done, (off_t)(offset + done));
        if (n <= 0)
            return false;
        done += (size_t)n;
    }
    return true;
}

static bool write_at(const LcUnitLog *log, const void *bytes, size_t size, uint64_t offset)
{
    for (size_t done = 0; done < size;) {
        ssize_t n =
            pwrite(log->file, (const char *)bytes + done, size - done, (off_t)(offset + done));
        if (n < 0)
            return false;
        done += (size_t)n;
    }
    return true;
}

static struct sha256_ctx begin_checksum(const Frame *frame)
{
    struct sha256_ctx state;
    sha256_init(&state);
    sha256_update(&state, offsetof(Frame, checksum), (const uint8_t *)frame);
    return state;
}

static bool checksum_agrees(struct sha256_ctx *state, const Frame *frame)
{
    uint8_t checksum[CHECKSUM_BYTES];
    sha256_digest(state, sizeof checksum, checksum);
    return memcmp(checksum, frame->checksum, sizeof checksum) == 0;
}

static Run *find_run(const LcUnitLog *log, uint64_t phase)
{
    return g_hash_table_lookup(log->runs, &phase);
}

static void note_unit(LcUnitLog *log, const Frame *frame)
{
    Run *run = find_run(log, frame->phase);
    if (!run || run->n_units != frame->n_units || run->units.end != frame->unit) {
        run = g_new(Run, 1);
        *run = (Run){frame->phase, frame->n_units, {frame->unit, frame->unit}, log->end};
        g_hash_table_add(log->runs, run);
    }
    run->units.end++;
    log->last_phase = MAX(log->last_phase, frame->phase);
}

/* Adds the record that starts at `end` to the log's index in memory. */
static void accept(LcUnitLog *log, const Frame *frame)
{
    if (frame->phase < SEAL)
        note_unit(log, frame);
    log->last = *frame;
    log->end += sizeof *frame + frame->size;
}

/* Writing. */

static bool append(LcUnitLog *log, Frame frame, const void *bytes, GError **error)
{
    struct sha256_ctx state = begin_checksum(&frame);
    if (frame.size > 0)
        sha256_update(&state, frame.size, bytes);
    sha256_digest(&state, sizeof frame.checksum, frame.checksum);
    if (!write_at(log, &frame, sizeof frame, log->end) ||
        !write_at(log, bytes, frame.size, log->end + sizeof frame))
        return lc_fail_errno(error, "cannot write to it");
    accept(log, &frame);
    return true;
}

LcUnitLog *lc_unit_log_create(const char *path, const json_t *header, GError **error)
{
    g_autofree char *former = realpath(path, NULL); /* a symbolic link stays */
    if (former && g_file_test(former, G_FILE_TEST_IS_REGULAR))
        unlink(former); /* or its permissions would stay */
    g_autoptr(LcUnitLog) log = open_file(former ? former : path, O_RDWR | O_CREAT | O_EXCL, error);
    if (!log)
        return NULL;
    log->header = json_deep_copy(header);
    g_autofree char *text = json_dumps(header, JSON_COMPACT);
    bool ok = write_at(log, FORMAT, FORMAT_BYTES, 0) || lc_fail_errno(error, "cannot write to it");
    return ok && append(log, (Frame){HEADER, .size = strlen(text)}, text, error)
               ? g_steal_pointer(&log)
               : NULL;
}

bool lc_unit_log_append(LcUnitLog *log, LcPhaseKey phase, size_t unit, GBytes *output,
                        GError **error)
{
    Frame frame = {phase.number, phase.n_units, unit, g_bytes_get_size(output)};
    return append(log, frame, g_bytes_get_data(output, NULL), error);
}

bool lc_unit_log_sync(LcUnitLog *log, GError **error)
{
    return fdatasync(log->file) == 0 || lc_fail_errno(error, "cannot write to it");
}

bool lc_unit_log_seal(LcUnitLog *log, uint64_t stage, GError **error)
{
    return (lc_unit_log_is_sealed(log, stage) ||
            append(log, (Frame){SEAL, .unit = stage}, NULL, error)) &&
           lc_unit_log_sync(log, error);
}

/* Reading. */

/* In chunks, since a damaged frame may state any size. */
static bool has_sound_record(const LcUnitLog *log, Frame *frame)
{
    if (!read_at(log, frame, sizeof *frame, log->end))
        return false;
    struct sha256_ctx state = begin_checksum(frame);
    uint8_t chunk[CHUNK_BYTES];
    for (uint64_t done = 0; done < frame->size; done += sizeof chunk) {
        size_t size = MIN(sizeof chunk, frame->size - done);
        if (!read_at(log, chunk, size, log->end + sizeof *frame + done))
            return false;
        sha256_update(&state, size, chunk);
    }
    return checksum_agrees(&state, frame);
}

/* Aligned as LC_NEW() does it, since merges read outputs in place. */
static GBytes *read_bytes(const LcUnitLog *log, const Frame *frame, uint64_t offset, GError **error)
{
    g_autofree uint8_t *bytes = LC_NEW(uint8_t, frame->size, error);
    if (!bytes)
        return NULL;
    struct sha256_ctx state = begin_checksum(frame);
    bool is_read = read_at(log, bytes, frame->size, offset + sizeof *frame);
    sha256_update(&state, frame->size, bytes);
    if (is_read && checksum_agrees(&state, frame))
        return g_bytes_new_take(g_steal_pointer(&bytes), frame->size);
    lc_fail(error, LC_ERROR_SYSTEM, "a file of finished work can no longer be read");
    return NULL;
}

static bool read_header(LcUnitLog *log, GError **error)
{
    char format[FORMAT_BYTES];
    Frame frame;
    if (read_at(log, format, sizeof format, 0) && memcmp(format, FORMAT, sizeof format) != 0)
        return lc_fail(error, LC_ERROR_INPUT, "it is another kind of file");
    if (!has_sound_record(log, &frame) || frame.phase != HEADER)
        return lc_fail(error, LC_ERROR_INPUT, "it is cut short or damaged at its beginning");
    g_autoptr(GBytes) text = read_bytes(log, &frame, log->end, error);
    if (!text)
        return false;
    log->header = json_loadb(g_bytes_get_data(text, NULL), frame.size, 0, NULL);
    accept(log, &frame);
    return true;
}

static bool read_records(LcUnitLog *log, const LcStop *stop, GError **error)
{
    for (Frame frame; has_sound_record(log, &frame); accept(log, &frame))
        if (!lc_may_continue(stop, error))
            return false;
    return true;
}

LcUnitLog *lc_unit_log_open(const char *path, const LcStop *stop, GError **error)
{
    g_autoptr(LcUnitLog) log = open_file(path, O_RDONLY, error);
    return log && read_header(log, error) && read_records(log, stop, error) ? g_steal_pointer(&log)
                                                                            : NULL;
}

LcUnitLog *lc_unit_log_resume(const char *path, const json_t *header, const LcStop *stop)
{
    g_autoptr(LcUnitLog) log = open_file(path, O_RDWR, NULL);
    bool is_usable = log && read_header(log, NULL) && json_equal(log->header, header) &&
                     read_records(log, stop, NULL) && ftruncate(log->file, (off_t)log->end) == 0;
    return is_usable ? g_steal_pointer(&log) : NULL;
}

json_t *lc_unit_log_header(const LcUnitLog *log)
{
    return log->header;
}

uint64_t lc_unit_log_bytes(const LcUnitLog *log)
{
    return log->end;
}

size_t lc_unit_log_last_phase(const LcUnitLog *log)
{
    return log->last_phase;
}

bool lc_unit_log_is_sealed(const LcUnitLog *log, uint64_t stage)
{
    return log->last.phase == SEAL && log->last.unit == stage;
}

LcUnitRange lc_unit_log_units(const LcUnitLog *log, LcPhaseKey phase)
{
    const Run *run = log ? find_run(log, phase.number) : NULL;
    return run && run->n_units == phase.n_units ? run->units : (LcUnitRange){0};
}

bool lc_unit_log_has_whole(const LcUnitLog *log, size_t phase)
{
    const Run *run = log ? find_run(log, phase) : NULL;
    return run && run->units.first == 0 && run->units.end == run->n_units;
}

GBytes *lc_unit_log_read(LcUnitLog *log, LcPhaseKey phase, size_t unit, GError **error)
{
    Run *run = find_run(log, phase.number);
    for (Frame frame; run && read_at(log, &frame, sizeof frame, run->cursor);) {
        uint64_t offset = run->cursor;
        if (frame.size > log->end)
            break;
        run->cursor += sizeof frame + frame.size;
        if (frame.phase == phase.number && frame.unit == unit)
            return read_bytes(log, &frame, offset, error);
    }
    lc_fail(error, LC_ERROR_SYSTEM, "a file of finished work lacks unit %zu of phase %zu", unit,
            phase.number);
    return NULL;
}
