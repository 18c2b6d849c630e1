/* Sparse rows in compute shaders. The quads stay on the GPU, in chunks that fit a storage block.
 * Panels go up, and labels or distances come down. */
#include "library/engines/compute/compute.h"
#include "library/engines/sparse/sparse.h"
#include "library/gl/transfer.h"

#include <stdlib.h>

enum { WORKGROUP = 256, QUAD_BYTES = 16 };

/* As in shaders/compute/sparse.glsl. */
enum { BIND_STARTS = GLC_BIND_WEIGHTS, BIND_COLUMNS = GLC_BIND_LISTS, AT_WIDTH = GLC_AT_CHOICE };

typedef struct chunk {
    size_t first, count;
    glc_buffer starts, columns, values, labels, dist2;
} chunk;

typedef struct compute_points {
    glc_sparse_points sparse;
    glc_gl *gl;
    chunk *chunks;
    size_t chunk_count;
    glc_buffer panel;
} compute_points;

static glc_status run_pass(const compute_points *points, const char *file, const glc_panel *panel) {
    glc_defines defines = {.length = 0};
    glc_define(&defines, "METRIC", GLC_METRIC_COSINE);
    GLuint program = 0;
    GLC_TRY(glc_program_get(points->gl, file, &defines, &program));
    const size_t vec4s = glc_groups(points->sparse.host.base.rows) * panel->width;
    glFinish(); /* so that a small panel, written directly, cannot overtake the last one's copy */
    GLC_TRY(glc_upload_rows(points->gl, panel->values, vec4s, 4, 4, &points->panel));

    glc_gl_begin_pass(points->gl, "%s, from center %zu", file, panel->first);
    glUseProgram(program);
    glc_buffer_bind(&points->panel, GLC_BIND_CENTERS);
    glUniform2i(GLC_AT_PAGE, (GLint)panel->first, (GLint)panel->count);
    glUniform1i(AT_WIDTH, (GLint)panel->width);
    for (const chunk *c = points->chunks; c < points->chunks + points->chunk_count; c++) {
        glc_buffer_bind(&c->starts, BIND_STARTS);
        glc_buffer_bind(&c->columns, BIND_COLUMNS);
        glc_buffer_bind(&c->values, GLC_BIND_POINTS);
        glc_buffer_bind(&c->labels, GLC_BIND_LABELS);
        glc_buffer_bind(&c->dist2, GLC_BIND_DIST2);
        glUniform1i(GLC_AT_ROWS, (GLint)c->count);
        glDispatchCompute((GLuint)glc_div_up(c->count * panel->width, WORKGROUP), 1, 1);
        glFlush(); /* the GPU works while the host fills the next panel */
    }
    glc_compute_barrier();
    glc_gl_end_pass(points->gl);
    return GLC_OK;
}

static glc_status measure(glc_sparse_points *sparse, const glc_panel *panel) {
    const compute_points *points = (compute_points *)sparse;
    const size_t n = sparse->host.base.rows->n;
    GLC_TRY(run_pass(points, "compute/sparse_measure.comp", panel));
    for (const chunk *c = points->chunks; c < points->chunks + points->chunk_count; c++) {
        const size_t bytes = c->count * sizeof(float);
        for (size_t center = 0; center < panel->count; center++)
            GLC_TRY(glc_download_part(points->gl, &c->dist2, center * bytes, bytes,
                                      sparse->dist2 + center * n + c->first));
    }
    return GLC_OK;
}

static glc_status compete(glc_sparse_points *sparse, const glc_panel *panel, bool last) {
    const compute_points *points = (compute_points *)sparse;
    GLC_TRY(run_pass(points, "compute/sparse_compete.comp", panel));
    for (const chunk *c = points->chunks; last && c < points->chunks + points->chunk_count; c++)
        GLC_TRY(glc_download(points->gl, &c->labels, sparse->labels + c->first));
    return GLC_OK;
}

static const glc_sparse_backend backend = {measure, compete};

/* Where the chunk that begins at row `first` ends. Any one row fits, if one center does. */
static size_t chunk_end(const compute_points *points, const glc_quads *quads, size_t first) {
    const glc_gl_limits *limits = &points->gl->limits;
    const size_t width = points->sparse.most_width;
    const size_t most_rows =
        glc_min(limits->block_bytes / sizeof(float) - 1, limits->workgroups * WORKGROUP) / width;
    const size_t n = points->sparse.host.base.rows->n;
    const size_t work =
        glc_gl_memory_bound_work(points->gl, (double)(quads->starts[n] * 4 * width));
    const size_t most_quads = glc_min(limits->block_bytes / QUAD_BYTES, work / (4 * width));
    const size_t last = glc_min(n, first + most_rows);
    size_t end = first + 1;
    while (end < last && quads->starts[end + 1] - quads->starts[first] <= most_quads) end++;
    return end;
}

