#include "command/read/image/image.h"

#include "command/base/numbers.h"

#include <stdlib.h>

bool image_set_size(image *im, size_t width, size_t height, const char *file, io_error *error) {
    im->width = width;
    im->height = height;
    return (uint64_t)width * height <= IMAGE_MOST_PIXELS ||
           io_fail(error,
                   "%s: the picture is %s x %s pixels, and the limit is %s in all; scale it down",
                   file, grouped(width).text, grouped(height).text,
                   grouped(IMAGE_MOST_PIXELS).text);
}

bool image_allocate(image *im, size_t channels, size_t depth, const char *file, io_error *error) {
    im->channels = channels;
    im->depth = depth;
    im->x_step = (ptrdiff_t)(channels * depth);
    im->y_step = im->x_step * (ptrdiff_t)im->width;
    im->samples = calloc(im->width * im->height, channels * depth);
    return im->samples || io_fail(error, "%s: out of memory for a picture of %s x %s pixels", file,
                                  grouped(im->width).text, grouped(im->height).text);
}

bool image_keep_chunk(image *im, const char *name, span data, io_error *error) {
    if (data.length == 0 || im->chunk_count == IMAGE_COLOR_CHUNKS) return true;
    color_chunk kept = {.data = malloc(data.length), .size = data.length};
    if (!kept.data) return io_fail(error, "out of memory");
    memcpy(kept.name, name, sizeof kept.name);
    memcpy(kept.data, data.text, data.length);
    im->chunks[im->chunk_count++] = kept;
    return true;
}

void image_free(image *im) {
    free(im->samples);
    for (size_t i = 0; i < im->chunk_count; i++) free(im->chunks[i].data);
    *im = (image){0};
}
