/* Near rows on the GPU. A workgroup filters a pair of tiles, and the host decides close calls. */
#include "library/engines/near.h"

#include "library/core/distance/rule.h"
#include "library/engines/compute/compute.h"

#include <stdlib.h>

enum { SLAB = 4, IN_DOUBT = 1, PAIR_BYTES = GLC_PAIR_PATCHES * sizeof(glc_patch) };

typedef struct compute_near {
    glc_near base;
    GLuint program;
    glc_buffer pairs, patches, count;
    size_t chunk_tiles, chunk_count;
    glc_buffer chunks[];
} compute_near;

static glc_status upload(compute_near *near) {
    const glc_rows *rows = near->base.rows;
    glc_gl *gl = near->base.ctx->gl;
    const size_t chunk_rows = near->chunk_tiles * GLC_NEAR_TILE;
    for (size_t c = 0; c < near->chunk_count; c++) {
        const size_t count = glc_min(chunk_rows, rows->n - c * chunk_rows);
        GLC_TRY(glc_buffer_create(gl, "tiles", count * glc_groups(rows) * 16, &near->chunks[c]));
        GLC_TRY(glc_upload_rows(gl, glc_row(rows, c * chunk_rows), count, rows->d, rows->d,
                                &near->chunks[c]));
    }
    return GLC_OK;
}

static glc_status prepare(compute_near *near) {
    const glc_rows *rows = near->base.rows;
    glc_gl *gl = near->base.ctx->gl;
    const size_t by_size = glc_min(gl->limits.block_bytes, glc_gl_available(gl) / 2) / PAIR_BYTES;
    const double steps = (double)rows->n * (double)rows->n * (double)rows->d;
    const size_t by_work = glc_gl_work(gl, steps) / (rows->d * GLC_NEAR_TILE * GLC_NEAR_TILE);
    const size_t most = glc_min(near->base.most_pairs, gl->limits.workgroups);
    const size_t pairs = glc_max(1, glc_min(most, glc_min(by_size, by_work)));
    near->base.most_pairs = pairs;
    GLC_TRY(glc_buffer_create(gl, "pairs of tiles", pairs * sizeof(glc_tile_pair), &near->pairs));
    GLC_TRY(glc_buffer_create(gl, "patches", pairs * PAIR_BYTES, &near->patches));
    GLC_TRY(glc_buffer_create(gl, "their count", sizeof(uint32_t), &near->count));
    glc_defines defines = {.length = 0};
    glc_define(&defines, "ROW_VEC4S", (long)glc_groups(rows));
    glc_define(&defines, "METRIC", rows->metric);
    glc_define_each(&defines, "LOAD", glc_min(SLAB, glc_groups(rows)));
    glc_define_each(&defines, "ROW", GLC_PATCH_SIDE);
    glc_define_each(&defines, "COLUMN", GLC_PATCH_SIDE);
    return glc_program_get(gl, "compute/near.comp", &defines, &near->program);
}

static glc_status create(const glc_near *wanted, glc_near **out) {
    const glc_gl_limits *limits = &wanted->ctx->gl->limits;
    const size_t group_bytes = (size_t)16 * GLC_NEAR_TILE;
    const size_t widest = glc_min(limits->block_bytes / group_bytes, limits->loop_steps / 2);
    const size_t groups = glc_groups(wanted->rows);
    if (groups > widest)
        return glc_fail(wanted->ctx, GLC_ERR_UNSUPPORTED,
                        "this device finds neighbors in at most %zu columns; use `GLC_ENGINE_CPU`",
                        4 * widest);
    const size_t chunk_tiles = glc_min(limits->block_bytes, INT32_MAX) / (groups * group_bytes);
    const size_t chunks = glc_div_up(wanted->rows->n / GLC_NEAR_TILE, chunk_tiles);
    compute_near *near = glc_alloc(wanted->ctx, 1, sizeof *near + chunks * sizeof(glc_buffer));
    if (!near) return GLC_ERR_MEMORY;
    *near = (compute_near){*wanted, .chunk_tiles = chunk_tiles, .chunk_count = chunks};
    *out = &near->base;
    GLC_TRY(upload(near));
    return prepare(near);
}

