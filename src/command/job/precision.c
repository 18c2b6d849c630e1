/* The rows are read again from the input. Those of glc_data_read() would be rounded twice on their
 * way back into the frame, and a near tie that moved so would be blamed on the profile. */
#include "command/job/precision.h"

#include "command/runtime/library.h"

#include <stdlib.h>

static bool compare_batch(glc_context *ctx, const glc_result *result, const glc_matrix *rows,
                          size_t first, uint64_t *changed, io_error *error) {
    int32_t *nearest = malloc(rows->n * sizeof *nearest);
    if (!nearest) return io_fail(error, "out of memory");
    glc_predict_options options;
    glc_predict_options_init(&options, sizeof options);
    options.missing = dataset_rule_for_batches(result->model->missing);
    const glc_status status = glc_predict(ctx, result->model, rows, &options, nearest, NULL);
    const int32_t *labels = result->labels + first;
    for (size_t i = 0; status == GLC_OK && i < rows->n; i++)
        *changed +=
            labels[i] >= 0 && labels[i] != nearest[i]; /* a missing weight drops a row too */
    free(nearest);
    return library_check(ctx, status, NULL, error);
}

static bool compare_rows(glc_context *ctx, const dataset *input, const glc_result *result,
                         uint64_t *changed, io_error *error) {
    table_batch batch;
    for (size_t first = 0;; first += batch.features.n) {
        if (!table_read(input->source, &batch, error)) return false;
        if (batch.features.n == 0 && first == result->n) return true;
        if (batch.features.n == 0 || batch.features.n > result->n - first)
            return io_fail(error, "%s changed while it was being read", input_name(input->path));
        if (!compare_batch(ctx, result, &batch.features, first, changed, error)) return false;
    }
}

bool precision_count_changes(const dataset *input, const glc_result *result, const settings *s,
                             uint64_t *changed, io_error *error) {
    const settings modern = {.threads = s->threads, .profile = GLC_PROFILE_MODERN};
    glc_context *ctx = NULL;
    *changed = 0;
    const bool counted = library_open(&modern, GLC_ENGINE_CPU, &ctx, error) &&
                         table_rewind(input->source, error) &&
                         compare_rows(ctx, input, result, changed, error);
    glc_context_destroy(ctx);
    return counted;
}
