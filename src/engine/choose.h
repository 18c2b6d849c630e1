/* The estimate behind GLC_ENGINE_FASTEST, apart from any device so that it can be tested. */
#ifndef GLC_ENGINE_CHOOSE_H
#define GLC_ENGINE_CHOOSE_H

#include "engine/engine.h"

/* Whether a hardware GPU would fit k clusters sooner than the context's processor. Only the rows'
 * shape is read. */
bool glc_gpu_would_win(const glc_context *ctx, const glc_rows *rows, size_t k, bool gpu_is_open);

/* Whether a join should leave the processor, which has spent `seconds` on matching `arrivals`, and
 * now has a batch of `batch`. */
bool glc_gpu_would_join_sooner(double seconds, uint64_t arrivals, size_t batch);

/* Opens the context's GPU for compute, if it is not open. False if there is none, or it is a
 * software renderer. Call it before entering. */
bool glc_open_hardware_gpu(glc_context *ctx);

#endif
