/* How much the rows say: the n and d of the criteria that choose k. */
#ifndef GLC_METHODS_EVIDENCE_H
#define GLC_METHODS_EVIDENCE_H

#include "library/core/distance/metric.h"
#include "library/core/group.h"
#include "library/data/data.h"

#include <math.h>

static inline uint64_t glc_rows_with_weight(const glc_rows *rows) {
    if (!rows->weights) return rows->n;
    uint64_t count = 0;
    for (size_t i = 0; i < rows->n; i++) count += glc_weight(rows, i) > 0;
    return count;
}

/* Weights count as copies of rows, unless they average below 1: shares that sum to 1 would make
 * ln n zero, and every parameter free. `weight` is their sum, as the engine holds them. */
static inline double glc_observations(const glc_data *data, double weight) {
    const double counted = (double)glc_rows_with_weight(&data->rows);
    return data->rows.weights ? fmax(weight / data->frame.inverse_weight_unit, counted) : counted;
}

/* The same for the rows of all ranks, whose weights sum to `weight`. */
static inline glc_status glc_all_observations(const glc_data *data, double weight, double *n) {
    uint64_t counts[] = {glc_rows_with_weight(&data->rows), data->rows.weights != NULL};
    GLC_TRY(glc_group_sum(data->ctx, counts, GLC_COUNT(counts)));
    *n = fmax(counts[1] ? weight / data->frame.inverse_weight_unit : 0, (double)counts[0]);
    return GLC_OK;
}

static inline bool glc_column_varies(const glc_rows *rows, size_t a) {
    for (size_t i = 1; i < rows->n; i++)
        if (glc_row(rows, i)[a] != glc_row(rows, 0)[a]) return true;
    return false;
}

/* The directions in which a dense row can move. A constant column is none, length 1 takes one away,
 * and centering another. Over ranks, the data must have its moments. */
static inline double glc_freedom(const glc_data *data) {
    double count = 0;
    for (size_t a = 0; a < data->rows.d; a++)
        count += data->moments ? data->moments[a].variance > 0 : glc_column_varies(&data->rows, a);
    count -= glc_metric_is_angular(data->rows.metric) + (data->rows.metric == GLC_METRIC_PEARSON);
    return fmax(count, 1);
}

#endif
