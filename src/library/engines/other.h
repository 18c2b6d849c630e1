/* What k-centers, flocking and joins ask. */
#ifndef GLC_ENGINES_OTHER_H
#define GLC_ENGINES_OTHER_H

#include "library/engines/boids.h"
#include "library/engines/cover.h"
#include "library/engines/engine.h"
#include "library/engines/join.h"

typedef struct glc_other_ops {
    const struct glc_cover_ops *cover;
    const struct glc_screen_ops *screen;
    const struct glc_boids_ops *boids;
    const struct glc_joiner_ops *joiner;
} glc_other_ops;

extern const glc_other_ops glc_cpu_other_ops, glc_raster_other_ops, glc_compute_other_ops,
    glc_sparse_other_ops, glc_rechecked_raster_other_ops, glc_rechecked_compute_other_ops;

extern const glc_cover_ops glc_rechecked_cover_ops;
extern const glc_screen_ops glc_rechecked_screen_ops;
extern const glc_boids_ops glc_rechecked_raster_boids_ops, glc_rechecked_compute_boids_ops;
extern const glc_joiner_ops glc_rechecked_raster_joiner_ops, glc_rechecked_compute_joiner_ops;

#endif
