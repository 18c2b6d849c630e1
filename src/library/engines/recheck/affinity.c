/* Rechecks of affinities. The engine's keys stay with it, so they are summed anew from the open
 * cluster: those of its two extremes must be as it says, and no sampled one may lie beyond them. */
#include "library/core/distance/rule.h"
#include "library/engines/distances.h"
#include "library/engines/recheck/recheck.h"

#include <stdlib.h>
#include <string.h>

enum { FREE, CLOSED, MEMBER };

typedef struct checked_affinities {
    glc_affinities base;
    glc_affinities *inner;
    uint8_t *standings;
    uint32_t *members;
    size_t member_count;
} checked_affinities;

typedef struct key_range {
    int64_t low, high;
} key_range;

static glc_status create(glc_points *points, float scale, glc_affinities **out) {
    checked_affinities *a = glc_alloc(points->ctx, 1, sizeof *a);
    if (!a) return GLC_ERR_MEMORY;
    *out = &a->base;
    a->base = (glc_affinities){points, scale};
    a->standings = glc_alloc(points->ctx, points->rows->n, sizeof *a->standings);
    a->members = glc_alloc(points->ctx, points->rows->n, sizeof *a->members);
    if (!a->standings || !a->members) return GLC_ERR_MEMORY;
    return points->engine->unchecked->distances->affinity->create(points, scale, &a->inner);
}

static void destroy(glc_affinities *base) {
    checked_affinities *a = (checked_affinities *)base;
    if (!a) return;
    base->points->engine->unchecked->distances->affinity->destroy(a->inner);
    free(a->standings);
    free(a->members);
    free(a);
}

static void follow(checked_affinities *a, glc_move move, size_t row) {
    if (move == GLC_MOVE_REMOVE) {
        size_t m = 0;
        while (a->members[m] != row) m++;
        a->members[m] = a->members[--a->member_count];
        a->standings[row] = FREE;
        return;
    }
    while (move != GLC_MOVE_ADD && a->member_count > 0)
        a->standings[a->members[--a->member_count]] = CLOSED;
    if (move == GLC_MOVE_FIRST) memset(a->standings, FREE, a->base.points->rows->n);
    a->members[a->member_count++] = (uint32_t)row;
    a->standings[row] = MEMBER;
}

static int64_t steps_in(const checked_affinities *a, double dist2) {
    const double steps =
        a->base.scale * glc_rule_length(a->base.points->rows->metric, dist2 > 0 ? dist2 : 0);
    return (int64_t)(steps < GLC_MOST_STEPS ? steps : GLC_MOST_STEPS);
}

static key_range key_of(const checked_affinities *a, const glc_recheck *r, size_t i) {
    static const int64_t bands[] = {[CLOSED] = GLC_BAND_CLOSED, [MEMBER] = GLC_BAND_MEMBER};
    key_range key = {bands[a->standings[i]], bands[a->standings[i]]};
    for (const uint32_t *m = a->members; m < a->members + a->member_count; m++) {
        if (*m == i) continue;
        const double dist2 = glc_row_distance(r->rows, i, glc_row(r->rows, *m));
        key.low += steps_in(a, dist2 - glc_recheck_error(r, dist2));
        key.high += steps_in(a, dist2 + glc_recheck_error(r, dist2));
    }
    return key;
}

static bool holds(key_range range, int64_t key) {
    return range.low <= key && key <= range.high;
}

static glc_status move_row(glc_affinities *base, glc_move move, size_t row, glc_extremes *found) {
    checked_affinities *a = (checked_affinities *)base;
    const glc_rows *rows = base->points->rows;
    glc_recheck r = glc_recheck_begin(base->points->ctx, rows, GLC_ANSWER_AFFINITIES);
    GLC_TRY(base->points->engine->unchecked->distances->affinity->move(a->inner, move, row, found));
    if (r.ctx->skips_rechecks) return GLC_OK;
    follow(a, move, row);
    if (found->nearest >= rows->n || found->farthest >= rows->n ||
        (found->greatest >= GLC_BAND_MEMBER) != (a->standings[found->farthest] == MEMBER) ||
        (found->least < GLC_BAND_CLOSED) != (a->standings[found->nearest] == FREE))
        return glc_recheck_judge(&r, 1, 1, "affinities");
    const double steps = 3 * (double)a->member_count * glc_distance_steps(rows);
    if (!glc_recheck_due(&r, (double)rows->n * steps, GLC_LEAST_SAMPLE * steps)) return GLC_OK;
    const glc_sample sample = glc_recheck_sample(&r, rows->n, GLC_LEAST_SAMPLE, steps);
    size_t wrong = !holds(key_of(a, &r, found->nearest), found->least) ||
                   !holds(key_of(a, &r, found->farthest), found->greatest);
#pragma omp parallel for num_threads(sample.threads) reduction(+ : wrong)
    for (size_t s = 0; s < sample.count; s++) {
        const key_range key = key_of(a, &r, glc_sample_at(&sample, s));
        wrong += key.high < found->least || key.low > found->greatest;
    }
    return glc_recheck_judge(&r, wrong, sample.count + 1, "affinities");
}

const glc_affinity_ops glc_rechecked_affinity_ops = {create, destroy, move_row};
