#include "engine/parts.h"

#include "engine/identity_difference.h"

#include <string.h>

enum {
    MAX_NAMED_FAULTS = 20
};

/* The units that a part computes. They are consecutive, since neighboring units use the same cached
 * data. The shares rotate from phase to phase, so that phases with few units do not all fall to the
 * same parts. */
static LcUnitRange share_of(LcPart part, LcPhaseKey phase)
{
    size_t slot = (part.number - 1 + phase.number) % part.count;
    return (LcUnitRange){phase.n_units * slot / part.count,
                         phase.n_units * (slot + 1) / part.count};
}

/* Writing. */

typedef struct {
    LcUnitStore unit_store;
    char *path;
    LcPart part;
    json_t *spec, *expected;
    LcUnitLog *log;
    LcPhaseKey phase;
} Writer;

static bool fail_to_write(const Writer *writer, GError **error)
{
    g_prefix_error(error, "the file of part %zu: ", writer->part.number);
    return false;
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
    return writer->log || fail_to_write(writer, error);
}

static bool choose_share(LcUnitStore *unit_store, size_t number, const LcPhase *phase,
                         LcUnitChoice *choice, GError **error)
{
    Writer *writer = (Writer *)unit_store;
    writer->phase = (LcPhaseKey){number, phase->n_units};
    if (!phase->name)
        return lc_unit_log_seal(writer->log, error) || fail_to_write(writer, error);
    *choice = lc_choose_from_log(writer->log, writer->phase, phase);
    if (phase->role == LC_PHASE_DIVISIBLE)
        choice->wanted = share_of(writer->part, writer->phase);
    if (phase->role == LC_PHASE_CONCLUDING)
        *choice = (LcUnitChoice){0};
    return true;
}

static bool write_unit(LcUnitStore *unit_store, const LcPhase *phase, size_t unit, GBytes *output,
                       GError **error)
{
    Writer *writer = (Writer *)unit_store;
    bool is_needed = phase->role == LC_PHASE_NEEDED;
    if (!output)
        return !is_needed || lc_merge_from_log(writer->log, writer->phase, phase, unit, error);
    if (is_needed) {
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
    json_decref(writer->spec);
    json_decref(writer->expected);
    g_free(writer->path);
    g_free(writer);
}

LcUnitStore *lc_part_writer_new(const char *path, LcPart part, const json_t *spec,
                                const json_t *expected)
{
    Writer *writer = g_new(Writer, 1);
    *writer = (Writer){
        .unit_store = {begin_writing, choose_share, write_unit, free_writer, .makes_a_part = true},
        .path = g_strdup(path),
        .part = part,
        .spec = json_deep_copy(spec),
        .expected = json_deep_copy(expected),
    };
    return &writer->unit_store;
}

/* Checking that files are the parts of one job. */

typedef struct {
    const char *path;
    LcUnitLog *log;
    LcPart part;
    json_t *job;
} PartFile;

static void clear_part_file(void *file)
{
    lc_unit_log_free(((PartFile *)file)->log);
}

static void add_part_file(GArray *all, const char *path, GPtrArray *faults, const LcStop *stop)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(LcUnitLog) log = lc_unit_log_open(path, stop, &cause);
    const json_t *header = log ? lc_unit_log_header(log) : NULL;
    LcPart part = {(size_t)lc_integer_at(header, "part"), (size_t)lc_integer_at(header, "parts")};
    if (part.number < 1 || part.number > part.count || part.count > LC_MAX_PARTS) {
        g_ptr_array_add(faults, g_strdup_printf("%s is no part (%s)", path,
                                                cause ? cause->message : "it is a checkpoint"));
        return;
    }
    PartFile file = {path, g_steal_pointer(&log), part, json_object_get(header, "job")};
    g_array_append_val(all, file);
}

static bool belong_together(const PartFile *one, const PartFile *other)
{
    return one->part.count == other->part.count && json_equal(one->job, other->job);
}

/* A file that belongs together with most of the others, if there is one: the Boyer-Moore majority
 * vote. */
static const PartFile *find_majority(const GArray *all)
{
    const PartFile *majority = NULL;
    size_t lead = 0;
    for (guint i = all->len; i-- > 0;) {
        const PartFile *file = &g_array_index(all, PartFile, i);
        majority = lead == 0 ? file : majority;
        lead = belong_together(file, majority) ? lead + 1 : lead - 1;
    }
    return majority;
}

/* Enters `file` in `by_number` if it is a part of the majority's job. Returns a message that says
 * what is wrong with it, or NULL. */
