/* Labelling new rows: each batch goes through the model's frame, exactly as the fit's rows went
 * through it, and then to the engine. */
#include "library/core/options.h"
#include "library/data/matrix.h"
#include "library/data/sparse.h"
#include "library/engines/neighbors.h"
#include "library/models/gmm.h"
#include "library/models/kind.h"

#include <math.h>
#include <stdlib.h>

enum { BATCH_VALUES = 1 << 22, MOST_BATCH_ROWS = 1 << 20 };

static const glc_predict_options defaults = {.missing = GLC_MISSING_AS_FITTED};

void glc_predict_options_init(glc_predict_options *options, size_t size) {
    glc_options_init(options, size, &defaults, sizeof defaults);
}

typedef struct job {
    glc_context *ctx;
    const glc_full_model *model;
    const glc_model_kind *kind;
    const glc_matrix *x;
    glc_predict_options options;
    double *row;
    float *working; /* a batch's kept rows, */
    int32_t *found; /* and `width` clusters for each */
    size_t width;
    int32_t *places;
    const char *engine;
} job;

static glc_status check_arguments(job *j, size_t n, size_t d, const void *answers,
                                  const char *name) {
    const glc_model *model = &j->model->view;
    if (!answers && n > 0) return glc_fail(j->ctx, GLC_ERR_ARGUMENT, "%s is NULL", name);
    if (d != model->d)
        return glc_fail(j->ctx, GLC_ERR_ARGUMENT, "these rows have %zu columns, and the model %zu",
                        d, model->d);
    return glc_missing_resolve(j->ctx, &j->options.missing, model->missing, "model");
}

static glc_batch batch_of(job *j, const glc_rows *rows) {
    /* One plain pass costs about a quarter of a pruned fit. */
    const glc_engine_ops *engine = glc_engine_choose(j->ctx, rows, 1 + j->model->view.k / 4);
    j->engine = j->kind->on_host ? glc_cpu_engine.name : engine->name;
    return (glc_batch){j->ctx, engine, j->model, rows};
}

static glc_status label_rows(job *j, const glc_rows *rows) {
    const glc_batch batch = batch_of(j, rows);
    if (j->kind->predict_soft)
        return j->kind->predict_soft(&batch, (glc_soft_query){.labels = j->found});
    if (j->kind->label) return j->kind->label(&batch, j->found);
    return glc_label_rows(j->ctx, batch.engine, rows, j->model->working_centers, j->model->view.k,
                          j->found);
}

/* Leaves in j->places where each row went among the kept ones, or -1. */
static glc_status frame_batch(job *j, size_t first, size_t count, glc_rows *rows) {
    const size_t d = j->x->d;
    *rows = (glc_rows){.x = j->working, .d = d, .stride = d, .metric = j->model->view.metric};
    for (size_t i = 0; i < count; i++) {
        glc_matrix_read_row(j->x, first + i, j->row);
        const glc_source_row source = {j->row, j->options.first_row + first + i + 1, "",
                                       j->options.missing};
        bool kept = false;
        GLC_TRY(glc_frame_apply_row(j->ctx, &j->model->frame, &source, j->working + rows->n * d,
                                    &kept));
        j->places[i] = kept ? (int32_t)rows->n++ : -1;
    }
    if (rows->n > 0) (void)glc_find_range(j->ctx, rows->x, rows->n, d, d, &rows->x_range);
    return GLC_OK;
}

/* Answers for `count` rows from `first` on, in their part of `answers`. */
typedef glc_status (*batch_step)(job *j, size_t first, size_t count, void *answers);

static glc_status label_batch(job *j, size_t first, size_t count, void *answers) {
    int32_t *labels = (int32_t *)answers + first;
    glc_rows rows;
    GLC_TRY(frame_batch(j, first, count, &rows));
    if (rows.n > 0) GLC_TRY(label_rows(j, &rows));
    for (size_t i = 0; i < count; i++) labels[i] = j->places[i] < 0 ? -1 : j->found[j->places[i]];
    return GLC_OK;
}

