/* Greedy k-means++ (Arthur and Vassilvitskii 2007).
 *
 * With D a row's dist2 to the nearest center so far, the potential is the sum of weight x D. Each
 * step draws 2 + floor(ln k) candidates in proportion to weight x D, and takes the one that lowers
 * the potential most, the earliest on ties. Zero potential means that no distinct row is left.
 *
 * Under cosine, rounding leaves a center's own copies a little D, so a draw may bring only rows
 * that gain nothing. The farthest row is then tried, and if it gains nothing either, none is left.
 */
#include "library/engines/ranks/ranks.h"
#include "library/engines/seeder.h"
#include "library/methods/draw.h"
#include "library/methods/start/start.h"
#include "library/models/checkpoint/journal.h"

#include <math.h>
#include <stdlib.h>

static size_t candidate_count(size_t k) {
    size_t count = 2;
    double power = M_E;
    for (; power <= (double)k; count++) power *= M_E;
    return count;
}

static glc_status take_first_center(const glc_points *points, glc_random *random,
                                    glc_start *start) {
    glc_sampler sampler;
    const glc_status status = glc_sampler_init(points->ctx, points->rows, &sampler);
    if (status == GLC_OK)
        glc_copy_drawn_row(points->rows, glc_sampler_draw(&sampler, random), start->centers);
    free(sampler.segment_weights);
    if (status != GLC_OK) return status;
    start->count = 1;
    return glc_group_merge(points->ctx, start->centers, points->rows->d * sizeof(float));
}

/* Takes none if none gains. */
static glc_status take_best_candidate(glc_seeder *seeder, const float *candidates, size_t count,
                                      glc_start *start) {
    const size_t d = seeder->points->rows->d;
    glc_exact gains[GLC_MAX_CANDIDATES];
    GLC_TRY(glc_seeder_gains(seeder, candidates, count, gains));
    GLC_TRY(glc_group_sum_exact(seeder->points->ctx, gains, count));
    size_t best = 0;
    for (size_t c = 1; c < count; c++)
        if (glc_exact_compare(&gains[c], &gains[best]) > 0) best = c;
    if (!glc_exact_is_zero(&gains[best])) glc_start_add(start, candidates + best * d, d);
    return GLC_OK;
}

static glc_status try_drawn_rows(glc_seeder *seeder, const glc_totals *potential,
                                 glc_random *random, float *candidates, glc_start *start) {
    const glc_rows *rows = seeder->points->rows;
    const size_t count = candidate_count(start->wanted);
    for (size_t c = 0; c < count; c++) {
        size_t row = 0;
        GLC_TRY(glc_draw_by_potential(seeder, potential, random, &row));
        glc_copy_drawn_row(rows, row, candidates + c * rows->d);
    }
    GLC_TRY(glc_group_merge(seeder->points->ctx, candidates, count * rows->d * sizeof(float)));
    return take_best_candidate(seeder, candidates, count, start);
}

/* Gives all ranks the candidate of the one with the greatest dist2, the lowest on ties. */
static glc_status share_farthest(const glc_points *points, float dist2, float *candidate) {
    void *all = NULL;
    const glc_status status = glc_group_gather(points->ctx, &dist2, sizeof dist2, &all);
    uint32_t owner = 0;
    for (uint32_t r = 1; r < glc_rank_count(points->ctx) && status == GLC_OK; r++)
        if (((const float *)all)[r] > ((const float *)all)[owner]) owner = r;
    free(all);
    if (status != GLC_OK) return status;
    return glc_group_broadcast(points->ctx, candidate, points->rows->d * sizeof(float), owner);
}

static glc_status try_farthest_row(glc_seeder *seeder, float *candidate, glc_start *start) {
    const glc_rows *rows = seeder->points->rows;
    float dist2[GLC_MAX_SEGMENT_ROWS];
    float greatest = 0;
    size_t farthest = GLC_ELSEWHERE;
    for (size_t s = 0; s < seeder->segments; s++) {
        GLC_TRY(seeder->points->engine->seeder->read_segment(seeder, s, dist2));
        const size_t first = s * seeder->segment_rows;
        for (size_t i = first; i < first + glc_segment_size(seeder, s); i++) {
            if (dist2[i - first] <= greatest || glc_weight(rows, i) == 0) continue;
            greatest = dist2[i - first];
            farthest = i;
        }
    }
    glc_copy_drawn_row(rows, farthest, candidate);
    GLC_TRY(share_farthest(seeder->points, greatest, candidate));
    return take_best_candidate(seeder, candidate, 1, start);
}

