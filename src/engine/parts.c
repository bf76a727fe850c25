#include "engine/parts.h"

#include "engine/identity_difference.h"
#include "engine/part_files.h"

#include <stdio.h>
#include <sys/stat.h>

/* The units that a part computes. They are consecutive, since neighboring units use the same cached
 * data. The shares rotate from phase to phase, so that phases with few units do not all fall to the
 * same parts. */
static LcUnitRange share_of(LcPart part, LcPhaseKey phase)
{
    size_t slot = (part.number - 1 + phase.number) % part.count;
    return (LcUnitRange){phase.n_units * slot / part.count,
                         phase.n_units * (slot + 1) / part.count};
}

/* The decisions only grow, and are replaced in one step, so their size tells the stages apart. */
static uint64_t present_stage(const char *decisions)
{
    struct stat status;
    return decisions && stat(decisions, &status) == 0 ? (uint64_t)status.st_size : 0;
}

static bool blame_decisions(GError **error)
{
    g_prefix_error(error, "the file of decisions: ");
    return false;
}

bool lc_part_is_whole(const char *path, const char *decisions, const LcStop *stop)
{
    g_autoptr(LcUnitLog) log = lc_unit_log_open(path, stop, NULL);
    return log && lc_unit_log_is_sealed(log, present_stage(decisions));
}

/* Writing. */

typedef struct {
    LcUnitStore unit_store;
    char *path;
    LcPart part;
    json_t *spec, *expected;
    char *decisions_path, *first_part_path;
    LcUnitLog *log;
    LcUnitLog *decisions, *first_part; /* from the second stage on; part 1 needs no `first_part` */
    bool lacks_decision;

    LcPhaseKey phase;
    LcUnitLog *source; /* of the phase's known units */
} Writer;

static bool fail_to_write(const Writer *writer, GError **error)
{
    g_prefix_error(error, "the file of part %zu: ", writer->part.number);
    return false;
}

static bool open_earlier_stages(Writer *writer, const LcStop *stop, GError **error)
{
    if (present_stage(writer->decisions_path) == 0)
        return true;
    writer->decisions = lc_unit_log_open(writer->decisions_path, stop, error);
    if (!writer->decisions)
        return blame_decisions(error);
    if (writer->part.number > 1) /* what it lacks is computed again */
        writer->first_part = lc_unit_log_open(writer->first_part_path, stop, NULL);
    return true;
}

static bool begin_writing(LcUnitStore *unit_store, const json_t *identity, const LcStop *stop,
                          GError **error)
{
    Writer *writer = (Writer *)unit_store;
    g_autofree char *difference =
        writer->expected ? lc_identity_difference(identity, writer->expected) : NULL;
    if (difference)
        return lc_fail(error, LC_ERROR_SYSTEM, "here %s, so the bytes would differ", difference);
    g_autoptr(json_t) header = json_pack("{s:o, s:i, s:i, s:O}", "job", json_deep_copy(identity),
                                         "part", (int)writer->part.number, "parts",
                                         (int)writer->part.count, "order", writer->spec);
    writer->log = lc_unit_log_resume(writer->path, header, stop);
    if (!lc_may_continue(stop, error))
        return false;
    if (!writer->log)
        writer->log = lc_unit_log_create(writer->path, header, error);
    return writer->log ? open_earlier_stages(writer, stop, error) : fail_to_write(writer, error);
}

static bool choose_share(LcUnitStore *unit_store, size_t number, const LcPhase *phase,
                         LcUnitChoice *choice, GError **error)
{
    Writer *writer = (Writer *)unit_store;
    writer->phase = (LcPhaseKey){number, phase->n_units};
    bool halts = phase->role == LC_PHASE_CONCLUDING && writer->decisions && writer->lacks_decision;
    if (!phase->name || halts) {
        choice->halts = halts;
        uint64_t stage = writer->decisions ? lc_unit_log_bytes(writer->decisions) : 0;
        return lc_unit_log_seal(writer->log, stage, error) || fail_to_write(writer, error);
    }
    writer->source = phase->role == LC_PHASE_DECIDING                       ? writer->decisions
                     : phase->role == LC_PHASE_NEEDED && writer->first_part ? writer->first_part
                                                                            : writer->log;
    *choice = lc_choose_from_log(writer->source, writer->phase, phase);
    if (phase->role == LC_PHASE_DIVISIBLE)
        choice->wanted = share_of(writer->part, writer->phase);
    bool is_undecided =
        phase->role == LC_PHASE_DECIDING && !lc_unit_log_has_whole(writer->source, number);
    if (phase->role == LC_PHASE_CONCLUDING || is_undecided)
        *choice = (LcUnitChoice){0};
    writer->lacks_decision |= is_undecided;
    return true;
}

static bool write_unit(LcUnitStore *unit_store, const LcPhase *phase, size_t unit, GBytes *output,
                       GError **error)
{
    Writer *writer = (Writer *)unit_store;
    if (!output)
        return phase->role == LC_PHASE_DIVISIBLE ||
               lc_merge_from_log(writer->source, writer->phase, phase, unit, error);
    if (phase->role == LC_PHASE_NEEDED) {
        phase->merge(phase->context, unit, output);
        if (writer->part.number > 1 || (phase->sums && unit + 1 < phase->n_units))
            return true;
    }
    return lc_add_to_log(writer->log, writer->phase, phase, unit, output, error) ||
           fail_to_write(writer, error);
}

