/* The join's loops, as a chain of tiles. Each is drawn when it is full, and hands on its pixels in
 * order, so matches come by arrival and memory is bounded however many there are. */
#include "library/methods/join/raster/raster.h"

#include "library/engines/raster/raster.h"

#include <stdlib.h>
#include <string.h>

typedef struct raster_joiner {
    glc_joiner base;
    glc_key_texture keys;
    glc_join_tile_target target;
    glc_join_tile tiles[GLC_MAX_JOIN_WAYS]; /* by step */
} raster_joiner;

/* One call of match(). */
typedef struct search {
    raster_joiner *joiner;
    const glc_join_task *task;
    uint32_t *matches;
    size_t room;
    uint64_t found;
} search;

static glc_status create(const glc_joiner *wanted, glc_joiner **out) {
    glc_context *ctx = wanted->ctx;
    if (ctx->options.profile == GLC_PROFILE_2007)
        return glc_fail(ctx, GLC_ERR_UNSUPPORTED,
                        "a join needs integer textures, which the 2007 profile lacks");
    raster_joiner *joiner = glc_alloc(ctx, 1, sizeof *joiner);
    if (!joiner) return GLC_ERR_MEMORY;
    joiner->base = *wanted;
    *out = &joiner->base;

    glc_raster_drop_spare(ctx); /* so that it does not add to the memory that is reserved */
    GLC_TRY(glc_key_texture_create(wanted, &joiner->keys));
    GLC_TRY(glc_join_tile_target_create(ctx->gl, &joiner->keys, &joiner->target));
    const size_t side = joiner->target.side;
    for (glc_join_tile *tile = joiner->tiles; tile < joiner->tiles + GLC_MAX_JOIN_WAYS; tile++) {
        tile->lines = glc_alloc(ctx, side, sizeof *tile->lines);
        tile->stencil = glc_alloc(ctx, side, side);
        if (!tile->lines || !tile->stencil) return GLC_ERR_MEMORY;
    }
    return GLC_OK;
}

static void destroy(glc_joiner *base) {
    raster_joiner *joiner = (raster_joiner *)base;
    if (!joiner) return;
    for (size_t step = 0; step < GLC_MAX_JOIN_WAYS; step++) {
        free(joiner->tiles[step].lines);
        free(joiner->tiles[step].stencil);
    }
    glc_join_tile_target_free(&joiner->target);
    glc_key_texture_free(base->ctx->gl, &joiner->keys);
    free(joiner);
}

static glc_status load(glc_joiner *base, const glc_join_keys *streams) {
    return glc_key_texture_load(base, &((raster_joiner *)base)->keys, streams);
}

/* NOLINTBEGIN(misc-no-recursion): a tile fills only the next, so this goes four deep at most. */
static glc_status draw_tile(search *s, uint32_t step);

/* Pairs the tuples that `line` has chosen with those of `window`, which may take several lines. */
static glc_status add_lines(search *s, uint32_t step, glc_join_tile_line line,
                            glc_join_span window) {
    glc_join_tile *tile = &s->joiner->tiles[step];
    const size_t side = s->joiner->target.side;
    for (uint32_t first = window.begin; first < window.end; first += line.pixels) {
        line.positions[step] = first;
        line.pixels = (uint32_t)glc_min(window.end - first, side);
        tile->lines[tile->height++] = line;
        tile->width = glc_max(tile->width, line.pixels);
        if (tile->height == side) GLC_TRY(draw_tile(s, step));
    }
    return GLC_OK;
}

/* The tuples of `line` have passed the tests up to `step`. */
static glc_status hand_on(search *s, uint32_t step, glc_join_tile_line line) {
    const glc_join_task *task = s->task;
    const uint32_t next = step + 1;
    if (next < task->plan->ways)
        return add_lines(s, next, line,
                         glc_join_window(task, next, line.positions[0] - task->first));
    memcpy(s->matches + s->found++ * next, line.positions, next * sizeof *s->matches);
    return GLC_OK;
}

static glc_status hand_on_pixels(search *s, uint32_t step) {
    const glc_join_tile *tile = &s->joiner->tiles[step];
    const int passed = (int)s->task->plan->steps[step].end_test;
    const uint8_t *end = tile->stencil + tile->width * tile->height;
    for (const uint8_t *pixel = tile->stencil;
         (pixel = memchr(pixel, passed, (size_t)(end - pixel))); pixel++) {
        const size_t index = (size_t)(pixel - tile->stencil);
        glc_join_tile_line line = tile->lines[index / tile->width];
        line.positions[step] += (uint32_t)(index % tile->width);
        GLC_TRY(hand_on(s, step, line));
    }
    return GLC_OK;
}

/* The occlusion query spares the readback if nothing passed, or if matches are only counted. */
static glc_status draw_tile(search *s, uint32_t step) {
    glc_join_tile *tile = &s->joiner->tiles[step];
    const glc_join_plan *plan = s->task->plan;
    if (tile->height == 0) return GLC_OK;
    size_t passed = 0;
    GLC_TRY(glc_join_tile_draw(&s->joiner->target, tile, plan, step, &passed));
    if (step + 1 == plan->ways && s->found + passed > s->room) {
        s->found += passed;
    } else if (passed > 0) {
        GLC_TRY(glc_join_tile_read(&s->joiner->target, tile));
        GLC_TRY(hand_on_pixels(s, step));
    }
    tile->height = tile->width = 0;
    return GLC_OK;
}
/* NOLINTEND(misc-no-recursion) */

/* An arrival with tests of its own takes them as a line of one pixel. */
static glc_status add_arrival(search *s, uint32_t position) {
    const glc_join_step *own = &s->task->plan->steps[0];
    const glc_join_tile_line line = {.positions = {position}};
    if (own->first_test == own->end_test) return hand_on(s, 0, line);
    return add_lines(s, 0, line, (glc_join_span){position, position + 1});
}

static glc_status match(glc_joiner *base, const glc_join_task *task, uint32_t *matches, size_t room,
                        uint64_t *found) {
    search s = {(raster_joiner *)base, task, .room = room};
    s.matches = matches;
    for (uint32_t i = 0; i < task->count; i++) GLC_TRY(add_arrival(&s, task->first + i));
    for (uint32_t step = 0; step < task->plan->ways; step++) GLC_TRY(draw_tile(&s, step));
    *found = s.found;
    return GLC_OK;
}

const glc_joiner_ops glc_raster_joiner_ops = {create, destroy, load, match};
