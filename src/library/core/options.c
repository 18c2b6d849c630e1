#include "library/core/options.h"

#include <string.h>

/* The size at a struct's start; 0 if that cannot be one. */
static size_t stated_size(const void *given) {
    size_t size = 0;
    if (given) memcpy(&size, given, sizeof size);
    return size < sizeof size || size > 4096 ? 0 : size;
}

void glc_options_init(void *options, size_t size, const void *defaults, size_t known_size) {
    if (!options || size < sizeof size) return;
    memset(options, 0, size);
    memcpy(options, defaults, glc_min(size, known_size));
    memcpy(options, &size, sizeof size);
}

glc_status glc_options_read(glc_context *ctx, void *options, size_t known_size, const void *given) {
    if (!given) return GLC_OK;
    const size_t size = stated_size(given);
    if (size == 0)
        return glc_fail(ctx, GLC_ERR_ARGUMENT,
                        "the options were not set up by their init function");
    for (size_t i = known_size; i < size; i++)
        if (((const unsigned char *)given)[i] != 0)
            return glc_fail(ctx, GLC_ERR_UNSUPPORTED,
                            "an option is set that glcluster " GLC_VERSION " does not have");
    memcpy(options, given, glc_min(size, known_size));
    return GLC_OK;
}

glc_status glc_output_check(glc_context *ctx, const void *output) {
    if (stated_size(output) > 0) return GLC_OK;
    return glc_fail(ctx, GLC_ERR_ARGUMENT, "set the output struct's size field to its sizeof");
}

void glc_output_write(void *output, const void *values, size_t known_size) {
    const size_t end = glc_min(stated_size(output), known_size);
    if (end > sizeof end)
        memcpy((char *)output + sizeof end, (const char *)values + sizeof end, end - sizeof end);
}

glc_status glc_options_check_enum(glc_context *ctx, const char *name, unsigned value,
                                  unsigned last) {
    if (value <= last) return GLC_OK;
    return glc_fail(ctx, GLC_ERR_ARGUMENT, "%s is %u, expected 0..%u", name, value, last);
}