static char *file_by_number(PartFile *file, const PartFile *majority, PartFile **by_number)
{
    LcPart part = file->part;
    g_autofree char *difference = lc_identity_difference(file->job, majority->job);
    if (difference)
        return g_strdup_printf("%s is of another job than %s (%s)", file->path, majority->path,
                               difference);
    if (part.count != majority->part.count)
        return g_strdup_printf("%s is one of %zu parts, but %s one of %zu", file->path, part.count,
                               majority->path, majority->part.count);
    if (by_number[part.number])
        return g_strdup_printf("part %zu is repeated, as %s and %s", part.number,
                               by_number[part.number]->path, file->path);
    by_number[part.number] = file;
    if (!lc_unit_log_is_sealed(file->log))
        return g_strdup_printf("%s is cut short or damaged (run --part %zu/%zu again)", file->path,
                               part.number, part.count);
    return NULL;
}

/* Lists the missing parts as Slurm's --array takes them; NULL if none is missing. */
static char *describe_missing(PartFile *const *by_number, size_t count)
{
    g_autoptr(GString) list = g_string_new(NULL);
    for (size_t first = 1, last = 1; first <= count; first = ++last) {
        if (by_number[first])
            continue;
        while (last < count && !by_number[last + 1])
            last++;
        g_string_append_printf(list, "%s%zu", list->len ? "," : "", first);
        if (last > first)
            g_string_append_printf(list, "-%zu", last);
    }
    bool are_several = strpbrk(list->str, ",-");
    return list->len ? g_strdup_printf("%s %s of %zu %s missing", are_several ? "parts" : "part",
                                       list->str, count, are_several ? "are" : "is")
                     : NULL;
}

static void add_fault(GPtrArray *faults, char *fault)
{
    if (fault)
        g_ptr_array_add(faults, fault);
}

static bool refuse(GPtrArray *faults, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < MIN(faults->len, MAX_NAMED_FAULTS); i++)
        g_string_append_printf(text, "%s%s", i ? "; " : "", (char *)faults->pdata[i]);
    if (faults->len > MAX_NAMED_FAULTS)
        g_string_append_printf(text, "; and %u more faults", faults->len - MAX_NAMED_FAULTS);
    return lc_fail(error, LC_ERROR_INPUT, "cannot merge: %s",
                   text->len ? text->str : "no part is given");
}

/* The logs, by number. */
static GPtrArray *open_parts(char **paths, const LcStop *stop, GError **error)
{
    g_autoptr(GPtrArray) faults = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) all = g_array_new(false, false, sizeof(PartFile));
    g_array_set_clear_func(all, clear_part_file);
    for (char **path = paths; *path; path++)
        add_part_file(all, *path, faults, stop);
    if (!lc_may_continue(stop, error))
        return NULL;

    const PartFile *majority = find_majority(all);
    PartFile *by_number[LC_MAX_PARTS + 1] = {0};
    for (guint i = 0; i < all->len; i++)
        add_fault(faults, file_by_number(&g_array_index(all, PartFile, i), majority, by_number));
    add_fault(faults, majority ? describe_missing(by_number, majority->part.count) : NULL);
    if (!majority || faults->len > 0) {
        refuse(faults, error);
        return NULL;
    }
    GPtrArray *logs = g_ptr_array_new_with_free_func((GDestroyNotify)lc_unit_log_free);
    for (size_t number = 1; number <= majority->part.count; number++)
        g_ptr_array_add(logs, g_steal_pointer(&by_number[number]->log));
    return logs;
}

/* Reading. */

typedef struct {
    LcUnitStore unit_store;
    GPtrArray *logs;
    LcPhaseKey phase;
    guint last_log; /* the index of the log that gave the last unit */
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

static bool choose_all(LcUnitStore *unit_store, size_t number, const LcPhase *phase,
                       LcUnitChoice *choice, GError **error G_GNUC_UNUSED)
{
    Reader *reader = (Reader *)unit_store;
    reader->phase = (LcPhaseKey){number, phase->n_units};
    reader->last_log = 0;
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
        return true;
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
    g_ptr_array_unref(((Reader *)unit_store)->logs);
    g_free(unit_store);
}

LcUnitStore *lc_parts_reader_new(char **paths, json_t **spec, const LcStop *stop, GError **error)
{
    GPtrArray *logs = open_parts(paths, stop, error);
    if (!logs)
        return NULL;
    if (spec)
        *spec = json_deep_copy(json_object_get(lc_unit_log_header(logs->pdata[0]), "order"));
    Reader *reader = g_new(Reader, 1);
    *reader =
        (Reader){{begin_reading, choose_all, read_unit, free_reader, .joins_parts = true}, logs};
    return &reader->unit_store;
}
