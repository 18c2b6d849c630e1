/* How much the rows say: the n and d of the criteria that choose k. */
#ifndef GLC_CLUSTER_EVIDENCE_H
#define GLC_CLUSTER_EVIDENCE_H

#include "core/metric.h"
#include "data/data.h"

#include <math.h>

/* Weights count as copies of rows, unless they average below 1: shares that sum to 1 would make
 * ln n zero, and every parameter free. `weight` is their sum, as the engine holds them. */
static inline double glc_observations(const glc_data *data, double weight) {
    if (!data->rows.weights) return (double)data->rows.n;
    size_t counted = 0;
    for (size_t i = 0; i < data->rows.n; i++) counted += glc_weight(&data->rows, i) > 0;
    return fmax(weight / data->frame.inverse_weight_unit, (double)counted);
}

static inline bool glc_column_varies(const glc_rows *rows, size_t a) {
    for (size_t i = 1; i < rows->n; i++)
        if (glc_row(rows, i)[a] != glc_row(rows, 0)[a]) return true;
    return false;
}

/* The directions in which a dense row can move. A constant column is none, length 1 takes one away,
 * and centering another. */
static inline double glc_freedom(const glc_data *data) {
    double count = 0;
    for (size_t a = 0; a < data->rows.d; a++) count += glc_column_varies(&data->rows, a);
    count -= glc_metric_is_angular(data->rows.metric) + (data->rows.metric == GLC_METRIC_PEARSON);
    return fmax(count, 1);
}

#endif
