/* The estimate behind GLC_ENGINE_FASTEST, apart from any device so that it can be tested. */
#ifndef GLC_ENGINE_CHOOSE_H
#define GLC_ENGINE_CHOOSE_H

#include "engine/engine.h"

/* Whether a hardware GPU would fit k clusters sooner than the context's processor. Only the rows'
 * shape is read. */
bool glc_gpu_would_win(const glc_context *ctx, const glc_rows *rows, size_t k, bool gpu_is_open);

#endif
