#include "cli/commands/flags.h"

#include "locinet/spelling.h"

#include <string.h>

/* One flag as it was typed, with the words that belong to it. */
typedef struct {
    char *spelling;    /* "--min-maf", also where the user wrote "--min_maf" */
    GPtrArray *values; /* of words */
} Flag;

static void clear_flag(Flag *flag)
{
    g_free(flag->spelling);
    g_ptr_array_unref(flag->values);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Flag, clear_flag)

bool lc_asks_for_help(char **words)
{
    const char *const *list = (const char *const *)words;
    return g_strv_contains(list, "--help") || g_strv_contains(list, "-h");
}

/* A negative number is a value. */
static bool is_flag(const char *word)
{
    return word[0] == '-' && (word[1] == '-' || g_ascii_isalpha(word[1]));
}

/* Moves `*words` past the flag itself. */
static Flag take_flag(char ***words)
{
    char *word = *(*words)++;
    size_t length = strcspn(word, "=");
    Flag flag = {g_strdelimit(g_strndup(word, length), "_", '-'), g_ptr_array_new()};
    if (word[length] == '=')
        g_ptr_array_add(flag.values, word + length + 1);
    return flag;
}

static void take_values(Flag *flag, char ***words, guint most)
{
    while (flag->values->len < most && **words && !is_flag(**words))
        g_ptr_array_add(flag->values, *(*words)++);
}

/* Also notes the spelling of `name` in `known`, for the message about an unknown flag. */
static bool is_named(const Flag *flag, const char *name, GPtrArray *known)
{
    char *spelling = lc_flag_spelling(name);
    g_ptr_array_add(known, spelling);
    return g_str_equal(flag->spelling, spelling);
}

static bool add_paths(GHashTable *all_paths, const LcInput *input, const Flag *flag, GError **error)
{
    if (flag->values->len == 0)
        return lc_fail(error, LC_ERROR_USAGE, "%s needs a file", flag->spelling);
    if (!g_hash_table_contains(all_paths, input->name))
        g_hash_table_insert(all_paths, (char *)input->name, g_ptr_array_new_with_free_func(g_free));
    GPtrArray *paths = g_hash_table_lookup(all_paths, input->name);
    for (guint i = 0; i < flag->values->len; i++) {
        const char *word = flag->values->pdata[i];
        if (*word == '\0')
            return lc_fail(error, LC_ERROR_USAGE, "%s needs a file, not ''", flag->spelling);
        /* Commas separate files, unless they are part of a path. */
        g_autofree char *folder = g_path_get_dirname(word);
        bool is_one = g_file_test(word, G_FILE_TEST_EXISTS) ||
                      (strchr(folder, ',') && g_file_test(folder, G_FILE_TEST_IS_DIR));
        g_autofree char **parts = g_strsplit(word, ",", is_one ? 1 : -1);
        for (char **part = parts; *part; part++)
            g_ptr_array_add(paths, *part);
    }
    return true;
}

static bool set_value(json_t *values, const LcParameter *parameter, const Flag *flag,
                      GError **error)
{
    char **words = (char **)flag->values->pdata;
    if (flag->values->len == 0 && parameter->type == LC_PARAMETER_FLAG)
        return json_object_set_new(values, parameter->name, json_true()) == 0;
    if (flag->values->len == 0) {
        g_autofree char *expected = lc_parameter_describe(parameter);
        return lc_fail(error, LC_ERROR_USAGE, "%s needs a value: %s", flag->spelling, expected);
    }
    if (flag->values->len > 1 && parameter->type != LC_PARAMETER_LIST)
        return lc_fail(error, LC_ERROR_USAGE, "%s takes one value, but '%s' follows '%s'",
                       flag->spelling, words[1], words[0]);
    for (guint i = 0; i < flag->values->len; i++) {
        g_autoptr(json_t) value = lc_parameter_parse(parameter, words[i], error);
        if (!value)
            return false;
        json_t *earlier = json_object_get(values, parameter->name);
        if (json_is_array(earlier))
            json_array_extend(earlier, value);
        else
            json_object_set(values, parameter->name, value);
    }
    return true;
}

static const LcParameter *find_parameter(const LcParameter *table, const Flag *flag,
                                         GPtrArray *known)
{
    for (; table && table->name; table++)
        if (is_named(flag, table->name, known))
            return table;
    return NULL;
}

/* Moves `*words` past the flag and its values. */
static bool apply_flag(LcFlags *flags, const LcFlagTables *tables, char ***words, GError **error)
{
    g_auto(Flag) flag = take_flag(words);
    g_autoptr(GPtrArray) known = g_ptr_array_new_with_free_func(g_free);
    for (const LcInput *input = tables->inputs; input && input->name; input++) {
        if (is_named(&flag, input->name, known)) {
            take_values(&flag, words, G_MAXUINT);
            return add_paths(flags->paths, input, &flag, error);
        }
    }
    const LcParameter *entry = find_parameter(tables->parameters, &flag, known);
    json_t *values = entry ? flags->parameters : flags->options;
    entry = entry ? entry : find_parameter(tables->options, &flag, known);
    entry = entry ? entry : find_parameter(tables->server, &flag, known);
    if (!entry)
        return lc_fail_unknown(error, "flag", flag.spelling, known);
    take_values(&flag, words, tables->operands ? entry->type != LC_PARAMETER_FLAG : G_MAXUINT);
    return set_value(values, entry, &flag, error);
}

static bool check_operands(const char *usage, char **operands, GError **error)
{
    if (usage && g_strv_contains((const char *const *)operands, ""))
        return lc_fail(error, LC_ERROR_USAGE, "expected %s, not ''", usage);
    if (!usage)
        return !*operands || lc_fail(error, LC_ERROR_USAGE,
                                     "expected a flag before '%s'; --help lists them", *operands);
    g_auto(GStrv) expected = g_strsplit(usage, " ", -1);
    for (char **each = expected; *each; each++, operands++) {
        if (!*operands)
            return **each == '[' || lc_fail(error, LC_ERROR_USAGE, "expected %s", usage);
        if (strstr(*each, "..."))
            return true;
    }
    return !*operands ||
           lc_fail(error, LC_ERROR_USAGE, "expected only %s, but '%s' follows", usage, *operands);
}

static void add_defaults(json_t *options, const LcParameter *table)
{
    g_autoptr(json_t) defaults = table ? lc_parameters_resolve(table, NULL, NULL) : NULL;
    json_object_update_missing(options, defaults);
}

LcFlags *lc_flags_parse(const LcFlagTables *tables, char **words, GError **error)
{
    g_autoptr(LcFlags) flags = g_new(LcFlags, 1);
    *flags = (LcFlags){
        .paths =
            g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref),
        .parameters = json_object(),
        .options = json_object(),
        .operands = g_new0(char *, g_strv_length(words) + 1),
    };
    for (char **operand = flags->operands; *words;) {
        if (!is_flag(*words))
            *operand++ = *words++;
        else if (!apply_flag(flags, tables, &words, error))
            return NULL;
    }
    add_defaults(flags->options, tables->options);
    add_defaults(flags->options, tables->server);
    return check_operands(tables->operands, flags->operands, error) ? g_steal_pointer(&flags)
                                                                    : NULL;
}

void lc_flags_free(LcFlags *flags)
{
    if (!flags)
        return;
    g_hash_table_unref(flags->paths);
    json_decref(flags->parameters);
    json_decref(flags->options);
    g_free(flags->operands);
    g_free(flags);
}
