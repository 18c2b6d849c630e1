/* Finding a device. Devices are numbered through EGL's and then GLFW's, whether they open or not.
 */
#include "library/gl/gl.h"

#include <stdlib.h>

#define INSTALL_ADVICE                                                                             \
    "install your GPU's driver or Mesa (on Debian and Ubuntu: libegl1 libegl-mesa0 "               \
    "libgl1-mesa-dri), or use `GLC_ENGINE_CPU`, which needs no OpenGL"

enum { MAX_LISTED = 65 };

struct glc_device_list {
    size_t count;
    const glc_device *views[MAX_LISTED];
    glc_device_record records[MAX_LISTED];
};

static const glc_platform_ops *const platforms[] = {
#ifdef GLC_HAVE_EGL
    &glc_egl_platform,
#endif
    &glc_glfw_platform,
    NULL,
};

/* Finds the platform of device `*index`, and its number there. NULL past the last. */
static const glc_platform_ops *locate(int *index) {
    for (size_t i = 0; platforms[i]; i++) {
        const int count = platforms[i]->count_devices();
        if (*index < count) return platforms[i];
        *index -= count;
    }
    return NULL;
}

/* Opens the next device from `*index` on that is on the wanted platform. NULL past the last. */
static glc_status open_next(glc_context *ctx, glc_platform wanted, glc_profile profile, int *index,
                            int last, glc_gl **out) {
    for (*out = NULL; !*out && *index <= last; ++*index) {
        int device = *index;
        const glc_platform_ops *platform = locate(&device);
        if (!platform) break;
        if (wanted != GLC_PLATFORM_ANY && wanted != platform->id) continue;
        GLC_TRY(glc_gl_create(ctx, platform, device, profile, out));
        if (*out) (*out)->device.view.index = *index;
    }
    return GLC_OK;
}

static glc_status fail_to_open(glc_context *ctx) {
    const glc_context_options *options = &ctx->options;
    if (options->profile == GLC_PROFILE_2007 && options->platform == GLC_PLATFORM_GLFW)
        return glc_fail(ctx, GLC_ERR_UNSUPPORTED,
                        "`GLC_PROFILE_2007` draws into a PBuffer, which GLFW cannot give; use "
                        "`GLC_PLATFORM_EGL`");
    if (options->profile == GLC_PROFILE_2007)
        return glc_fail(
            ctx, GLC_ERR_UNSUPPORTED,
            "%s what `GLC_PROFILE_2007` needs: through EGL, an OpenGL 3.3 compatibility "
            "context with ARB fragment programs, and a PBuffer with 24-bit depth and "
            "8-bit stencil; Mesa's and NVIDIA's drivers have them",
            options->device >= 0 ? "that `device` does not offer" : "no device offers");
    if (options->device >= 0)
        return glc_fail(ctx, GLC_ERR_UNSUPPORTED,
                        "there is no usable device %d%s; `glcluster devices` lists them, and "
                        "`GLC_ENGINE_CPU` needs none",
                        options->device, options->platform ? " with this `platform`" : "");
    if (options->platform == GLC_PLATFORM_GLFW)
        return glc_fail(
            ctx, GLC_ERR_UNSUPPORTED,
            "GLFW could not open an OpenGL 3.3 context. It needs a display, such as "
            "xvfb-run gives; "
            "without one use `GLC_PLATFORM_EGL`, or `GLC_ENGINE_CPU`, which needs no OpenGL");
    return glc_fail(
        ctx, GLC_ERR_UNSUPPORTED, "no OpenGL 3.3 context could be opened%s: " INSTALL_ADVICE,
        getenv("CUDA_VISIBLE_DEVICES") ? " (CUDA_VISIBLE_DEVICES is set, and may hide a GPU)" : "");
}

glc_status glc_gl_open(glc_context *ctx, glc_gl_need need) {
    const glc_context_options *options = &ctx->options;
    int index = options->device < 0 ? 0 : options->device;
    const int last = options->device < 0 ? MAX_LISTED : options->device;
    glc_status status = fail_to_open(ctx);
    glc_gl *gl = NULL;
    for (;;) {
        GLC_TRY(open_next(ctx, options->platform, options->profile, &index, last, &gl));
        if (!gl) return status;
        if (gl->version >= (int)need) break;
        status = glc_fail(ctx, GLC_ERR_UNSUPPORTED,
                          "the compute engine needs OpenGL 4.3 and %s has %d.%d; use "
                          "`GLC_ENGINE_RASTER` or `GLC_ENGINE_CPU`",
                          gl->device.renderer, gl->version / 10, gl->version % 10);
        glc_gl_destroy(gl);
    }
    ctx->gl = gl;
    ctx->on_hardware = !gl->device.view.software;
    ctx->message[0] = '\0';
    if (!gl->device.view.exact && options->profile == GLC_PROFILE_MODERN &&
        options->engine != GLC_ENGINE_AUTO /* which leaves such a device alone */)
        glc_log(ctx, GLC_LOG_WARNING,
                "%s has no `precise`, so the last bits of distances, and some labels, may differ "
                "from other engines'",
                gl->device.renderer);
    return GLC_OK;
}

void glc_gl_close(glc_context *ctx) {
    glc_gl_destroy(ctx->gl);
    free(ctx->devices);
}

static glc_status list_devices(glc_context *ctx, struct glc_device_list *list) {
    for (int index = 0;;) {
        glc_gl *gl = NULL;
        GLC_TRY(open_next(ctx, GLC_PLATFORM_ANY, GLC_PROFILE_MODERN, &index, MAX_LISTED - 1, &gl));
        if (!gl) return GLC_OK;
        glc_device_record *record = &list->records[list->count];
        *record = gl->device;
        record->view.renderer = record->renderer;
        record->view.vendor = record->vendor;
        record->view.version = record->version;
        list->views[list->count++] = &record->view;
        glc_gl_destroy(gl);
    }
}

glc_status glc_devices(glc_context *ctx, const glc_device *const **out, size_t *count) {
    if (!ctx || !out || !count) return GLC_ERR_ARGUMENT;
    if (!ctx->devices) {
        struct glc_device_list *list = glc_alloc(ctx, 1, sizeof *list);
        const glc_status status = list ? list_devices(ctx, list) : GLC_ERR_MEMORY;
        if (status != GLC_OK) {
            free(list);
            return status;
        }
        ctx->devices = list;
    }
    *out = ctx->devices->views;
    *count = ctx->devices->count;
    return GLC_OK;
}
