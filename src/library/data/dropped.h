/* Between a row's place in this rank's input and its place among the rows that were kept. */
#ifndef GLC_DATA_DROPPED_H
#define GLC_DATA_DROPPED_H

#include "library/data/data.h"

/* How many of the dropped rows come before an input row or, with `step` 1, before a kept one. */
static inline size_t glc_dropped_before(const glc_data *data, size_t row, size_t step) {
    size_t low = 0;
    for (size_t high = data->dropped_count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (data->dropped[middle] < row + step * (middle + 1))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static inline size_t glc_data_input_row(const glc_data *data, size_t kept) {
    return kept + glc_dropped_before(data, kept, 1);
}

/* False if the row was dropped. */
static inline bool glc_data_kept_row(const glc_data *data, size_t input, size_t *kept) {
    const size_t before = glc_dropped_before(data, input, 0);
    *kept = input - before;
    return before == data->dropped_count || data->dropped[before] != input;
}

#endif
