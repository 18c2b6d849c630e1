/* Fuzzy c-means in compute shaders. Three dispatches take a batch of rows to the sums of its
 * segments, which the host adds in double. Only one batch's shares exist at a time. */
#include "library/engines/fuzzy.h"

#include "library/engines/compute/compute.h"

#include <stdlib.h>
#include <string.h>

enum { SEGMENT_ROWS = 4096, WORKGROUP = 256, MOST_SHARES = 1 << 22 };
enum { MEASURE, SHARE, SUM, PASSES };
enum { BIND_TABLE = 2, BIND_SHARES, BIND_SUMS }; /* these two lists are the shaders' */
enum { AT_CLUSTERS = 2, AT_EXPONENTS, AT_WEIGHT_SCALE };

typedef struct compute_fuzzy {
    glc_fuzzy base;
    size_t batch_rows;
    size_t pitch; /* a cluster's sums: its means, and a vec4 that begins with its total share */
    GLuint programs[PASSES];
    glc_buffer table, shares, sums;
    float *segment_sums;
    double *totals;
} compute_fuzzy;

static glc_status build_programs(compute_fuzzy *fuzzy) {
    static const char *const files[PASSES] = {"compute/fuzzy_measure.comp",
                                              "compute/fuzzy_share.comp", "compute/fuzzy_sum.comp"};
    const glc_compute *compute = (glc_compute *)fuzzy->base.points;
    glc_defines defines = glc_compute_defines(compute);
    glc_define(&defines, "SHAPED", fuzzy->base.plan.shaped);
    glc_define(&defines, "SEGMENT_ROWS", SEGMENT_ROWS);
    for (size_t p = 0; p < PASSES; p++)
        GLC_TRY(glc_program_get(compute->gl, files[p], &defines, &fuzzy->programs[p]));
    return GLC_OK;
}

static glc_status create(glc_points *points, const glc_fuzzy_plan *plan, glc_fuzzy **out) {
    compute_fuzzy *fuzzy = glc_alloc(points->ctx, 1, sizeof *fuzzy);
    if (!fuzzy) return GLC_ERR_MEMORY;
    *out = &fuzzy->base;
    *fuzzy = (compute_fuzzy){{points, *plan}, .pitch = glc_fuzzy_mean_size(plan) + 4};
    const glc_compute *compute = (glc_compute *)points;
    glc_gl *gl = compute->gl;
    const size_t sums = plan->k * fuzzy->pitch;
    const size_t shares = glc_min(MOST_SHARES, glc_gl_available(gl) / 2 / sizeof(float));
    /* Batches fix the order of the sums, so they do not follow the measured speed. */
    const size_t most_rows = glc_min(glc_min(shares / plan->k, gl->limits.work / sums),
                                     4 * (size_t)GLC_FUZZY_TABLE_VEC4S / sums * SEGMENT_ROWS);
    fuzzy->batch_rows = glc_min(compute->chunks[0].count, glc_max(most_rows, WORKGROUP));
    const size_t batch_sums = glc_div_up(fuzzy->batch_rows, SEGMENT_ROWS) * sums;
    fuzzy->segment_sums = glc_alloc(points->ctx, batch_sums, sizeof(float));
    fuzzy->totals = glc_alloc(points->ctx, sums, sizeof(double));
    if (!fuzzy->segment_sums || !fuzzy->totals) return GLC_ERR_MEMORY;
    glFinish(); /* a reused buffer's last fill must not overtake the writes */
    GLC_TRY(glc_buffer_create(gl, "fuzzy clusters",
                              plan->k * glc_fuzzy_cluster_size(plan) * sizeof(float),
                              &fuzzy->table));
    GLC_TRY(glc_buffer_create(gl, "a batch's shares", plan->k * fuzzy->batch_rows * sizeof(float),
                              &fuzzy->shares));
    GLC_TRY(glc_buffer_create(gl, "its sums", batch_sums * sizeof(float), &fuzzy->sums));
    return build_programs(fuzzy);
}

