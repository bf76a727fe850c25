#include "references/fetch.h"

#include "formats/stream.h"
#include "references/manifest.h"
#include "references/steps.h"
#include "references/store.h"
#include "request/checksums.h"
#include "request/parameters.h"

#include <fcntl.h>
#include <math.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* One input that is being made ready. */
typedef struct {
    const LcFetchSettings *settings;
    const json_t *entry;
    const char *folder;
    LcDataset *fetched; /* its files as they arrived, and last any chain */
} Fetch;

static void note(const LcFetchSettings *settings, const char *what, const char *subject)
{
    g_autofree char *text = g_strjoin(" ", what, subject, NULL);
    if (settings->show_note)
        settings->show_note(text);
}

static bool make_folder(const char *path, GError **error)
{
    return g_mkdir_with_parents(path, 0777) == 0 || lc_fail_errno(error, "cannot make %s", path);
}

static char *source_of(const char *address, const char *mirror)
{
    if (!mirror)
        return g_strdup(address);
    g_autofree char *place = g_build_filename(mirror, lc_address_place(address), NULL);
    if (strstr(mirror, "://"))
        return g_steal_pointer(&place);
    g_autofree char *path = g_canonicalize_filename(place, NULL);
    return g_filename_to_uri(path, NULL, NULL);
}

static char *record_path(const char *path)
{
    return g_strconcat(path, ".sha256", NULL);
}

/* The checksum that a file had when it first arrived, or NULL. The record is sha256sum's. */
static char *recorded_checksum(const char *path)
{
    g_autofree char *record = record_path(path);
    g_autofree char *text = NULL;
    return g_file_get_contents(record, &text, NULL, NULL) ? g_strndup(text, strcspn(text, " "))
                                                          : NULL;
}

/* Returns the checksum. `pinned` is the manifest's and `recorded` the store's; both may be NULL. */
static char *download(const char *url, const char *path, const char *pinned, const char *recorded,
                      const LcFetchSettings *settings, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *record = record_path(path);
    note(settings, "fetching", url);
    unlink(path);
    if (!make_folder(folder, error) ||
        !lc_download(url, path, settings->follows_redirects, settings->show_progress, error))
        return NULL;
    g_autofree char *checksum = lc_checksum_of_path(path, error);
    g_autofree char *line = g_strdup_printf("%s  %s\n", checksum ? checksum : "", name);
    if (checksum && pinned && !g_str_equal(checksum, pinned))
        lc_fail(error, LC_ERROR_SYSTEM,
                "%s has changed: its SHA-256 is %s, and the manifest has %s", url, checksum,
                pinned);
    else if (checksum && !pinned && recorded && !g_str_equal(checksum, recorded))
        lc_fail(error, LC_ERROR_SYSTEM,
                "%s has changed since it was first fetched; to take it as it is now, remove %s",
                url, record);
    else if (checksum && g_file_set_contents(record, line, -1, error))
        return g_steal_pointer(&checksum);
    unlink(path);
    return NULL;
}

static bool provide_file(Fetch *fetch, const char *address, GError **error)
{
    g_autofree char *path = lc_fetched_path(address);
    g_autofree char *name = g_path_get_basename(path);
    const char *pinned = lc_text_at(json_object_get(fetch->entry, "sha256"), name);
    g_autofree char *recorded = recorded_checksum(path);
    g_autofree char *checksum = recorded ? lc_checksum_of_path(path, NULL) : NULL;
    if (!checksum || !g_str_equal(checksum, pinned ? pinned : recorded)) {
        g_autofree char *url = source_of(address, fetch->settings->mirror);
        g_free(checksum);
        checksum = download(url, path, pinned, recorded, fetch->settings, error);
    }
    if (checksum)
        lc_dataset_add_file(fetch->fetched, path, name, checksum);
    return checksum != NULL;
}

static bool provide_files(Fetch *fetch, GError **error)
{
    g_auto(GStrv) addresses = lc_parameter_list(fetch->entry, "files");
    for (char **address = addresses; *address; address++)
        if (!provide_file(fetch, *address, error))
            return false;
    const char *chain = lc_text_at(fetch->entry, "lift");
    return !chain || provide_file(fetch, chain, error);
}

