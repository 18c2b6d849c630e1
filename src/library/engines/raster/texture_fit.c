/* Every step of k-means in textures, after Shalom, Dash and Tue, "Efficient k-means clustering
 * using accelerated graphics processors", DaWaK 2008. The passes are in texture_passes.c;
 * this file owns the textures, and moves what the host gives or asks for.
 *
 * In an iteration the host reads each cluster's weight and count of moved rows, and the new
 * centers, for the stop test. Under cosine it also scales them to length 1, which takes doubles.
 * Labels come back only for the result and its inertia, or to relocate an empty cluster. */
#include "library/engines/raster/texture_fit.h"

#include "library/core/distance/metric.h"
#include "library/core/distance/sphere.h"
#include "library/engines/raster/texture_passes.h"
#include "library/gl/texture.h"
#include "library/os/os.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct texel_kind {
    GLenum internal, format, type;
    size_t bytes;
} texel_kind;

static const texel_kind floats = {GL_RGBA32F, GL_RGBA, GL_FLOAT, 16};
static const texel_kind words = {GL_RGBA32UI, GL_RGBA_INTEGER, GL_UNSIGNED_INT, 16};
static const texel_kind label_and_dist2 = {GL_RG32I, GL_RG_INTEGER, GL_INT, 8};
static const texel_kind one_float = {GL_R32F, GL_RED, GL_FLOAT, 4};

static void write_texture(GLuint texture, texel_kind kind, GLsizei width, GLsizei height,
                          const void *texels) {
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, width, height, kind.format, kind.type, texels);
}

static glc_status read_texture(const texture_fit *fit, GLuint texture, texel_kind kind,
                               GLsizei width, GLsizei height) {
    glc_gl *gl = fit->raster->gl;
    target(fit, texture, width, height);
    if (kind.format == GL_RGBA_INTEGER)
        glReadPixels(0, 0, width, height, kind.format, kind.type, fit->staging);
    else
        GLC_TRY(glc_read_colors(gl, width, height, kind.format, kind.type, fit->staging));
    return glc_gl_check(gl, "updating centers in textures");
}

/* ---- An iteration. */

/* Gives every row its nearest center, or else its label from `given`, and sums them anew. */
static glc_status label_and_sum(texture_fit *fit, const int32_t *given) {
    target(fit, fit->sums[0], LINE, sum_lines(fit));
    glClearBufferuiv(GL_COLOR, 0, (const GLuint[4]){0});
    for (size_t t = 0; t < fit->raster->tile_count; t++) {
        const glc_raster_tile *tile = &fit->raster->tiles[t];
        const double begun = glc_now();
        GLC_TRY(glc_raster_swap_in(fit->raster, tile));
        if (given) {
            int32_t *texels = fit->staging;
            for (size_t i = 0; i < tile->count; i++) texels[2 * i] = given[tile->first + i];
            write_texture(fit->nearest[0], label_and_dist2, tile->width, tile->height, texels);
        } else {
            GLC_TRY(glc_draw_labels(fit, tile));
        }
        glFinish();
        const double labeled = glc_now();
        GLC_TRY(glc_draw_sums(fit, t));
        glFinish();
        fit->base.assign_seconds += labeled - begun;
        fit->base.update_seconds += glc_now() - labeled;
    }
    return glc_gl_check(fit->raster->gl, "summing clusters in textures");
}

/* Picks one of four sums out of their words' texels, once those are read. */
static glc_exact staged_sum(const texture_fit *fit, size_t sum, size_t channel) {
    const uint32_t *texels = (const uint32_t *)fit->staging + 4 * sum * fit->form.words;
    uint32_t own[GLC_EXACT_WORDS];
    for (size_t w = 0; w < fit->form.words; w++) own[w] = texels[4 * w + channel];
    return glc_sum_value(fit->form, own);
}

