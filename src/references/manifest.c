#include "references/manifest.h"

#include "base/embedded.h"
#include "request/reference.h"

#include <string.h>

extern const LcEmbeddedFile lc_manifest_files[];

/* The store and a mirror use an address's host and path as a file's path, so no part of either may
 * start with a dot. */
static const char ADDRESS[] = "^https?://\\w[\\w.:-]*(/[\\w+~-][\\w.+~-]*)+\\z";
static const char FILE_NAME[] = "^[\\w+~-][\\w.+~-]*\\z";

static const char *const STEPS[] = {"sha256", "unzip", "keep", "lift", NULL};

static bool matches(const json_t *value, const char *pattern)
{
    return json_is_string(value) &&
           g_regex_match_simple(pattern, json_string_value(value), G_REGEX_RAW, 0);
}

static bool is_list_of(const json_t *list, const char *pattern)
{
    bool is_list = json_array_size(list) > 0;
    for (size_t i = 0; i < json_array_size(list); i++)
        is_list &= matches(json_array_get(list, i), pattern);
    return is_list;
}

/* `{ancestry}` stands for the ancestry in a built-in manifest. The first has the plain name. */
static json_t *for_ancestry(const LcEmbeddedFile *file, const json_t *ancestries, size_t index)
{
    const char *ancestry = json_string_value(json_array_get(ancestries, index));
    g_autoptr(GString) text = g_string_new(file->bytes);
    g_string_replace(text, "{ancestry}", ancestry, 0);
    json_t *reference = json_loads(text->str, 0, NULL);
    json_object_del(reference, "ancestries");
    json_object_set_new(reference, "ancestry", json_string(ancestry));
    g_autofree char *suffix = g_ascii_strdown(ancestry, -1);
    if (index > 0)
        json_object_set_new(reference, "name",
                            json_sprintf("%s-%s", lc_text_at(reference, "name"), suffix));
    return reference;
}

json_t *lc_manifests_built_in(void)
{
    json_t *all = json_array();
    for (const LcEmbeddedFile *file = lc_manifest_files; file->name; file++) {
        g_autoptr(json_t) manifest = json_loads(file->bytes, 0, NULL);
        const json_t *ancestries = json_object_get(manifest, "ancestries");
        if (!ancestries)
            json_array_append(all, manifest);
        for (size_t i = 0; i < json_array_size(ancestries); i++)
            json_array_append_new(all, for_ancestry(file, ancestries, i));
    }
    return all;
}

static json_t *find_built_in(const char *word, GError **error)
{
    g_autoptr(json_t) all = lc_manifests_built_in();
    g_autoptr(GString) names = g_string_new(NULL);
    json_t *found = lc_reference_among(all, word, names);
    if (!found)
        lc_fail(
            error, LC_ERROR_USAGE,
            "unknown reference '%.60s'; expected %s, or the path of a manifest, such as lab.json",
            word, names->str);
    return found;
}

bool lc_manifest_has_addresses(const json_t *entry)
{
    return matches(json_array_get(json_object_get(entry, "files"), 0), "://");
}

static bool has_file_named(const json_t *entry, const char *name)
{
    g_autofree char *end = g_strconcat("/", name, NULL);
    const json_t *files = json_object_get(entry, "files");
    bool is_found = lc_text_at(entry, "lift") && g_str_has_suffix(lc_text_at(entry, "lift"), end);
    for (size_t i = 0; i < json_array_size(files); i++)
        is_found |= g_str_has_suffix(json_string_value(json_array_get(files, i)), end);
    return is_found;
}

static bool check_checksums(const json_t *entry, GError **error)
{
    json_t *checksums = json_object_get(entry, "sha256");
    bool is_sound = !checksums || json_is_object(checksums);
    const char *name = NULL;
    const json_t *checksum = NULL;
    json_object_foreach (checksums, name, checksum)
        is_sound &= has_file_named(entry, name) && matches(checksum, "^[0-9a-f]{64}\\z");
    return is_sound || lc_fail(error, LC_ERROR_INPUT,
                               "'sha256' must give, for the names of some of the files, 64 digits "
                               "of lower-case hex");
}

