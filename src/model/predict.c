/* Labelling new rows: each batch goes through the model's frame, exactly as the fit's rows went
 * through it, and then to the engine. */
#include "core/options.h"
#include "data/matrix.h"
#include "data/sparse.h"
#include "engine/engine.h"
#include "model/model.h"

#include <stdlib.h>

enum { BATCH_VALUES = 1 << 22, MOST_BATCH_ROWS = 1 << 20 };

static const glc_predict_options defaults = {0};

void glc_predict_options_init(glc_predict_options *options, size_t size) {
    glc_options_init(options, size, &defaults, sizeof defaults);
}

typedef struct job {
    glc_context *ctx;
    const glc_full_model *model;
    const glc_matrix *x;
    glc_predict_options options;
    double *row;
    float *working; /* a batch's kept rows, */
    int32_t *found; /* and their labels */
    const char *engine;
} job;

static glc_status check_arguments(job *j, size_t n, size_t d, const int32_t *labels) {
    const glc_model *model = &j->model->view;
    GLC_TRY(glc_options_check_enum(j->ctx, "missing", j->options.missing, GLC_MISSING_MEAN));
    GLC_TRY(glc_options_check_enum(j->ctx, "reserved", j->options.reserved, 0));
    if (!labels && n > 0) return glc_fail(j->ctx, GLC_ERR_ARGUMENT, "labels is NULL");
    if (d != model->d)
        return glc_fail(j->ctx, GLC_ERR_ARGUMENT, "these rows have %zu columns, and the model %zu",
                        d, model->d);
    if (j->options.missing == GLC_MISSING_MEAN && model->missing != GLC_MISSING_MEAN)
        return glc_fail(
            j->ctx, GLC_ERR_ARGUMENT,
            "the model holds no column means; fit it with --missing mean, or use --missing drop");
    if (j->options.missing == GLC_MISSING_ERROR) j->options.missing = model->missing;
    return GLC_OK;
}

static glc_status label_rows(job *j, const glc_rows *rows) {
    /* One plain pass costs about a quarter of a pruned fit. */
    const glc_engine_ops *engine = glc_engine_choose(j->ctx, rows, 1 + j->model->view.k / 4);
    j->engine = engine->name;
    return glc_label_rows(j->ctx, engine, rows, j->model->working_centers, j->model->view.k,
                          j->found);
}

static glc_status label_batch(job *j, size_t first, size_t count, int32_t *labels) {
    const size_t d = j->x->d;
    glc_rows rows = {.x = j->working, .d = d, .stride = d, .metric = j->model->view.metric};
    for (size_t i = first; i < first + count; i++) {
        glc_matrix_read_row(j->x, i, j->row);
        const glc_source_row source = {j->row, j->options.first_row + i + 1, "",
                                       j->options.missing};
        bool kept = false;
        GLC_TRY(
            glc_frame_apply_row(j->ctx, &j->model->frame, &source, j->working + rows.n * d, &kept));
        labels[i] = kept ? (int32_t)rows.n++ : -1;
    }
    if (rows.n == 0) return GLC_OK;
    (void)glc_find_range(j->ctx, rows.x, rows.n, d, d, &rows.x_range);
    GLC_TRY(label_rows(j, &rows));
    for (size_t i = first; i < first + count; i++)
        if (labels[i] >= 0) labels[i] = j->found[labels[i]];
    return GLC_OK;
}

glc_status glc_predict(glc_context *ctx, const glc_model *model, const glc_matrix *x,
                       const glc_predict_options *options, int32_t *labels, const char **engine) {
    if (!ctx || !ctx->open) return GLC_ERR_ARGUMENT;
    if (!model) return glc_fail(ctx, GLC_ERR_ARGUMENT, "model is NULL");
    job j = {ctx, (const glc_full_model *)model, x, defaults,
             .engine = glc_engine_choose(ctx, &(glc_rows){0}, 0)->name};
    GLC_TRY(glc_options_read(ctx, &j.options, sizeof j.options, options));
    GLC_TRY(glc_matrix_check(ctx, x, "the data"));
    GLC_TRY(check_arguments(&j, x->n, x->d, labels));

    const size_t batch = glc_min(x->n, glc_min(MOST_BATCH_ROWS, BATCH_VALUES / x->d));
    j.working = glc_alloc(ctx, batch * x->d, sizeof *j.working);
    j.found = glc_alloc(ctx, batch, sizeof *j.found);
    j.row = glc_alloc(ctx, x->d, sizeof *j.row);
    glc_status status = j.row && j.working && j.found ? GLC_OK : GLC_ERR_MEMORY;
    for (size_t first = 0; first < x->n && status == GLC_OK; first += batch)
        status = label_batch(&j, first, glc_min(batch, x->n - first), labels);
    free(j.row);
    free(j.working);
    free(j.found);
    if (engine) *engine = j.engine;
    return status;
}

static glc_status label_sparse(job *j, const glc_sparse_matrix *x, glc_sparse_store *store,
                               int32_t *labels) {
    const glc_sparse_source source = {x, &j->model->frame, j->options.first_row, j->options.missing,
                                      NULL};
    glc_rows rows;
    GLC_TRY(glc_sparse_normalize(j->ctx, &source, store, &rows));
    j->found = glc_alloc(j->ctx, rows.n, sizeof *j->found);
    if (!j->found) return GLC_ERR_MEMORY;
    if (rows.n > 0) GLC_TRY(label_rows(j, &rows));
    for (size_t i = 0; i < x->n; i++) labels[i] = -1;
    for (size_t i = 0; i < rows.n; i++) labels[store->sources[i]] = j->found[i];
    return GLC_OK;
}

glc_status glc_predict_sparse(glc_context *ctx, const glc_model *model, const glc_sparse_matrix *x,
                              const glc_predict_options *options, int32_t *labels,
                              const char **engine) {
    if (!ctx || !ctx->open) return GLC_ERR_ARGUMENT;
    if (!model) return glc_fail(ctx, GLC_ERR_ARGUMENT, "model is NULL");
    job j = {ctx, (const glc_full_model *)model, NULL, defaults,
             .engine = glc_engine_choose(ctx, &(glc_rows){0}, 0)->name};
    GLC_TRY(glc_options_read(ctx, &j.options, sizeof j.options, options));
    GLC_TRY(glc_sparse_check(ctx, x, j.options.first_row));
    GLC_TRY(check_arguments(&j, x->n, x->d, labels));
    if (!j.model->frame.only_normalizes)
        return glc_fail(ctx, GLC_ERR_ARGUMENT,
                        "sparse rows need a model fitted with --metric cosine, and without --scale "
                        "or --missing mean; give this one dense rows");

    glc_sparse_store store = {0};
    const glc_status status = label_sparse(&j, x, &store, labels);
    glc_sparse_store_free(&store);
    free(j.found);
    if (engine) *engine = j.engine;
    return status;
}
