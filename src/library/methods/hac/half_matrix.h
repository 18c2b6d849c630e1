/* A symmetric matrix is stored as the part below its diagonal, line after line. */
#ifndef GLC_METHODS_HAC_HALF_MATRIX_H
#define GLC_METHODS_HAC_HALF_MATRIX_H

#include <stddef.h>

/* Where line i begins. It holds the pairs with rows 0 to i - 1. */
static inline size_t glc_half_line(size_t i) {
    return i * (i - 1) / 2;
}

#endif
