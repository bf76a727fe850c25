#include "engine/part_files.h"

#include "engine/identity_difference.h"
#include "engine/parts.h"

#include <string.h>

enum {
    MAX_NAMED_FAULTS = 20
};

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
    if (!lc_unit_log_is_sealed(file->log, 0))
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

GPtrArray *lc_open_parts(char **paths, const LcStop *stop, GError **error)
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