static glc_status membership_batch(job *j, size_t first, size_t count, void *answers) {
    const size_t k = j->model->view.k;
    float *memberships = (float *)answers + first * k;
    glc_rows rows;
    GLC_TRY(frame_batch(j, first, count, &rows));
    const glc_batch batch = batch_of(j, &rows);
    if (rows.n > 0)
        GLC_TRY(j->kind->predict_soft(&batch, (glc_soft_query){.memberships = memberships}));
    /* Kept rows move down to their own places, so the last goes first. */
    for (size_t i = count; rows.n < count && i-- > 0;)
        for (size_t c = 0; c < k; c++)
            memberships[i * k + c] =
                j->places[i] < 0 ? NAN : memberships[(size_t)j->places[i] * k + c];
    return GLC_OK;
}

typedef struct nearest_centers {
    int32_t *clusters;
    double *distances;
} nearest_centers;

static glc_status search_centers(job *j, const glc_rows *rows, float *keys) {
    const glc_rows centers = {.x = j->model->working_centers,
                              .n = j->model->view.k,
                              .d = rows->d,
                              .stride = rows->d,
                              .metric = rows->metric};
    return glc_search_rows(
        j->ctx, batch_of(j, rows).engine, &centers, (glc_index){.k = j->width},
        &(glc_queries){rows->n, rows->x, .rows = (uint32_t *)j->found, .keys = keys});
}

static glc_status nearest_batch(job *j, size_t first, size_t count, void *answers) {
    const nearest_centers *out = answers;
    glc_rows rows;
    GLC_TRY(frame_batch(j, first, count, &rows));
    float *keys = glc_alloc(j->ctx, rows.n * j->width, sizeof *keys);
    if (!keys) return GLC_ERR_MEMORY;
    const glc_status status = rows.n > 0 ? search_centers(j, &rows, keys) : GLC_OK;
    const double unit = ldexp(1, glc_frame_length_exponent(&j->model->frame));
    for (size_t i = 0, from = 0; i < count && status == GLC_OK; i++) {
        const bool kept = j->places[i] >= 0;
        const size_t end = (first + i + 1) * j->width;
        for (size_t to = end - j->width; to < end; to++, from += kept) {
            if (out->clusters) out->clusters[to] = kept ? j->found[from] : -1;
            if (out->distances)
                out->distances[to] = kept ? unit * glc_rule_length(rows.metric, keys[from]) : NAN;
        }
    }
    free(keys);
    return status == GLC_OK ? glc_report(j->ctx, "nearest centers", first + count, j->x->n)
                            : status;
}

static glc_status run_batches(job *j, batch_step step, void *answers) {
    const glc_matrix *x = j->x;
    const size_t batch =
        glc_min(x->n, glc_min(MOST_BATCH_ROWS, BATCH_VALUES / glc_max(x->d, j->width)));
    j->working = glc_alloc(j->ctx, batch * x->d, sizeof *j->working);
    j->places = glc_alloc(j->ctx, batch, sizeof *j->places);
    j->found = glc_alloc(j->ctx, batch * j->width, sizeof *j->found);
    j->row = glc_alloc(j->ctx, x->d, sizeof *j->row);
    glc_status status = j->row && j->working && j->places && j->found ? GLC_OK : GLC_ERR_MEMORY;
    for (size_t first = 0; first < x->n && status == GLC_OK; first += batch)
        status = step(j, first, glc_min(batch, x->n - first), answers);
    free(j->row);
    free(j->working);
    free(j->places);
    free(j->found);
    return status;
}

static glc_status begin(job *j, glc_context *ctx, const glc_model *model,
                        const glc_predict_options *options) {
    if (!ctx || !ctx->open) return GLC_ERR_ARGUMENT;
    if (!model) return glc_fail(ctx, GLC_ERR_ARGUMENT, "model is NULL");
    j->ctx = ctx;
    j->width = 1;
    j->model = (const glc_full_model *)model;
    j->kind = glc_model_kind_of(model->algorithm);
    j->engine = glc_engine_choose(ctx, &(glc_rows){0}, 0)->name;
    return glc_options_read(ctx, &j->options, sizeof j->options, options);
}

glc_status glc_predict(glc_context *ctx, const glc_model *model, const glc_matrix *x,
                       const glc_predict_options *options, int32_t *labels, const char **engine) {
    job j = {.x = x, .options = defaults};
    GLC_TRY(begin(&j, ctx, model, options));
    GLC_TRY(glc_matrix_check(ctx, x, "the data"));
    GLC_TRY(check_arguments(&j, x->n, x->d, labels, "labels"));
    const glc_status status = run_batches(&j, label_batch, labels);
    if (engine) *engine = j.engine;
    return status;
}

