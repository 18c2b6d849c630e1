/* The intake's fast lane: a batch in which no row needs a decision goes through the frame on all
 * threads, so that a reader on many cores is not held up by one. */
#ifndef GLC_DATA_BULK_H
#define GLC_DATA_BULK_H

#include "library/data/blur.h"

/* The last step for one row, in this lane and the slow one. `row` has been through glc_frame_in(),
 * unless the frame only normalizes. */
void glc_store_framed_row(const glc_frame *frame, glc_blur *blur, const double *row, float *stored);

typedef struct glc_bulk glc_bulk;

/* Sets `*out` even when it fails half-way. */
glc_status glc_bulk_create(glc_context *ctx, const glc_frame *frame, glc_bulk **out);
void glc_bulk_destroy(glc_bulk *bulk);

/* Writes the rows' framed values. False, with nothing written, if one is missing or out of range.
 */
bool glc_bulk_store(glc_bulk *bulk, const glc_matrix *rows, float *values);

/* Adds what rounding did to the stored rows. */
void glc_bulk_report(const glc_bulk *bulk, glc_blur *blur);

#endif