static void destroy(glc_fuzzy *base) {
    compute_fuzzy *fuzzy = (compute_fuzzy *)base;
    if (!fuzzy) return;
    glc_gl *gl = base->points->ctx->gl;
    glc_buffer_destroy(gl, &fuzzy->table);
    glc_buffer_destroy(gl, &fuzzy->shares);
    glc_buffer_destroy(gl, &fuzzy->sums);
    free(fuzzy->segment_sums);
    free(fuzzy->totals);
    free(fuzzy);
}

static void use_pass(GLuint program, size_t first, size_t count) {
    glUseProgram(program);
    glUniform1i(GLC_AT_ROWS, (GLint)count);
    glUniform1i(GLC_AT_FIRST_ROW, (GLint)first);
}

static void dispatch(size_t x, size_t y, size_t z) {
    glDispatchCompute((GLuint)x, (GLuint)y, (GLuint)z);
    glc_compute_barrier();
}

static glc_status add_batch(compute_fuzzy *fuzzy, size_t first, size_t count) {
    const glc_fuzzy_plan *plan = &fuzzy->base.plan;
    const glc_rows *rows = fuzzy->base.points->rows;
    glc_gl *gl = fuzzy->base.points->ctx->gl;
    const size_t segments = glc_div_up(count, SEGMENT_ROWS);
    const size_t sums = plan->k * fuzzy->pitch;
    glc_gl_begin_pass(gl, "distances, shares and sums of a batch");
    use_pass(fuzzy->programs[MEASURE], first, count);
    dispatch(glc_div_up(count, WORKGROUP), plan->k, 1);

    glUseProgram(fuzzy->programs[SHARE]);
    glUniform1i(GLC_AT_ROWS, (GLint)count);
    if (rows->weights) glUniform1i(GLC_AT_FIRST_ROW, (GLint)first); /* or else it is unused */
    glUniform1i(AT_CLUSTERS, (GLint)plan->k);
    glUniform2f(AT_EXPONENTS, (float)(1 / (plan->m - 1)), (float)plan->m);
    glUniform1f(AT_WEIGHT_SCALE, glc_fuzzy_weight_scale(rows));
    dispatch(glc_div_up(count, WORKGROUP), 1, 1);

    use_pass(fuzzy->programs[SUM], first, count);
    dispatch(segments, plan->k, fuzzy->pitch / 4);
    glc_gl_end_pass(gl);
    GLC_TRY(glc_download_part(gl, &fuzzy->sums, 0, segments * sums * sizeof(float),
                              fuzzy->segment_sums));
    for (size_t segment = 0; segment < segments; segment++)
        for (size_t s = 0; s < sums; s++)
            fuzzy->totals[s] += fuzzy->segment_sums[segment * sums + s];
    return GLC_OK;
}

static glc_status add(glc_fuzzy *base, const float *clusters, double *sums) {
    compute_fuzzy *fuzzy = (compute_fuzzy *)base;
    const glc_compute *compute = (glc_compute *)base->points;
    const size_t size = glc_fuzzy_mean_size(&base->plan);
    memset(fuzzy->totals, 0, base->plan.k * fuzzy->pitch * sizeof *fuzzy->totals);
    glc_buffer_write(&fuzzy->table, 0, fuzzy->table.bytes, clusters);
    glc_buffer_bind(&fuzzy->table, BIND_TABLE);
    glc_buffer_bind(&fuzzy->shares, BIND_SHARES);
    glc_buffer_bind(&fuzzy->sums, BIND_SUMS);
    for (size_t c = 0; c < compute->chunk_count; c++) {
        const glc_chunk *chunk = &compute->chunks[c];
        glc_buffer_bind(&chunk->points, GLC_BIND_POINTS);
        glc_buffer_bind(&chunk->weights, GLC_BIND_WEIGHTS);
        for (size_t first = 0; first < chunk->count; first += fuzzy->batch_rows)
            GLC_TRY(add_batch(fuzzy, first, glc_min(fuzzy->batch_rows, chunk->count - first)));
    }
    for (size_t j = 0; j < base->plan.k; j++) {
        const double *totals = fuzzy->totals + j * fuzzy->pitch;
        for (size_t s = 0; s < size; s++) sums[j * size + s] += totals[s];
        sums[base->plan.k * size + j] += totals[size];
    }
    return GLC_OK;
}

const glc_fuzzy_ops glc_compute_fuzzy_ops = {create, destroy, add};
