/* The 2007 method, second half: each point's nearest center (the paper's section 4.2). Read it
 * after upload.c, and beside shaders/raster/assign.frag.
 *
 * One quad is drawn for each center, and its fragments write squared distance as their depth. The
 * depth test keeps the least, and the stencil records the number of the draw that gave it. The CPU
 * reads the stencil back as bytes, and shared/fit.c recomputes the centers from those labels.
 *
 * Calls through `raster->backend` lead to the functions here, as the table at the end lists them.
 * In the 2007 profile they lead to legacy.c, which does the same with the OpenGL of that year. */
#include "library/core/distance/metric.h"
#include "library/core/distance/rule.h"
#include "library/engines/raster/raster.h"
#include "library/engines/seeder.h"
#include "library/gl/program.h"
#include "library/os/threads.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* ---- 1. Once: compile assign.frag. More dimensions than texture units take several passes. */

static glc_status compile_pass(glc_raster *raster, glc_raster_pass *pass) {
    glc_defines defines = {.length = 0};
    glc_define_each(&defines, "TEXTURE", pass->textures);
    glc_define(&defines, "METRIC", raster->metric);
    glc_define(&defines, "FIRST_PASS", pass->first_texture == 0);
    glc_define(&defines, "LAST_PASS", pass->last);
    GLC_TRY(glc_program_get(raster->gl, raster->backend->assign_shader, &defines, &pass->program));
    pass->center_location = glGetUniformLocation(pass->program, "u_center");
    pass->scale_location = glGetUniformLocation(pass->program, "u_scale");
    pass->partial_unit = pass->textures;

    GLint units[GLC_RASTER_MAX_UNITS];
    for (GLint i = 0; i < GLC_RASTER_MAX_UNITS; i++) units[i] = i;
    glUseProgram(pass->program);
    glUniform1iv(glGetUniformLocation(pass->program, "u_points"), (GLsizei)pass->textures, units);
    glUniform1i(glGetUniformLocation(pass->program, "u_partial"), (GLint)pass->partial_unit);
    return GLC_OK;
}

/* With several passes, one texture unit goes to the partial sum, unless there is a spare one. */
static glc_status build_passes(glc_raster *raster) {
    const size_t textures = glc_groups(raster->host.base.rows);
    const size_t units = raster->gl->limits.texture_units;
    const size_t each = textures <= units ? textures : units - !raster->backend->has_spare_unit;
    raster->pass_count = glc_div_up(textures, each);
    raster->passes = glc_alloc(raster->gl->ctx, raster->pass_count, sizeof *raster->passes);
    if (!raster->passes) return GLC_ERR_MEMORY;
    for (size_t p = 0; p < raster->pass_count; p++) {
        glc_raster_pass *pass = &raster->passes[p];
        pass->first_texture = p * each;
        pass->textures = glc_min(each, textures - p * each);
        pass->last = p + 1 == raster->pass_count;
        GLC_TRY(raster->backend->build_pass(raster, pass));
    }
    return GLC_OK;
}

/* ---- 2. Once: make the depth and stencil buffer, and the targets for partial sums.
 * readback.c has the calls for the first, and those that read it. */

static glc_status create_depth_target(glc_raster *raster, GLsizei width, GLsizei height) {
    glGenVertexArrays(1, &raster->vertex_array);
    glBindVertexArray(raster->vertex_array);
    glc_gl_name(raster->gl, GL_VERTEX_ARRAY, raster->vertex_array, "quad");
    GLC_TRY(glc_depth_target_create(raster->gl, "least distance (depth) and label (stencil)",
                                    GL_DEPTH32F_STENCIL8, width, height, &raster->depth_target));
    raster->depth_framebuffer = raster->depth_target.framebuffer;
    glc_gl_name(raster->gl, GL_FRAMEBUFFER, raster->depth_framebuffer, "nearest center");
    return GLC_OK;
}

static glc_status create_partial_target(glc_raster *raster, size_t i) {
    glGenFramebuffers(1, &raster->partial_framebuffers[i]);
    glBindFramebuffer(GL_FRAMEBUFFER, raster->partial_framebuffers[i]);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                           raster->partial_sums[i], 0);
    return glc_raster_check_framebuffer(raster->gl);
}

