/* The first GLC_FRAME_ROWS rows wait in the data set's own storage, as they came. Once the frame is
 * chosen from them they are converted in place, and later rows are converted as they arrive. */
#include "library/data/intake.h"

#include "library/core/distance/rule.h"
#include "library/core/distance/sphere.h"
#include "library/core/group.h"
#include "library/core/store.h"
#include "library/data/dropped.h"
#include "library/data/matrix.h"
#include "library/os/threads.h"

#include <stdlib.h>
#include <string.h>

enum { BATCH_VALUES = 1 << 18 };

/* One thread's own. */
typedef struct worker {
    double *row;
    glc_rounding *rounding;
} worker;

struct glc_intake {
    bool begun, weighted, framed;
    glc_type type;
    double *row; /* the one in hand */
    double waiting_weights[GLC_FRAME_ROWS];
    unsigned worker_count; /* 0 until a batch is worth the threads */
    worker workers[];
};

glc_status glc_intake_create(glc_data *data) {
    glc_intake *intake = data->intake =
        glc_alloc(data->ctx, 1, sizeof *intake + data->ctx->threads * sizeof(worker));
    if (!intake) return GLC_ERR_MEMORY;
    intake->row = glc_alloc(data->ctx, data->rows.d, sizeof *intake->row);
    return intake->row ? GLC_OK : GLC_ERR_MEMORY;
}

void glc_intake_destroy(glc_intake *intake) {
    if (!intake) return;
    for (unsigned t = 0; t < intake->worker_count; t++) {
        free(intake->workers[t].row);
        glc_rounding_destroy(intake->workers[t].rounding);
    }
    free(intake->row);
    free(intake);
}

static glc_status reserve_weights(glc_data *data, size_t n) {
    return glc_store_reserve(data->ctx, &data->weights, n * sizeof *data->weights);
}

static glc_status reserve_rows(glc_data *data, size_t n) {
    glc_intake *intake = data->intake;
    const size_t waiting = glc_min(n, GLC_FRAME_ROWS) * glc_type_size(intake->type);
    const size_t bytes = glc_max(n * sizeof(float), waiting) * data->rows.d;
    GLC_TRY(glc_store_reserve(data->ctx, &data->values, bytes));
    return intake->weighted ? reserve_weights(data, n) : GLC_OK;
}

/* A kept row's number among the input rows, from 1. */
static size_t row_number(const glc_data *data, size_t kept) {
    return data->input.first + glc_data_input_row(data, kept) + 1;
}

static glc_status store_weight(glc_data *data, size_t row, double weight) {
    if (!(weight >= 0) || isinf(weight))
        return glc_fail(data->ctx, GLC_ERR_DATA,
                        "row %zu: the weight is %g, expected a finite number, 0 or more",
                        row_number(data, row), weight);
    if (!data->frame.weight_unit_chosen) glc_frame_choose_weight_unit(&data->frame, weight);
    const double framed = weight * data->frame.inverse_weight_unit;
    if (framed > GLC_HUGE)
        return glc_fail(data->ctx, GLC_ERR_DATA,
                        "row %zu: the weight %g is too far above those of the first %d rows; move "
                        "this row among them",
                        row_number(data, row), weight, GLC_FRAME_ROWS);
    data->weights[row] = glc_flush((float)framed);
    data->flushed_weights += weight > 0 && data->weights[row] == 0;
    return GLC_OK;
}

static glc_status frame_row(glc_data *data, size_t row) {
    glc_intake *intake = data->intake;
    const size_t d = data->rows.d;
    for (size_t j = 0; j < d; j++) {
        const double value = glc_frame_in(&data->frame.columns[j], intake->row[j]);
        if (!glc_frame_holds(value) && !isnan(value)) /* a missing value is filled in later */
            return glc_fail(data->ctx, GLC_ERR_DATA,
                            "row %zu, %s: %g is out of range for the unit %g; correct it, move it "
                            "among the first 4096 rows, or set `unit` %.0e",
                            row_number(data, row), glc_frame_label(&data->frame, j).text,
                            intake->row[j], 1 / data->frame.columns[j].inverse_unit,
                            fabs(intake->row[j] - data->frame.columns[j].shift) * 0x1p-40);
        intake->row[j] = value;
    }
    return GLC_OK;
}

/* `row` has been through glc_frame_in(), unless the frame only normalizes. */
static void round_row(const glc_frame *frame, glc_rounding *rounding, const double *row,
                      float *stored) {
    if (frame->only_normalizes) {
        (void)glc_find_direction(frame->metric, row, frame->d, stored);
        return;
    }
    for (size_t j = 0; j < frame->d; j++) stored[j] = glc_flush((float)row[j]);
    glc_rounding_watch(rounding, row, stored);
}

/* Takes the row in hand through the frame. */
static glc_status store_row(glc_data *data, size_t row, double weight) {
    if (!data->frame.only_normalizes) GLC_TRY(frame_row(data, row));
    round_row(&data->frame, data->rounding, data->intake->row, data->values + row * data->rows.d);
    return data->intake->weighted ? store_weight(data, row, weight) : GLC_OK;
}

