/* A model as bytes. Inside the container of core/archive.h, it holds
 *
 *     u16 algorithm, u16 metric, u32 scale, u32 missing,
 *     the frame, u32 k, k x d working floats,
 *     and for any algorithm but k-means a u64 count and so many doubles, its parameters
 *
 * From version 2 on, the frame may end in categories and in the columns' extremes. */
#include "library/core/distance/metric.h"
#include "library/data/frame_archive.h"
#include "library/models/kind.h"

#include <math.h>

static const glc_archive_kind kind = {"GLCMODEL", 2, "model"};

size_t glc_model_save(const glc_model *model, void *buffer, size_t capacity) {
    if (!model) return 0;
    const glc_full_model *full = (const glc_full_model *)model;
    glc_writer writer = glc_writer_begin(&kind, buffer, capacity);
    glc_put_u32(&writer, (uint32_t)model->algorithm | (uint32_t)model->metric << 16);
    glc_put_u32(&writer, model->scale);
    glc_put_u32(&writer, model->missing);
    glc_frame_put(&writer, &full->frame);
    glc_put_u32(&writer, (uint32_t)model->k);
    glc_put_floats(&writer, full->working_centers, model->k * model->d);
    if (model->algorithm != GLC_ALGORITHM_KMEANS) glc_put_u64(&writer, full->parameter_count);
    for (size_t i = 0; i < full->parameter_count; i++) glc_put_double(&writer, full->parameters[i]);
    return glc_writer_end(&writer);
}

/* The raster engine's depth scale counts on it. */
static bool on_sphere(const glc_full_model *model, size_t k) {
    const size_t d = model->frame.d;
    for (const float *c = model->working_centers; c < model->working_centers + k * d; c += d) {
        double squares = 0;
        for (size_t j = 0; j < d; j++) squares += (double)c[j] * c[j];
        if (squares < 0.999 || squares > 1.001) return false;
    }
    return true;
}

static glc_status read_parameters(glc_reader *reader, glc_full_model *model,
                                  glc_algorithm algorithm) {
    const uint64_t count = algorithm == GLC_ALGORITHM_KMEANS ? 0 : glc_get_u64(reader);
    GLC_TRY(glc_reader_expect(reader, count, sizeof(double)));
    GLC_TRY(glc_model_set_algorithm(reader->ctx, model, algorithm, (size_t)count));
    for (size_t i = 0; i < count; i++) {
        model->parameters[i] = glc_get_double(reader);
        GLC_TRY(glc_reader_require(reader, isfinite(model->parameters[i])));
    }
    return GLC_OK;
}

static bool is_sound(const glc_full_model *model) {
    const glc_model_kind *own = glc_model_kind_of(model->algorithm);
    return own->is_sound ? own->is_sound(model) : model->parameter_count == 0;
}

static glc_status read_model(glc_reader *reader, glc_full_model *model) {
    const uint32_t halves = glc_get_u32(reader);
    const uint32_t algorithm = halves & UINT16_MAX;
    const uint32_t metric = halves >> 16;
    const uint32_t scale = glc_get_u32(reader);
    const uint32_t missing = glc_get_u32(reader);
    GLC_TRY(glc_reader_require(reader, glc_model_kind_of(algorithm) && metric <= GLC_LAST_METRIC &&
                                           scale <= GLC_SCALE_ROBUST &&
                                           glc_missing_is_rule(missing)));
    GLC_TRY(glc_frame_get(reader, &model->frame));
    glc_frame_set_metric(&model->frame, (glc_metric)metric, (glc_missing)missing);
    const size_t k = glc_get_u32(reader);
    GLC_TRY(glc_reader_require(reader, k >= 1 && k <= GLC_MAX_CLUSTERS));
    GLC_TRY(glc_reader_expect(reader, (uint64_t)k * model->frame.d, sizeof(float)));
    GLC_TRY(glc_model_allocate(reader->ctx, model, k));
    glc_get_floats(reader, model->working_centers, k * model->frame.d);
    GLC_TRY(glc_reader_require(reader,
                               !glc_metric_is_angular((glc_metric)metric) || on_sphere(model, k)));
    GLC_TRY(glc_reader_require(reader, metric != GLC_METRIC_RMSD || model->frame.d % 3 == 0));
    GLC_TRY(read_parameters(reader, model, (glc_algorithm)algorithm));
    GLC_TRY(glc_reader_end(reader));
    glc_model_complete(reader->ctx, model, k, (glc_scale)scale, (glc_missing)missing);
    return glc_reader_require(reader, is_sound(model));
}

glc_status glc_model_load(glc_context *ctx, const void *bytes, size_t size, glc_model **out) {
    if (out) *out = NULL;
    if (!ctx || !out) return GLC_ERR_ARGUMENT;
    glc_reader reader;
    GLC_TRY(glc_reader_begin(ctx, &kind, bytes, size, &reader));
    glc_full_model *model = glc_alloc(ctx, 1, sizeof *model);
    if (!model) return GLC_ERR_MEMORY;
    const glc_status status = read_model(&reader, model);
    if (status == GLC_OK)
        *out = &model->view;
    else
        glc_model_destroy(&model->view);
    return status;
}
