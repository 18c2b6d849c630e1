#include "library/models/model.h"

#include "library/data/categories.h"
#include "library/os/threads.h"

#include <stdlib.h>

glc_status glc_model_allocate(glc_context *ctx, glc_full_model *model, size_t k) {
    model->working_centers = glc_alloc(ctx, k * model->frame.d, sizeof *model->working_centers);
    model->centers = glc_alloc(ctx, k * model->frame.d, sizeof *model->centers);
    return model->working_centers && model->centers ? GLC_OK : GLC_ERR_MEMORY;
}

glc_status glc_model_set_algorithm(glc_context *ctx, glc_full_model *model, glc_algorithm algorithm,
                                   size_t parameter_count) {
    free(model->parameters);
    model->algorithm = algorithm;
    model->parameter_count = parameter_count;
    model->parameters = glc_alloc(ctx, parameter_count, sizeof *model->parameters);
    return model->parameters ? GLC_OK : GLC_ERR_MEMORY;
}

static float working_of(const glc_frame *frame, size_t column, double value) {
    const glc_frame_column *c = &frame->columns[column];
    return (float)glc_frame_scale(c, (float)glc_frame_in(c, value));
}

/* An indicator's mean is a share. Scaling rounds 0 and 1 to float32, so undoing it would leave them
 * a hair off. A center at length 1, as under cosine, is no mean. */
static double restore(const glc_frame *frame, size_t column, float working) {
    const double value = glc_frame_undo(frame, column, working);
    if (!glc_is_indicator(frame, column) || glc_metric_moves_rows(frame->metric)) return value;
    if (value <= glc_frame_undo(frame, column, working_of(frame, column, 0))) return 0;
    if (value >= glc_frame_undo(frame, column, working_of(frame, column, 1))) return 1;
    return fmin(fmax(value, 0), 1);
}

static void restore_centers(void *user, size_t first, size_t end) {
    const glc_full_model *model = user;
    const size_t d = model->frame.d;
    for (size_t c = first; c < end; c++)
        for (size_t j = 0; j < d; j++)
            model->centers[c * d + j] =
                restore(&model->frame, j, model->working_centers[c * d + j]);
}

void glc_model_complete(const glc_context *ctx, glc_full_model *model, size_t k, glc_scale scale,
                        glc_missing missing) {
    const size_t d = model->frame.d;
    glc_parallel_for(glc_threads_for(ctx, 8 * k * d), k, GLC_ANY_CHUNK, restore_centers, model);
    model->view = (glc_model){.d = d,
                              .k = k,
                              .centers = model->centers,
                              .names = (const char *const *)model->frame.names,
                              .numbers = model->frame.numbers,
                              .scale = scale,
                              .missing = missing,
                              .note = model->frame.note,
                              .metric = model->frame.metric,
                              .algorithm = model->algorithm,
                              .categories = model->frame.categories,
                              .least = model->frame.extremes,
                              .greatest = model->frame.extremes ? model->frame.extremes + d : NULL};
}

void glc_model_free(glc_full_model *model) {
    glc_frame_free(&model->frame);
    free(model->working_centers);
    free(model->centers);
    free(model->parameters);
}

void glc_model_destroy(glc_model *model) {
    if (model) glc_model_free((glc_full_model *)model);
    free(model);
}
