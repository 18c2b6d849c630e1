/* STREAM's hierarchy (Guha, Meyerson, Mishra, Motwani and O'Callaghan 2003; Cao and Zhou
 * 2007, 4.3.1).
 *
 * Each block is reduced to a few weighted centers, which go to level 0. A level that holds a
 * block's worth is reduced in the same way into the next. Memory grows with the logarithm of the
 * rows. The methods built on it differ only in their reducer. */
#ifndef GLC_METHODS_STREAM_LEVELS_H
#define GLC_METHODS_STREAM_LEVELS_H

#include "library/methods/stream/method.h"

/* Appends at most GLC_CENTERS_PER_CLUSTER x k summaries of `in` to `out`. Reductions are numbered
 * from 1, so that each can have its own random numbers. */
typedef glc_status (*glc_reducer)(const glc_stream_setting *setting, uint64_t number,
                                  const glc_summaries *in, glc_summaries *out);

/* With only k, a few far rows take the centers that the rest of their block needs. */
enum { GLC_CENTERS_PER_CLUSTER = 2 };

/* The operations of glc_method_ops, but for the reducer. */
glc_status glc_levels_prepare(glc_context *ctx, glc_stream_options *options);
glc_status glc_levels_create(const glc_stream_setting *setting, glc_reducer reduce, void **state);
void glc_levels_destroy(void *state);
glc_status glc_levels_absorb(void *state, const glc_summaries *block);
glc_status glc_levels_summarize(const void *state, uint64_t horizon, glc_summaries *out);
void glc_levels_put(glc_writer *writer, const void *state);
glc_status glc_levels_get(glc_reader *reader, void *state);

#endif