static glc_status mark_step(glc_context *ctx, const glc_start *start) {
    GLC_TRY(glc_report(ctx, "seeding", start->count, start->wanted));
    return glc_journal_mark(ctx);
}

/* Takes the steps that the engine can take alone, which it cannot where ranks share the draws. */
static glc_status follow_engine(glc_seeder *seeder, glc_random *random, glc_start *start) {
    glc_context *ctx = seeder->points->ctx;
    const size_t d = seeder->points->rows->d;
    const size_t count = candidate_count(start->wanted);
    if (glc_rank_count(ctx) == 1) GLC_TRY(glc_seeder_advance(seeder, count, *random));
    while (start->count < seeder->seeds->count) {
        glc_start_add(start, seeder->seeds->centers + start->count * d, d);
        for (size_t c = 0; c < count; c++) glc_random_next(random);
        GLC_TRY(mark_step(ctx, start));
    }
    return GLC_OK;
}

static glc_status take_other_centers(glc_seeder *seeder, glc_random *random, float *candidates,
                                     glc_start *start) {
    const glc_points *points = seeder->points;
    while (start->count < start->wanted) {
        const size_t before = start->count;
        if (seeder->seeds->count < before)
            GLC_TRY(glc_seeder_add(seeder, start->centers + (before - 1) * points->rows->d));
        GLC_TRY(follow_engine(seeder, random, start));
        if (start->count > before) continue;
        glc_totals potential;
        GLC_TRY(glc_total_potential(seeder, &potential));
        if (glc_exact_is_zero(&potential.all)) break;
        GLC_TRY(try_drawn_rows(seeder, &potential, random, candidates, start));
        if (start->count == before) GLC_TRY(try_farthest_row(seeder, candidates, start));
        if (start->count == before) break;
        GLC_TRY(mark_step(points->ctx, start));
    }
    return GLC_OK;
}

typedef struct place {
    glc_start *start;
    glc_random *random;
    size_t d;
} place;

static void transfer_place(glc_tape tape, void *state) {
    const place *p = state;
    glc_tape_word(tape, &p->random->counter);
    glc_tape_size(tape, &p->start->count, 1, p->start->wanted);
    glc_tape_centers(tape, p->start->centers, p->start->count * p->d);
}

/* After a checkpoint, D comes back by taking its seeds again. */
static glc_status go_on_seeding(glc_seeder *seeder, glc_random *random, float *candidates,
                                glc_start *start) {
    const glc_points *points = seeder->points;
    place p = {start, random, points->rows->d};
    GLC_TRY(glc_journal_enter(points->ctx, (glc_part){GLC_PART_SEEDING, &p, transfer_place, NULL}));
    for (size_t c = 0; c + 1 < start->count && start->count < start->wanted; c++) {
        GLC_TRY(glc_seeder_add(seeder, start->centers + c * p.d));
        GLC_TRY(glc_journal_mark(points->ctx));
    }
    GLC_TRY(take_other_centers(seeder, random, candidates, start));
    glc_journal_leave(points->ctx);
    return GLC_OK;
}

glc_status glc_start_kmeanspp(glc_points *points, glc_random *random, glc_start *start) {
    GLC_TRY(take_first_center(points, random, start));
    if (start->wanted == 1) return GLC_OK;
    float *candidates = glc_alloc(points->ctx, GLC_MAX_CANDIDATES * points->rows->d, sizeof(float));
    if (!candidates) return GLC_ERR_MEMORY;
    const glc_rank_points *ranked = glc_as_rank_points(points);
    glc_points *own = ranked && ranked->inner ? ranked->inner : points; /* this rank's rows */
    glc_seeder *seeder = NULL;
    glc_status status = glc_seeder_create(own, GLC_SEED_POTENTIALS, start->wanted, &seeder);
    if (status == GLC_OK) status = go_on_seeding(seeder, random, candidates, start);
    glc_seeder_destroy(seeder);
    free(candidates);
    return status;
}
