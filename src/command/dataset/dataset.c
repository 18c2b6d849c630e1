#include "command/dataset/dataset.h"

#include "command/base/console.h"
#include "command/base/numbers.h"
#include "command/dataset/advice.h"
#include "command/dataset/copies.h"
#include "command/dataset/notation.h"
#include "command/dataset/truncation.h"
#include "command/runtime/library.h"
#include "command/runtime/ranks.h"
#include "library/os/caseless.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

table_options dataset_options(const settings *s) {
    table_options options = s->table;
    options.allow_missing = s->missing != GLC_MISSING_ERROR;
    options.threads = (unsigned)s->threads;
    options.wants_marks = s->model != NULL;
    options.note = console_hear_note;
    return options;
}

bool dataset_open(dataset *input, const char *path, table_options options, labeling classes,
                  io_error *error) {
    *input = (dataset){.path = path, .classes = classes, .is_stream = options.streaming};
    if (classes.is_file && strcmp(path, "-") == 0 && strcmp(classes.source, "-") == 0)
        return io_fail_usage(error, "FILE and its labels cannot both read standard input");
    options.truth = labeling_possible_column(&classes);
    options.truth_is_optional = classes.is_file;
    if (!table_open(path, &options, &input->source, error)) {
        labeling_explain(&classes, classes.has_noise ? "LABELS" : "--truth", error);
        return false;
    }
    labeling_prefer_column(&input->classes, input->source);
    input->d = table_feature_count(input->source);
    input->names = table_feature_names(input->source);
    input->numbers = table_feature_numbers(input->source);
    input->has_header = table_has_header(input->source);
    input->used = calloc(table_column_count(input->source), sizeof *input->used);
    if (!input->used) return io_fail(error, "out of memory");
    for (size_t j = 0; j < input->d; j++) input->used[input->numbers[j] - 1] = true;
    return true;
}

bool dataset_share(dataset *input, io_error *error) {
    const rank_place *place = ranks_place();
    uint64_t total = 0;
    return table_share(input->source, place->rank, place->count, &total, error) &&
           copies_compare(input->path, error);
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

static bool finish_classes(dataset *input, io_error *error) {
    return labeling_finish(&input->classes, input->source, input->path, input->rows, error);
}

bool dataset_row_is_empty(const glc_matrix *rows, size_t i) {
    size_t j = 0;
    while (j < rows->d && isnan(matrix_value(rows, i, j))) j++;
    return j == rows->d;
}

glc_missing dataset_rule_for_batches(glc_missing missing) {
    return missing == GLC_MISSING_ERROR ? GLC_MISSING_DROP : missing;
}

static void count_empty_rows(dataset *input, const glc_matrix *rows) {
    for (size_t i = 0; i < rows->n; i++) {
        if (!dataset_row_is_empty(rows, i) || input->empty++ > 0) continue;
        const uint64_t line = table_line(input->source, i);
        if (!ranks_are_several())
            console_notef("%s, %s %" PRIu64 ": the row has no values; such rows keep their places, "
                          "and join no cluster",
                          input_name(input->path), line ? "line" : "row",
                          line ? line : input->rows + i + 1);
    }
}

bool dataset_read(dataset *input, table_batch *batch, io_error *error) {
    if (!table_read(input->source, batch, error)) return false;
    const size_t n = batch->features.n;
    if (n == 0) return finish_classes(input, error);
    count_empty_rows(input, &batch->features);
    input->rows += n;
    console_progress("reading", table_progress(input->source), counted(input->rows, "row").text);
    if (!labeling_column(&input->classes)) return true;
    int32_t *classes = labeling_extend(&input->classes, n, error);
    if (classes) memcpy(classes, batch->classes, n * sizeof *classes);
    return classes != NULL;
}

static bool is_shifted(const settings *s) {
    return s->shift && glc_strcasecmp(s->shift, "none") != 0;
}

static bool read_shift(dataset *input, const settings *s, io_error *error) {
    input->shift = calloc(input->d, sizeof *input->shift);
    if (!input->shift) return io_fail(error, "out of memory");
    if (!is_shifted(s)) return true;
    const size_t count = parse_reals(s->shift, input->shift, input->d);
    if (count == 0)
        return io_fail_usage(error, "--shift is '%s', expected none or numbers between commas",
                             s->shift);
    if (count != input->d)
        return io_fail_usage(error, "--shift has %s, expected one for each of the %s used in %s",
                             counted(count, "number").text, counted(input->d, "column").text,
                             input_name(input->path));
    return true;
}

static void count_missing(dataset *input, const glc_matrix *rows, glc_missing rule) {
    for (size_t i = 0; i < rows->n; i++) {
        size_t count = 0;
        for (size_t j = 0; j < rows->d; j++) count += isnan(matrix_value(rows, i, j)) != 0;
        if (rule == GLC_MISSING_MEAN && count < rows->d)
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
           finish_classes(input, error);
}

static bool needs_direction(int metric) {
    return metric == GLC_METRIC_COSINE || metric == GLC_METRIC_PEARSON;
}

/* Values that must change would be copied, and a mapped file would then be in memory twice. */
static bool is_used_unchanged(const dataset *input, const settings *s) {
    return !needs_direction(s->metric) && s->metric != GLC_METRIC_RMSD &&
           s->scale == GLC_SCALE_NONE && s->missing == GLC_MISSING_ERROR && !s->table.weights &&
           !labeling_column(&input->classes) && !is_shifted(s) && (s->unit == 0 || s->unit == 1);
}

bool dataset_data_options(dataset *input, const settings *s, glc_data_options *options,
                          io_error *error) {
    if (s->shift && !read_shift(input, s, error)) return false;
    glc_data_options_init(options, sizeof *options);
    options->metric = input->metric = (glc_metric)s->metric;
    options->scale = (glc_scale)s->scale;
    options->missing = (glc_missing)s->missing;
    options->names = input->has_header ? input->names : NULL;
    options->numbers = input->numbers;
    options->shift = input->shift;
    options->unit = s->unit;
    options->keep_doubles = s->keep_doubles;
    const notation written = {table_marks(input->source), s->table.na};
    if (!notation_to_note(written, &input->note, error)) return false;
    options->note = input->note;
    input->scaled = s->scale != GLC_SCALE_NONE;
    return true;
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
    if (mapped) truncation_catch(input->path, &whole);
    const bool can_scale = !s->haversine;
    const bool loaded = (mapped ? adopt_rows(input, &whole, &options, ctx, &seen, error)
                                : stream_rows(input, &options, ctx, &seen, error)) &&
                        count_over_ranks(input, error) &&
                        (s->precomputed || advice_give(&seen, input, can_scale, ctx, error));
    advice_free(&seen);
    if (!table_check_unchanged(input->source, error)) return false;
    return loaded && (!needs_direction(s->metric) || ranks_are_several() ||
                      recount_dropped(input, ctx, error));
}

const char *dataset_column_name(const dataset *input, size_t index, char spare[static 24]) {
    const char *name = table_column_name(input->source, index);
    if (name && *name) return name;
    snprintf(spare, 24, "%zu", index + 1);
    return spare;
}

void dataset_close(dataset *input) {
    glc_data_destroy(input->data);
    table_close(input->source);
    labeling_free(&input->classes);
    free(input->used);
    free(input->shift);
    free(input->note);
    *input = (dataset){0};
}
