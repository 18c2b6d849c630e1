#include "library/models/kind.h"

static const glc_model_kind nearest_center = {0};

/* clang-format off */
static const glc_model_kind *const kinds[] = {
    [GLC_ALGORITHM_KMEANS] = &nearest_center,
    [GLC_ALGORITHM_FCM] = &glc_fcm_kind,
    [GLC_ALGORITHM_GMM] = &glc_gmm_kind,
    [GLC_ALGORITHM_KMEDOIDS] = &glc_kmedoids_kind,
    [GLC_ALGORITHM_KCENTERS] = &nearest_center,
    [GLC_ALGORITHM_SOM] = &nearest_center,
};
/* clang-format on */

const glc_model_kind *glc_model_kind_of(uint32_t algorithm) {
    return algorithm < sizeof kinds / sizeof kinds[0] ? kinds[algorithm] : NULL;
}