glc_status glc_predict_memberships(glc_context *ctx, const glc_model *model, const glc_matrix *x,
                                   const glc_predict_options *options, float *memberships,
                                   const char **engine) {
    job j = {.x = x, .options = defaults};
    GLC_TRY(begin(&j, ctx, model, options));
    if (!j.kind->predict_soft)
        return glc_fail(ctx, GLC_ERR_ARGUMENT,
                        "this model puts each row in one cluster; only those of fcm and gmm have "
                        "memberships");
    GLC_TRY(glc_matrix_check(ctx, x, "the data"));
    GLC_TRY(check_arguments(&j, x->n, x->d, memberships, "memberships"));
    const glc_status status = run_batches(&j, membership_batch, memberships);
    if (engine) *engine = j.engine;
    return status;
}

glc_status glc_predict_nearest(glc_context *ctx, const glc_model *model, const glc_matrix *x,
                               const glc_predict_options *options, uint32_t count,
                               int32_t *clusters, double *distances, const char **engine) {
    job j = {.x = x, .options = defaults};
    GLC_TRY(begin(&j, ctx, model, options));
    if (model->algorithm == GLC_ALGORITHM_KMEDOIDS && j.model->parameter_count > 0)
        return glc_fail(ctx, GLC_ERR_ARGUMENT,
                        "this model was fitted to a matrix of distances, so its rows hold their "
                        "distances to the medoids already");
    if (model->metric == GLC_METRIC_RMSD)
        return glc_fail(ctx, GLC_ERR_ARGUMENT,
                        "the search for the nearest centers takes any metric but RMSD");
    if (count < 1 || count > model->k)
        return glc_fail(ctx, GLC_ERR_ARGUMENT, "count is %u, expected 1..%zu, the model's clusters",
                        count, model->k);
    j.width = count;
    nearest_centers out;
    out.clusters = clusters;
    out.distances = distances;
    GLC_TRY(glc_matrix_check(ctx, x, "the data"));
    GLC_TRY(check_arguments(&j, x->n, x->d, &out, "the answers"));
    const glc_status status = run_batches(&j, nearest_batch, &out);
    if (engine) *engine = j.engine;
    return status;
}

static glc_status log_likelihood_batch(job *j, size_t first, size_t count, void *answers) {
    double *logs = (double *)answers + first;
    glc_rows rows;
    GLC_TRY(frame_batch(j, first, count, &rows));
    if (rows.n > 0) GLC_TRY(glc_mixture_log_likelihoods(j->ctx, j->model, &rows, logs));
    for (size_t i = count; i-- > 0;) logs[i] = j->places[i] < 0 ? NAN : logs[j->places[i]];
    return GLC_OK;
}

glc_status glc_predict_log_likelihoods(glc_context *ctx, const glc_model *model,
                                       const glc_matrix *x, const glc_predict_options *options,
                                       double *log_likelihoods) {
    job j = {.x = x, .options = defaults};
    GLC_TRY(begin(&j, ctx, model, options));
    if (model->algorithm != GLC_ALGORITHM_GMM)
        return glc_fail(ctx, GLC_ERR_ARGUMENT, "only a Gaussian mixture has likelihoods");
    GLC_TRY(glc_matrix_check(ctx, x, "the data"));
    GLC_TRY(check_arguments(&j, x->n, x->d, log_likelihoods, "log_likelihoods"));
    return run_batches(&j, log_likelihood_batch, log_likelihoods);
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
    job j = {.options = defaults};
    GLC_TRY(begin(&j, ctx, model, options));
    GLC_TRY(glc_sparse_check(ctx, x, j.options.first_row));
    GLC_TRY(check_arguments(&j, x->n, x->d, labels, "labels"));
    if (j.kind->label || j.kind->predict_soft)
        return glc_fail(ctx, GLC_ERR_ARGUMENT, "this model's algorithm takes dense rows alone");
    if (model->metric != GLC_METRIC_COSINE || !j.model->frame.only_normalizes)
        return glc_fail(
            ctx, GLC_ERR_ARGUMENT,
            "sparse rows need a model fitted with `GLC_METRIC_COSINE`, and without `scale`, "
            "`categories` or filled-in values; give this one dense rows");

    glc_sparse_store store = {0};
    const glc_status status = label_sparse(&j, x, &store, labels);
    glc_sparse_store_free(&store);
    free(j.found);
    if (engine) *engine = j.engine;
    return status;
}