static void free_targets(glc_raster *raster) {
    glDeleteFramebuffers(2, raster->partial_framebuffers);
    glc_depth_target_free(&raster->depth_target);
    glDeleteVertexArrays(1, &raster->vertex_array);
}

glc_status glc_raster_create_targets(glc_raster *raster) {
    GLC_TRY(build_passes(raster));
    const GLsizei width = raster->tiles[0].width;
    const GLsizei height = raster->tiles[0].height;
    GLC_TRY(raster->backend->create_depth_target(raster, width, height));
    for (size_t i = 0; i < 2 && raster->pass_count > 1; i++) {
        raster->partial_sums[i] = glc_raster_create_texture(raster, width, height);
        GLC_TRY(raster->backend->create_partial_target(raster, i));
        glc_gl_name(raster->gl, GL_TEXTURE, raster->partial_sums[i], "partial sums %zu", i);
        glc_gl_name(raster->gl, GL_FRAMEBUFFER, raster->partial_framebuffers[i],
                    "target for partial sums %zu", i);
    }
    return GLC_OK;
}

void glc_raster_free_targets(glc_raster *raster) {
    raster->backend->free_targets(raster);
    glDeleteTextures(2, raster->partial_sums);
    free(raster->passes);
}

/* ---- 3. Choose a scale.
 *
 * Depth is clamped to [0, 1], which is half of float32's exponents. Multiplying by a power of two
 * brings distances there without changing a bit of their mantissas, unless they underflow. */

/* No point is farther from a center than the corner of the points' bounding box. Manhattan
 * distance bounds Chebyshev's too. */
static double greatest_dist2(const glc_raster *raster, const float *center, size_t d) {
    double sum = 0;
    for (size_t j = 0; j < d; j++) {
        const double below = (double)center[j] - raster->low[j];
        const double above = (double)raster->high[j] - center[j];
        const double apart = below > above ? below : above;
        sum += glc_metric_is_squared(raster->metric) ? apart * apart : apart;
    }
    return sum;
}

glc_depth_scale glc_raster_depth_scale(const glc_raster *raster, const float *centers, size_t k) {
    const glc_rows *rows = raster->host.base.rows;
    /* 1 - cos is 0, or lies between 2^-24 and 2, which rounding may just pass. */
    if (glc_metric_is_angular(rows->metric)) return (glc_depth_scale){0.25F, false};
    double bound = 0x1p-100;
    for (size_t c = 0; c < k; c++)
        bound = fmax(bound, greatest_dist2(raster, centers + c * rows->d, rows->d));
    /* The rule's d / 4 + 4 roundings add under 1%. In the rule's range this is at least -124. */
    const int exponent = -1 - ilogb(1.01 * bound);
    /* Fixed-point depth loses small distances long before they underflow. */
    if (raster->backend->depth_step > 0) return (glc_depth_scale){ldexpf(1, exponent), false};

    /* A difference that is not zero is at least the finest step of the points or the centers. */
    glc_range range;
    (void)glc_find_range(raster->gl->ctx, centers, k, rows->d, rows->d, &range);
    const int finest = range.low < rows->x_range.low ? range.low : rows->x_range.low;
    const int power = glc_metric_is_squared(rows->metric) ? 2 : 1;
    return (glc_depth_scale){ldexpf(1, exponent), power * finest + exponent < FLT_MIN_EXP - 1};
}

/* ---- 4. Clear a tile, and set the two tests that find the least distance and its center. */

static glc_status bind_quad(glc_raster *raster) {
    glBindVertexArray(raster->vertex_array);
    return GLC_OK;
}

static void use_pass(const glc_raster_pass *pass) {
    glUseProgram(pass->program);
    /* softpipe finds gl_FragCoord.y from an earlier target's height until a uniform changes. */
    glUniform1f(pass->scale_location, 0);
}

static void bind_target(const glc_raster *raster, GLuint framebuffer) {
    (void)raster;
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
}

/* Nothing is less than a depth of 0, so no fragment passes there. */
static void mask_padding(void) {
    glClearBufferfv(GL_DEPTH, 0, &(const GLfloat){0});
}

