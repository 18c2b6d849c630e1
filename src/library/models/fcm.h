/* A model of fuzzy c-means. Its parameters are m and then, unless the distance is Euclidean, each
 * cluster's d x d matrix W. */
#ifndef GLC_MODELS_FCM_H
#define GLC_MODELS_FCM_H

#include "library/models/kind.h"

/* Beyond it, the share of a row that is as far from all centers would vanish in float32. */
static inline double glc_fcm_greatest_fuzzifier(size_t k) {
    return 100 / log2(k < 2 ? 2 : (double)k);
}

glc_status glc_fcm_model_store(glc_context *ctx, const glc_soft_plan *plan,
                               const glc_components *clusters, glc_full_model *model);

#endif