/* Steps. */

typedef bool (*Step)(const Fetch *fetch, const LcFile *from, const char *name, FILE *out,
                     GError **error);

static bool unzip(const Fetch *fetch G_GNUC_UNUSED, const LcFile *from, const char *name, FILE *out,
                  GError **error)
{
    return lc_unzip(from, name, out, error);
}

static bool keep(const Fetch *fetch, const LcFile *from, const char *name G_GNUC_UNUSED, FILE *out,
                 GError **error)
{
    json_t *choice = json_object_get(fetch->entry, "keep");
    const char *column = json_object_iter_key(json_object_iter(choice));
    g_auto(GStrv) values = lc_parameter_list(choice, column);
    return lc_keep_rows(from, column, (const char *const *)values, out, error);
}

static bool lift(const Fetch *fetch, const LcFile *from, const char *name G_GNUC_UNUSED, FILE *out,
                 GError **error)
{
    return lc_lift_bim(from, &fetch->fetched->files[fetch->fetched->n_files - 1], out, error);
}

/* Makes the file `name` of what `file` is, and lets `file` be that. */
static bool take_step(const Fetch *fetch, Step step, const char *name, LcFile *file, GError **error)
{
    g_autofree char *draft = g_build_filename(fetch->folder, ".draft", NULL);
    g_autofree char *path = g_build_filename(fetch->folder, name, NULL);
    FILE *out = fopen(draft, "wbe");
    if (!out)
        return lc_fail_errno(error, "cannot write %s", path);
    bool is_made = step(fetch, file, name, out, error) &&
                   ((fflush(out) == 0 && !ferror(out) && fsync(fileno(out)) == 0 &&
                     rename(draft, path) == 0) ||
                    lc_fail_errno(error, "cannot write %s", path));
    fclose(out);
    g_free(file->sha256);
    file->sha256 = is_made ? lc_checksum_of_path(path, error) : NULL;
    g_free(file->name);
    file->name = g_path_get_basename(path);
    g_free(file->path);
    file->path = g_steal_pointer(&path);
    return file->sha256 != NULL;
}

static bool add_file(const Fetch *fetch, const LcFile *fetched, const char *member,
                     LcDataset *dataset, GError **error)
{
    lc_dataset_add_file(dataset, fetched->path, fetched->name, fetched->sha256);
    LcFile *file = &dataset->files[dataset->n_files - 1];
    if (member && !take_step(fetch, unzip, member, file, error))
        return false;
    g_autofree char *name = g_strdup(file->name);
    if (g_str_has_suffix(name, ".gz") || g_str_has_suffix(name, ".zst"))
        *strrchr(name, '.') = '\0';
    if (json_object_get(fetch->entry, "keep") && !take_step(fetch, keep, name, file, error))
        return false;
    return !lc_text_at(fetch->entry, "lift") || !lc_file_has_suffix(file, ".bim") ||
           take_step(fetch, lift, name, file, error);
}

static bool take_steps(const Fetch *fetch, LcDataset *dataset, GError **error)
{
    g_auto(GStrv) members = lc_parameter_list(fetch->entry, "unzip");
    size_t count =
        members ? g_strv_length(members) : json_array_size(json_object_get(fetch->entry, "files"));
    bool has_bim = false;
    for (size_t i = 0; i < count; i++) {
        if (!add_file(fetch, &fetch->fetched->files[members ? 0 : i], members ? members[i] : NULL,
                      dataset, error))
            return false;
        has_bim |= lc_file_has_suffix(&dataset->files[i], ".bim");
    }
    return has_bim || !lc_text_at(fetch->entry, "lift") ||
           lc_fail(error, LC_ERROR_USAGE,
                   "'lift' moves the positions of a .bim, and there is none");
}

/* Checking. */

static bool check(LcDataset *dataset, GError **error)
{
    for (size_t i = 0; i < dataset->n_files; i++)
        if (!lc_kind_check_file(dataset->kind, &dataset->files[i], error))
            return false;
    g_autoptr(LcReport) report = lc_report_new();
    void *content = lc_dataset_read(dataset, NULL, report, error);
    if (content)
        lc_kind_free_content(dataset->kind, content);
    return content != NULL;
}

