#include "command/job/recolor.h"

#include "command/runtime/library.h"
#include "command/write/image.h"
#include "command/write/path.h"

#include <stdlib.h>

bool recolor_plan(output_set *outputs, const char *path, output **out, io_error *error) {
    *out = NULL;
    if (!path) return true;
    if (strcmp(path, "-") != 0 && !path_has_extension(path, ".png"))
        return io_fail_usage(error,
                             "--recolor %s: the name must end in .png, the format that keeps the "
                             "palette's colors exactly; - is standard output",
                             path);
    return output_plan(outputs, "--recolor", path, out, error);
}

bool recolor_check(const output *out, const dataset *input, glc_metric metric, io_error *error) {
    if (!out || palette_applies(input->source, metric)) return true;
    if (!table_image(input->source))
        return io_fail_usage(error,
                             "--recolor needs a PNG or JPEG picture, but %s is read as a table; "
                             "--plot draws a table's clusters",
                             input_name(input->path));
    if (input->d != 3)
        return io_fail_usage(error,
                             "--recolor needs centers with red, green and blue, but the clusters "
                             "use only %zu of those columns",
                             input->d);
    return io_fail_usage(error,
                         "--recolor needs centers that are colors, and those of --metric %s are "
                         "not; use euclidean",
                         option_word(OPTION_METRIC, (int)metric));
}

bool recolor_write(output *out, const dataset *input, const double *centers, size_t k,
                   const int32_t *labels, io_error *error) {
    palette_color *colors = calloc(k, sizeof *colors);
    if (!colors) return io_fail(error, "out of memory");
    for (size_t c = 0; c < k; c++)
        colors[c] = palette_color_of(input->source, centers + c * input->d);
    const painting p = {table_image(input->source), colors, k, labels};
    const bool written = image_write(out, &p, error);
    free(colors);
    return written;
}
