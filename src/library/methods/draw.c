#include "library/methods/draw.h"
#include "library/engines/seeder.h"
#include "library/os/threads.h"

#include <stdlib.h>
#include <string.h>

enum { WEIGHT_SEGMENT_ROWS = 1024, RUN_ROWS = 32 };

static glc_status add_up_ranks(glc_context *ctx, glc_totals *totals) {
    void *parts = NULL;
    const glc_status status = glc_group_gather(ctx, &totals->own, sizeof totals->own, &parts);
    totals->all = (glc_exact){{0}};
    for (uint32_t r = 0; r < glc_rank_count(ctx) && status == GLC_OK; r++) {
        if (r == glc_rank(ctx)) totals->before = totals->all;
        glc_exact_add(&totals->all, (const glc_exact *)parts + r);
    }
    free(parts);
    return status;
}

typedef struct grouping {
    const glc_exact *segments;
    size_t count;
    glc_totals *totals;
} grouping;

static void add_up_groups(void *user, size_t first, size_t end) {
    const grouping *job = user;
    const size_t size = job->totals->group_segments;
    for (size_t g = first; g < end; g++) {
        glc_exact sum = {{0}};
        for (size_t s = g * size; s < glc_min(job->count, (g + 1) * size); s++)
            glc_exact_add(&sum, &job->segments[s]);
        job->totals->groups[g] = sum;
    }
}

static glc_status add_up(glc_context *ctx, const glc_exact *segments, size_t count,
                         glc_totals *totals) {
    const size_t size = totals->group_segments = glc_max(16, glc_div_up(count, GLC_DRAW_GROUPS));
    const size_t groups = glc_div_up(count, size);
    glc_parallel_for(glc_threads_for(ctx, 64 * count), groups, GLC_ANY_CHUNK, add_up_groups,
                     &(grouping){segments, count, totals});
    totals->own = (glc_exact){{0}};
    for (size_t g = 0; g < groups; g++) glc_exact_add(&totals->own, &totals->groups[g]);
    return add_up_ranks(ctx, totals);
}

/* The part in which `*target` falls; `*target` becomes its place inside that part. */
static size_t find_part(const glc_exact *parts, glc_exact *target) {
    size_t part = 0;
    while (glc_exact_compare(target, &parts[part]) >= 0) glc_exact_subtract(target, &parts[part++]);
    return part;
}

/* Draws a place below the total. Returns its segment, and leaves its place there in `*target`. */
static size_t draw_segment(const glc_totals *totals, const glc_exact *segments, glc_random *random,
                           glc_exact *target) {
    *target = glc_exact_portion(&totals->all, glc_random_next(random));
    if (glc_exact_compare(target, &totals->before) < 0) return GLC_ELSEWHERE;
    glc_exact_subtract(target, &totals->before);
    if (glc_exact_compare(target, &totals->own) >= 0) return GLC_ELSEWHERE;
    const size_t first = find_part(totals->groups, target) * totals->group_segments;
    return first + find_part(segments + first, target);
}

/* The sum of weight x dist2 over `count` rows. `dist2` belongs to those; NULL stands for ones. */
static glc_exact sum_rows(const glc_rows *rows, size_t first, size_t count, const float *dist2) {
    double terms[WEIGHT_SEGMENT_ROWS];
    for (size_t i = 0; i < count; i++)
        terms[i] = glc_weight(rows, first + i) * (dist2 ? dist2[i] : 1);
    glc_exact sum = {{0}};
    glc_exact_add_terms(&sum, terms, count);
    return sum;
}

/* Passes whole runs of rows while the target lies beyond them, and then single rows. */
static size_t find_row(const glc_rows *rows, size_t first, size_t segment_rows, const float *dist2,
                       glc_exact target) {
    const size_t count = glc_min(segment_rows, rows->n - first);
    size_t i = 0;
    for (size_t step = RUN_ROWS; step > 0; step /= RUN_ROWS)
        for (; i + step < count; i += step) {
            const glc_exact sum = sum_rows(rows, first + i, step, dist2 ? dist2 + i : NULL);
            if (glc_exact_compare(&sum, &target) > 0) break;
            glc_exact_subtract(&target, &sum);
        }
    return first + i;
}

static void weigh_segment(void *user, size_t first, size_t end) {
    const glc_sampler *sampler = user;
    sampler->segment_weights[first / WEIGHT_SEGMENT_ROWS] =
        sum_rows(sampler->rows, first, end - first, NULL);
}

glc_status glc_sampler_init(glc_context *ctx, const glc_rows *rows, glc_sampler *sampler) {
    *sampler = (glc_sampler){.rows = rows};
    GLC_TRY(glc_split_find(ctx, rows->n, &sampler->split));
    if (!rows->weights) return GLC_OK;
    const size_t segments = glc_div_up(rows->n, WEIGHT_SEGMENT_ROWS);
    sampler->segment_weights = glc_alloc(ctx, segments, sizeof(glc_exact));
    if (!sampler->segment_weights) return GLC_ERR_MEMORY;
    glc_parallel_for(glc_threads_for(ctx, 4 * rows->n), rows->n, WEIGHT_SEGMENT_ROWS, weigh_segment,
                     sampler);
    return add_up(ctx, sampler->segment_weights, segments, &sampler->totals);
}

size_t glc_sampler_draw(const glc_sampler *sampler, glc_random *random) {
    if (!sampler->segment_weights) {
        const uint64_t row = glc_random_below(random, sampler->split.total);
        return glc_split_owns(&sampler->split, row) ? row - sampler->split.first : GLC_ELSEWHERE;
    }
    glc_exact target;
    const size_t segment =
        draw_segment(&sampler->totals, sampler->segment_weights, random, &target);
    if (segment == GLC_ELSEWHERE) return GLC_ELSEWHERE;
    return find_row(sampler->rows, segment * WEIGHT_SEGMENT_ROWS, WEIGHT_SEGMENT_ROWS, NULL,
                    target);
}

void glc_copy_drawn_row(const glc_rows *rows, size_t row, float *dense) {
    if (row == GLC_ELSEWHERE)
        memset(dense, 0, rows->d * sizeof *dense);
    else
        glc_copy_row(rows, row, dense);
}

glc_status glc_total_potential(const glc_seeder *seeder, glc_totals *totals) {
    return add_up(seeder->points->ctx, seeder->potentials, seeder->segments, totals);
}

glc_status glc_draw_by_potential(glc_seeder *seeder, const glc_totals *totals, glc_random *random,
                                 size_t *row) {
    glc_exact target;
    const size_t segment = draw_segment(totals, seeder->potentials, random, &target);
    *row = GLC_ELSEWHERE;
    if (segment == GLC_ELSEWHERE) return GLC_OK;
    float dist2[GLC_MAX_SEGMENT_ROWS];
    GLC_TRY(seeder->points->engine->seeder->read_segment(seeder, segment, dist2));
    *row = find_row(seeder->points->rows, segment * seeder->segment_rows, seeder->segment_rows,
                    dist2, target);
    return GLC_OK;
}
