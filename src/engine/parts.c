#include "engine/parts.h"

#include "engine/identity_difference.h"
#include "engine/part_files.h"

/* The units that a part computes. They are consecutive, since neighboring units use the same cached
 * data. The shares rotate from phase to phase, so that phases with few units do not all fall to the
 * same parts. */
static LcUnitRange share_of(LcPart part, LcPhaseKey phase)
{
    size_t slot = (part.number - 1 + phase.number) % part.count;
    return (LcUnitRange){phase.n_units * slot / part.count,
                         phase.n_units * (slot + 1) / part.count};
}

static char *part_path(const char *folder, size_t number)
{
    return g_strdup_printf("%s/part-%zu", folder, number);
}

static char *decisions_path(const char *folder)
{
    return g_build_filename(folder, "decisions", NULL);
}

static bool blame_decisions(GError **error)
{
    g_prefix_error(error, "the file of decisions: ");
    return false;
}

bool lc_part_is_whole(LcStage stage, size_t number, const LcStop *stop)
{
    g_autofree char *path = part_path(stage.folder, number);
    g_autoptr(LcUnitLog) log = lc_unit_log_open(path, stop, NULL);
    return log && lc_unit_log_is_sealed(log, stage.first_phase);
}

/* Writing. */

typedef struct {
    LcUnitStore unit_store;
    char *path;
    LcPart part;
    json_t *spec, *expected;
    char *folder; /* of the stages, or NULL */
    size_t first_phase;
    LcUnitLog *log;
    LcUnitLog *decisions, *first_part; /* from the second stage on; part 1 needs no `first_part` */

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
    if (writer->first_phase == 0)
        return true;
    g_autofree char *decisions = decisions_path(writer->folder);
    g_autofree char *first_part = part_path(writer->folder, 1);
    writer->decisions = lc_unit_log_open(decisions, stop, error);
    if (!writer->decisions)
        return blame_decisions(error);
    if (writer->part.number > 1) /* what it lacks is computed again */
        writer->first_part = lc_unit_log_open(first_part, stop, NULL);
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
    size_t count = writer->folder ? 0 : writer->part.count; /* each stage has its own */
    g_autoptr(json_t) header =
        json_pack("{s:o, s:i, s:i, s:O}", "job", json_deep_copy(identity), "part",
                  (int)writer->part.number, "parts", (int)count, "order", writer->spec);
    writer->log = lc_unit_log_resume(writer->path, header, stop);
    if (!lc_may_continue(stop, error))
        return false;
    if (!writer->log)
        writer->log = lc_unit_log_create(writer->path, header, error);
    return writer->log ? open_earlier_stages(writer, stop, error) : fail_to_write(writer, error);
}

static bool seal(const Writer *writer, GError **error)
{
    return lc_unit_log_seal(writer->log, writer->first_phase, error) ||
           fail_to_write(writer, error);
}

/* A log can only be continued, and another stage may have left a later share there. */
static LcUnitChoice choose_units(const Writer *writer, LcUnitRange wanted)
{
    LcUnitRange logged = lc_unit_log_units(writer->log, writer->phase);
    return (LcUnitChoice){wanted, logged.first <= wanted.first ? logged : (LcUnitRange){0}};
}

static bool choose_share(LcUnitStore *unit_store, size_t number, const LcPhase *phase,
                         LcUnitChoice *choice, GError **error)
{
    Writer *writer = (Writer *)unit_store;
    writer->phase = (LcPhaseKey){number, phase->n_units};
    bool is_of_merge = phase->role == LC_PHASE_DECIDING || phase->role == LC_PHASE_CONCLUDING;
    bool is_open = is_of_merge && !lc_unit_log_has_whole(writer->decisions, number);
    choice->halts = is_open && phase->role == LC_PHASE_CONCLUDING && writer->first_phase > 0;
    if (!phase->name || choice->halts)
        return seal(writer, error);
    writer->source = is_of_merge                                            ? writer->decisions
                     : phase->role == LC_PHASE_NEEDED && writer->first_part ? writer->first_part
                                                                            : writer->log;
    bool is_divisible = phase->role == LC_PHASE_DIVISIBLE;
    if (is_open || (is_divisible && number < writer->first_phase))
        *choice = (LcUnitChoice){0};
    else if (is_divisible)
        *choice = choose_units(writer, share_of(writer->part, writer->phase));
    else
        *choice = lc_choose_from_log(writer->source, writer->phase, phase);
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
    g_free(writer->folder);
    json_decref(writer->spec);
    json_decref(writer->expected);
    g_free(writer->path);
    g_free(writer);
}

