#include "cli/job/sweep.h"

#include <math.h>
#include <stdlib.h>

bool sweep_create(sweep *w, const settings *s, io_error *error) {
    const size_t count = (size_t)(s->k.last - s->k.first + 1);
    *w = (sweep){.steps = calloc(count, sizeof *w->steps), .by_silhouette = s->sample > 0};
    if (!w->steps) return io_fail(error, "out of memory");
    w->count = count;
    w->best = count - 1;
    for (size_t i = 0; i < count; i++) w->steps[i].k = (size_t)s->k.first + i;
    return true;
}

score_entry sweep_criterion(const sweep *w, size_t step) {
    const scores *s = &w->steps[step].scores;
    if (s->own.key) return s->own;
    if (w->by_silhouette)
        return (score_entry){"silhouette", .name = "silhouette", .better = 1,
                             .value = s->internal.silhouette};
    return (score_entry){"calinski_harabasz", .name = "Calinski-Harabasz score", .better = 1,
                         .value = s->internal.calinski_harabasz};
}

static double merit(const sweep *w, size_t step) {
    const score_entry criterion = sweep_criterion(w, step);
    return isnan(criterion.value) ? -HUGE_VAL : criterion.better * criterion.value;
}

bool sweep_record(sweep *w, size_t step, const glc_result *result, const scores *judged) {
    w->steps[step] = (sweep_step){w->steps[step].k, result->iterations, result->converged,
                                  glc_result_hash(result), *judged};
    if (merit(w, step) >= merit(w, w->best)) w->best = step;
    return w->best == step;
}

void sweep_free(sweep *w) {
    free(w->steps);
    *w = (sweep){0};
}