static glc_status assign(glc_fit *base, glc_assignment *outcome) {
    texture_fit *fit = (texture_fit *)base;
    GLC_TRY(label_and_sum(fit, NULL));
    GLC_TRY(read_texture(fit, fit->sums[0], words, LINE, lines(base->k * fit->form.words)));
    *outcome = (glc_assignment){0};
    for (size_t c = 0; c < base->k; c++) {
        const glc_exact weight = staged_sum(fit, c, 0);
        const glc_exact moved = staged_sum(fit, c, 1);
        outcome->empty += glc_exact_is_zero(&weight);
        outcome->moved += (uint64_t)ldexp(glc_exact_to_double(&moved), -fit->form.low);
    }
    return GLC_OK;
}

static glc_status set_labels(glc_fit *base, const int32_t *labels) {
    return label_and_sum((texture_fit *)base, labels);
}

static glc_status update(glc_fit *base, bool *changed) {
    texture_fit *fit = (texture_fit *)base;
    const double begun = glc_now();
    GLC_TRY(glc_draw_means(fit));
    GLC_TRY(read_texture(fit, fit->centers[0], floats, LINE, center_lines(fit)));
    const bool angular = glc_metric_is_angular(fit->raster->metric);
    *changed = false;
    for (size_t c = 0; c < base->k; c++) {
        float *center = fit->host_centers + 4 * c * fit->groups;
        float *mean = (float *)fit->staging + 4 * c * fit->groups;
        if (angular) *changed |= glc_turn_center(center, mean, fit->raster->d);
        for (size_t j = 0; j < fit->raster->d && !angular; j++) {
            *changed |= center[j] != mean[j];
            center[j] = mean[j];
        }
    }
    if (angular) write_texture(fit->centers[0], floats, LINE, center_lines(fit), fit->host_centers);
    base->update_seconds += glc_now() - begun;
    return GLC_OK;
}

/* ---- What the host may ask for. */

static glc_status set_centers(glc_fit *base, const float *centers) {
    const texture_fit *fit = (texture_fit *)base;
    const size_t d = fit->raster->d;
    for (size_t c = 0; c < base->k; c++)
        memcpy(fit->host_centers + 4 * c * fit->groups, centers + c * d, d * sizeof *centers);
    write_texture(fit->centers[0], floats, LINE, center_lines(fit), fit->host_centers);
    return glc_gl_check(fit->raster->gl, "uploading centers");
}

static glc_status read_centers(glc_fit *base, float *centers) {
    const texture_fit *fit = (texture_fit *)base;
    const size_t d = fit->raster->d;
    for (size_t c = 0; c < base->k; c++)
        memcpy(centers + c * d, fit->host_centers + 4 * c * fit->groups, d * sizeof *centers);
    return GLC_OK;
}

static glc_status read_labels(glc_fit *base, int32_t *labels) {
    const texture_fit *fit = (texture_fit *)base;
    const int32_t *texels = fit->staging;
    bool valid = true;
    for (size_t t = 0; t < fit->raster->tile_count; t++) {
        const glc_raster_tile *tile = &fit->raster->tiles[t];
        GLC_TRY(
            read_texture(fit, fit->tiles[t].labels, label_and_dist2, tile->width, tile->height));
        for (size_t i = 0; i < tile->count; i++) {
            labels[tile->first + i] = texels[2 * i];
            valid &= texels[2 * i] >= -1 && texels[2 * i] < (int64_t)base->k;
        }
    }
    return valid ? GLC_OK
                 : glc_fail(base->points->ctx, GLC_ERR_GL,
                            "the driver of %s gives wrong results: a label names no center; use "
                            "the cpu engine, or another driver",
                            fit->raster->gl->device.renderer);
}

static glc_status read_table(glc_fit *base, double *rounded, glc_sum_form form, uint32_t *table) {
    const texture_fit *fit = (texture_fit *)base;
    const size_t d = fit->raster->d;
    GLC_TRY(read_texture(fit, fit->sums[0], words, LINE, sum_lines(fit)));
    for (size_t i = 0; i < glc_fit_sum_count(base); i++) {
        const size_t c = i / (d + 1);
        const size_t j = i % (d + 1);
        const glc_exact sum =
            j < d ? staged_sum(fit, (j / 4 + 1) * base->k + c, j % 4) : staged_sum(fit, c, 0);
        if (rounded) rounded[i] = glc_exact_to_double(&sum);
        if (table) glc_sum_store(form, &sum, table + i * form.words);
    }
    return GLC_OK;
}