LcUnitStore *lc_part_writer_new(const char *path, LcPart part, const json_t *spec)
{
    Writer *writer = g_new(Writer, 1);
    *writer = (Writer){
        .unit_store = {begin_writing, choose_share, write_unit, free_writer, .makes_a_part = true},
        .path = g_strdup(path),
        .part = part,
        .spec = json_deep_copy(spec),
    };
    return &writer->unit_store;
}

/* Reading. */

typedef struct {
    LcUnitStore unit_store;
    GPtrArray *logs;
    char *folder; /* of the stages, or NULL */
    size_t first_phase;
    LcUnitLog *decisions; /* with a folder */

    LcPhaseKey phase;
    LcUnitLog *source; /* of the known units of a phase that is not divisible */
    guint last_log;    /* the index of the log that gave the last unit of one that is */
} Reader;

static bool open_folder(Reader *reader, const json_t *identity, const LcStop *stop, GError **error)
{
    for (size_t number = 1;; number++) {
        g_autofree char *path = part_path(reader->folder, number);
        if (number > 1 && !g_file_test(path, G_FILE_TEST_EXISTS))
            break;
        LcUnitLog *log = lc_unit_log_open(path, stop, NULL);
        if (!log)
            return lc_may_continue(stop, error) &&
                   lc_fail(error, LC_ERROR_SYSTEM, "part %zu can no longer be read", number);
        g_ptr_array_add(reader->logs, log);
    }
    g_autofree char *path = decisions_path(reader->folder);
    reader->decisions = lc_unit_log_resume(path, identity, stop);
    if (!lc_may_continue(stop, error))
        return false;
    if (!reader->decisions)
        reader->decisions = lc_unit_log_create(path, identity, error);
    return reader->decisions || blame_decisions(error);
}

static bool begin_reading(LcUnitStore *unit_store, const json_t *identity, const LcStop *stop,
                          GError **error)
{
    Reader *reader = (Reader *)unit_store;
    if (reader->folder && !open_folder(reader, identity, stop, error))
        return false;
    const json_t *header = lc_unit_log_header(reader->logs->pdata[0]);
    g_autofree char *difference = lc_identity_difference(identity, json_object_get(header, "job"));
    return !difference ||
           lc_fail(error, LC_ERROR_INPUT,
                   "cannot merge: here %s as in the parts; it takes the same inputs, build and "
                   "kind of processor",
                   difference);
}

/* Moves `last_log` to the log that has `unit`, if there is one. */
static bool find_unit(Reader *reader, size_t unit)
{
    for (guint i = 0; i < reader->logs->len; i++) {
        if (lc_range_has(lc_unit_log_units(reader->logs->pdata[reader->last_log], reader->phase),
                         unit))
            return true;
        reader->last_log = (reader->last_log + 1) % reader->logs->len;
    }
    return false;
}

static bool lacks_phase(Reader *reader, size_t number, const LcPhase *phase)
{
    reader->phase = (LcPhaseKey){number, phase->n_units};
    for (size_t unit = 0; phase->role == LC_PHASE_DIVISIBLE && unit < phase->n_units; unit++)
        if (!find_unit(reader, unit))
            return true;
    return false;
}

static bool choose_all(LcUnitStore *unit_store, size_t number, const LcPhase *phase,
                       LcUnitChoice *choice, GError **error)
{
    Reader *reader = (Reader *)unit_store;
    /* A stage that has failed to add its wave is not repeated. */
    choice->halts =
        lacks_phase(reader, number, phase) && reader->decisions && number != reader->first_phase;
    if (choice->halts)
        return lc_unit_log_sync(reader->decisions, error) || blame_decisions(error);
    reader->source = phase->role == LC_PHASE_NEEDED ? reader->logs->pdata[0] : reader->decisions;
    if (phase->role == LC_PHASE_DIVISIBLE)
        choice->known = choice->wanted;
    else
        *choice = lc_choose_from_log(reader->source, reader->phase, phase);
    return true;
}

static bool read_unit(LcUnitStore *unit_store, const LcPhase *phase, size_t unit, GBytes *output,
                      GError **error)
{
    Reader *reader = (Reader *)unit_store;
    if (output) {
        phase->merge(phase->context, unit, output);
        return phase->role == LC_PHASE_NEEDED || !reader->decisions ||
               lc_add_to_log(reader->decisions, reader->phase, phase, unit, output, error) ||
               blame_decisions(error);
    }
    if (phase->role == LC_PHASE_DIVISIBLE) {
        find_unit(reader, unit);
        reader->source = reader->logs->pdata[reader->last_log];
    }
    return lc_merge_from_log(reader->source, reader->phase, phase, unit, error);
}