static glc_status convert_waiting_rows(glc_data *data) {
    glc_intake *intake = data->intake;
    const glc_matrix waiting = {data->values, data->rows.n, data->rows.d, 0, intake->type};
    glc_frame_choose(data->ctx, &data->frame, &waiting,
                     intake->weighted ? intake->waiting_weights : NULL);
    intake->framed = true;
    for (size_t i = 0; i < waiting.n; i++) {
        glc_matrix_read_row(&waiting, i, intake->row);
        GLC_TRY(store_row(data, i, intake->waiting_weights[i]));
    }
    return GLC_OK;
}

static glc_status drop_row(glc_data *data) {
    GLC_TRY(glc_store_reserve(data->ctx, &data->dropped,
                              (data->dropped_count + 1) * sizeof *data->dropped));
    data->dropped[data->dropped_count] = data->rows.n + data->dropped_count;
    data->dropped_count++;
    return GLC_OK;
}

glc_status glc_data_skip(glc_data *data, size_t count) {
    if (!data) return GLC_ERR_ARGUMENT;
    if (!data->intake)
        return glc_fail(data->ctx, GLC_ERR_ARGUMENT, "the data set is finished, or has failed");
    GLC_TRY(glc_refuse_ranks(data->ctx, "glc_data_skip()"));
    for (size_t i = 0; i < count; i++) GLC_TRY(drop_row(data));
    data->doubles.n += count; /* until it is finished, each input row has a place there */
    return GLC_OK;
}

static glc_status append_row(glc_data *data, const glc_matrix *rows, size_t i, double weight) {
    glc_intake *intake = data->intake;
    glc_matrix_read_row(rows, i, intake->row);
    const glc_source_row source = {
        intake->row, data->input.first + data->rows.n + data->dropped_count + 1, "", data->missing};
    bool kept = true;
    GLC_TRY(glc_frame_inspect_row(data->ctx, &data->frame, &source, &kept));
    if (!kept || (data->missing == GLC_MISSING_DROP && isnan(weight))) return drop_row(data);
    if (data->frame.only_normalizes &&
        !glc_has_direction(data->frame.metric, intake->row, rows->d)) {
        data->zero_rows++;
        return drop_row(data);
    }

    const size_t row = data->rows.n++;
    if (intake->framed) return store_row(data, row, weight);
    const size_t size = glc_type_size(rows->type);
    memcpy((char *)data->values + row * rows->d * size,
           (const char *)rows->values + i * glc_matrix_stride(rows) * size, rows->d * size);
    intake->waiting_weights[row] = weight;
    return data->rows.n == GLC_FRAME_ROWS ? convert_waiting_rows(data) : GLC_OK;
}

/* False if a value is missing or out of range, or the row lacks a direction that it needs. */
static bool read_plain_row(const glc_frame *frame, const glc_matrix *rows, size_t i, double *row) {
    glc_matrix_read_row(rows, i, row);
    bool plain = true;
    for (size_t j = 0; j < frame->d; j++) {
        if (!frame->only_normalizes) row[j] = glc_frame_in(&frame->columns[j], row[j]);
        plain &= glc_frame_holds(row[j]);
    }
    return plain && (!frame->only_normalizes || glc_has_direction(frame->metric, row, frame->d));
}

static glc_status create_workers(glc_data *data) {
    glc_intake *intake = data->intake;
    while (intake->worker_count < data->ctx->threads) {
        worker *w = &intake->workers[intake->worker_count++];
        w->row = glc_alloc(data->ctx, data->rows.d + 16, sizeof *w->row); /* shares no cache line */
        if (!w->row) return GLC_ERR_MEMORY;
        GLC_TRY(glc_rounding_create(data->ctx, &data->frame, &w->rounding));
    }
    return GLC_OK;
}

typedef struct plain_job {
    const glc_data *data;
    const glc_matrix *rows;
    float *values;
} plain_job;

/* 1 if some row needs a decision. */
static uint64_t check_plain_range(void *user, size_t first, size_t end) {
    const plain_job job = *(const plain_job *)user;
    const worker *w = &job.data->intake->workers[glc_thread_index()];
    for (size_t i = first; i < end; i++)
        if (!read_plain_row(&job.data->frame, job.rows, i, w->row)) return 1;
    return 0;
}

static void store_plain_range(void *user, size_t first, size_t end) {
    const plain_job job = *(const plain_job *)user;
    const worker *w = &job.data->intake->workers[glc_thread_index()];
    for (size_t i = first; i < end; i++) {
        (void)read_plain_row(&job.data->frame, job.rows, i, w->row);
        round_row(&job.data->frame, w->rounding, w->row, job.values + i * job.rows->d);
    }
}

static bool store_plain_rows(const glc_data *data, const glc_matrix *rows, float *values) {
    const unsigned threads = data->intake->worker_count;
    plain_job *job = &(plain_job){data, rows, values};
    if (glc_parallel_sum(threads, rows->n, GLC_ANY_CHUNK, check_plain_range, job)) return false;
    glc_parallel_for(threads, rows->n, GLC_ANY_CHUNK, store_plain_range, job);
    return true;
}

