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

void image_free(image *im) {
    free(im->samples);
    free(im->icc_profile);
    *im = (image){0};
}
