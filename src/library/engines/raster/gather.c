/* A shader may read only so many textures. So for passes that need any coordinate of a row, some
 * rows are first gathered from their tile's many textures into one. */
#include "library/engines/raster/raster.h"
#include "library/gl/program.h"

const glc_raster_tile *glc_raster_tile_of(const glc_raster *raster, size_t row) {
    return &raster->tiles[row / raster->tiles->count];
}

glc_status glc_raster_gather_program(glc_gl *gl, GLuint *program) {
    glc_defines defines = {.length = 0};
    glc_define(&defines, "LINE", GLC_GATHER_LINE);
    return glc_program_get(gl, "raster/gather.frag", &defines, program);
}

glc_status glc_raster_gather(glc_raster *raster, GLuint program, size_t first, size_t count,
                             GLuint framebuffer) {
    const glc_raster_tile *tile = glc_raster_tile_of(raster, first);
    GLC_TRY(raster->backend->begin(raster));
    glActiveTexture(GL_TEXTURE0);
    GLC_TRY(glc_raster_swap_in(raster, tile));
    glUseProgram(program);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    const GLint run = glGetUniformLocation(program, "u_run");
    for (size_t g = 0; g < glc_div_up(raster->d, 4); g++) {
        const size_t line = g * count / GLC_GATHER_LINE;
        const size_t end = glc_div_up((g + 1) * count, GLC_GATHER_LINE);
        glBindTexture(GL_TEXTURE_2D, glc_raster_textures(raster, tile)[g]);
        glUniform4i(run, (GLint)(g * count), (GLint)count, (GLint)(first - tile->first),
                    tile->width);
        glViewport(0, (GLint)line, GLC_GATHER_LINE, (GLsizei)(end - line));
        glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    }
    return GLC_OK;
}
