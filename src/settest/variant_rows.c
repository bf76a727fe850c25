#include "locinet/variant_rows.h"

#include "settest/simd.h"

#include <cblas.h>
#include <string.h>

void lc_fill_standardized(const LcCalls *calls, size_t variant, double scale, LcSpan samples,
                          float *row)
{
    if (lc_has_fractions(calls, variant)) {
        lc_calls_standardize_dosages(calls, (uint32_t)variant, samples.first, samples.count, row);
        cblas_sscal((int)samples.count, (float)scale, row, 1);
        return;
    }
    LcCallScores scores = calls->scores[variant];
    for (int call = 0; call < 4; call++)
        scores.of[call] *= scale;
    /* All instruction sets give the same bits here, and looking up the chosen one takes long. */
    lc_supported_simds()[0]->expand(lc_calls_row(calls, (uint32_t)variant) + samples.first / 4,
                                    &scores, NULL, samples.count, row);
}

typedef float Four __attribute__((vector_size(16), may_alias));

static inline void transpose_four(LcFloatRows from, LcFloatRows to)
{
    Four a = *(Four *)lc_row(from, 0), b = *(Four *)lc_row(from, 1);
    Four c = *(Four *)lc_row(from, 2), d = *(Four *)lc_row(from, 3);
    Four low_ab = __builtin_shufflevector(a, b, 0, 4, 1, 5);
    Four low_cd = __builtin_shufflevector(c, d, 0, 4, 1, 5);
    Four high_ab = __builtin_shufflevector(a, b, 2, 6, 3, 7);
    Four high_cd = __builtin_shufflevector(c, d, 2, 6, 3, 7);
    *(Four *)lc_row(to, 0) = __builtin_shufflevector(low_ab, low_cd, 0, 1, 4, 5);
    *(Four *)lc_row(to, 1) = __builtin_shufflevector(low_ab, low_cd, 2, 3, 6, 7);
    *(Four *)lc_row(to, 2) = __builtin_shufflevector(high_ab, high_cd, 0, 1, 4, 5);
    *(Four *)lc_row(to, 3) = __builtin_shufflevector(high_ab, high_cd, 2, 3, 6, 7);
}

void lc_fill_by_sample(const LcVariantRows *source, LcSpan variants, LcSpan samples, float *rows)
{
    enum {
        TILE_VARIANTS = 16, /* a cache line of each sample's row */
        TILE_SAMPLES = 256
    };
    _Alignas(64) float values[TILE_VARIANTS * TILE_SAMPLES];
    LcFloatRows out = {rows, variants.count};
    for (size_t i = 0; i < samples.count; i += TILE_SAMPLES) {
        LcFloatRows tile = {values, MIN(TILE_SAMPLES, samples.count - i)};
        for (size_t j = 0; j < variants.count; j += TILE_VARIANTS) {
            size_t first = MIN(variants.first + j, source->n_variants);
            size_t count = MIN(TILE_VARIANTS, source->n_variants - first);
            if (count > 0)
                source->fill(source->context, (LcSpan){first, count},
                             (LcSpan){samples.first + i, tile.stride}, values);
            memset(lc_row(tile, count), 0, (TILE_VARIANTS - count) * tile.stride * sizeof(float));
            for (size_t s = 0; s < tile.stride; s += 4) {
                for (size_t v = 0; v < TILE_VARIANTS; v += 4)
                    transpose_four(lc_rows_from(tile, v, s), lc_rows_from(out, i + s, j + v));
            }
        }
    }
}