static glc_status read_sums(glc_fit *base, double *sums) {
    return read_table(base, sums, (glc_sum_form){0}, NULL);
}

static glc_status read_exact_sums(glc_fit *base, glc_sum_form form, uint32_t *table) {
    return read_table(base, NULL, form, table);
}

/* A fit on the host does it, with the same centers and labels. */
static glc_status measure(glc_fit *base, glc_exact *inertia, float *dist2) {
    const glc_fit_ops *ops = &glc_host_fit_ops;
    glc_points *points = base->points;
    float *centers = glc_alloc(points->ctx, 1, glc_fit_center_bytes(base));
    int32_t *labels = glc_store_alloc(points->ctx, points->rows->n, sizeof *labels);
    glc_fit *host = NULL;
    glc_status status = centers && labels ? read_centers(base, centers) : GLC_ERR_MEMORY;
    if (status == GLC_OK) status = read_labels(base, labels);
    if (status == GLC_OK) status = ops->create(points, centers, base->k, &host);
    if (status == GLC_OK) status = ops->set_labels(host, labels);
    if (status == GLC_OK) status = ops->measure(host, inertia, dist2);
    ops->destroy(host);
    glc_store_free(labels);
    free(centers);
    return status;
}

/* ---- Making and freeing a fit. */

static glc_status create_textures(texture_fit *fit, const char *name, texel_kind kind,
                                  GLsizei width, GLsizei height, size_t count, GLuint *textures) {
    glc_gl *gl = fit->raster->gl;
    GLint most = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &most);
    const size_t bytes = count * (size_t)width * (size_t)height * kind.bytes;
    GLC_TRY(glc_gl_reserve(gl, bytes));
    fit->reserved_bytes += bytes;
    if (height > most)
        return glc_fail(gl->ctx, GLC_ERR_UNSUPPORTED,
                        "the %s of %zu clusters in %zu columns outgrow a texture of %s; leave out "
                        "`GLC_UPDATE_GPU`",
                        name, fit->base.k, fit->raster->d, gl->device.renderer);
    for (size_t i = 0; i < count; i++) {
        textures[i] = glc_texture_bind_new(gl, name);
        glTexImage2D(GL_TEXTURE_2D, 0, (GLint)kind.internal, width, height, 0, kind.format,
                     kind.type, NULL);
    }
    return glc_gl_check(gl, "allocating textures");
}

/* Labels change places with nearest[0], so every tile's are as large as the first tile. */
static glc_status create_tile(texture_fit *fit, size_t t) {
    const glc_raster_tile *largest = fit->raster->tiles;
    const glc_raster_tile *tile = &fit->raster->tiles[t];
    tile_textures *own = &fit->tiles[t];
    GLC_TRY(create_textures(fit, "labels", label_and_dist2, largest->width, largest->height, 1,
                            &own->labels));
    target(fit, own->labels, largest->width, largest->height);
    glClearBufferiv(GL_COLOR, 0, (const GLint[4]){-1});
    const float *weights = fit->base.points->rows->weights;
    if (!weights) return GLC_OK;
    GLC_TRY(
        create_textures(fit, "weights", one_float, tile->width, tile->height, 1, &own->weights));
    memcpy(fit->staging, weights + tile->first, tile->count * sizeof *weights);
    write_texture(own->weights, one_float, tile->width, tile->height, fit->staging);
    return GLC_OK;
}

