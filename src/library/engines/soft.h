/* Sums over rows that belong to every cluster in part. */
#ifndef GLC_ENGINES_SOFT_H
#define GLC_ENGINES_SOFT_H

#include "library/engines/engine.h"
#include "library/engines/fuzzy.h"
#include "library/engines/mixer.h"

typedef struct glc_soft_ops {
    const struct glc_fuzzy_ops *fuzzy;
    const struct glc_mixer_ops *mixer;
} glc_soft_ops;

extern const glc_soft_ops glc_cpu_soft_ops, glc_raster_soft_ops, glc_compute_soft_ops,
    glc_blocks_soft_ops, glc_ranks_soft_ops, glc_rechecked_raster_soft_ops,
    glc_rechecked_compute_soft_ops;

extern const glc_fuzzy_ops glc_rechecked_fuzzy_ops;
extern const glc_mixer_ops glc_rechecked_mixer_ops;
extern const struct glc_fuzzy_ops glc_blocks_fuzzy_ops;
extern const struct glc_mixer_ops glc_blocks_mixer_ops;

#endif
