/* Prints the speed of the integer Gram matrix loops (loops_tiles.h) as a share of the processor's
 * peak, which is measured by a loop of the same instructions on registers alone. Integer products
 * take the same time for any values, so the operands are zeros. */
#include "locinet/memory.h"
#include "settest/simd.h"

#include <stdio.h>
#include <time.h>

enum {
    N_ROWS = 240, /* a usual set of a biobank */
    N_SUMS = 12,  /* independent sums, which hide the instructions' latency */
    N_ROUNDS = 200000,
    N_TRIALS = 30,
};

#ifdef __x86_64__

/* The sums are in registers 0 to 11, and 12 to 15 are for the factors and the product. */
#define FOR_EACH_SUM(instructions)                                                                 \
    for (int round = 0; round < N_ROUNDS; round++)                                                 \
    __asm__ volatile(".irp sum,0,1,2,3,4,5,6,7,8,9,10,11\n" instructions "\n.endr" ::              \
                         : "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", \
                           "xmm9", "xmm10", "xmm11", "xmm15")

static void multiply_registers(const LcSimd *simd, size_t item_bytes)
{
    if (simd == &lc_avx2_simd && item_bytes == 1)
        FOR_EACH_SUM(
            "vpmaddubsw %%ymm13, %%ymm14, %%ymm15; vpaddw %%ymm15, %%ymm\\sum, %%ymm\\sum");
    else if (simd == &lc_avx2_simd)
        FOR_EACH_SUM("vpmaddwd %%ymm13, %%ymm14, %%ymm15; vpaddd %%ymm15, %%ymm\\sum, %%ymm\\sum");
    else if (item_bytes == 1)
        FOR_EACH_SUM("vpdpbusd %%zmm13, %%zmm14, %%zmm\\sum");
    else
        FOR_EACH_SUM("vpdpwssd %%zmm13, %%zmm14, %%zmm\\sum");
    __asm__ volatile("vzeroupper");
}

#else

static void multiply_registers(G_GNUC_UNUSED const LcSimd *simd, G_GNUC_UNUSED size_t item_bytes)
{
    g_assert_not_reached(); /* only x86-64 has tiles */
}

#endif

static double cpu_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* Returns the multiply-adds of the lower triangle. `room` holds zeros for all the operands. */
static double multiply_rows(const LcSimd *simd, size_t item_bytes, uint8_t *room, LcSymmetric gram)
{
    size_t n_columns = item_bytes == 1 ? LC_BYTE_BLOCK_SAMPLES : LC_BLOCK_COLUMNS;
    uint8_t *second = room + N_ROWS * n_columns * item_bytes;
    if (item_bytes == 1) {
        LcByteRows rows = {.left = room, .right = (int8_t *)second, .n_rows = N_ROWS};
        rows.starts = (void *)(second + N_ROWS * n_columns);
        rows.n_samples = n_columns;
        simd->add_byte_products(&rows, gram);
    } else {
        LcShortRows rows = {(void *)room, (void *)second, N_ROWS, n_columns};
        simd->add_short_products(&rows, gram);
    }
    return (double)n_columns * N_ROWS * (N_ROWS + 1) / 2;
}

static void measure(const LcSimd *simd, size_t item_bytes)
{
    g_autofree uint8_t *room = lc_allocate(N_ROWS, (size_t)3 * LC_BYTE_BLOCK_SAMPLES, NULL);
    g_autofree float *gram = lc_allocate(N_ROWS, N_ROWS * sizeof(float), NULL);
    double n_in_loop = (double)N_ROUNDS * N_SUMS * (double)simd->vector_bytes / (double)item_bytes;
    double tile_rate = 0, peak_rate = 0;
    for (int trial = 0; trial < N_TRIALS; trial++) {
        double began = cpu_seconds();
        multiply_registers(simd, item_bytes);
        double between = cpu_seconds();
        double n_in_tiles =
            multiply_rows(simd, item_bytes, room, (LcSymmetric){gram, N_ROWS, N_ROWS});
        double ended = cpu_seconds();
        peak_rate = MAX(peak_rate, n_in_loop / (between - began));
        tile_rate = MAX(tile_rate, n_in_tiles / (ended - between));
    }
    printf("%s, %zu-bit\t%.0f\t%.0f\t%.0f%%\n", simd->name, 8 * item_bytes, tile_rate / 1e9,
           peak_rate / 1e9, 100 * tile_rate / peak_rate);
}

int main(void)
{
    puts("Tile\tG multiply-adds a second\tOn registers alone\tShare of the peak");
    for (const LcSimd *const *simd = lc_supported_simds(); *simd; simd++) {
        for (size_t item_bytes = 1; (*simd)->add_byte_products && item_bytes <= 2; item_bytes++)
            measure(*simd, item_bytes);
    }
    return 0;
}
