#include "cli/dataset.h"

#include "cli/console.h"
#include "cli/library.h"
#include "cli/numbers.h"

#include <stdlib.h>
#include <strings.h>

static void on_note(void *user, const char *message) {
    (void)user;
    console_note(message);
}

static bool is_shifted(const settings *s) {
    return s->shift && strcasecmp(s->shift, "none") != 0;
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

bool dataset_open(dataset *input, const settings *s, io_error *error) {
    table_options options = s->table;
    options.allow_missing = s->missing != GLC_MISSING_ERROR;
    options.threads = (unsigned)s->threads;
    options.note = on_note;
    input->path = s->operand;
    if (!table_open(input->path, &options, &input->source, error)) return false;
    input->d = table_feature_count(input->source);
    input->names = table_feature_names(input->source);
    input->has_header = table_has_header(input->source);
    return !s->shift || read_shift(input, s, error);
}

static bool stream_rows(dataset *input, glc_context *ctx, io_error *error) {
    for (uint64_t rows = 0;;) {
        table_batch batch;
        if (!table_read(input->source, &batch, error)) return false;
        if (batch.features.n == 0) break;
        const glc_status status = glc_data_append(input->data, &batch.features, batch.weights);
        if (!library_check(ctx, status, input->path, error)) return false;
        rows += batch.features.n;
        console_progress("reading", table_progress(input->source), counted(rows, "row").text);
    }
    return library_check(ctx, glc_data_finish(input->data), input->path, error);
}

/* Values that must change would be copied, and a mapped file would then be in memory twice. */
static bool is_used_unchanged(const settings *s) {
    return s->scale == GLC_SCALE_NONE && s->missing == GLC_MISSING_ERROR && !s->table.weights &&
           !is_shifted(s) && (s->unit == 0 || s->unit == 1);
}

/* Whether they say more than 1, 2, 3..., which is how the library counts columns anyway. */
static bool has_telling_names(const dataset *input) {
    uint64_t number = 0;
    for (size_t j = 0; j < input->d; j++)
        if (!parse_integer(input->names[j], &number) || number != j + 1) return true;
    return false;
}

bool dataset_load(dataset *input, const settings *s, glc_context *ctx, io_error *error) {
    glc_data_options options;
    glc_data_options_init(&options, sizeof options);
    options.scale = (glc_scale)s->scale;
    options.missing = (glc_missing)s->missing;
    options.names = has_telling_names(input) ? input->names : NULL;
    options.shift = input->shift;
    options.unit = s->unit;

    glc_matrix whole;
    const bool mapped = is_used_unchanged(s) && table_mapped(input->source, &whole);
    const glc_status status = mapped
                                  ? glc_data_from_matrix(ctx, &whole, NULL, &options, &input->data)
                                  : glc_data_create(ctx, input->d, &options, &input->data);
    return library_check(ctx, status, input->path, error) &&
           (mapped || stream_rows(input, ctx, error));
}

void dataset_close(dataset *input) {
    glc_data_destroy(input->data);
    table_close(input->source);
    free(input->shift);
    *input = (dataset){0};
}
