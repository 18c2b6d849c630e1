/* A PNG or JPEG picture, decoded whole. */
#ifndef GLC_COMMAND_READ_IMAGE_IMAGE_H
#define GLC_COMMAND_READ_IMAGE_IMAGE_H

#include "command/base/error.h"
#include "command/base/span.h"

#include <stddef.h>
#include <stdint.h>

enum { IMAGE_MOST_PIXELS = 250000000, IMAGE_COLOR_CHUNKS = 5 };
enum { IMAGE_ALPHA = 3 }; /* the channel after red, green and blue */

/* One of the chunks by which PNG names a color space: iCCP, cICP, sRGB, gAMA or cHRM. They are
 * passed on unread, since libpng would drop a profile for flaws that viewers forgive. */
typedef struct color_chunk {
    char name[sizeof "iCCP"];
    uint8_t *data;
    size_t size;
} color_chunk;

/* All zero is empty. */
typedef struct image {
    size_t width, height;   /* as a viewer shows it, and so are x and y below */
    size_t channels, depth; /* 3, or 4 with alpha; 1 or 2 bytes each, the high one first */
    uint8_t *samples;       /* as the file orders them */
    ptrdiff_t origin, x_step, y_step; /* in bytes */
    bool is_gray;                     /* in the file, so that its profile is one of grays */
    bool is_cmyk;                     /* in the file; its profile is not kept */
    color_chunk chunks[IMAGE_COLOR_CHUNKS];
    size_t chunk_count;
} image;

static inline const uint8_t *image_pixel(const image *im, size_t x, size_t y) {
    return im->samples + (im->origin + (ptrdiff_t)x * im->x_step + (ptrdiff_t)y * im->y_step);
}

/* From 0 to 255 at either depth. */
static inline float image_sample(const image *im, const uint8_t *pixel, size_t channel) {
    if (im->depth == 1) return pixel[channel];
    return (float)(pixel[2 * channel] << 8 | pixel[2 * channel + 1]) / 257;
}

static inline uint8_t image_alpha(const image *im, const uint8_t *pixel) {
    if (im->channels <= IMAGE_ALPHA) return UINT8_MAX;
    if (im->depth == 1) return pixel[IMAGE_ALPHA];
    const uint8_t *alpha = pixel + im->depth * IMAGE_ALPHA;
    return (uint8_t)(((alpha[0] << 8 | alpha[1]) + 128) / 257);
}

/* Both decode all of a file's `bytes`. `file` is for messages. Free `im`, on failure too. */
bool image_decode_png(span bytes, const char *file, image *im, io_error *error);
bool image_decode_jpeg(span bytes, const char *file, image *im, io_error *error);

/* For the decoders. The first takes the size as stored, and refuses too many pixels. The second
 * makes room for them. The third turns the picture as EXIF says, whose `tiff` may be empty. */
bool image_set_size(image *im, size_t width, size_t height, const char *file, io_error *error);
bool image_allocate(image *im, size_t channels, size_t depth, const char *file, io_error *error);
bool image_orient(image *im, span tiff, io_error *error);

/* Copies a color chunk, unless it is empty or one too many. */
bool image_keep_chunk(image *im, const char *name, span data, io_error *error);

void image_free(image *im);

#endif
