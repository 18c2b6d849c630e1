/* The last step of every method: k clusters from its summaries. */
#ifndef GLC_METHODS_STREAM_FINISH_H
#define GLC_METHODS_STREAM_FINISH_H

#include "library/methods/stream/method.h"

/* Fills the empty `clusters`. There are more than k summaries. */
glc_status glc_stream_finish(const glc_stream_setting *setting, const glc_summaries *summaries,
                             size_t k, glc_summaries *clusters);

/* The same by k-means++ and one iteration. */
glc_status glc_stream_finish_quickly(const glc_stream_setting *setting,
                                     const glc_summaries *summaries, size_t k,
                                     glc_summaries *clusters);

#endif