/* Appends all the rows if none needs a decision, and otherwise none. */
static glc_status append_in_parallel(glc_data *data, const glc_matrix *rows, const double *weights,
                                     bool *done) {
    glc_intake *intake = data->intake;
    if (!intake->framed || rows->n < data->ctx->threads ||
        glc_threads_for(data->ctx, 8 * rows->n * rows->d) == 1)
        return GLC_OK;
    for (size_t i = 0; weights && i < rows->n; i++)
        if (isnan(weights[i])) return GLC_OK;
    GLC_TRY(create_workers(data));
    *done = store_plain_rows(data, rows, data->values + data->rows.n * rows->d);
    if (!*done) return GLC_OK;
    for (size_t i = 0; weights && i < rows->n; i++)
        GLC_TRY(store_weight(data, data->rows.n + i, weights[i]));
    data->rows.n += rows->n;
    return GLC_OK;
}

static glc_status append_batch(glc_data *data, const glc_matrix *rows, const double *weights) {
    bool done = false;
    GLC_TRY(append_in_parallel(data, rows, weights, &done));
    for (size_t i = 0; i < rows->n && !done; i++)
        GLC_TRY(append_row(data, rows, i, weights ? weights[i] : 1));
    return GLC_OK;
}

glc_status glc_intake_append(glc_data *data, const glc_matrix *rows, const double *weights) {
    glc_intake *intake = data->intake;
    if (rows->n == 0) return GLC_OK;
    if (!intake->begun) {
        intake->begun = true;
        intake->type = rows->type;
        intake->weighted = weights != NULL;
    }
    if (rows->type != intake->type || (weights != NULL) != intake->weighted)
        return glc_fail(data->ctx, GLC_ERR_ARGUMENT,
                        "these rows differ from the first in their type or in having weights");
    GLC_TRY(reserve_rows(data, data->rows.n + rows->n));
    const size_t most = glc_max(GLC_FRAME_ROWS, BATCH_VALUES / rows->d);
    const size_t row_bytes = glc_matrix_stride(rows) * glc_type_size(rows->type);
    for (size_t first = 0; first < rows->n; first += most) {
        glc_matrix batch = *rows;
        batch.values = (const char *)rows->values + first * row_bytes;
        batch.n = glc_min(most, rows->n - first);
        glc_store_pace(batch.n * row_bytes);
        GLC_TRY(append_batch(data, &batch, weights ? weights + first : NULL));
    }
    return GLC_OK;
}

glc_status glc_intake_finish(glc_data *data) {
    if (data->rows.n == 0) return GLC_OK;
    if (!data->intake->framed) GLC_TRY(convert_waiting_rows(data));
    if (data->values)
        data->values = glc_store_trim(data->values, data->rows.n * data->rows.d * sizeof(float));
    data->rows.x = data->values;
    for (unsigned t = 0; t < data->intake->worker_count; t++)
        glc_rounding_join(data->rounding, data->intake->workers[t].rounding);
    return GLC_OK;
}

glc_status glc_intake_borrow(glc_data *data, const glc_matrix *x, const double *weights) {
    if (x->type != GLC_FLOAT32 || x->n == 0) return GLC_OK;
    glc_matrix sample = *x;
    sample.n = glc_min(x->n, GLC_FRAME_ROWS);
    glc_frame_choose(data->ctx, &data->frame, &sample, weights);
    if (!glc_frame_is_identity(&data->frame)) return GLC_OK;
    glc_rows rows = {.x = x->values, .n = x->n, .d = x->d, .stride = glc_matrix_stride(x)};
    bool in_range = false;
    GLC_TRY(glc_find_range_and_box(data->ctx, &rows, data->box, &in_range));
    if (!in_range) return GLC_OK;
    for (size_t i = 0; weights && i < x->n; i++)
        if (isnan(weights[i])) return GLC_OK; /* the row may have to be dropped */
    if (weights) GLC_TRY(reserve_weights(data, x->n));
    for (size_t i = 0; weights && i < x->n; i++) GLC_TRY(store_weight(data, i, weights[i]));
    data->rows.x = x->values;
    data->rows.n = x->n;
    data->rows.stride = rows.stride;
    data->rows.x_range = rows.x_range;
    return GLC_OK;
}

glc_status glc_intake_pick_weights(glc_data *data, const double *weights, const size_t *sources) {
    double heaviest = 0;
    for (size_t i = 0; i < glc_min(data->rows.n, GLC_FRAME_ROWS); i++)
        if (isfinite(weights[sources[i]])) heaviest = fmax(heaviest, weights[sources[i]]);
    glc_frame_choose_weight_unit(&data->frame, heaviest);
    GLC_TRY(reserve_weights(data, data->rows.n));
    for (size_t i = 0; i < data->rows.n; i++) GLC_TRY(store_weight(data, i, weights[sources[i]]));
    return GLC_OK;
}