static void free_writer(LcUnitStore *unit_store)
{
    Writer *writer = (Writer *)unit_store;
    lc_unit_log_free(writer->log);
    lc_unit_log_free(writer->decisions);
    lc_unit_log_free(writer->first_part);
    g_free(writer->decisions_path);
    g_free(writer->first_part_path);
    json_decref(writer->spec);
    json_decref(writer->expected);
    g_free(writer->path);
    g_free(writer);
}

LcUnitStore *lc_part_writer_new(const char *path, LcPart part, const json_t *spec,
                                const json_t *expected, const LcStageFiles *stages)
{
    Writer *writer = g_new(Writer, 1);
    *writer = (Writer){
        .unit_store = {begin_writing, choose_share, write_unit, free_writer, .makes_a_part = true},
        .path = g_strdup(path),
        .part = part,
        .spec = json_deep_copy(spec),
        .expected = json_deep_copy(expected),
        .decisions_path = g_strdup(stages ? stages->decisions : NULL),
        .first_part_path = g_strdup(stages ? stages->first_part : NULL),
    };
    return &writer->unit_store;
}

/* Reading. */

typedef struct {
    LcUnitStore unit_store;
    GPtrArray *logs;
    LcPhaseKey phase;
    guint last_log; /* the index of the log that gave the last unit */

    char *decisions_path; /* or NULL */
    char *draft_path;
    LcUnitLog *draft; /* of the next decisions, once there are any */
} Reader;

static bool begin_reading(LcUnitStore *unit_store, const json_t *identity,
                          const LcStop *stop G_GNUC_UNUSED, GError **error)
{
    const json_t *header = lc_unit_log_header(((Reader *)unit_store)->logs->pdata[0]);
    g_autofree char *difference = lc_identity_difference(identity, json_object_get(header, "job"));
    return !difference ||
           lc_fail(error, LC_ERROR_INPUT,
                   "cannot merge: here %s as in the parts; it takes the same inputs, build and "
                   "kind of processor",
                   difference);
}

static bool has_phase(const Reader *reader)
{
    for (guint i = 0; i < reader->logs->len; i++) {
        LcUnitRange share = share_of((LcPart){i + 1, reader->logs->len}, reader->phase);
        if (share.first < share.end &&
            lc_unit_log_units(reader->logs->pdata[i], reader->phase).end < share.end)
            return false;
    }
    return true;
}

static bool begin_next_stage(const Reader *reader, GError **error)
{
    return (lc_unit_log_sync(reader->draft, error) &&
            (rename(reader->draft_path, reader->decisions_path) == 0 ||
             lc_fail_errno(error, "cannot replace it"))) ||
           blame_decisions(error);
}

static bool note_decision(Reader *reader, size_t unit, GBytes *output, GError **error)
{
    g_autoptr(json_t) header = json_object();
    if (!reader->draft)
        reader->draft = lc_unit_log_create(reader->draft_path, header, error);
    return (reader->draft &&
            lc_unit_log_append(reader->draft, reader->phase, unit, output, error)) ||
           blame_decisions(error);
}

static bool choose_all(LcUnitStore *unit_store, size_t number, const LcPhase *phase,
                       LcUnitChoice *choice, GError **error)
{
    Reader *reader = (Reader *)unit_store;
    reader->phase = (LcPhaseKey){number, phase->n_units};
    reader->last_log = 0;
    /* With no new decision, another stage would only repeat this one. */
    choice->halts = phase->role == LC_PHASE_DIVISIBLE && reader->draft && !has_phase(reader) &&
                    lc_unit_log_bytes(reader->draft) > present_stage(reader->decisions_path);
    if (choice->halts)
        return begin_next_stage(reader, error);
    if (phase->role == LC_PHASE_DIVISIBLE)
        choice->known = choice->wanted;
    else
        *choice = lc_choose_from_log(reader->logs->pdata[0], reader->phase, phase);
    return true;
}

static bool read_unit(LcUnitStore *unit_store, const LcPhase *phase, size_t unit, GBytes *output,
                      GError **error)
{
    Reader *reader = (Reader *)unit_store;
    if (output) {
        phase->merge(phase->context, unit, output);
        return phase->role != LC_PHASE_DECIDING || !reader->decisions_path ||
               note_decision(reader, unit, output, error);
    }
    guint count = reader->logs->len;
    while (phase->role == LC_PHASE_DIVISIBLE &&
           !lc_range_has(share_of((LcPart){reader->last_log + 1, count}, reader->phase), unit))
        reader->last_log = (reader->last_log + 1) % count;
    return lc_merge_from_log(reader->logs->pdata[reader->last_log], reader->phase, phase, unit,
                             error);
}

static void free_reader(LcUnitStore *unit_store)
{
    Reader *reader = (Reader *)unit_store;
    g_ptr_array_unref(reader->logs);
    lc_unit_log_free(reader->draft);
    g_free(reader->decisions_path);
    g_free(reader->draft_path);
    g_free(reader);
}

LcUnitStore *lc_parts_reader_new(char **paths, const char *decisions, json_t **spec,
                                 const LcStop *stop, GError **error)
{
    GPtrArray *logs = lc_open_parts(paths, present_stage(decisions), stop, error);
    if (!logs)
        return NULL;
    if (spec)
        *spec = json_deep_copy(json_object_get(lc_unit_log_header(logs->pdata[0]), "order"));
    Reader *reader = g_new(Reader, 1);
    *reader = (Reader){
        .unit_store = {begin_reading, choose_all, read_unit, free_reader, .joins_parts = true},
        .logs = logs,
        .decisions_path = g_strdup(decisions),
        .draft_path = decisions ? g_strconcat(decisions, ".draft", NULL) : NULL,
    };
    return &reader->unit_store;
}
