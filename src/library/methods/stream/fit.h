/* k-means of summaries, on the stream's engine. */
#ifndef GLC_METHODS_STREAM_FIT_H
#define GLC_METHODS_STREAM_FIT_H

#include "library/core/math/random.h"
#include "library/methods/stream/method.h"

#include <glcluster/kmeans.h>

/* Default options, with a seed of its own for each fit of a stream. */
glc_kmeans_options glc_stream_fit_options(size_t k, uint64_t seed, uint64_t fit_number);

/* Appends the clusters of `s` to `out`, as summaries. Takes k down to the count if need be. Nothing
 * is logged, since a block with few distinct rows is no news. */
glc_status glc_stream_reduce(const glc_stream_setting *setting, const glc_summaries *s,
                             glc_kmeans_options options, glc_summaries *out);

/* The same by plain k-means++ and so many iterations. */
glc_status glc_stream_reduce_quickly(const glc_stream_setting *setting, const glc_summaries *in,
                                     size_t wanted, int iterations, glc_random random,
                                     glc_summaries *out);

#endif
