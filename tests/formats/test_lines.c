#include "formats/lines.h"

#include <glib/gstdio.h>
#include <unistd.h>

static LcFile write_file(const GString *content)
{
    LcFile file = {.name = "a.txt"};
    close(g_file_open_tmp(NULL, &file.path, NULL));
    g_assert_true(g_file_set_contents_full(file.path, content->str, (gssize)content->len,
                                           G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    return file;
}

static void remove_file(LcFile *file)
{
    g_unlink(file->path);
    g_free(file->path);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LcFile, remove_file)

/* Line ends and letters of several bytes fall on every side of the blocks' boundaries. */
static void test_round_trip(void)
{
    static const char *const ENDS[] = {"\n", "\r\n", "\r"};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (size_t round = 0; round < 12; round++) {
        g_autoptr(GPtrArray) expected = g_ptr_array_new_with_free_func(g_free);
        g_autoptr(GString) content = g_string_new(round % 2 ? "\xef\xbb\xbf" : "");
        while (content->len < 1500000) {
            bool is_long = g_rand_int_range(random, 0, 50000) == 0;
            g_autofree char *filler = g_strnfill(is_long ? 600000 : g_rand_int(random) % 9, 'x');
            g_ptr_array_add(expected, g_strconcat(filler, round % 4 ? "\u00e9" : "e", NULL));
            g_string_append(content, expected->len > 1 ? ENDS[round % 3] : "");
            g_string_append(content, expected->pdata[expected->len - 1]);
        }
        g_auto(LcFile) file = write_file(content);
        g_autoptr(LcLines) lines = lc_lines_open(&file, NULL);
        for (guint i = 0; i < expected->len; i++) {
            if (i % 1000 == 0)
                g_assert_true(g_str_has_prefix(lc_lines_peek(lines), expected->pdata[i]));
            g_assert_cmpstr(lc_lines_next(lines), ==, expected->pdata[i]);
        }
        g_assert_null(lc_lines_next(lines));
        g_assert_true(lc_lines_finish(lines, NULL));
    }
}

static void test_text_is_clean(void)
{
    g_autoptr(GString) content = g_string_new("a\x1b"
                                              "b\xe9\tc\xc2\xa0\n");
    g_auto(LcFile) file = write_file(content);
    g_autoptr(LcLines) lines = lc_lines_open(&file, NULL);
    g_assert_cmpstr(lc_lines_next(lines), ==, "a b\ufffd\tc ");
}

static void test_stop(void)
{
    g_autoptr(GString) content = g_string_new("a\n");
    g_auto(LcFile) file = write_file(content);
    LcStop stop = true;
    file.stop = &stop;
    g_autoptr(LcLines) lines = lc_lines_open(&file, NULL);
    g_autoptr(GError) error = NULL;
    g_assert_null(lc_lines_next(lines));
    g_assert_false(lc_lines_finish(lines, &error));
    g_assert_error(error, LC_ERROR, LC_ERROR_CANCELLED);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/lines/round-trip", test_round_trip);
    g_test_add_func("/lines/text-is-clean", test_text_is_clean);
    g_test_add_func("/lines/stop", test_stop);
    return g_test_run();
}
