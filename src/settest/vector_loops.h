/* The body of every LcVectorCode. The file that includes it first defines
 *
 *   LANES, before it includes vector_types.h;
 *   look_up(table, indexes): the entry that the low two bits of each index pick from a table whose
 *     four entries repeat across the vector;
 *   EACH_FOUR(f): a list of f(lane) for every fourth lane;
 *   FOLD(x): four lanes that add up to those of x;
 *
 * and, for integer tiles,
 *
 *   TILE_ROWS, which a tile takes against LC_ROW_GROUP others;
 *   multiply_shorts(sums, a, b): adds to each lane the products of the 16-bit halves of a and b;
 *   multiply_bytes(sums, a, b): the same for a's bytes without a sign and b's with one, where the
 *     sums may be narrower than a lane;
 *   widen(sums): those sums as whole lanes;
 *   BYTE_RUN, the vectors whose products are summed before that. */
#pragma once

#include "settest/loops_band.h"
#include "settest/loops_rows.h"

#ifdef TILE_ROWS
#include "settest/loops_tiles.h"
#define INTEGER_TILES                                                                              \
    .fill_shorts = fill_shorts, .add_short_products = add_short_products,                          \
    .fill_bytes = fill_bytes, .finish_bytes = finish_bytes,                                        \
    .add_byte_products = add_byte_products,
#else
#define INTEGER_TILES
#endif

#define VECTOR_CODE(code_name)                                                                     \
    {                                                                                              \
        .name = (code_name), .vector_bytes = sizeof(Floats), .add_values = add_values,             \
        .expand = expand, .add_dots = add_dots, .dot = dot, .add_scaled = add_scaled,              \
        .add_combination = add_combination, .update_and_multiply = update_and_multiply,            \
        .factor_row = factor_row, .solve_band = solve_band, INTEGER_TILES                          \
    }
