/* Lloyd's algorithm lowers the inertia, the sum over rows of weight x dist2(x, c[label]), by turns:
 * label each row with its nearest center, then move each center to its rows' mean.
 *
 * Iterations are counted as scikit-learn counts them: the last one, which moves no label, counts;
 * the extra assignment after any other ending does not. */
#include "library/methods/kmeans/lloyd.h"

#include "library/methods/kmeans/relocate.h"

#include <stdlib.h>

/* The centers on the host, when their shift has to be measured. */
typedef struct center_history {
    float *before, *now;
} center_history;

static glc_status measure_shift(glc_fit *fit, center_history *centers, double *shift) {
    *centers = (center_history){.before = centers->now, .now = centers->before};
    GLC_TRY(fit->points->engine->fit->read_centers(fit, centers->now));
    *shift = 0;
    for (size_t i = 0; i < fit->k * fit->points->rows->d; i++) {
        const double step = (double)centers->now[i] - centers->before[i];
        *shift += step * step;
    }
    return GLC_OK;
}

/* Updates the centers, and tells whether they stayed within the limit. */
static glc_status move_centers(glc_fit *fit, double shift_limit, center_history *centers,
                               bool *settled) {
    bool changed = false;
    GLC_TRY(fit->points->engine->fit->update(fit, &changed));
    *settled = !changed;
    if (!changed || !centers->now) return GLC_OK;
    double shift = 0;
    GLC_TRY(measure_shift(fit, centers, &shift));
    *settled = shift <= shift_limit;
    return GLC_OK;
}

static glc_status iterate(glc_fit *fit, const glc_lloyd_options *options, center_history centers,
                          glc_lloyd_outcome *outcome) {
    const glc_fit_ops *ops = fit->points->engine->fit;
    if (centers.now) GLC_TRY(ops->read_centers(fit, centers.now));
    for (;;) {
        glc_assignment assignment;
        GLC_TRY(ops->assign(fit, &assignment));
        outcome->assignments++;
        if (outcome->converged || outcome->iterations == options->max_iter) return GLC_OK;
        outcome->iterations++;
        if (assignment.empty > 0 && options->relocate)
            GLC_TRY(glc_relocate_empty_clusters(fit, &assignment.moved));
        if (assignment.moved == 0) {
            outcome->converged = true;
            return GLC_OK;
        }
        if (options->before_update) GLC_TRY(options->before_update(fit->points->ctx));
        GLC_TRY(move_centers(fit, options->shift_limit, &centers, &outcome->converged));
        GLC_TRY(glc_report(fit->points->ctx, "iteration", outcome->iterations, options->max_iter));
    }
}

glc_status glc_lloyd(glc_fit *fit, const glc_lloyd_options *options, glc_lloyd_outcome *outcome) {
    const size_t values = fit->k * fit->points->rows->d;
    float *memory = NULL;
    center_history centers = {NULL, NULL};
    if (options->shift_limit > 0) {
        memory = glc_alloc(fit->points->ctx, 2 * values, sizeof *memory);
        if (!memory) return GLC_ERR_MEMORY;
        centers = (center_history){memory, memory + values};
    }
    const glc_status status = iterate(fit, options, centers, outcome);
    free(memory);
    if (status != GLC_OK) return status;
    return fit->points->engine->fit->measure(fit, &outcome->inertia, NULL);
}
