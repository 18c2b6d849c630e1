#include "command/plots/scatter/batches.h"

#include <stdlib.h>

#define BATCH_VALUES 8192

bool batches_visit(const glc_data *data, size_t n, size_t d, values_visitor visit, void *user,
                   io_error *error) {
    const size_t most = BATCH_VALUES / d + 1;
    double *values = malloc(most * d * sizeof *values);
    if (!values) return io_fail(error, "out of memory");
    bool read = true;
    for (size_t first = 0; read && first < n; first += most) {
        const size_t count = n - first < most ? n - first : most;
        read = glc_data_read(data, first, count, values) == GLC_OK;
        if (read) visit(user, first, count, values);
    }
    free(values);
    return read || io_fail(error, "cannot plot %zu rows: the data set lacks some of them", n);
}
