/* Runs each fuzz target on its seeds, and on seeded damage to them. */
#include "targets.h"

enum {
    N_DAMAGED_COPIES = 40
};

static void run_damaged(const FuzzTarget *target, const char *seed, size_t size, GRand *random)
{
    static const char BYTES[] = "\t\n\r ,;:\"#.-0189/|=\xff";
    g_autofree uint8_t *copy = g_memdup2(seed, size);
    for (int i = g_rand_int_range(random, 0, 4); i >= 0; i--)
        copy[g_rand_int(random) % size] = (uint8_t)BYTES[g_rand_int(random) % sizeof BYTES];
    fuzz_run(target, copy, g_rand_boolean(random) ? size : g_rand_int(random) % size);
}

/* A seed whose name starts with "bad" once broke a reader, and must be refused. */
static void replay(const void *data)
{
    const FuzzTarget *target = data;
    g_autofree char *folder = g_build_filename(SEEDS_FOLDER, target->name, NULL);
    g_autoptr(GDir) seeds = g_dir_open(folder, 0, NULL);
    g_assert_nonnull(seeds);
    for (const char *name; (name = g_dir_read_name(seeds));) {
        g_test_message("%s", name);
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_autofree char *seed = NULL;
        size_t size = 0;
        g_assert_true(g_file_get_contents(path, &seed, &size, NULL));
        g_assert_true(fuzz_run(target, (uint8_t *)seed, size) != g_str_has_prefix(name, "bad"));
        g_autoptr(GRand) random = g_rand_new_with_seed(g_str_hash(name));
        for (int i = 0; i < N_DAMAGED_COPIES; i++)
            run_damaged(target, seed, size, random);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (const FuzzTarget *target = FUZZ_TARGETS; target->name; target++) {
        g_autofree char *path = g_strconcat("/fuzz/", target->name, NULL);
        g_test_add_data_func(path, target, replay);
    }
    return g_test_run();
}
