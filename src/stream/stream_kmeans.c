/* STREAM with k-means as its reducer: the paper's STREAM-GPU, and on the cpu engine its STREAM-KM.
 */
#include "stream/levels.h"
#include "stream/quick_start.h"

#include <stdlib.h>

/* A summary need not be a local optimum: after k-means++, two iterations give nearly all there is.
 */
enum { ITERATIONS = 2 };

/* As in the paper, the engine labels and the host averages. */
static glc_status iterate(glc_points *points, const glc_summaries *in, glc_summaries *centers) {
    int32_t *labels = glc_alloc(points->ctx, in->count, sizeof *labels);
    glc_status status = labels ? GLC_OK : GLC_ERR_MEMORY;
    for (int i = 0; i < ITERATIONS && status == GLC_OK; i++) {
        const size_t k = centers->count;
        status = points->engine->nearest(points, centers->means, k, labels);
        centers->count = 0;
        if (status == GLC_OK)
            status = glc_summaries_add_groups(points->ctx, centers, in, labels, k);
    }
    free(labels);
    return status;
}

static glc_status reduce(const glc_stream_setting *setting, uint64_t number,
                         const glc_summaries *in, glc_summaries *out) {
    glc_context *ctx = setting->ctx;
    const size_t wanted = (size_t)GLC_CENTERS_PER_CLUSTER * setting->options.k;
    const glc_rows rows = glc_summaries_rows(ctx, in);
    glc_random random = glc_random_stream(setting->options.seed, GLC_RANDOM_STREAM, number);
    glc_summaries centers = {.d = in->d};
    glc_points *points = NULL;
    glc_status status = glc_summaries_reserve(ctx, &centers, wanted);
    glc_start start = {wanted, 0, centers.means};
    if (status == GLC_OK) status = glc_points_open(ctx, setting->engine, &rows, &points);
    if (status == GLC_OK) status = glc_start_quick(points, in->masses, &random, &start);
    centers.count = start.count;
    if (status == GLC_OK) status = iterate(points, in, &centers);
    if (status == GLC_OK) status = glc_summaries_append(ctx, out, &centers);
    glc_points_close(points);
    glc_summaries_free(&centers);
    return status;
}

static glc_status create(const glc_stream_setting *setting, void **state) {
    return glc_levels_create(setting, reduce, state);
}

const glc_method_ops glc_stream_kmeans_method = {
    .prepare = glc_levels_prepare,
    .create = create,
    .destroy = glc_levels_destroy,
    .absorb = glc_levels_absorb,
    .summarize = glc_levels_summarize,
    .put = glc_levels_put,
    .get = glc_levels_get,
};
