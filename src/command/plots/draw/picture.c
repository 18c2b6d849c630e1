#include "command/plots/draw/picture.h"
#include "library/os/caseless.h"

#include <stdlib.h>
#include <string.h>

bool picture_format_of(const char *option, const char *path, picture_format *format,
                       io_error *error) {
    const char *dot = strrchr(path, '.');
    const char *extension = dot ? dot : "";
    if (glc_strcasecmp(extension, ".png") == 0)
        *format = PICTURE_PNG;
    else if (glc_strcasecmp(extension, ".svg") == 0 || strcmp(path, "-") == 0)
        *format = PICTURE_SVG;
    else
        return io_fail_usage(error, "%s is '%s', expected a name that ends in .svg or .png", option,
                             path);
    return true;
}

void picture_destroy(picture *image) {
    free(image->bytes);
    *image = (picture){0};
}
