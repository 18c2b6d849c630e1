#include "command/job/sweep.h"

#include "command/base/console.h"

#include <math.h>
#include <stdlib.h>

void sweep_note_unused_criterion(const settings *s) {
    if (s->given[OPTION_CRITERION] && !s->k.is_range)
        console_note("--criterion has no effect without a range of k, as in -k 2:8");
}

bool sweep_create(sweep *w, const settings *s, io_error *error) {
    const size_t count = (size_t)(s->k.last - s->k.first + 1);
    *w = (sweep){.steps = calloc(count, sizeof *w->steps),
                 .by_own = s->criterion != CRITERION_SILHOUETTE,
                 .by_silhouette = s->sample > 0};
    if (!w->steps) return io_fail(error, "out of memory");
    w->count = count;
    w->best = count - 1;
    for (size_t i = 0; i < count; i++) w->steps[i].k = (size_t)s->k.first + i;
    return true;
}

static bool is_by_own(const sweep *w, const scores *s) {
    return s->own.key && (w->by_own || !s->internal.size);
}

score_entry sweep_criterion(const sweep *w, size_t step) {
    const scores *s = &w->steps[step].scores;
    if (is_by_own(w, s)) return s->own;
    if (w->by_silhouette)
        return (score_entry){"silhouette", .name = "silhouette", .better = 1,
                             .value = s->internal.silhouette};
    return (score_entry){"calinski_harabasz", .name = "Calinski-Harabasz score", .better = 1,
                         .value = s->internal.calinski_harabasz};
}

static double merit(const sweep *w, size_t step) {
    const score_entry criterion = sweep_criterion(w, step);
    return isnan(criterion.value) ? -HUGE_VAL
                                  : criterion.better * criterion.value - criterion.handicap;
}

/* The silhouette rates a few far-apart groups of clusters a little above the clusters themselves.
 * So where two silhouettes are close, a Calinski-Harabasz score of twice the other's decides. */
static bool is_no_worse(const sweep *w, size_t step, size_t rival) {
    const glc_scores *a = &w->steps[step].scores.internal;
    const glc_scores *b = &w->steps[rival].scores.internal;
    if (!is_by_own(w, &w->steps[step].scores) && w->by_silhouette &&
        fabs(a->silhouette - b->silhouette) < 0.05) {
        if (a->calinski_harabasz > 2 * b->calinski_harabasz) return true;
        if (b->calinski_harabasz > 2 * a->calinski_harabasz) return false;
    }
    return merit(w, step) >= merit(w, rival);
}

bool sweep_has_best_score(const sweep *w) {
    const score_entry best = sweep_criterion(w, w->best);
    for (size_t step = 0; step < w->count; step++)
        if (best.better * sweep_criterion(w, step).value > best.better * best.value) return false;
    return true;
}

/* One cluster has no silhouette, so the method's own criterion says whether there are more. */
static bool finds_one_cluster(const sweep *w) {
    const score_entry one = w->steps[0].scores.own;
    bool is_best = w->steps[0].k == 1 && one.key && !isnan(one.value);
    for (size_t step = 1; is_best && step < w->count; step++)
        is_best = !(one.better * w->steps[step].scores.own.value > one.better * one.value);
    return is_best;
}

bool sweep_record(sweep *w, size_t step, const glc_result *result, const scores *judged) {
    w->steps[step] = (sweep_step){w->steps[step].k, result->iterations, result->converged,
                                  glc_result_hash(result), *judged};
    if (step == 0 && finds_one_cluster(w)) w->by_own = true;
    if (is_no_worse(w, step, w->best)) w->best = step;
    return w->best == step;
}

void sweep_free(sweep *w) {
    free(w->steps);
    *w = (sweep){0};
}
