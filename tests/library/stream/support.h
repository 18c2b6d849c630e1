/* What the streams' tests share. */
#ifndef GLC_TESTS_STREAM_SUPPORT_H
#define GLC_TESTS_STREAM_SUPPORT_H

#include "library/support.h"

glc_stream_options stream_options(glc_stream_method method, uint32_t k, uint64_t block);

/* A stream that has been fed `x`, which may be NULL for none, with default data options. */
glc_stream *stream_of(glc_context *ctx, size_t d, const glc_stream_options *options,
                      const glc_matrix *x);

glc_result *ask(glc_context *ctx, glc_stream *stream, uint64_t horizon, bool summaries);

/* `*size` bytes, for free(). */
unsigned char *checkpoint(const glc_stream *stream, size_t *size);

/* n x d rows of glc_generate()'s mixture, for free(). */
float *mixture(glc_context *ctx, size_t n, size_t d, uint32_t k, uint64_t drift);

/* The rows' sum of squared distances to their nearest centers, in double. */
double ssq_of(const glc_matrix *x, const glc_result *result);

#endif
