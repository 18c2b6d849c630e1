/* The page is built without the libraries that decode pictures. */
#include "command/read/image/image.h"

static bool refuse(const char *file, const char *kind, io_error *error) {
    return io_fail(error,
                   "%s: this is a %s picture, which the lab cannot read; 'glcluster convert' makes "
                   "a table of it",
                   file, kind);
}

bool image_decode_png(span bytes, const char *file, image *im, io_error *error) {
    (void)bytes;
    (void)im;
    return refuse(file, "PNG", error);
}

bool image_decode_jpeg(span bytes, const char *file, image *im, io_error *error) {
    (void)bytes;
    (void)im;
    return refuse(file, "JPEG", error);
}
