/* Ways to reduce summaries to fewer, on the stream's engine. */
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

/* The same by facility location, in local_search.c. */
glc_status glc_local_search(const glc_stream_setting *setting, const glc_summaries *in,
                            size_t wanted, glc_random random, glc_summaries *out);

/* The last step of every method, in finish.c: fills the empty `clusters` with k of them, from more
 * than k summaries. */
glc_status glc_stream_finish(const glc_stream_setting *setting, const glc_summaries *summaries,
                             size_t k, glc_summaries *clusters);

#endif
