#include "library/data/scale.h"

#include "library/core/distance/rule.h"
#include "library/core/distance/sphere.h"
#include "library/core/extremes.h"
#include "library/core/group.h"
#include "library/data/categories.h"
#include "library/data/collective.h"
#include "library/data/moments.h"
#include "library/data/quartiles.h"
#include "library/os/threads.h"

#include <stdlib.h>
#include <string.h>

static glc_status refuse_empty(const glc_data *data, size_t column) {
    return glc_fail(data->ctx, GLC_ERR_DATA, "%s has no values; pass the rows without it",
                    glc_frame_label(&data->frame, column).text);
}

static glc_status sum_columns(glc_data *data, glc_exact *sums, uint64_t *counts) {
    const glc_rows *rows = &data->rows;
    for (size_t i = 0; i < rows->n; i++) {
        glc_pace_rows(rows, 1);
        for (size_t j = 0; j < rows->d; j++) {
            const float value = glc_row(rows, i)[j];
            if (isnan(value)) continue;
            glc_exact_add_double(&sums[j], value);
            counts[j]++;
        }
    }
    GLC_TRY(glc_group_sum_exact(data->ctx, sums, rows->d));
    GLC_TRY(glc_group_sum(data->ctx, counts, rows->d));
    for (size_t j = 0; j < rows->d; j++) {
        if (counts[j] == 0) return refuse_empty(data, j);
        glc_exact count = {{0}};
        glc_exact_add_scaled(&count, (int64_t)counts[j], 0);
        data->frame.columns[j].fill = glc_exact_mean(&sums[j], &count);
    }
    return GLC_OK;
}

static glc_status choose_means(glc_data *data) {
    glc_exact *sums = glc_alloc(data->ctx, data->rows.d, sizeof *sums);
    uint64_t *counts = glc_alloc(data->ctx, data->rows.d, sizeof *counts);
    const glc_status status = sums && counts ? sum_columns(data, sums, counts) : GLC_ERR_MEMORY;
    free(sums);
    free(counts);
    return status;
}

/* An indicator keeps its mean, so that a missing category is filled with the shares. */
static glc_status choose_medians(glc_data *data, const glc_quartiles *unfilled) {
    if (data->frame.categories) GLC_TRY(choose_means(data));
    for (size_t j = 0; j < data->rows.d; j++) {
        if (isnan(unfilled[j].median)) return refuse_empty(data, j);
        if (!glc_is_indicator(&data->frame, j))
            data->frame.columns[j].fill = glc_flush((float)unfilled[j].median);
    }
    return GLC_OK;
}

/* `*unfilled` becomes the quartiles of the values that were there, if anything needs them. */
static glc_status fill_missing(glc_data *data, glc_quartiles **unfilled) {
    const size_t d = data->rows.d;
    const bool medians = data->missing == GLC_MISSING_MEDIAN;
    if (medians || data->scale == GLC_SCALE_ROBUST)
        GLC_TRY(glc_column_quartiles(data->ctx, &data->rows, unfilled));
    GLC_TRY(medians ? choose_medians(data, *unfilled) : choose_means(data));
    for (size_t i = 0; i < data->rows.n; i++) {
        glc_pace_rows(&data->rows, 1);
        for (size_t j = 0; j < d; j++)
            if (isnan(data->values[i * d + j]))
                data->values[i * d + j] = data->frame.columns[j].fill;
    }
    return GLC_OK;
}

/* A constant column keeps gain 1, and becomes zeros. */
static void set_scale(glc_frame_column *column, double origin, double width) {
    column->origin = origin;
    column->gain = width > 0 ? 1 / width : 1;
}

/* Fills crowd the middle of a column, so its range nears 0 as its gaps near half the rows. They may
 * only halve it. Where it is 0 all the same, the deviation still takes the column's unit away. */
static double robust_width(const glc_quartiles *filled, const glc_quartiles *unfilled,
                           const glc_moments *moments) {
    const double range =
        fmax(filled->upper - filled->lower, (unfilled->upper - unfilled->lower) / 2);
    return range > 0 ? range : sqrt(moments->variance);
}

/* There are quartiles under GLC_SCALE_ROBUST alone. */
static void scale_number(glc_data *data, size_t j, const glc_moments *moments,
                         const glc_quartiles *quartiles, const glc_quartiles *unfilled) {
    glc_frame_column *column = &data->frame.columns[j];
    if (data->scale == GLC_SCALE_NONE) {
        /* Angles start from the input's own zero. Lengths keep more digits from the shift. */
        const bool angular = glc_metric_is_angular(data->frame.metric);
        set_scale(column, angular ? glc_frame_in(column, 0) : 0, column->inverse_unit);
    } else if (data->scale == GLC_SCALE_MINMAX) {
        set_scale(column, data->box[j], (double)data->box[data->rows.d + j] - data->box[j]);
    } else if (!quartiles) {
        set_scale(column, moments[j].mean, sqrt(moments[j].variance));
    } else {
        set_scale(column, quartiles[j].median,
                  robust_width(&quartiles[j], &unfilled[j], &moments[j]));
    }
}

