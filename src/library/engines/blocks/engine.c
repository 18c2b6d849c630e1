/* The streaming layer's table, and how it divides the budget. */
#include "library/engines/blocks/tail.h"
#include "library/engines/distances.h"
#include "library/engines/seeder.h"
#include "library/engines/soft.h"

#include <stdlib.h>

enum {
    STATE_BYTES = 32,       /* a row's share of a pruned fit, and of the room that it asks for */
    BLOCK_BYTES = 32 << 20, /* its transfer dwarfs the fixed cost of its passes */
    LEAST_BLOCK_BYTES = 8 << 10,
    BLOCKS_IN_BUDGET = 16,
    SPARE_BYTES = 256 << 20, /* at most, for soft methods' tables and other rows to label */
    CENTER_COPIES = 8        /* the centers, their means and their table, for head and window */
};

static size_t row_bytes(const glc_rows *rows) {
    return 16 * glc_groups(rows) + (rows->weights ? sizeof(float) : 0) + STATE_BYTES;
}

/* The rows that fit in what is left of the budget, beside k clusters. */
static size_t rows_that_fit(const glc_gl *gl, const glc_rows *rows, size_t k) {
    const size_t available = glc_gl_available(gl);
    const size_t sum_bytes = 4 * (rows->d + 1) * glc_sum_form_for(rows, rows->n).words;
    const size_t kept = glc_min(available / 8, SPARE_BYTES) +
                        k * (16 * glc_groups(rows) * CENTER_COPIES + sum_bytes);
    return (available - glc_min(available, kept)) / row_bytes(rows);
}

static size_t block_rows(const glc_gl *gl, const glc_rows *rows) {
    const size_t bytes = glc_min(BLOCK_BYTES, glc_gl_available(gl) / BLOCKS_IN_BUDGET);
    return glc_min(glc_div_up(glc_max(bytes, LEAST_BLOCK_BYTES), row_bytes(rows)),
                   glc_compute_chunk_rows(gl, glc_groups(rows)));
}

static bool must_stream(const glc_gl *gl, const glc_rows *rows, size_t k) {
    return rows->n > rows_that_fit(gl, rows, k) && rows->n > 2 * block_rows(gl, rows);
}

static glc_status lay_out(glc_context *ctx, const glc_rows *rows, size_t k, glc_points **out) {
    glc_blocks *blocks = glc_alloc(ctx, 1, sizeof *blocks);
    if (!blocks) return GLC_ERR_MEMORY;
    *out = &blocks->base;
    const size_t capacity = block_rows(ctx->gl, rows);
    *blocks = (glc_blocks){.base = {&glc_blocks_engine, ctx, rows},
                           .k = k,
                           .window_rows = glc_rows_part(rows, 0, capacity)};
    GLC_TRY(glc_compute_engine.upload(ctx, &blocks->window_rows, &blocks->window));
    GLC_TRY(glc_feed_create(blocks));

    /* The window's own state is still to come. Seeding needs a head of whole segments. */
    const size_t room = glc_min(rows_that_fit(ctx->gl, rows, k), rows->n);
    const size_t head =
        (room - glc_min(room, capacity)) / GLC_MAX_SEGMENT_ROWS * GLC_MAX_SEGMENT_ROWS;
    blocks->head_rows = glc_rows_part(rows, 0, head);
    blocks->tail_rows = glc_rows_part(rows, head, rows->n - head);
    return head ? glc_compute_engine.upload(ctx, &blocks->head_rows, &blocks->head) : GLC_OK;
}

/* Rows that fit become plain compute points. */
static glc_status upload(glc_context *ctx, const glc_rows *rows, glc_points **out) {
    if (must_stream(ctx->gl, rows, 1)) return lay_out(ctx, rows, 1, out);
    return glc_compute_engine.upload(ctx, rows, out);
}

static void release(glc_points *points) {
    glc_blocks *blocks = glc_blocks_of(points);
    if (!blocks) {
        glc_compute_engine.release(points);
        return;
    }
    glc_feed_destroy(blocks->feed);
    glc_compute_engine.release(blocks->window);
    glc_compute_engine.release(blocks->head);
    free(blocks);
}

glc_status glc_blocks_open(glc_context *ctx, const glc_engine_ops *engine, const glc_rows *rows,
                           size_t k, glc_points **out) {
    if (engine != &glc_compute_engine || glc_is_sparse(rows) || rows->metric == GLC_METRIC_RMSD ||
        !must_stream(ctx->gl, rows, k))
        return glc_points_open(ctx, engine, rows, out);
    *out = NULL;
    GLC_TRY(glc_engine_enter(ctx));
    const glc_status status = lay_out(ctx, rows, k, out);
    if (status == GLC_OK) return status;
    release(*out);
    *out = NULL;
    glc_engine_leave(ctx);
    return status;
}

static glc_status nearest(glc_points *points, const float *centers, size_t k, int32_t *labels) {
    glc_blocks *blocks = (glc_blocks *)points;
    if (blocks->head) GLC_TRY(glc_compute_nearest(blocks->head, centers, k, labels));
    glc_tail tail;
    glc_status status = glc_tail_open(blocks, centers, k, false, &tail);
    if (status == GLC_OK)
        status = glc_host_nearest(&tail.host.base, centers, k, labels + blocks->head_rows.n);
    glc_tail_close(&tail);
    return status;
}

const glc_engine_ops glc_unchecked_blocks_engine = {
    .name = "compute",
    .id = GLC_ENGINE_COMPUTE,
    .upload = upload,
    .release = release,
    .nearest = nearest,
    .fit = &glc_joint_fit_ops,
    .seeder = &glc_blocks_seeder_ops,
    .distances = &glc_blocks_distance_ops,
    .soft = &glc_blocks_soft_ops,
};