static void for_each_file(const char *folder, int (*act)(const char *path))
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        act(path);
    }
}

/* An index starts out private, but whoever may enter the store's folders may read the files. */
static int let_all_read(const char *path)
{
    return chmod(path, 0644);
}

/* So that the next fetch does not take the same bad files from the store. */
static void discard(const LcDataset *fetched)
{
    for (size_t i = 0; i < fetched->n_files; i++) {
        g_autofree char *record = record_path(fetched->files[i].path);
        unlink(fetched->files[i].path);
        unlink(record);
    }
}

static bool make_ready(const json_t *reference, const char *input, const json_t *entry,
                       const LcFetchSettings *settings, GError **error)
{
    g_autofree char *folder = lc_ready_folder(reference, input);
    g_autoptr(LcDataset) fetched = lc_reference_empty_dataset(reference, input);
    g_autoptr(LcDataset) dataset = lc_reference_empty_dataset(reference, input);
    Fetch fetch = {settings, entry, folder, fetched};
    for_each_file(folder, unlink);
    if (!provide_files(&fetch, error) || !make_folder(folder, error))
        return false;
    if (settings->show_progress)
        settings->show_progress(1, "checking and indexing", NAN);
    GError *cause = NULL;
    if (take_steps(&fetch, dataset, &cause))
        lc_dataset_set_index_folder(dataset, folder);
    if (!cause && check(dataset, &cause)) {
        for_each_file(folder, let_all_read);
        return lc_write_receipt(reference, input, dataset, error);
    }
    for_each_file(folder, unlink);
    if (g_error_matches(cause, LC_ERROR, LC_ERROR_INPUT))
        discard(fetched);
    g_propagate_error(error, cause);
    return false;
}

/* Returns the descriptor that holds the lock, or -1. */
static int lock_store(const LcFetchSettings *settings, GError **error)
{
    g_autofree char *store = lc_references_folder();
    if (!make_folder(store, error))
        return -1;
    g_autofree char *path = g_build_filename(store, "lock", NULL);
    int lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (lock < 0) {
        lc_fail_errno(error, "cannot write in %s", store);
    } else if (flock(lock, LOCK_EX | LOCK_NB) != 0) {
        note(settings, "waiting for another fetch into", store);
        flock(lock, LOCK_EX);
    }
    return lock;
}

/* The lock is taken only once something is missing, since users may have no right to write. */
static bool fetch_input(const json_t *reference, const char *input, const json_t *entry,
                        const LcFetchSettings *settings, int *lock, GError **error)
{
    bool has_addresses = lc_manifest_has_addresses(entry);
    g_autoptr(LcDataset) dataset =
        lc_reference_dataset(reference, input, has_addresses ? NULL : error);
    if (!has_addresses)
        return dataset && check(dataset, error);
    if (!dataset && *lock < 0) {
        *lock = lock_store(settings, error);
        if (*lock < 0)
            return false;
        dataset = lc_reference_dataset(reference, input, NULL); /* another fetch may have made it */
    }
    return dataset || make_ready(reference, input, entry, settings, error);
}

bool lc_fetch_reference(const json_t *reference, const LcFetchSettings *settings, GError **error)
{
    if (settings->mirror &&
        !g_regex_match_simple("^(https?://|file://|(?!.*://))", settings->mirror, G_REGEX_RAW, 0))
        return lc_fail(error, LC_ERROR_USAGE, "a mirror is a folder, or an address of HTTP(S)");
    int lock = -1;
    bool is_fetched = true;
    const char *input = NULL;
    const json_t *entry = NULL;
    json_object_foreach (json_object_get(reference, "inputs"), input, entry) {
        if (is_fetched &&
            !(is_fetched = fetch_input(reference, input, entry, settings, &lock, error)))
            g_prefix_error(error, "%s: ", input);
    }
    if (lock >= 0)
        close(lock);
    return is_fetched;
}
