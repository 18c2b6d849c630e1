/* What a stream method is: a state that takes blocks of rows, and can give summaries of them.
 *
 * The stream cuts its rows into blocks of exactly options.block. To answer a question in between,
 * it copies the state through put and get, and gives the copy the short block. So a method is a
 * function of its blocks, and need not care how rows arrive or when it is asked. For the same bits
 * everywhere it uses engines, and on the host only + - x / and sqrt, in a fixed order. */
#ifndef GLC_METHODS_STREAM_METHOD_H
#define GLC_METHODS_STREAM_METHOD_H

#include "library/data/frame.h"
#include "library/engines/engine.h"
#include "library/methods/stream/summary.h"

#include <glcluster/stream.h>

/* What a method may know. It outlives the state. */
typedef struct glc_stream_setting {
    glc_context *ctx;
    const glc_engine_ops *engine; /* GLC_ENGINE_AUTO may change it between calls */
    glc_stream_options options;
    glc_frame frame; /* settled before a state is made */
} glc_stream_setting;

typedef struct glc_method_ops {
    size_t state_size;
    /* Checks the options that the method uses, and sets `block` if it is 0. */
    glc_status (*prepare)(glc_context *ctx, glc_stream_options *options);
    /* Fills in a zeroed state. Clearing frees what it holds, after a failure too. */
    glc_status (*init)(const glc_stream_setting *setting, void *state);
    void (*clear)(void *state);
    /* The block's summaries are single rows of positive weight. GLC_ERR_CANCELED leaves the state
     * as it was. */
    glc_status (*absorb)(void *state, const glc_summaries *block);
    /* Appends summaries. Only CluStream is given a horizon other than 0. */
    glc_status (*summarize)(const void *state, uint64_t horizon, glc_summaries *out);
    void (*put)(glc_writer *writer, const void *state);
    /* Fills a state that was just created. The bytes may be damaged in any way. */
    glc_status (*get)(glc_reader *reader, void *state);
    /* Moves the state from the scale of `old` to the frame's. NULL unless the method keeps its
     * rows, since a summary's spread cannot be moved. A block follows before the next summaries. */
    void (*rescale)(void *state, const glc_frame_column *old);
} glc_method_ops;

extern const glc_method_ops glc_levels_method, glc_clustream_method, glc_window_method,
    glc_birch_method;

#endif
