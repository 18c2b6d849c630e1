/* Lloyd's algorithm lowers the inertia, the sum over rows of weight x dist2(x, c[label]), by turns:
 * label each row with its nearest center, then move each center to its rows' mean.
 *
 * Iterations are counted as scikit-learn counts them: the last one, which moves no label, counts;
 * the extra assignment after any other ending does not. */
#include "library/methods/kmeans/lloyd.h"

#include "library/methods/kmeans/relocate.h"

#include <stdlib.h>

/* Updates the centers, and tells whether they stayed within the limit. `last` is NULL if there is
 * no limit. Otherwise it holds the centers as they were, and room for as many again. */
static glc_status move_centers(glc_fit *fit, double shift_limit, float *last, bool *settled) {
    const glc_fit_ops *ops = fit->points->engine->fit;
    bool changed = false;
    GLC_TRY(ops->update(fit, &changed));
    *settled = !changed;
    if (!changed || !last) return GLC_OK;
    const size_t values = fit->k * fit->points->rows->d;
    float *now = last + values;
    GLC_TRY(ops->read_centers(fit, now));
    double shift = 0;
    for (size_t i = 0; i < values; i++) {
        const double step = (double)now[i] - last[i];
        shift += step * step;
        last[i] = now[i];
    }
    *settled = shift <= shift_limit;
    return GLC_OK;
}

static glc_status iterate(glc_fit *fit, const glc_lloyd_options *options, float *last,
                          glc_lloyd_outcome *outcome) {
    const glc_fit_ops *ops = fit->points->engine->fit;
    if (last) GLC_TRY(ops->read_centers(fit, last));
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
        GLC_TRY(move_centers(fit, options->shift_limit, last, &outcome->converged));
        GLC_TRY(glc_report(fit->points->ctx, "iteration", outcome->iterations, options->max_iter));
    }
}

glc_status glc_lloyd(glc_fit *fit, const glc_lloyd_options *options, glc_lloyd_outcome *outcome) {
    float *last = NULL;
    if (options->shift_limit > 0) {
        last = glc_alloc(fit->points->ctx, 2, glc_fit_center_bytes(fit));
        if (!last) return GLC_ERR_MEMORY;
    }
    const glc_status status = iterate(fit, options, last, outcome);
    free(last);
    GLC_TRY(status);
    return fit->points->engine->fit->measure(fit, &outcome->inertia, NULL);
}
