#include "library/data/directions.h"

#include "library/core/distance/metric.h"
#include "library/core/distance/sphere.h"
#include "library/core/store.h"
#include "library/data/joint.h"

#include <stdlib.h>
#include <string.h>

/* Closes up the rows that have a direction, and merges the others into the list of the dropped. */
static glc_status normalize_rows(glc_data *data) {
    const size_t d = data->rows.d;
    const size_t total = data->rows.n + data->dropped_count;
    size_t *dropped = glc_store_alloc(data->ctx, total, sizeof *dropped);
    if (!dropped) return GLC_ERR_MEMORY;
    size_t kept = 0;
    for (size_t row = 0, earlier = 0; row < total; row++) {
        const size_t i = row - earlier;
        if (earlier < data->dropped_count && data->dropped[earlier] == row) {
            dropped[row - kept] = row;
            earlier++;
        } else if (glc_turn_to_direction(data->rows.metric, data->values + i * d, d)) {
            memmove(data->values + kept * d, data->values + i * d, d * sizeof *data->values);
            if (data->weights) data->weights[kept] = data->weights[i];
            kept++;
        } else {
            dropped[row - kept] = row;
            data->zero_rows++;
        }
    }
    glc_store_free(data->dropped);
    data->dropped = dropped;
    data->dropped_count = total - kept;
    data->rows.n = kept;
    (void)glc_find_range(data->ctx, data->values, kept, d, d, &data->rows.x_range);
    return glc_joint_count_rows(data);
}

glc_status glc_data_keep_directions(glc_data *data) {
    if (!glc_metric_is_angular(data->rows.metric)) return GLC_OK;
    if (!data->frame.only_normalizes) GLC_TRY(normalize_rows(data));
    return glc_data_report_zero_rows(data);
}

glc_status glc_data_report_zero_rows(const glc_data *data) {
    const char *when = data->frame.scaled ? " after scaling" : "";
    const char *blank = glc_metric_blank_row(data->rows.metric);
    if (data->kept.total == 0)
        return glc_fail(data->ctx, GLC_ERR_DATA,
                        "every %srow is %s%s, so none has a direction for %s to compare",
                        data->all_zero_rows < data->input.total ? "complete " : "", blank, when,
                        glc_metric_name(data->rows.metric));
    if (data->all_zero_rows > 0)
        glc_log(data->ctx, GLC_LOG_NOTE,
                "a row that is %s%s has no direction, and gets label -1; rows affected: %zu", blank,
                when, (size_t)data->all_zero_rows);
    return GLC_OK;
}
