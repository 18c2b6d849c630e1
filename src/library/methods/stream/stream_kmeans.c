/* STREAM with k-means as its reducer: the paper's STREAM-GPU, and on the cpu engine its STREAM-KM.
 */
#include "library/methods/stream/fit.h"
#include "library/methods/stream/levels.h"

/* A summary need not be a local optimum: after k-means++, two iterations give nearly all there is.
 */
enum { ITERATIONS = 2 };

static glc_status reduce(const glc_stream_setting *setting, uint64_t number,
                         const glc_summaries *in, glc_summaries *out) {
    const size_t wanted = (size_t)GLC_CENTERS_PER_CLUSTER * setting->options.k;
    const glc_random random = glc_random_stream(setting->options.seed, GLC_RANDOM_STREAM, number);
    return glc_stream_reduce_quickly(setting, in, wanted, ITERATIONS, random, out);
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