static void scale_category(glc_data *data, size_t first, size_t size, const glc_moments *moments) {
    glc_frame_column *columns = data->frame.columns;
    double variance = 0;
    for (size_t j = first; j < first + size; j++)
        variance += moments[j].variance / columns[j].inverse_unit / columns[j].inverse_unit;
    const double width = glc_category_width(data->scale, data->frame.metric, size, variance);
    const bool centers = data->scale == GLC_SCALE_ZSCORE || data->scale == GLC_SCALE_ROBUST;
    for (size_t j = first; j < first + size; j++)
        set_scale(&columns[j], centers ? moments[j].mean : glc_frame_in(&columns[j], 0),
                  width * columns[j].inverse_unit);
}

/* Neither an interquartile range nor a category's weight bounds the values that it leaves. */
static glc_status check_scaled_range(const glc_data *data) {
    const glc_frame *frame = &data->frame;
    for (size_t at = 0; at < 2 * frame->d; at++) {
        const size_t j = at % frame->d;
        if (glc_frame_holds(glc_frame_scale(&frame->columns[j], data->box[at]))) continue;
        return glc_fail(data->ctx, GLC_ERR_DATA,
                        "%s: %g is too far out %s; correct it, or use `GLC_SCALE_ZSCORE`",
                        glc_frame_label(frame, j).text, glc_frame_out(frame, j, data->box[at]),
                        data->scale == GLC_SCALE_ROBUST ? "for the column's interquartile range"
                                                        : "to be compared with a category");
    }
    return GLC_OK;
}

static glc_status choose_scales(glc_data *data, const glc_quartiles *unfilled) {
    glc_moments *moments = NULL;
    glc_quartiles *quartiles = NULL;
    glc_status status = glc_group_extremes(data->ctx, data->rows.d, data->box);
    if (status == GLC_OK)
        status = glc_column_moments(data->ctx, &data->rows, data->kept.total, &moments);
    if (status == GLC_OK && data->scale == GLC_SCALE_ROBUST)
        status = glc_column_quartiles(data->ctx, &data->rows, &quartiles);
    for (size_t j = 0; j < data->rows.d && status == GLC_OK; j++) {
        const size_t size = glc_category_size(&data->frame, j);
        if (size > 0) scale_category(data, j, size, moments);
        if (!glc_is_indicator(&data->frame, j))
            scale_number(data, j, moments, quartiles, unfilled ? unfilled : quartiles);
    }
    free(moments);
    free(quartiles);
    return status == GLC_OK ? check_scaled_range(data) : status;
}

static glc_status find_range_and_box(glc_data *data) {
    bool in_range = true;
    return glc_find_range_and_box(data->ctx, &data->rows, data->box, &in_range);
}

static void find_range(glc_data *data) {
    glc_rows *rows = &data->rows;
    (void)glc_find_range(data->ctx, rows->x, rows->n, rows->d, rows->d, &rows->x_range);
}

static void scale_rows(void *user, size_t first, size_t end) {
    const glc_data *data = user;
    const size_t d = data->rows.d;
    for (size_t i = first; i < end; i++) {
        glc_pace_rows(&data->rows, 1);
        for (size_t j = 0; j < d; j++) {
            float *value = &data->values[i * d + j];
            *value = glc_flush((float)glc_frame_scale(&data->frame.columns[j], *value));
        }
    }
}

glc_status glc_data_fill_and_scale(glc_data *data) {
    glc_quartiles *unfilled = NULL;
    glc_status status = glc_missing_fills(data->missing) ? fill_missing(data, &unfilled) : GLC_OK;
    if (status == GLC_OK) status = find_range_and_box(data);
    if (status == GLC_OK && data->frame.scaled) status = choose_scales(data, unfilled);
    free(unfilled);
    if (status != GLC_OK || !data->frame.scaled) return status;

    const size_t n = data->rows.n;
    const size_t d = data->rows.d;
    glc_parallel_for(glc_threads_for(data->ctx, n * d), n, GLC_ANY_CHUNK, scale_rows, data);
    find_range(data);
    return GLC_OK;
}

/* Closes up the rows that have a direction, and merges the others into the list of the dropped. */
static glc_status normalize_rows(glc_data *data) {
    const size_t d = data->rows.d;
    const size_t total = data->rows.n + data->dropped_count;
    size_t *dropped = glc_store_alloc(data->ctx, total, sizeof *dropped);
    if (!dropped) return GLC_ERR_MEMORY;
    size_t kept = 0;
    for (size_t row = 0, earlier = 0; row < total; row++) {
        const size_t i = row - earlier;
        glc_pace_rows(&data->rows, 1);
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
    if (data->frame.scaled)
        find_range(data);
    else
        GLC_TRY(find_range_and_box(data));
    return glc_collective_count_rows(data);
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
