#include "command/dataset/model_file.h"

#include "command/arguments/flag_names.h"
#include "command/write/extension.h"
#include "library/os/command/file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

bool model_file_plan(output_set *outputs, const char *path, output **out, io_error *error) {
    return extension_plan(outputs, "--model", path, "a name such as clusters.model", out, error);
}

bool model_file_write(output *out, const glc_model *model, io_error *error) {
    const size_t size = glc_model_save(model, NULL, 0);
    void *bytes = malloc(size);
    if (!bytes) return io_fail(error, "cannot write %s: out of memory", output_path(out));
    glc_model_save(model, bytes, size);
    const bool written = output_write_whole(out, bytes, size, error);
    free(bytes);
    return written;
}

static bool fail_to_read(const char *path, io_error *error) {
    return io_fail(error, "cannot read the model %s: %s", path, strerror(errno));
}

/* Mapped, so that a huge table given by mistake is refused at its first bytes. */
static bool load(int fd, const char *path, glc_context *ctx, glc_model **out, io_error *error) {
    const os_info file = os_file_info(fd);
    if (file.kind != OS_PLAIN || file.size == 0)
        return io_fail(error, "%s is %s, expected a model that --model saved", path,
                       file.kind == OS_PLAIN ? "empty" : "no plain file");
    const size_t size = (size_t)file.size;
    void *bytes = os_map(fd, size);
    if (!bytes) return fail_to_read(path, error);
    const glc_status loaded = glc_model_load(ctx, bytes, size, out);
    os_unmap(bytes, size);
    return loaded == GLC_OK ||
           io_fail(error, "%s: %s%s", path, library_message(ctx),
                   loaded == GLC_ERR_DATA ? "; MODEL comes first, and is what --model saved" : "");
}

bool model_file_read(const char *path, glc_context *ctx, glc_model **out, io_error *error) {
    if (strcmp(path, "-") == 0)
        return io_fail_usage(error, "MODEL comes first, and must be a file, not standard input");
    const int fd = os_open(path, OS_READ_AT_ONCE);
    if (fd < 0) return fail_to_read(path, error);
    const bool loaded = load(fd, path, ctx, out, error);
    os_close(fd);
    return loaded;
}
