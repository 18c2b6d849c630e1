/* What the driver holds right now, as JSON. Buffers are base64 of their bytes, bottom line first.
 * Each function returns NULL when memory runs out. */
#ifndef GLC_LAB_LESSON_INSPECT_H
#define GLC_LAB_LESSON_INSPECT_H

#include "library/engines/raster/raster.h"

#include <jansson.h>

json_t *inspect_bytes(const void *bytes, size_t size);

/* Of the bound framebuffer. `format` is GL_DEPTH_COMPONENT, GL_STENCIL_INDEX or GL_RGBA. */
json_t *inspect_pixels(const glc_raster *raster, GLenum format);
json_t *inspect_depth_bits(const glc_raster *raster);

/* The tests' settings, the viewport, and the debug name of the target. */
json_t *inspect_state(const glc_raster *raster);

/* The scale, and the first four coordinates of the center, that the bound program was given. */
json_t *inspect_uniforms(const glc_raster *raster, const glc_raster_pass *pass);

/* One of the points' textures, which it binds. */
json_t *inspect_texture(const glc_raster *raster, size_t index);

#endif