static void free_reader(LcUnitStore *unit_store)
{
    Reader *reader = (Reader *)unit_store;
    g_ptr_array_unref(reader->logs);
    lc_unit_log_free(reader->decisions);
    g_free(reader->folder);
    g_free(reader);
}

static LcUnitStore *new_reader(GPtrArray *logs, LcStage stage)
{
    Reader *reader = g_new(Reader, 1);
    *reader = (Reader){
        .unit_store = {begin_reading, choose_all, read_unit, free_reader, .joins_parts = true},
        .logs = logs,
        .folder = g_strdup(stage.folder),
        .first_phase = stage.first_phase,
    };
    return &reader->unit_store;
}

LcUnitStore *lc_parts_reader_new(char **paths, json_t **spec, const LcStop *stop, GError **error)
{
    GPtrArray *logs = lc_open_parts(paths, stop, error);
    if (!logs)
        return NULL;
    if (spec)
        *spec = json_deep_copy(json_object_get(lc_unit_log_header(logs->pdata[0]), "order"));
    return new_reader(logs, (LcStage){0});
}

LcUnitStore *lc_stage_reader_new(LcStage stage)
{
    return new_reader(g_ptr_array_new_with_free_func((GDestroyNotify)lc_unit_log_free), stage);
}

/* A lone part: it merges the job, and writes the waves that the parts lack. */

typedef struct {
    LcUnitStore unit_store;
    Writer *writer;
    Reader *reader;
    bool is_writing; /* the present phase */
    double seconds_left;
} LonePart;

static bool begin_alone(LcUnitStore *unit_store, const json_t *identity, const LcStop *stop,
                        GError **error)
{
    LonePart *lone = (LonePart *)unit_store;
    return begin_writing(&lone->writer->unit_store, identity, stop, error) &&
           begin_reading(&lone->reader->unit_store, identity, stop, error);
}

static bool choose_alone(LcUnitStore *unit_store, size_t number, const LcPhase *phase,
                         LcUnitChoice *choice, GError **error)
{
    LonePart *lone = (LonePart *)unit_store;
    bool was_writing = lone->is_writing;
    lone->is_writing = lacks_phase(lone->reader, number, phase);
    if (lone->is_writing && !was_writing) { /* a wave begins */
        lone->seconds_left -= phase->wave_seconds;
        choice->halts = lone->seconds_left < 0 && number > lone->writer->first_phase;
    }
    if (!phase->name || choice->halts)
        return seal(lone->writer, error);
    if (!lone->is_writing)
        return choose_all(&lone->reader->unit_store, number, phase, choice, error);
    lone->writer->phase = lone->reader->phase;
    *choice = choose_units(lone->writer, choice->wanted);
    return true;
}

static bool merge_alone(LcUnitStore *unit_store, const LcPhase *phase, size_t unit, GBytes *output,
                        GError **error)
{
    LonePart *lone = (LonePart *)unit_store;
    if (!lone->is_writing)
        return read_unit(&lone->reader->unit_store, phase, unit, output, error);
    if (!output)
        return lc_merge_from_log(lone->writer->log, lone->writer->phase, phase, unit, error);
    phase->merge(phase->context, unit, output);
    return write_unit(&lone->writer->unit_store, phase, unit, output, error);
}

static void free_lone_part(LcUnitStore *unit_store)
{
    LonePart *lone = (LonePart *)unit_store;
    free_writer(&lone->writer->unit_store);
    free_reader(&lone->reader->unit_store);
    g_free(lone);
}

LcUnitStore *lc_stage_writer_new(LcStage stage, LcPart part, const json_t *spec,
                                 const json_t *expected, double seconds)
{
    g_autofree char *path = part_path(stage.folder, part.number);
    Writer *writer = (Writer *)lc_part_writer_new(path, part, spec);
    writer->expected = json_deep_copy(expected);
    writer->folder = g_strdup(stage.folder);
    writer->first_phase = stage.first_phase;
    if (stage.first_phase == 0 || part.count > 1)
        return &writer->unit_store;
    LonePart *lone = g_new(LonePart, 1);
    *lone = (LonePart){
        .unit_store = {begin_alone, choose_alone, merge_alone, free_lone_part,
                       .makes_a_part = true},
        .writer = writer,
        .reader = (Reader *)lc_stage_reader_new(stage),
        .seconds_left = seconds,
    };
    return &lone->unit_store;
}