static bool check_fetched_entry(const json_t *entry, GError **error)
{
    const json_t *files = json_object_get(entry, "files"), *lift = json_object_get(entry, "lift");
    const json_t *members = json_object_get(entry, "unzip");
    json_t *keep = json_object_get(entry, "keep");
    if (!is_list_of(files, ADDRESS) || (lift && !matches(lift, ADDRESS)))
        return lc_fail(error, LC_ERROR_INPUT,
                       "an address must be https://HOST/PATH or http://HOST/PATH, with a path of "
                       "letters, digits and . _ - + ~");
    if (members && (json_array_size(files) > 1 || !is_list_of(members, FILE_NAME)))
        return lc_fail(error, LC_ERROR_INPUT,
                       "'unzip' must list files of one archive, without their folders");
    if (keep && (json_object_size(keep) != 1 ||
                 !is_list_of(json_object_iter_value(json_object_iter(keep)), ".")))
        return lc_fail(error, LC_ERROR_INPUT, "'keep' must give one column a list of values");
    return check_checksums(entry, error);
}

static bool settle_local_entry(json_t *entry, const char *folder, GError **error)
{
    for (const char *const *step = STEPS; *step; step++)
        if (json_object_get(entry, *step))
            return lc_fail(error, LC_ERROR_INPUT, "'%s' is for files that have an address", *step);
    json_t *files = json_object_get(entry, "files");
    if (!is_list_of(files, "^(?!.*://)."))
        return lc_fail(error, LC_ERROR_INPUT, "'files' must be a list of addresses, or of paths");
    for (size_t i = 0; i < json_array_size(files); i++) {
        g_autofree char *path =
            g_canonicalize_filename(json_string_value(json_array_get(files, i)), folder);
        if (json_array_set_new(files, i, json_string(path)) != 0)
            return lc_fail(error, LC_ERROR_INPUT, "the name of its folder is not UTF-8");
    }
    return true;
}

static bool settle(json_t *reference, const char *folder, GError **error)
{
    if (!lc_reference_check(reference, STEPS, error))
        return false;
    const char *input = NULL;
    json_t *entry = NULL;
    json_object_foreach (json_object_get(reference, "inputs"), input, entry) {
        if (lc_manifest_has_addresses(entry) ? !check_fetched_entry(entry, error)
                                             : !settle_local_entry(entry, folder, error)) {
            g_prefix_error(error, "%s: ", input);
            return false;
        }
    }
    return true;
}

static json_t *read_file(const char *path, GError **error)
{
    g_autofree char *text = NULL;
    g_autoptr(GError) cause = NULL;
    size_t size = 0;
    if (!g_file_get_contents(path, &text, &size, &cause)) {
        lc_fail(error, LC_ERROR_INPUT, "%s", cause->message);
        return NULL;
    }
    size_t mark = g_str_has_prefix(text, "\xef\xbb\xbf") ? 3 : 0;
    json_error_t fault;
    g_autoptr(json_t) reference =
        json_loadb(text + mark, size - mark, JSON_REJECT_DUPLICATES, &fault);
    if (!reference) {
        lc_fail(error, LC_ERROR_INPUT, "%s, line %d: expected a manifest in JSON: %s", path,
                fault.line, fault.text);
        return NULL;
    }
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autofree char *folder = g_path_get_dirname(absolute);
    if (settle(reference, folder, error))
        return g_steal_pointer(&reference);
    g_prefix_error(error, "%s: ", path);
    return NULL;
}

bool lc_names_manifest_file(const char *word)
{
    return strchr(word, '/') || g_str_has_suffix(word, ".json");
}

json_t *lc_manifest_find(const char *word, GError **error)
{
    return lc_names_manifest_file(word) ? read_file(word, error) : find_built_in(word, error);
}