static glc_status upload_starts(glc_gl *gl, const size_t *starts, chunk *c) {
    GLC_TRY(glc_buffer_create(gl, "row starts", (c->count + 1) * sizeof(int32_t), &c->starts));
    int32_t *within = glc_alloc(gl->ctx, c->count + 1, sizeof *within);
    if (!within) return GLC_ERR_MEMORY;
    for (size_t i = 0; i <= c->count; i++) within[i] = (int32_t)(starts[i] - starts[0]);
    glc_buffer_write(&c->starts, 0, c->starts.bytes, within);
    free(within);
    return GLC_OK;
}

static glc_status upload_chunk(const compute_points *points, const glc_quads *quads, chunk *c) {
    glc_gl *gl = points->gl;
    const size_t *starts = quads->starts + c->first;
    const size_t count = starts[c->count] - starts[0];
    GLC_TRY(upload_starts(gl, starts, c));
    GLC_TRY(glc_buffer_create(gl, "columns", count * QUAD_BYTES, &c->columns));
    GLC_TRY(glc_buffer_create(gl, "non-zeros", count * QUAD_BYTES, &c->values));
    GLC_TRY(glc_buffer_create(gl, "labels", c->count * sizeof(int32_t), &c->labels));
    GLC_TRY(glc_buffer_create(gl, "distances", c->count * points->sparse.most_width * sizeof(float),
                              &c->dist2));
    glc_buffer_write(&c->columns, 0, c->columns.bytes, quads->columns + starts[0]);
    return glc_upload_rows(gl, quads->values[starts[0]], count, 4, 4, &c->values);
}

static glc_status upload_chunks(compute_points *points, const glc_quads *quads) {
    size_t count = 0;
    for (size_t i = 0; i < points->sparse.host.base.rows->n; i = chunk_end(points, quads, i))
        count++;
    points->chunks = glc_alloc(points->gl->ctx, count, sizeof *points->chunks);
    if (!points->chunks) return GLC_ERR_MEMORY;
    points->chunk_count = count;
    size_t first = 0;
    for (chunk *c = points->chunks; c < points->chunks + count; c++) {
        *c = (chunk){.first = first, .count = chunk_end(points, quads, first) - first};
        GLC_TRY(upload_chunk(points, quads, c));
        first += c->count;
    }
    glFinish();
    return glc_gl_check(points->gl, "uploading sparse rows");
}

static glc_status upload(glc_context *ctx, const glc_rows *rows, glc_points **out) {
    compute_points *points = glc_alloc(ctx, 1, sizeof *points);
    if (!points) return GLC_ERR_MEMORY;
    *out = &points->sparse.host.base;
    const size_t center_bytes = glc_groups(rows) * QUAD_BYTES;
    size_t width = GLC_PANEL_WIDTH;
    while (width > 1 && width * center_bytes > ctx->gl->limits.block_bytes) width /= 2;
    points->gl = ctx->gl;
    points->sparse = (glc_sparse_points){.host.base = {&glc_sparse_compute_engine, ctx, rows},
                                         .backend = &backend,
                                         .least_width = 1,
                                         .most_width = width};
    GLC_TRY(glc_sparse_points_init(&points->sparse));
    GLC_TRY(glc_buffer_create(ctx->gl, "panel of centers", width * center_bytes, &points->panel));
    glc_quads quads;
    glc_status status = glc_quads_create(ctx, rows, &quads);
    if (status == GLC_OK) status = upload_chunks(points, &quads);
    glc_quads_free(&quads);
    return status;
}

static void release(glc_points *base) {
    compute_points *points = (compute_points *)base;
    if (!points) return;
    for (size_t i = 0; i < points->chunk_count; i++) {
        chunk *c = &points->chunks[i];
        glc_buffer_destroy(points->gl, &c->starts);
        glc_buffer_destroy(points->gl, &c->columns);
        glc_buffer_destroy(points->gl, &c->values);
        glc_buffer_destroy(points->gl, &c->labels);
        glc_buffer_destroy(points->gl, &c->dist2);
    }
    free(points->chunks);
    glc_buffer_destroy(points->gl, &points->panel);
    glc_sparse_points_free(&points->sparse);
    free(points);
}

const glc_engine_ops glc_unchecked_sparse_compute_engine =
    GLC_SPARSE_ENGINE("compute", GLC_ENGINE_COMPUTE, upload, release);
