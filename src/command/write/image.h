/* A picture again as a PNG, with each pixel in one color of a palette. */
#ifndef GLC_COMMAND_WRITE_IMAGE_H
#define GLC_COMMAND_WRITE_IMAGE_H

#include "command/read/image/image.h"
#include "command/read/palette.h"
#include "command/write/output.h"

typedef struct painting {
    const image *source; /* lends its size, its alpha and its color space */
    const palette_color *colors;
    size_t color_count;
    const int32_t *labels; /* each pixel's color; -1 for one that is wholly transparent */
} painting;

/* Opens, writes and closes. The PNG is indexed if 256 entries hold its pairs of color and alpha. */
bool image_write(output *out, const painting *p, io_error *error);

#endif
