/* The public search: queries go through the data set's frame, and answers come back in the input's
 * row numbers and units. */
#include "library/core/options.h"
#include "library/data/dropped.h"
#include "library/data/matrix.h"
#include "library/methods/neighbors/search.h"

#include <glcluster/neighbors.h>
#include <stdlib.h>

static const glc_neighbors_options defaults = {.k = 5, .missing = GLC_MISSING_AS_FITTED};

void glc_neighbors_options_init(glc_neighbors_options *options, size_t size) {
    glc_options_init(options, size, &defaults, sizeof defaults);
}

typedef struct job {
    glc_data *data;
    const glc_matrix *queries; /* or NULL */
    glc_neighbors_options options;
    glc_neighbor_search search;
    /* The kept queries. */
    glc_rows rows;
    float *values;
    glc_doubles doubles;
    bool *is_kept; /* for each query */
    double *row;
} job;

static glc_status check_queries(job *j) {
    const glc_data *data = j->data;
    GLC_TRY(glc_matrix_check(data->ctx, j->queries, "the queries"));
    if (j->queries->d != data->rows.d)
        return glc_fail(data->ctx, GLC_ERR_ARGUMENT,
                        "the queries have %zu columns, and the data %zu", j->queries->d,
                        data->rows.d);
    return glc_missing_resolve(data->ctx, &j->options.missing, data->missing, "data set");
}

static glc_status check_arguments(job *j) {
    const glc_data *data = j->data;
    glc_context *ctx = data->ctx;
    GLC_TRY(glc_options_check_enum(ctx, "missing", j->options.missing, GLC_MISSING_MEDIAN));
    if (glc_is_sparse(&data->rows) || data->rows.metric == GLC_METRIC_RMSD)
        return glc_fail(ctx, GLC_ERR_ARGUMENT,
                        "the search for neighbors takes dense rows, under any metric but RMSD");
    if (data->input.total > INT32_MAX || (j->queries && j->queries->n > INT32_MAX))
        return glc_fail(ctx, GLC_ERR_UNSUPPORTED, "the search for neighbors takes at most %d rows",
                        INT32_MAX);
    const size_t most = data->rows.n - !j->queries;
    if (most == 0)
        return glc_fail(ctx, GLC_ERR_DATA, "there is only one row to use, so it has no neighbors");
    if (j->options.k < 1 || j->options.k > most)
        return glc_fail(ctx, GLC_ERR_ARGUMENT, "k is %u, expected 1..%zu, the number of %srows%s",
                        j->options.k, most, j->queries ? "" : "other ",
                        data->dropped_count ? " that were not dropped" : "");
    return j->queries ? check_queries(j) : GLC_OK;
}

static glc_status frame_queries(job *j) {
    const glc_data *data = j->data;
    glc_context *ctx = data->ctx;
    const size_t n = j->queries->n;
    const size_t d = j->queries->d;
    j->values = glc_alloc(ctx, n, d * sizeof *j->values);
    j->is_kept = glc_alloc(ctx, n, sizeof *j->is_kept);
    j->row = glc_alloc(ctx, data->doubles.values ? n : 1, d * sizeof *j->row);
    if (!j->values || !j->is_kept || !j->row) return GLC_ERR_MEMORY;
    j->doubles.values = data->doubles.values ? j->row : NULL;
    j->rows = (glc_rows){.x = j->values, .d = d, .stride = d, .metric = data->rows.metric};
    for (size_t i = 0; i < n; i++) {
        double *row = j->doubles.values ? j->row + j->rows.n * d : j->row;
        glc_matrix_read_row(j->queries, i, row);
        const glc_source_row source = {row, i + 1, "the queries' ", j->options.missing};
        GLC_TRY(glc_frame_apply_row(ctx, &data->frame, &source, j->values + j->rows.n * d,
                                    &j->is_kept[i]));
        j->rows.n += j->is_kept[i];
    }
    glc_doubles_finish(&j->doubles, &data->frame, &j->rows, NULL, 0);
    return GLC_OK;
}

static glc_status search(job *j) {
    glc_data *data = j->data;
    glc_neighbor_search *s = &j->search;
    *s = (glc_neighbor_search){data, j->options.k, .is_own = !j->queries,
                               .queries = j->queries ? &j->rows : &data->rows,
                               .doubles = j->queries ? &j->doubles : &data->doubles};
    const size_t count = s->queries->n;
    s->rows = glc_alloc(data->ctx, count, s->k * sizeof *s->rows);
    s->dist2 = glc_alloc(data->ctx, count, s->k * sizeof *s->dist2);
    if (!s->rows || !s->dist2) return GLC_ERR_MEMORY;

    /* For the chooser, the k of a k-means fit that costs as much. A tree spares narrow rows. */
    double upload_seconds = 0;
    GLC_TRY(glc_data_enter(data, 1 + count / (data->rows.d > 8 ? 8 : 128), &upload_seconds));
    const glc_status status = count > 0 ? glc_neighbor_search_run(s) : GLC_OK;
    glc_engine_leave(data->ctx);
    return status;
}

static void write_answers(const job *j, int32_t *indices, double *distances) {
    const glc_data *data = j->data;
    const glc_neighbor_search *s = &j->search;
    const size_t n = j->queries ? j->queries->n : data->input.total;
    const int exponent = glc_frame_length_exponent(&data->frame);
    for (size_t i = 0, from = 0; i < n; i++) {
        size_t unused = 0;
        const bool kept = j->queries ? j->is_kept[i] : glc_data_kept_row(data, i, &unused);
        for (size_t to = i * s->k; to < (i + 1) * s->k; to++, from += kept) {
            if (indices) indices[to] = kept ? (int32_t)glc_data_input_row(data, s->rows[from]) : -1;
            if (distances)
                distances[to] =
                    kept ? ldexp(glc_rule_length(data->rows.metric, s->dist2[from]), exponent)
                         : NAN;
        }
    }
}

glc_status glc_neighbors(glc_data *data, const glc_matrix *queries,
                         const glc_neighbors_options *options, int32_t *indices, double *distances,
                         const char **engine) {
    job j = {data, queries, .options = defaults};
    GLC_TRY(glc_data_check_finished(data));
    GLC_TRY(glc_options_read(data->ctx, &j.options, sizeof j.options, options));
    GLC_TRY(check_arguments(&j));
    glc_status status = queries ? frame_queries(&j) : GLC_OK;
    if (status == GLC_OK) status = search(&j);
    if (status == GLC_OK) write_answers(&j, indices, distances);
    if (status == GLC_OK && engine) *engine = data->points->engine->name;
    free(j.values);
    free(j.is_kept);
    free(j.row);
    free(j.search.rows);
    free(j.search.dist2);
    return status;
}
