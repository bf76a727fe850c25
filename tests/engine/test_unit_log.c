#include "engine/unit_log.h"

#include <glib/gstdio.h>
#include <string.h>

enum {
    N_UNITS = 4
};

static const LcPhaseKey PHASE = {3, N_UNITS};
static char *path;
static json_t *header;

static GBytes *output_of(size_t unit)
{
    return g_bytes_new_take(g_strnfill(5 * unit, (char)('a' + unit)), 5 * unit);
}

static void append_from(LcUnitLog *log, size_t first)
{
    for (size_t unit = first; unit < N_UNITS; unit++) {
        g_autoptr(GBytes) output = output_of(unit);
        g_assert_true(lc_unit_log_append(log, PHASE, unit, output, NULL));
    }
}

static GString *write_whole_log(void)
{
    g_autoptr(LcUnitLog) log = lc_unit_log_create(path, header, NULL);
    append_from(log, 0);
    g_assert_true(lc_unit_log_seal(log, 0, NULL));
    g_autofree char *bytes = NULL;
    size_t size = 0;
    g_assert_true(g_file_get_contents(path, &bytes, &size, NULL));
    return g_string_new_len(bytes, (gssize)size);
}

static void overwrite(const char *bytes, size_t size)
{
    g_remove(path);
    g_assert_true(
        g_file_set_contents_full(path, bytes, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
}

/* Returns how many units the log gives. */
static size_t assert_gives_only_what_was_written(LcUnitLog *log)
{
    LcUnitRange units = lc_unit_log_units(log, PHASE);
    g_assert_cmpuint(units.first, ==, 0);
    for (size_t unit = 0; unit < units.end; unit++) {
        g_autoptr(GBytes) expected = output_of(unit);
        g_autoptr(GBytes) output = lc_unit_log_read(log, PHASE, unit, NULL);
        g_assert_true(g_bytes_equal(output, expected));
    }
    return units.end;
}

static void test_a_log_that_is_torn_anywhere_can_be_completed(void)
{
    g_autoptr(GString) whole = write_whole_log();
    size_t n_before = 0;
    for (size_t size = 0; size <= whole->len; size++) {
        overwrite(whole->str, size);
        g_autoptr(LcUnitLog) log = lc_unit_log_resume(path, header, NULL);
        size_t n_units = assert_gives_only_what_was_written(log);
        g_assert_cmpuint(n_units, >=, n_before);
        n_before = n_units;
        if (!log)
            continue;
        g_assert_true(lc_unit_log_is_sealed(log, 0) == (size == whole->len));
        append_from(log, n_units);
        g_autoptr(LcUnitLog) again = lc_unit_log_open(path, NULL, NULL);
        g_assert_cmpuint(assert_gives_only_what_was_written(again), ==, N_UNITS);
    }
    g_assert_cmpuint(n_before, ==, N_UNITS);
}

static void test_damage_anywhere_ends_the_log(void)
{
    g_autoptr(GString) whole = write_whole_log();
    for (size_t at = 0; at < whole->len; at++) {
        whole->str[at] ^= 0x40;
        overwrite(whole->str, whole->len);
        whole->str[at] ^= 0x40;
        g_autoptr(LcUnitLog) log = lc_unit_log_open(path, NULL, NULL);
        assert_gives_only_what_was_written(log);
        g_assert_true(!log || !lc_unit_log_is_sealed(log, 0));
    }
}

static void test_a_log_serves_only_its_own_job(void)
{
    g_string_free(write_whole_log(), true);
    g_autoptr(json_t) other = json_pack("{s:f}", "rewire", 0.1 + 1e-16);
    g_assert_null(lc_unit_log_resume(path, other, NULL));
    g_autoptr(LcUnitLog) log = lc_unit_log_resume(path, header, NULL);
    g_assert_true(lc_unit_log_has_whole(log, PHASE.number));
    g_assert_cmpuint(lc_unit_log_units(log, (LcPhaseKey){PHASE.number, N_UNITS + 1}).end, ==, 0);
}

static void test_a_log_is_private(void)
{
    overwrite("", 0);
    g_chmod(path, 0666);
    g_string_free(write_whole_log(), true);
    GStatBuf status;
    g_assert_cmpint(g_stat(path, &status), ==, 0);
    g_assert_cmpuint(status.st_mode & 0777, ==, 0600);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    path = g_build_filename(folder, "log", NULL);
    header = json_pack("{s:f}", "rewire", 0.1);
    g_test_add_func("/unit-log/torn", test_a_log_that_is_torn_anywhere_can_be_completed);
    g_test_add_func("/unit-log/damaged", test_damage_anywhere_ends_the_log);
    g_test_add_func("/unit-log/foreign", test_a_log_serves_only_its_own_job);
    g_test_add_func("/unit-log/private", test_a_log_is_private);
    int status = g_test_run();
    g_remove(path);
    g_remove(folder);
    return status;
}
