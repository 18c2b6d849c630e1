/* Labels without sums: once for points, or again and again for a window. */
#include "library/engines/compute/labeler.h"

#include "library/engines/compute/fit.h"

glc_status glc_compute_nearest(glc_points *points, const float *centers, size_t k,
                               int32_t *labels) {
    glc_fit *fit = NULL;
    glc_status status = glc_compute_fit_create(points, centers, k, GLC_FIT_LABEL_ONCE, &fit);
    if (status == GLC_OK) {
        glc_compute_assign_pages((glc_compute_fit *)fit);
        status = glc_compute_read_labels(fit, labels);
    }
    glc_compute_fit_destroy(fit);
    return status;
}

glc_status glc_labeler_create(glc_points *window, const float *centers, size_t k, bool may_prune,
                              glc_fit **out) {
    return glc_compute_fit_create(window, centers, k,
                                  may_prune ? GLC_FIT_PRUNE_WINDOW : GLC_FIT_LABEL_WINDOW, out);
}

bool glc_labeler_prunes(const glc_fit *labeler) {
    return ((const glc_compute_fit *)labeler)->pruning.on;
}

glc_labeled glc_labeler_queue(glc_fit *labeler, bool with_limits) {
    glc_compute_fit *fit = (glc_compute_fit *)labeler;
    if (with_limits) {
        glc_lists_follow_count(&fit->lists);
        glc_lists_clear(&fit->lists);
        fit->pruning.limits_hold = false; /* they were other rows' */
        glc_pruning_assign(&fit->pruning, &fit->pages->centers);
    } else {
        glc_compute_assign_pages(fit);
    }
    return (glc_labeled){fit->lists.labels, fit->lists.dist2};
}

glc_status glc_labeler_read_drift(const glc_fit *labeler, float *total_drift) {
    return glc_pruning_read_drift(&((const glc_compute_fit *)labeler)->pruning, total_drift);
}
