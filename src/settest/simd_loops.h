/* The functions of an LcSimd. The file that includes this one first defines
 *
 *   LANES: the 32-bit lanes of a vector, before it includes simd_types.h;
 *   look_up(table, indexes): for each lane, the entry that the low two bits of its index pick
 *     from a table whose four entries repeat across the vector;
 *   REPEATED(four): a vector in which those four floats repeat;
 *   EACH_FOUR(f): the list f(0), f(4), ... for every fourth lane;
 *   FOLD(x): the sum of the groups of four lanes of x, as a vector of four;
 *
 * and, if it has instructions for products of integers,
 *
 *   TILE_ROWS: the rows of a tile, which has LC_ROW_GROUP columns;
 *   multiply_shorts(sums, a, b): adds to each lane the products of the 16-bit halves of a and b;
 *   multiply_bytes(sums, a, b): the same for the unsigned bytes of a and the signed bytes of b,
 *     where the sums may have only 16 bits;
 *   scale_shorts(a, b): for each 16-bit half, a b / 2^15 rounded to the nearest;
 *   widen(sums): those sums as 32-bit lanes;
 *   BYTE_RUN: how many vectors' products can be summed before they must be widened.
 *
 * The table itself is SIMD_TABLE(name). */
#pragma once

#include "settest/loops_reduction.h"
#include "settest/loops_rows.h"

#ifdef TILE_ROWS
#include "settest/loops_bytes.h"
#define INTEGER_TILES                                                                              \
    .fill_shorts = fill_shorts, .add_short_products = add_short_products,                          \
    .add_short_cross_products = add_short_cross_products, .fill_bytes = fill_bytes,                \
    .add_byte_products = add_byte_products, .round_weights = round_weights,                        \
    .transpose_calls = transpose_calls, .add_sparse_dots = add_sparse_dots,                        \
    .has_narrow_sums = BYTE_RUN * sizeof(Bytes) == LC_BYTE_LANE_SPAN,
#else
#define INTEGER_TILES
#endif

#define SIMD_TABLE(simd_name)                                                                      \
    {                                                                                              \
        .name = (simd_name), .vector_bytes = sizeof(Floats), .add_values = add_values,             \
        .expand = expand, .add_dots = add_dots, .expand_and_add_dots = expand_and_add_dots,        \
        .dot = dot, .add_scaled = add_scaled, .reduce_to_band = reduce_to_band,                    \
        .to_band_basis = to_band_basis, .from_band_basis = from_band_basis,                        \
        .factor_rows = factor_rows, .solve_band = solve_band, INTEGER_TILES                        \
    }
