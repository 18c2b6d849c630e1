/* A pass over a data set's rows in the input's units, a cacheful at a time. */
#ifndef GLC_COMMAND_PLOTS_SCATTER_BATCHES_H
#define GLC_COMMAND_PLOTS_SCATTER_BATCHES_H

#include "command/base/error.h"

#include <glcluster/data.h>

/* `values` holds rows `first` to `first + count - 1`, and may be overwritten. A dropped row is NaN.
 */
typedef void (*values_visitor)(void *user, size_t first, size_t count, double *values);

bool batches_visit(const glc_data *data, size_t n, size_t d, values_visitor visit, void *user,
                   io_error *error);

#endif