static void destroy(glc_near *base) {
    compute_near *near = (compute_near *)base;
    if (!near) return;
    glc_gl *gl = base->ctx->gl;
    for (size_t c = 0; c < near->chunk_count; c++) glc_buffer_destroy(gl, &near->chunks[c]);
    glc_buffer_destroy(gl, &near->pairs);
    glc_buffer_destroy(gl, &near->patches);
    glc_buffer_destroy(gl, &near->count);
    free(near);
}

/* In any order, fused or not, d terms sum to within (d + 3) 2^-24 of the sum of their magnitudes:
 * the distance itself, or at most 2 for unit rows. The slack is twice that of both sums. */
static void set_limits(const glc_near *near) {
    const double scale = glc_metric_is_angular(near->rows->metric) ? 2 : near->limit;
    const double slack = scale * (double)(near->rows->d + 4) * 0x1p-22;
    glUniform2f(GLC_AT_CHOICE, (float)(near->limit - slack), (float)(near->limit + slack));
}

static bool is_in_chunk(const compute_near *near, uint32_t tile, size_t chunk) {
    return tile - chunk * near->chunk_tiles < near->chunk_tiles;
}

/* One dispatch for each run of pairs that lie in the same two chunks. */
static void dispatch(const compute_near *near, const glc_tile_pair *pairs, size_t count) {
    for (size_t first = 0, end = 0; first < count; first = end) {
        const size_t a = pairs[first].a / near->chunk_tiles;
        const size_t b = pairs[first].b / near->chunk_tiles;
        while (end < count && is_in_chunk(near, pairs[end].a, a) &&
               is_in_chunk(near, pairs[end].b, b))
            end++;
        glc_buffer_bind(&near->chunks[a], GLC_BIND_POINTS);
        glc_buffer_bind(&near->chunks[b], GLC_BIND_CENTERS);
        glUniform1i(GLC_AT_FIRST_ROW, (GLint)first);
        glUniform2i(GLC_AT_PAGE, (GLint)(a * near->chunk_tiles), (GLint)(b * near->chunk_tiles));
        glDispatchCompute((GLuint)(end - first), 1, 1);
    }
    glc_compute_barrier();
}

static void decide(const glc_near *near, glc_patch *patch) {
    const glc_rows *rows = near->rows;
    patch->a -= IN_DOUBT;
    for (uint64_t left = patch->bits; left; left &= left - 1) {
        const unsigned bit = (unsigned)glc_trailing_zeros(left);
        if (glc_distance(rows->metric, glc_row(rows, patch->a + bit / 8),
                         glc_row(rows, patch->b + bit % 8), rows->d) > near->limit)
            patch->bits ^= (uint64_t)1 << bit;
    }
}

static glc_status find(glc_near *base, const glc_tile_pair *pairs, size_t count, glc_patch *patches,
                       size_t *found) {
    const compute_near *near = (compute_near *)base;
    glc_gl *gl = base->ctx->gl;
    uint32_t listed = 0;
    glc_buffer_write(&near->count, 0, sizeof listed, &listed);
    glc_buffer_write(&near->pairs, 0, count * sizeof *pairs, pairs);
    glc_gl_begin_pass(gl, "find near rows");
    glUseProgram(near->program);
    set_limits(base);
    glc_buffer_bind(&near->pairs, GLC_BIND_LABELS);
    glc_buffer_bind(&near->patches, GLC_BIND_LISTS);
    glc_buffer_bind(&near->count, GLC_BIND_COUNTERS);
    dispatch(near, pairs, count);
    glc_gl_end_pass(gl);
    GLC_TRY(glc_download_part(gl, &near->count, 0, sizeof listed, &listed));
    *found = listed;
    if (listed == 0) return GLC_OK;
    const glc_buffer filled = {near->patches.name, listed * sizeof *patches};
    GLC_TRY(glc_download(gl, &filled, patches));
#pragma omp parallel for num_threads(glc_threads_for(base->ctx, 8 * *found))
    for (size_t p = 0; p < listed; p++)
        if (patches[p].a & IN_DOUBT) decide(base, &patches[p]);
    return GLC_OK;
}

const glc_near_ops glc_compute_near_ops = {create, destroy, find};