/* The last line's unused texels are padding. */
static void clear(const glc_raster *raster, const glc_raster_tile *tile, GLbitfield buffers) {
    glClearStencil(0);
    glClear(buffers); /* depth to 1, by default */
    const GLsizei used = (GLsizei)(tile->count % (size_t)tile->width);
    if (used == 0) return;
    glEnable(GL_SCISSOR_TEST);
    glScissor(used, tile->height - 1, tile->width - used, 1);
    raster->backend->mask_padding();
    glDisable(GL_SCISSOR_TEST);
}

static void bind_texture(const glc_raster *raster, size_t unit, GLuint texture) {
    glActiveTexture(GL_TEXTURE0 + (GLenum)unit);
    glBindTexture(raster->backend->texture_target, texture);
}

static void bind_pass(const glc_raster *raster, const glc_raster_tile *tile, size_t p) {
    const glc_raster_pass *pass = &raster->passes[p];
    raster->backend->bind_target(raster, pass->last ? raster->depth_framebuffer
                                                    : raster->partial_framebuffers[p % 2]);
    raster->backend->use_pass(pass);
    const GLuint *textures = glc_raster_textures(raster, tile) + pass->first_texture;
    for (size_t i = 0; i < pass->textures; i++) bind_texture(raster, i, textures[i]);
    if (p > 0) bind_texture(raster, pass->partial_unit, raster->partial_sums[(p - 1) % 2]);
}

glc_status glc_raster_begin_tile(glc_raster *raster, const glc_raster_tile *tile) {
    GLC_TRY(raster->backend->begin(raster));
    GLC_TRY(glc_raster_swap_in(raster, tile));
    glc_gl_begin_pass(raster->gl, "clear depth and stencil");
    bind_pass(raster, tile, raster->pass_count - 1);
    glViewport(0, 0, tile->width, tile->height);
    clear(raster, tile, GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);

    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LESS); /* a tie keeps the earlier center */
    glEnable(GL_STENCIL_TEST);
    glStencilOp(GL_KEEP, GL_KEEP, GL_REPLACE); /* replace only where the depth test passes */
    glc_gl_end_pass(raster->gl);
    return GLC_OK;
}

/* ---- 5. Draw one center's quad. */

