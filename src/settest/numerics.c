/* The self-test at start-up. An OpenBLAS that is older than the processor may pick kernels that
 * give wrong numbers. The fast path of the set test hardly uses BLAS and the exact path uses little
 * else, so each checks the other. */
#include "locinet/numerics.h"

#include "locinet/random.h"
#include "settest/paths.h"

#include <cblas.h>
#include <math.h>
#include <sys/mman.h>

enum {
    N_SAMPLES = 96,
    N_VARIANTS = 120,
    N_CAUSAL = 8,
    SELF_TEST_BYTES = 16 << 20,
};

static LcCalls *make_calls(GError **error)
{
    LcCalls *calls = lc_calls_new(N_SAMPLES, N_VARIANTS, error);
    LcRandom random = lc_random_new(0, "self-test", 0);
    for (uint32_t variant = 0; calls && variant < N_VARIANTS; variant++) {
        uint8_t *row = lc_calls_row(calls, variant);
        for (size_t byte = 0; byte < calls->stride; byte++)
            row[byte] = (uint8_t)lc_random_bits(&random);
        calls->scores[variant] = lc_call_scores(lc_count_calls(row, N_SAMPLES));
    }
    return calls;
}

static void make_trait(const LcCalls *calls, double *trait)
{
    LcRandom random = lc_random_new(0, "self-test", 1);
    for (size_t i = 0; i < N_SAMPLES; i++) {
        trait[i] = 8 * lc_random_uniform(&random);
        for (uint32_t variant = 0; variant < N_CAUSAL; variant++)
            trait[i] += calls->scores[variant].of[lc_call_at(lc_calls_row(calls, variant), i)];
    }
}

static bool paths_agree(const LcTestContext *context, size_t n_variants, GError **error)
{
    uint32_t variants[N_VARIANTS];
    for (uint32_t variant = 0; variant < N_VARIANTS; variant++)
        variants[variant] = variant;
    LcSet set = lc_set_of(context, variants, n_variants);
    g_auto(LcArena) arena = {0};
    LcFit fast = {.lrt = NAN};
    double effective_size = 0;
    LcFit exact = {.lrt = NAN};
    if (!lc_fast_path(&set, &(LcGramPrecision){LC_GRAM_FINE}, &arena, &fast, &effective_size,
                      error) ||
        !lc_exact_path(&set, &arena, &exact, error))
        return false;
    if (exact.lrt > 1 && fabs(fast.lrt - exact.lrt) <= 1e-3 * (1 + exact.lrt))
        return true;
    return lc_fail(error, LC_ERROR_SYSTEM,
                   "the numerical self-test failed: the %s code gave %g, and OpenBLAS with its %s "
                   "kernels %g. Set OPENBLAS_CORETYPE to an older processor, such as Haswell, or "
                   "else LOCINET_ISA to blas",
                   context->simd->name, fast.lrt, openblas_get_corename(), exact.lrt);
}

static bool self_test(GError **error)
{
    g_autoptr(LcCalls) calls = make_calls(error);
    g_autoptr(LcDesign) design = lc_design_new(N_SAMPLES, 0, error);
    if (!design)
        return false;
    g_autoptr(LcTestContext) context =
        lc_test_context_new(calls, design, (LcKernel){LC_KERNEL_LINEAR}, 1, error);
    if (!context)
        return false;
    double trait[N_SAMPLES];
    make_trait(calls, trait);
    lc_design_residualize(design, trait);
    lc_test_context_set_response(context, 0, trait);
    /* One set has a feature Gram matrix, and the other a sample Gram matrix. */
    return paths_agree(context, N_SAMPLES / 2, error) && paths_agree(context, N_VARIANTS, error);
}

static bool refuse_isa(GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (const LcSimd *const *simd = lc_supported_simds(); *simd; simd++)
        g_string_append_printf(names, "%s%s", names->len ? ", " : "", (*simd)->name);
    return lc_fail(error, LC_ERROR_USAGE, "LOCINET_ISA is '%s', but this processor offers: %s",
                   g_getenv("LOCINET_ISA"), names->str);
}

/* Where OpenBLAS cannot map a buffer, it tries again for ever. */
static bool check_room_for_buffer(GError **error)
{
    size_t size = LC_BLAS_BUFFER_BYTES + SELF_TEST_BYTES;
    void *room = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (room == MAP_FAILED)
        return lc_fail(error, LC_ERROR_LIMIT,
                       "there is no room for the %zu MB of addresses that OpenBLAS takes; raise "
                       "`ulimit -v` or `ulimit -d`",
                       size / 1000000);
    munmap(room, size);
    return true;
}

bool lc_numerics_start(GError **error)
{
    openblas_set_num_threads(1);
    return lc_chosen_simd() ? check_room_for_buffer(error) && self_test(error) : refuse_isa(error);
}

const char *lc_numerics_isa(void)
{
    return lc_chosen_simd()->name;
}
