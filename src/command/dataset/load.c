/* dataset_load(): a whole table goes into the library, mapped where it lies or batch by batch. */
#include "command/dataset/advice.h"
#include "command/dataset/dataset.h"
#include "command/runtime/library.h"
#include "command/runtime/ranks.h"
#include "command/write/temporary.h"
#include "library/os/caseless.h"
#include "library/os/command/process.h"

#include <math.h>
#include <stdlib.h>

static char truncation_message[1024];

static void report_truncation(void) {
    os_write(OS_STDERR, truncation_message, strlen(truncation_message));
    temporary_remove_all();
}

/* A mapped file that is cut short faults in whichever thread reads past its new end. */
static void catch_truncation(const char *path, const glc_matrix *rows) {
    snprintf(truncation_message, sizeof truncation_message,
             "glcluster: error: %.800s was cut short or became unreadable during the run; leave it "
             "alone until the end, or use a copy\n",
             path);
    os_catch_lost_pages(rows->values, rows->n * matrix_row_bytes(rows), report_truncation);
}

static bool count_over_ranks(dataset *input, io_error *error) {
    uint64_t rows = input->rows;
    uint64_t dropped = input->dropped;
    if (!ranks_sum(&rows, error) || !ranks_sum(&dropped, error) ||
        !ranks_sum(&input->filled, error))
        return false;
    input->rows = (size_t)rows;
    input->dropped = (size_t)dropped;
    return true;
}

static void count_missing(dataset *input, const glc_matrix *rows, glc_missing rule) {
    for (size_t i = 0; i < rows->n; i++) {
        size_t count = 0;
        for (size_t j = 0; j < rows->d; j++) /* a category's indicators are one value */
            count += isnan(matrix_value(rows, i, j)) &&
                     (j == 0 || input->numbers[j] != input->numbers[j - 1]);
        if (missing_is_filled(rule) && !dataset_row_is_empty(rows, i))
            input->filled += count;
        else
            input->dropped += count > 0;
    }
}

/* Under `error` the library would refuse an empty row's NaNs. */
static glc_status append_around_empty_rows(dataset *input, const table_batch *batch) {
    const glc_matrix *rows = &batch->features;
    glc_status status = GLC_OK;
    for (size_t first = 0, end = 0; first < rows->n && status == GLC_OK; first = ++end) {
        while (end < rows->n && !dataset_row_is_empty(rows, end)) end++;
        glc_matrix run = *rows;
        run.values = (const char *)rows->values + first * matrix_row_bytes(rows);
        run.n = end - first;
        status = glc_data_append(input->data, &run, batch->weights ? batch->weights + first : NULL);
        if (status != GLC_OK || end == rows->n) break;
        status = glc_data_skip(input->data, 1);
        input->dropped++;
    }
    return status;
}

static bool stream_rows(dataset *input, const glc_data_options *options, glc_context *ctx,
                        advice *seen, io_error *error) {
    glc_status status = glc_data_create(ctx, input->d, options, &input->data);
    for (table_batch batch; status == GLC_OK;) {
        if (!dataset_read(input, &batch, error)) return false;
        if (batch.features.n == 0) break;
        if (!advice_observe(seen, &batch.features, error)) return false;
        if (options->missing == GLC_MISSING_ERROR) {
            status = append_around_empty_rows(input, &batch);
        } else {
            count_missing(input, &batch.features, options->missing);
            status = glc_data_append(input->data, &batch.features, batch.weights);
        }
    }
    if (status == GLC_OK) status = glc_data_finish(input->data);
    return library_check(ctx, status, input->path, error);
}

static bool adopt_rows(dataset *input, const glc_matrix *whole, const glc_data_options *options,
                       glc_context *ctx, advice *seen, io_error *error) {
    input->rows = whole->n;
    const glc_status status = glc_data_from_matrix(ctx, whole, NULL, options, &input->data);
    return library_check(ctx, status, input->path, error) && advice_observe(seen, whole, error) &&
           labeling_finish(&input->classes, input->source, input->path, input->rows, error);
}

/* Values that must change would be copied, and a mapped file would then be in memory twice. */
static bool is_used_unchanged(const dataset *input, const settings *s) {
    return !metric_is_angular(s->metric) && s->metric != GLC_METRIC_RMSD && !input->scaled &&
           !input->categories && s->missing == GLC_MISSING_ERROR && !s->table.weights &&
           !labeling_column(&input->classes) &&
           (!s->shift || glc_strcasecmp(s->shift, "none") == 0) && (s->unit == 0 || s->unit == 1);
}

/* Which rows lack a direction may show only after scaling, so the data set is asked. */
static bool recount_dropped(dataset *input, glc_context *ctx, io_error *error) {
    const size_t step = 1 + 65536 / input->d;
    double *values = calloc(step * input->d, sizeof *values);
    if (!values) return io_fail(error, "out of memory");
    glc_status status = GLC_OK;
    input->dropped = 0;
    for (size_t first = 0; first < input->rows && status == GLC_OK; first += step) {
        const size_t count = input->rows - first < step ? input->rows - first : step;
        status = glc_data_read(input->data, first, count, values);
        for (size_t i = 0; i < count; i++) input->dropped += isnan(values[i * input->d]) != 0;
    }
    free(values);
    return library_check(ctx, status, input->path, error);
}

bool dataset_load(dataset *input, const settings *s, glc_context *ctx, io_error *error) {
    glc_data_options options;
    if (!dataset_data_options(input, s, &options, error)) return false;
    glc_matrix whole;
    advice seen = {0};
    const bool mapped = is_used_unchanged(input, s) && table_mapped(input->source, &whole);
    options.mapped = mapped;
    if (mapped) catch_truncation(input->path, &whole);
    const bool can_scale = !s->haversine;
    const bool loaded = (mapped ? adopt_rows(input, &whole, &options, ctx, &seen, error)
                                : stream_rows(input, &options, ctx, &seen, error)) &&
                        count_over_ranks(input, error) &&
                        (s->precomputed || advice_give(&seen, input, can_scale, ctx, error));
    advice_free(&seen);
    if (!table_check_unchanged(input->source, error)) return false;
    return loaded && (!metric_is_angular(s->metric) || ranks_are_several() ||
                      recount_dropped(input, ctx, error));
}
