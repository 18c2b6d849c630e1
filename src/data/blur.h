/* Warnings about what the frame costs: rows that float32 can no longer tell apart, and columns that
 * are flushed to zero. */
#ifndef GLC_DATA_BLUR_H
#define GLC_DATA_BLUR_H

#include "core/rows.h"
#include "data/frame.h"

typedef struct glc_blur glc_blur;

glc_status glc_blur_create(glc_context *ctx, const glc_frame *frame, glc_blur **out);
void glc_blur_destroy(glc_blur *blur);

/* Sees each framed row before and after rounding. */
void glc_blur_watch(glc_blur *blur, const double *exact, const float *rounded);

/* Ends watching; `rows` are all that were seen. */
void glc_blur_finish(glc_blur *blur, const glc_rows *rows);

#endif
