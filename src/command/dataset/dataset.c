#include "command/dataset/dataset.h"

#include "command/base/console.h"
#include "command/base/numbers.h"
#include "command/dataset/copies.h"
#include "command/dataset/notation.h"
#include "command/runtime/library.h"
#include "command/runtime/ranks.h"
#include "command/write/json_lines.h"
#include "library/os/caseless.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

unanswered_rule dataset_unanswered_rule(const settings *s, glc_missing missing) {
    if (missing != GLC_MISSING_ERROR) return UNANSWERED_MISSING;
    return s->given[OPTION_MISSING] ? UNANSWERED_ERROR : UNANSWERED_ZEROS;
}

table_options dataset_options(const settings *s) {
    table_options options = s->table;
    options.allow_missing = s->missing != GLC_MISSING_ERROR;
    const bool needs_numbers = s->precomputed || s->haversine || s->given[OPTION_SUBSPACES];
    options.categories = (category_rule)s->categories;
    if (needs_numbers && s->categories == CATEGORIES_AUTO) options.categories = CATEGORIES_NONE;
    options.unanswered = dataset_unanswered_rule(s, (glc_missing)s->missing);
    options.threads = (unsigned)s->threads;
    options.hides_ignored = s->report != NULL;
    options.wants_marks = s->model != NULL;
    options.needs_all_fields = s->annotate && !json_lines_are_wanted(s->annotate, true);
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
    if (!table_coding(input->source)) return true;
    input->categories = calloc(input->d + 1, sizeof *input->categories);
    if (!input->categories) return io_fail(error, "out of memory");
    for (size_t j = 0; j < input->d; j++)
        if (table_feature_value(input->source, j)) input->categories[j] = input->numbers[j];
    return true;
}

bool dataset_share(dataset *input, io_error *error) {
    const rank_place *place = ranks_place();
    uint64_t total = 0;
    return table_share(input->source, place->rank, place->count, &total, error) &&
           copies_compare(input->path, error);
}

const char *dataset_reason_for_dropping(const dataset *input, const settings *s) {
    if (input->empty == input->dropped) return "no values";
    if (input->empty && s->missing != GLC_MISSING_DROP && input->metric == GLC_METRIC_PEARSON)
        return "no values or only equal ones";
    if (input->empty && s->missing != GLC_MISSING_DROP && input->metric == GLC_METRIC_COSINE)
        return "no values or only zeros";
    if (input->metric == GLC_METRIC_PEARSON)
        return s->missing == GLC_MISSING_DROP ? "a missing value or only equal ones"
                                              : "only equal values";
    if (input->metric != GLC_METRIC_COSINE) return "a missing value";
    return s->missing == GLC_MISSING_DROP ? "a missing value or only zeros" : "only zeros";
}

bool dataset_row_is_empty(const glc_matrix *rows, size_t i) {
    size_t j = 0;
    while (j < rows->d && isnan(matrix_value(rows, i, j))) j++;
    return j == rows->d;
}

glc_missing dataset_rule_for_batches(glc_missing missing) {
    return missing == GLC_MISSING_ERROR ? GLC_MISSING_DROP : missing;
}

glc_predict_options dataset_predict_options(glc_missing missing, uint64_t first_row) {
    glc_predict_options options;
    glc_predict_options_init(&options, sizeof options);
    options.first_row = first_row;
    options.missing = dataset_rule_for_batches(missing);
    return options;
}

static void count_empty_rows(dataset *input, const glc_matrix *rows) {
    for (size_t i = 0; i < rows->n; i++) {
        if (!dataset_row_is_empty(rows, i) || input->empty++ > 0) continue;
        const uint64_t line = table_line(input->source, i);
        if (!ranks_are_several() && !table_image(input->source))
            console_notef("%s, %s %" PRIu64 ": the row has no values; such rows keep their places, "
                          "and join no cluster",
                          input_name(input->path), line ? "line" : "row",
                          line ? line : input->rows + i + 1);
    }
}

bool dataset_read(dataset *input, table_batch *batch, io_error *error) {
    if (!table_read(input->source, batch, error)) return false;
    const size_t n = batch->features.n;
    if (n == 0)
        return labeling_finish(&input->classes, input->source, input->path, input->rows, error);
    count_empty_rows(input, &batch->features);
    input->rows += n;
    console_progress("reading", table_progress(input->source), counted(input->rows, "row").text);
    if (!labeling_column(&input->classes)) return true;
    int32_t *classes = labeling_extend(&input->classes, n, error);
    if (classes) memcpy(classes, batch->classes, n * sizeof *classes);
    return classes != NULL;
}

static bool read_shift(dataset *input, const settings *s, io_error *error) {
    input->shift = calloc(input->d, sizeof *input->shift);
    if (!input->shift) return io_fail(error, "out of memory");
    if (glc_strcasecmp(s->shift, "none") == 0) return true;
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

bool dataset_data_options(dataset *input, const settings *s, glc_data_options *options,
                          io_error *error) {
    if (s->shift && !read_shift(input, s, error)) return false;
    glc_data_options_init(options, sizeof *options);
    options->metric = input->metric = (glc_metric)s->metric;
    /* Each category counts like one scaled number, which numbers in their own units would swamp. */
    const bool needs_scale = input->categories && !s->given[OPTION_SCALE];
    options->scale = input->scale = needs_scale ? GLC_SCALE_ZSCORE : (glc_scale)s->scale;
    options->categories = input->categories;
    options->missing = (glc_missing)s->missing;
    options->names = input->has_header ? input->names : NULL;
    options->numbers = input->numbers;
    options->shift = input->shift;
    options->unit = s->unit;
    options->keep_doubles = s->keep_doubles;
    const char *coding = table_coding(input->source);
    const notation written = {table_marks(input->source), span_of(coding ? coding : ""),
                              s->table.na};
    if (!notation_to_note(written, &input->note, error)) return false;
    options->note = input->note;
    input->scaled = input->scale != GLC_SCALE_NONE;
    return true;
}

const char *dataset_column_name(const dataset *input, size_t index, char number[static 24]) {
    const char *name = table_column_name(input->source, index);
    if (name && *name) return name;
    snprintf(number, 24, "%zu", index + 1);
    return number;
}

void dataset_close(dataset *input) {
    glc_data_destroy(input->data);
    table_close(input->source);
    labeling_free(&input->classes);
    free(input->used);
    free(input->categories);
    free(input->shift);
    free(input->settled);
    free(input->note);
    *input = (dataset){0};
}
