/* Vectors of LANES lanes, in the notation that GCC and Clang share. */
#pragma once

#include <stdint.h>

typedef float Floats __attribute__((vector_size(4 * LANES), may_alias));
typedef int32_t Words __attribute__((vector_size(4 * LANES), may_alias));
typedef float Four __attribute__((vector_size(16), may_alias));
