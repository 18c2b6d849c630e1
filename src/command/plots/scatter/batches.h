/* A pass over a data set's rows in the input's units, a cacheful at a time, and a number for each
 * row in place of chance, so that the same input always gives the same picture. */
#ifndef GLC_COMMAND_PLOTS_SCATTER_BATCHES_H
#define GLC_COMMAND_PLOTS_SCATTER_BATCHES_H

#include "command/base/error.h"

#include <glcluster/data.h>
#include <stdint.h>

/* `values` holds rows `first` to `first + count - 1`, and may be overwritten. A dropped row is NaN.
 */
typedef void (*batch_visitor)(void *user, size_t first, size_t count, double *values);

bool batches_visit(const glc_data *data, size_t n, size_t d, batch_visitor visit, void *user,
                   io_error *error);

/* Evenly spread over [0, 1), by SplitMix64. */
static inline double scramble(uint64_t index) {
    uint64_t z = (index + 1) * 0x9E3779B97F4A7C15U;
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9U;
    z = (z ^ (z >> 27)) * 0x94D049BB133111EBU;
    return (double)(int64_t)(z >> 11) * 0x1p-53;
}

#endif
