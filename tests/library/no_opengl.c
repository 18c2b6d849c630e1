/* Takes the place of the library's OpenGL side, so that the cpu engine links without it. */
#include "library/engines/blocks/blocks.h"
#include "library/engines/sparse/sparse.h"
#include "library/gl/context.h"
#include "library/gl/edited_shaders.h"

const glc_engine_ops glc_raster_engine = {.name = "raster"};
const glc_engine_ops glc_compute_engine = {.name = "compute"};
const glc_engine_ops glc_sparse_raster_engine = {.name = "raster"};
const glc_engine_ops glc_sparse_compute_engine = {.name = "compute"};
const glc_engine_ops glc_blocks_engine = {.name = "compute"};

glc_status glc_blocks_open(glc_context *ctx, const glc_engine_ops *engine, const glc_rows *rows,
                           size_t k, glc_points **out) {
    (void)k;
    return glc_points_open(ctx, engine, rows, out);
}

glc_status glc_gl_open(glc_context *ctx, glc_gl_need need) {
    (void)need;
    return glc_fail(ctx, GLC_ERR_UNSUPPORTED, "this build has no OpenGL");
}

glc_status glc_edited_shaders_load(glc_context *ctx, const char *folder) {
    (void)folder;
    return glc_gl_open(ctx, GLC_GL_RASTER);
}

void glc_gl_close(glc_context *ctx) {
    (void)ctx;
}

void glc_edited_shaders_free(glc_context *ctx) {
    (void)ctx;
}
