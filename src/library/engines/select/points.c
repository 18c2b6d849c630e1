/* Puts rows on the engine that suits their form. */
#include "library/engines/blocks/blocks.h"
#include "library/engines/recheck/recheck.h"
#include "library/engines/seeder.h"
#include "library/engines/sparse/sparse.h"
#include "library/gl/context.h"

/* Each engine has a table for each form of rows. */
static const glc_engine_ops *in_form(const glc_engine_ops *engine, bool sparse) {
    static const glc_engine_ops *const forms[][2] = {
        {&glc_raster_engine, &glc_sparse_raster_engine},
        {&glc_compute_engine, &glc_sparse_compute_engine},
        {&glc_cpu_engine, &glc_sparse_cpu_engine}};
    for (size_t i = 0; i < GLC_COUNT(forms); i++)
        if (engine == forms[i][!sparse]) return forms[i][sparse];
    return engine;
}

glc_status glc_points_open(glc_context *ctx, const glc_engine_ops *engine, const glc_rows *rows,
                           glc_points **out) {
    *out = NULL;
    GLC_TRY(glc_engine_enter(ctx));
    engine = in_form(engine, glc_is_sparse(rows));
    glc_recheck_note_job(ctx, rows->n);
    const glc_status status = engine->upload(ctx, rows, out);
    if (status == GLC_OK) return status;
    engine->release(*out);
    *out = NULL;
    glc_engine_leave(ctx);
    return status;
}

void glc_points_close(glc_points *points) {
    if (!points) return;
    glc_context *ctx = points->ctx;
    points->engine->release(points);
    glc_engine_leave(ctx);
}

glc_status glc_label_rows(glc_context *ctx, const glc_engine_ops *engine, const glc_rows *rows,
                          const float *centers, size_t k, int32_t *labels) {
    glc_points *points = NULL;
    GLC_TRY(glc_blocks_open(ctx, engine, rows, k, &points));
    const glc_status status = rows->metric == GLC_METRIC_RMSD
                                  ? glc_seeder_nearest(points, centers, k, labels)
                                  : points->engine->nearest(points, centers, k, labels);
    glc_points_close(points);
    return status;
}

const char *glc_engine_renderer(const glc_context *ctx, const glc_engine_ops *engine) {
    if (engine->id == GLC_ENGINE_CPU) return ctx->cpu_description;
    return glc_gl_device(ctx->gl)->renderer;
}
