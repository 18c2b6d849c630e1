/* What k-centers, flocking and joins ask. */
#ifndef GLC_ENGINES_OTHER_H
#define GLC_ENGINES_OTHER_H

#include "library/engines/cover.h"
#include "library/engines/engine.h"

typedef struct glc_other_ops {
    const struct glc_cover_ops *cover;
    const struct glc_screen_ops *screen;
} glc_other_ops;

extern const glc_other_ops glc_cpu_other_ops, glc_raster_other_ops, glc_compute_other_ops,
    glc_sparse_other_ops, glc_rechecked_raster_other_ops, glc_rechecked_compute_other_ops;

extern const glc_cover_ops glc_rechecked_cover_ops;
extern const glc_screen_ops glc_rechecked_screen_ops;

#endif