static void draw_quad(const glc_raster_pass *pass, const glc_raster_tile *tile, const float *center,
                      float scale) {
    (void)tile;
    glUniform4fv(pass->center_location, (GLsizei)pass->textures, center);
    glUniform1f(pass->scale_location, scale);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

static void draw_pass(const glc_raster *raster, const glc_raster_pass *pass,
                      const glc_raster_tile *tile, const float *center, float scale) {
    float padded[4 * GLC_RASTER_MAX_UNITS] = {0};
    const size_t first = 4 * pass->first_texture;
    const size_t count = glc_min(4 * pass->textures, raster->host.base.rows->d - first);
    memcpy(padded, center + first, count * sizeof *padded);
    const size_t p = (size_t)(pass - raster->passes);
    glc_raster_tell(&raster->observer, (glc_raster_event){GLC_RASTER_BEFORE_DRAW, .pass = p});
    raster->backend->draw_pass(pass, tile, padded, scale);
    glc_raster_tell(&raster->observer, (glc_raster_event){GLC_RASTER_AFTER_DRAW, .pass = p});
}

static void draw_passes(const glc_raster *raster, const glc_raster_tile *tile, const float *center,
                        float scale) {
    for (size_t p = 0; p < raster->pass_count; p++) {
        const glc_raster_pass *pass = &raster->passes[p];
        glc_gl_begin_pass(raster->gl, "pass %zu: %s", p, pass->last ? "depth" : "partial sum");
        bind_pass(raster, tile, p);
        draw_pass(raster, pass, tile, center, scale);
        glc_gl_end_pass(raster->gl);
    }
}

void glc_raster_draw_center(glc_raster *raster, const glc_raster_tile *tile, const float *center,
                            float scale, GLint stencil_value) {
    glStencilFunc(raster->backend->stencil_test, stencil_value, 0xFF);
    if (raster->pass_count == 1)
        draw_pass(raster, raster->passes, tile, center, scale); /* bound since the clear */
    else
        draw_passes(raster, tile, center, scale);
    /* Every step here reads memory, so it counts for many of a compute shader's. */
    raster->unflushed_work += 32 * tile->count * raster->host.base.rows->d;
    if (raster->unflushed_work < raster->gl->limits.work) return;
    raster->unflushed_work = 0;
    glFlush();
}

/* ---- 6. Draw all centers, and read the stencil back. More than 256 take rounds. */

/* A stencil value that is read as GL_BYTE keeps only 7 bits. */
enum { STENCIL_VALUES = 256, SIGNED_BYTE_LABELS = 128 };

static glc_status read_pixels(glc_raster *raster, const glc_raster_tile *tile, GLenum format,
                              GLenum type, void *pixels) {
    glc_gl_begin_pass(raster->gl, "read back %s", format == GL_STENCIL_INDEX ? "stencil" : "depth");
    const glc_status status = glc_depth_target_read(raster->gl, &raster->depth_target, tile->width,
                                                    tile->height, format, type, pixels);
    glc_gl_end_pass(raster->gl);
    GLC_TRY(status);
    return glc_gl_check(raster->gl, "drawing centers");
}

glc_status glc_raster_read_depth(glc_raster *raster, const glc_raster_tile *tile) {
    return read_pixels(raster, tile, GL_DEPTH_COMPONENT, GL_FLOAT, raster->depth);
}

glc_status glc_raster_read_stencil(glc_raster *raster, const glc_raster_tile *tile, GLenum type) {
    return read_pixels(raster, tile, GL_STENCIL_INDEX, type, raster->stencil);
}

typedef struct winners_job {
    const uint8_t *stencil;
    size_t offset;
    int32_t *labels;
} winners_job;

static void note_winners(void *user, size_t first, size_t end) {
    const winners_job job = *(const winners_job *)user;
    for (size_t i = first; i < end; i++)
        if (job.offset == 0 || job.stencil[i] > 0)
            job.labels[i] = (int32_t)job.offset + job.stencil[i];
}

/* Draws as many centers from `first` on as the stencil can tell apart, and notes the winners. Depth
 * carries over from round to round, so after the first, 0 has to mean "an earlier round won". */
static glc_status draw_round(glc_raster *raster, const glc_raster_tile *tile, glc_sweep *sweep,
                             float scale, size_t *first, int32_t *labels) {
    const size_t d = raster->host.base.rows->d;
    const size_t offset = *first == 0 ? 0 : *first - 1; /* label = offset + stencil */
    const size_t end = glc_min(offset + STENCIL_VALUES, sweep->k);
    const double begun = glc_now();
    if (*first > 0) clear(raster, tile, GL_STENCIL_BUFFER_BIT);
    for (size_t c = *first; c < end; c++) {
        glc_gl_begin_pass(raster->gl, "center %zu", c);
        glc_raster_draw_center(raster, tile, sweep->centers + c * d, scale, (GLint)(c - offset));
        glc_gl_end_pass(raster->gl);
    }
    glFinish();

    const double drawn = glc_now();
    const GLenum type = sweep->k <= SIGNED_BYTE_LABELS ? GL_BYTE : GL_UNSIGNED_BYTE;
    GLC_TRY(glc_raster_read_stencil(raster, tile, type));
    sweep->measure_seconds += drawn - begun;
    sweep->readback_seconds += glc_now() - drawn;
    glc_raster_tell(&raster->observer, (glc_raster_event){GLC_RASTER_READ_BACK, .type = type});

    const uint8_t *stencil = raster->stencil;
    glc_parallel_for(glc_threads_for(raster->gl->ctx, tile->count), tile->count, GLC_ANY_CHUNK,
                     note_winners, &(winners_job){stencil, offset, labels});
    *first = end;
    return GLC_OK;
}

static glc_status draw_rounds(glc_raster *raster, const glc_raster_tile *tile, glc_sweep *sweep,
                              float scale, int32_t *labels) {
    const double begun = glc_now();
    GLC_TRY(glc_raster_begin_tile(raster, tile));
    sweep->measure_seconds += glc_now() - begun; /* swapping is part of the GPU's work */
    glc_raster_tell(&raster->observer, (glc_raster_event){GLC_RASTER_CLEARED, .scale = scale});
    for (size_t first = 0; first < sweep->k;)
        GLC_TRY(draw_round(raster, tile, sweep, scale, &first, labels));
    return GLC_OK;
}

/* A scaled distance can underflow only if it is below 1 unscaled, and there a draw at scale 1 is
 * exact. So that draw corrects the first wherever it leaves a depth below 1. */
static glc_status label_tile(glc_raster *raster, const glc_raster_tile *tile, glc_sweep *sweep,
                             glc_depth_scale scale) {
    GLC_TRY(draw_rounds(raster, tile, sweep, scale.factor, raster->labels));
    if (!scale.underflow) return GLC_OK;
    GLC_TRY(draw_rounds(raster, tile, sweep, 1, raster->unscaled_labels));
    GLC_TRY(glc_raster_read_depth(raster, tile));
    for (size_t i = 0; i < tile->count; i++)
        if (raster->depth[i] < 1) raster->labels[i] = raster->unscaled_labels[i];
    return GLC_OK;
}

typedef struct visit_job {
    const glc_raster *raster;
    const glc_raster_tile *tile;
    const glc_sweep *sweep;
    size_t center;
} visit_job;

static void visit_segment(void *user, size_t first, size_t end) {
    const visit_job job = *(const visit_job *)user;
    const glc_block block = {.first = job.tile->first + first,
                             .count = end - first,
                             .thread = glc_thread_index(),
                             .labels = job.raster->labels + first,
                             .dist2 = job.raster->dist2 + first,
                             .center = job.center};
    job.sweep->visit(job.sweep->user, &block);
}

/* Hands a tile's results to the visitor, a segment at a time. */
void glc_raster_visit_tile(const glc_raster *raster, const glc_raster_tile *tile,
                           const glc_sweep *sweep, size_t center) {
    glc_parallel_for(glc_threads_for(raster->gl->ctx, 8 * tile->count), tile->count,
                     GLC_MAX_SEGMENT_ROWS, visit_segment,
                     &(visit_job){raster, tile, sweep, center});
}

glc_status glc_raster_nearest(glc_points *points, glc_sweep *sweep) {
    glc_raster *raster = (glc_raster *)points;
    glc_depth_scale scale = glc_raster_depth_scale(raster, sweep->centers, sweep->k);
    glc_raster_tell(&raster->observer,
                    (glc_raster_event){GLC_RASTER_SWEEP, .sweep = sweep, .next_scale = &scale});
    for (size_t t = 0; t < raster->tile_count; t++) {
        glc_gl_begin_pass(raster->gl, "nearest of %zu centers, tile %zu", sweep->k, t);
        const glc_status status = label_tile(raster, &raster->tiles[t], sweep, scale);
        glc_gl_end_pass(raster->gl);
        GLC_TRY(status);
        glc_raster_tell(&raster->observer, (glc_raster_event){.moment = GLC_RASTER_LABELED});
        glc_raster_visit_tile(raster, &raster->tiles[t], sweep, 0);
    }
    return GLC_OK;
}

/* ---- The back end for today's OpenGL. The method itself needs neither of these two functions. */

static void read_uniforms(const glc_raster_pass *pass, float *center, float *scale) {
    if (pass->center_location >= 0) glGetUniformfv(pass->program, pass->center_location, center);
    if (pass->scale_location >= 0) glGetUniformfv(pass->program, pass->scale_location, scale);
}

static glc_status draw_flat(glc_raster *raster, const glc_raster_tile *tile, float depth) {
    (void)tile;
    GLuint program = 0;
    GLC_TRY(glc_program_get(raster->gl, "raster/flat.frag", &glc_no_defines, &program));
    glUseProgram(program);
    glUniform1f(glGetUniformLocation(program, "u_depth"), depth);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    return GLC_OK;
}

const glc_raster_backend glc_raster_modern = {
    .assign_shader = "raster/assign.frag",
    .texture_target = GL_TEXTURE_2D,
    .stencil_test = GL_ALWAYS,
    .build_pass = compile_pass,
    .create_depth_target = create_depth_target,
    .create_partial_target = create_partial_target,
    .free_targets = free_targets,
    .bind_target = bind_target,
    .mask_padding = mask_padding,
    .begin = bind_quad,
    .use_pass = use_pass,
    .draw_pass = draw_quad,
    .read_uniforms = read_uniforms,
    .draw_flat = draw_flat,
};
