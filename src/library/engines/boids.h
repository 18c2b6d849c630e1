#ifndef GLC_ENGINES_BOIDS_H
#define GLC_ENGINES_BOIDS_H

#include "library/engines/engine.h"

static inline size_t glc_kin_padded(size_t count) {
    return glc_div_up(count + 1, 1024) * 1024;
}

const glc_engine_ops *glc_boids_choose(glc_context *ctx, size_t n, size_t steps);

#endif
