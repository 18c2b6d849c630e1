/* No one code lies equally far from all centers: zeros are nearer to a mixed cluster than to a pure
 * one, and the overall shares are nearer to a large one. But a row that is given the shares of
 * center c lies at no distance from c in that category. So each center's are tried, and those that
 * bring the row nearest to any center are kept. That takes O(k^2 d) for such a row. */
#include "command/dataset/unseen.h"

#include "command/runtime/library.h"

#include <math.h>

enum { TRIAL_VALUES = 1 << 20 };

typedef struct trials {
    const glc_model *model;
    const bool *unseen;
    double *rows;    /* the batch */
    size_t *pending; /* the rows of it that have such a value */
    size_t count;
    double *values, *distances; /* of k trials for each of some of those */
} trials;

static void give_shares(const trials *t, size_t row, size_t center, double *to) {
    const size_t d = t->model->d;
    for (size_t j = 0; j < d; j++)
        to[j] = t->unseen[row * d + j] ? t->model->centers[center * d + j] : t->rows[row * d + j];
}

static glc_status settle_some(const trials *t, const size_t *rows, size_t count, glc_context *ctx,
                              const glc_predict_options *options) {
    const size_t d = t->model->d;
    const size_t k = t->model->k;
    for (size_t i = 0; i < count * k; i++) give_shares(t, rows[i / k], i % k, t->values + i * d);
    const glc_matrix x = {t->values, count * k, d, 0, GLC_FLOAT64};
    const glc_status status =
        glc_predict_nearest(ctx, t->model, &x, options, 1, NULL, t->distances, NULL);
    for (size_t i = 0; status == GLC_OK && i < count; i++) {
        const double *distances = t->distances + i * k;
        size_t best = 0;
        for (size_t c = 1; c < k; c++)
            if (distances[c] < distances[best] || isnan(distances[best])) best = c;
        give_shares(t, rows[i], best, t->rows + rows[i] * d);
    }
    return status;
}

bool unseen_settle(dataset *input, glc_context *ctx, const glc_model *model, glc_missing missing,
                   table_batch *batch, io_error *error) {
    if (!batch->unseen) return true;
    const size_t n = batch->features.n;
    const size_t d = model->d;
    const size_t step = 1 + TRIAL_VALUES / (model->k * d);
    const size_t most = (step < n ? step : n) * model->k;
    free(input->settled);
    input->settled = malloc(n * d * sizeof(double));
    trials t = {model,
                batch->unseen,
                input->settled,
                malloc(n * sizeof(size_t)),
                0,
                malloc(most * d * sizeof(double)),
                malloc(most * sizeof(double))};
    const bool has_room = t.rows && t.pending && t.values && t.distances;
    if (has_room)
        batch->features.values = memcpy(t.rows, batch->features.values, n * d * sizeof(double));
    for (size_t i = 0; has_room && i < n; i++)
        if (memchr(t.unseen + i * d, true, d)) t.pending[t.count++] = i;

    const glc_predict_options options = dataset_predict_options(missing, 0);
    glc_status status = GLC_OK;
    for (size_t i = 0; i < t.count && status == GLC_OK; i += step)
        status =
            settle_some(&t, t.pending + i, t.count - i < step ? t.count - i : step, ctx, &options);
    free(t.pending);
    free(t.values);
    free(t.distances);
    return has_room ? library_check(ctx, status, input->path, error)
                    : io_fail(error, "out of memory");
}