static glc_status create(glc_points *points, const float *centers, size_t k, glc_fit **out) {
    glc_context *ctx = points->ctx;
    texture_fit *fit = glc_alloc(ctx, 1, sizeof *fit);
    if (!fit) return GLC_ERR_MEMORY;
    *out = &fit->base;
    const glc_rows *rows = points->rows;
    const glc_range terms = glc_range_product(rows->x_range, rows->weight_range);
    glc_raster *raster = (glc_raster *)((glc_hybrid *)points)->device;
    *fit = (texture_fit){.base = {.points = points, .k = k, .readback_seconds = -1},
                         .raster = raster,
                         .form = glc_sum_form_for(rows, rows->n),
                         .groups = glc_groups(rows),
                         .limb_count = (size_t)(terms.high - terms.low) / LIMB_BITS + 1,
                         .sum_count = k * (glc_groups(rows) + 1)};
    const GLsizei width = raster->tiles->width;
    const GLsizei height = raster->tiles->height;
    glGenFramebuffers(1, &fit->framebuffer);
    GLC_TRY(create_textures(fit, "limbs", floats, LINE, limb_lines(fit), 1, &fit->limbs));
    GLC_TRY(create_textures(fit, "sums", words, LINE, sum_lines(fit), 2, fit->sums));
    GLC_TRY(create_textures(fit, "centers", floats, LINE, center_lines(fit), 2, fit->centers));
    GLC_TRY(create_textures(fit, "labels", label_and_dist2, width, height, 2, fit->nearest));
    if (fit->groups > groups_in_pass(fit))
        GLC_TRY(create_textures(fit, "partial sums", floats, width, height, 2, fit->partial));

    fit->tiles = glc_alloc(ctx, raster->tile_count, sizeof *fit->tiles);
    fit->host_centers = glc_alloc(ctx, (size_t)center_lines(fit), LINE * floats.bytes);
    fit->staging = glc_alloc(ctx, 1,
                             glc_max((size_t)sum_lines(fit) * LINE * words.bytes,
                                     glc_raster_pixels(raster->tiles) * label_and_dist2.bytes));
    if (!fit->tiles || !fit->host_centers || !fit->staging) return GLC_ERR_MEMORY;
    for (size_t t = 0; t < raster->tile_count; t++) GLC_TRY(create_tile(fit, t));
    return set_centers(*out, centers);
}

static void destroy(glc_fit *base) {
    texture_fit *fit = (texture_fit *)base;
    if (!fit) return;
    glDeleteFramebuffers(1, &fit->framebuffer);
    const GLuint *pairs[] = {fit->centers, fit->nearest, fit->partial, fit->sums};
    for (size_t i = 0; i < GLC_COUNT(pairs); i++) glDeleteTextures(2, pairs[i]);
    glDeleteTextures(1, &fit->limbs);
    for (size_t t = 0; fit->tiles && t < fit->raster->tile_count; t++)
        glDeleteTextures(2, (const GLuint[]){fit->tiles[t].labels, fit->tiles[t].weights});
    glc_gl_unreserve(fit->raster->gl, fit->reserved_bytes);
    free(fit->tiles);
    free(fit->host_centers);
    free(fit->staging);
    free(fit);
}

const glc_fit_ops glc_texture_fit_ops = {
    .create = create,
    .destroy = destroy,
    .assign = assign,
    .set_labels = set_labels,
    .update = update,
    .measure = measure,
    .read_sums = read_sums,
    .read_exact_sums = read_exact_sums,
    .set_centers = set_centers,
    .read_centers = read_centers,
    .read_labels = read_labels,
};

static const char *unmet_need(const glc_points *device) {
    const glc_gl *gl = device->ctx->gl;
    if (gl->profile == GLC_PROFILE_2007) return "OpenGL 3.3, which `GLC_PROFILE_2007` leaves out";
    if (glc_is_sparse(device->rows)) return "dense rows";
    if (device->engine != &glc_raster_engine) return "all rows at once, and these are streamed";
    if (gl->is_es && !glc_gl_has_extension(gl, "GL_EXT_float_blend"))
        return "GL_EXT_float_blend, which this driver lacks";
    return NULL;
}

glc_status glc_texture_fits_over(glc_points *device, glc_hybrid *out) {
    const char *need = unmet_need(device);
    if (need)
        return glc_fail(device->ctx, GLC_ERR_UNSUPPORTED,
                        "`GLC_UPDATE_GPU` on the raster engine needs %s; leave it out, and the CPU "
                        "updates the centers with the same result",
                        need);
    *out = (glc_hybrid){.host.base = {&glc_texture_fit_engine, device->ctx, device->rows},
                        .device = device};
    return GLC_OK;
}
