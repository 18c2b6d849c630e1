/* Arithmetic on counts. */
#ifndef GLC_CORE_SIZES_H
#define GLC_CORE_SIZES_H

#include "library/os/compiler.h"

#include <stddef.h>
#include <stdint.h>

#define GLC_COUNT(array) (sizeof(array) / sizeof *(array))

static inline size_t glc_min(size_t a, size_t b) {
    return a < b ? a : b;
}

static inline size_t glc_max(size_t a, size_t b) {
    return a > b ? a : b;
}

static inline size_t glc_div_up(size_t a, size_t b) {
    return (a + b - 1) / b;
}

/* The least e with 2^e >= n. */
static inline int glc_log2_up(uint64_t n) {
    return n <= 1 ? 0 : 64 - glc_leading_zeros(n - 1);
}

#endif
