/* A finished plot, as the bytes of a file. */
#ifndef GLC_COMMAND_PLOTS_DRAW_PICTURE_H
#define GLC_COMMAND_PLOTS_DRAW_PICTURE_H

#include "command/base/error.h"

#include <stddef.h>

typedef enum picture_format {
    PICTURE_SVG = 0, /* a file, and as it is an element of an HTML page: its ids are its own */
    PICTURE_PNG
} picture_format;

/* All zero is an empty picture, which is what a failed drawing leaves. */
typedef struct picture {
    char *bytes; /* followed by a NUL */
    size_t size;
} picture;

/* By the extension, in any letter case; "-" is SVG. `option` is the flag that gave `path`, for the
 * usage error. */
bool picture_format_of(const char *option, const char *path, picture_format *format,
                       io_error *error);

void picture_destroy(picture *image);

#endif
