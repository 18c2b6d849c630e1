/* The estimates behind GLC_ENGINE_AUTO and GLC_ENGINE_FASTEST. */
#ifndef GLC_ENGINES_CHOOSE_H
#define GLC_ENGINES_CHOOSE_H

#include "library/engines/engine.h"

/* Whether GLC_ENGINE_AUTO gives the raster engine all the work expected so far, the latest of it on
 * these rows. It may open the context's device, so call it before entering. */
bool glc_raster_suits(glc_context *ctx, const glc_rows *rows);

/* Whether a hardware GPU would do `fits` fits of k clusters sooner than the context's processor.
 * `speed` is its share of an H100's, or 0 while it is not open. Only the rows' shape is read. */
bool glc_gpu_would_win(const glc_context *ctx, const glc_rows *rows, size_t k, double fits,
                       double speed);

/* Opens the context's GPU for compute, if it is not open. False if there is none, or it is a
 * software renderer. Call it before entering. */
bool glc_open_hardware_gpu(glc_context *ctx);

#endif
