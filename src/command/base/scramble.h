/* A number for each index in place of chance, so that the same input always gives the same picture
 * or sample. */
#ifndef GLC_COMMAND_BASE_SCRAMBLE_H
#define GLC_COMMAND_BASE_SCRAMBLE_H

#include <stdint.h>

/* Evenly spread over [0, 1), by SplitMix64. */
static inline double scramble(uint64_t index) {
    uint64_t z = (index + 1) * 0x9E3779B97F4A7C15U;
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9U;
    z = (z ^ (z >> 27)) * 0x94D049BB133111EBU;
    return (double)(int64_t)(z >> 11) * 0x1p-53;
}

#endif
